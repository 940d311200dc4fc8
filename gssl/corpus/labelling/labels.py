"""Setting and clearing the user's labels."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from scipy import sparse

from gssl.corpus.labelling.returned import file_key, new_cells, stored_ids
from gssl.corpus.labelling.unfinished import all_or_nothing
from gssl.errors import InputError, NotFoundError, NotReadyError, some
from gssl.labels.frame import UNDER
from gssl.labels.history import Cell
from gssl.labels.label import Label, as_label
from gssl.labels.spelling import check_class_count, class_counts, near_misses, note_spellings, respelled, spellings
from gssl.progress import note
from gssl.sources import LabelRows
from gssl.store.access import Reader, Writer
from gssl.store.answers import stored_answers
from gssl.store.batches import Batch
from gssl.store.change import Change, Labels
from gssl.store.documents import read_texts
from gssl.store.history import number_of
from gssl.store.labels import add_parents, class_sizes, set_tags
from gssl.store.ledger import Ledger
from gssl.store.nodes import Kind, Nodes, all_nodes, find_nodes
from gssl.store.phrases import create_phrases, delete_unlabelled_phrases
from gssl.text import TextSettings
from gssl.text.phrases import count_phrases
from gssl.text.seeds import PhraseCounter, stored_words

Writing = Callable[[], AbstractContextManager[Writer]]  # takes the corpus's claim


def check_new_classes(change: Change, labels: Collection[Label]) -> None:
    """Refuse labels that make one class too many, and point out a new class that looks mistyped."""
    classes = Ledger.read(change.reader).classes
    counts = class_counts(labels)
    unknown = {name: count for name, count in counts.items() if not classes.find(name, change.naming)}
    if not unknown:
        return
    sizes = Counter(classes.names) + class_sizes(change.reader)
    new = Counter[str]()
    for name, spelled in spellings(unknown, sizes).items():
        new[spelled] += unknown[name]
    check_class_count({*sizes, *new})
    for name, meant in list(near_misses(new, sizes).items())[:5]:
        note(f"The class {name!r} looks like {meant!r} mistyped. If so, merge them with `gssl classes --rename`.")
    frame = classes.frame
    for name in new:
        if (now := classes.name_now(name)) != name:
            note(f"{name!r} is a new class. The one that had that name is now {now!r}.")
        elif UNDER not in name and (namesakes := frame.called(name)):
            note(f"{name!r} is a new class. The sub-themes of that name are called {some(namesakes)}.")


def allow_tags(reader: Reader) -> None:
    """Let the documents have several labels from now on, and say so if they had single ones."""
    if Ledger.read(reader).tags:
        return
    if class_sizes(reader):
        note("From now on, a document of this corpus may have several labels. `gssl classes --no-tags` turns that off.")
    set_tags(reader, True)


def relabel(
    change: Change,
    kind: Kind,
    labels: Labels,
    writing: Writing,
    *,
    expected: Labels | None = None,
    cells: Mapping[str, Cell] | None = None,
) -> None:
    """Make the change, whole or not at all. One that fits into a single transaction does not wait for other writers."""
    with_phrases = kind == "features" and _has_phrases(change.reader, list(labels))
    if len(labels) <= Batch.nodes and not with_phrases:
        change.relabel(kind, labels, expected, cells)
    elif number_of(change.reader, change.key) is None:
        with writing() as writer, all_or_nothing(writer, change.key):
            change.reader = writer
            if with_phrases:
                create_phrases(writer, [word for word, label in labels.items() if label])
            change.relabel(kind, labels, expected, cells)
            if with_phrases:
                delete_unlabelled_phrases(writer)
    note_spellings(change.spelled)


def holding(writer: Writer) -> Writing:
    """Return a way to take the claim for someone who has it."""
    return lambda: nullcontext(writer)


def label_documents(change: Change, rows: LabelRows, writing: Writing, expected: Labels | None = None) -> int:
    """Set the labels of stored documents, from a mapping, a file of labels or a sheet. Return how many rows count."""
    reader = change.reader
    rows = _under_stored_ids(reader, rows)
    labels = rows.labels
    cells = {}
    if rows.returned:
        stored = find_nodes(reader, "documents", [*rows.labels, *rows.returned])
        cells = new_cells(reader, stored, file_key(rows.location, rows.column), rows.labels, rows.returned)
        labels = {id: cell.label for id, cell in cells.items()}
    find_documents(reader, list(labels), "No label was changed.")
    check_new_classes(change, labels.values())
    if rows.tags:
        allow_tags(reader)
    relabel(change, "documents", labels, writing, expected=expected, cells=cells)
    add_parents(reader, rows.parents)
    return len(labels) - len(change.refused)


def label_words(change: Change, typed: Labels, writing: Writing) -> int:
    """Set the labels of words and phrases as they were typed. Return how many of them the corpus has."""
    reader = change.reader
    settings = reader.record.settings

    def count(phrases: Sequence[str]) -> sparse.csr_array:
        return count_phrases(read_texts(reader, all_nodes(reader, "documents"))[0], settings, phrases)

    labels = stored_seeds(typed, settings, all_nodes(reader, "features").keys, count)
    check_new_classes(change, labels.values())
    relabel(change, "features", labels, writing)
    return len(labels)


def stored_seeds(
    typed: Labels, settings: TextSettings, vocabulary: Collection[str], count: PhraseCounter
) -> dict[str, Label]:
    """Return the labels of seed words under the corpus's spellings of those words. A word has one class at most."""
    names = {word: label[0] if label else None for word, label in typed.items()}
    return {word: as_label(name) for word, name in stored_words(names, settings, vocabulary, count).items()}


def true_labels(reader: Reader, rows: LabelRows) -> dict[str, Label]:
    """Return the labels that predictions are scored against, under the corpus's ids and names of classes."""
    if reader.record.predictions == "none":
        raise NotReadyError(f"Corpus {reader.record.name!r} has no predictions to score. Run `gssl propagate` first.")
    others = stored_ids(reader, list(rows.own), {}, has_ids=rows.has_ids)
    truth = {others.get(id, id): label for id, label in rows.own.items()}
    classes = Ledger.read(reader).classes
    spelled = spellings(class_counts(truth.values()), [*classes.names, *sorted(class_sizes(reader))])
    spelled = {name: classes.name_now(stored) for name, stored in spelled.items()}
    note_spellings(spelled)
    if unknown := len(truth) - len(find_nodes(reader, "documents", list(truth))):
        note(f"{unknown:,} of the {len(truth):,} ids with a true label are not in the corpus.")
    return {id: respelled(label, spelled) for id, label in truth.items() if label}


def find_documents(reader: Reader, ids: list[str], consequence: str) -> Nodes:
    """Return the documents of these ids. If one is unknown, refuse with a message that ends in the `consequence`."""
    found = find_nodes(reader, "documents", ids)
    if unknown := [name for name, place in zip(ids, found.places(ids), strict=True) if place < 0]:
        raise NotFoundError(f"Corpus {reader.record.name!r} has no document with the id {some(unknown)}. {consequence}")
    return found


def refuse_answers(reader: Reader, documents: Nodes) -> None:
    """Refuse to confirm a teacher's answer, which only a given label can settle."""
    answers = stored_answers(reader)
    labelled = zip(documents.keys, documents.labels, strict=True)
    if found := [id for id, label in labelled if not label and id in answers]:
        raise InputError(
            f"The label of {some(found)} is a model's answer, so nothing was confirmed. To keep it, give it yourself "
            "with `gssl label`."
        )


def _under_stored_ids(reader: Reader, rows: LabelRows) -> LabelRows:
    others = stored_ids(reader, [*rows.returned, *rows.labels], rows.returned, has_ids=rows.has_ids)
    labels = {others.get(id, id): label for id, label in rows.labels.items()}
    return replace(rows, labels=labels, returned={others.get(id, id): row for id, row in rows.returned.items()})


def _has_phrases(reader: Reader, words: list[str]) -> bool:
    """Say whether any of them needs a node only for its label, so that the change adds or deletes a node."""
    nodes = find_nodes(reader, "features", words)
    return len(nodes) < len(words) or not nodes.out_weights.all()
