"""Setting and clearing the user's labels."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager

from scipy import sparse

from gssl.corpus.returned import own_labels
from gssl.errors import NotFoundError, NotReadyError, some
from gssl.progress import note
from gssl.sources import LabelRows
from gssl.store.access import Reader, Writer
from gssl.store.documents import read_texts
from gssl.store.history import Change, Labels
from gssl.store.labels import class_sizes, set_tags
from gssl.store.ledger import Ledger
from gssl.store.nodes import Nodes, all_nodes, find_nodes
from gssl.store.phrases import phrase_nodes
from gssl.text.class_names import check_class_count, class_counts, near_misses, note_spellings, spellings
from gssl.text.phrases import count_phrases
from gssl.text.seeds import stored_words
from gssl.text.tags import parts

Writing = Callable[[], AbstractContextManager[Writer]]


def class_names(reader: Reader) -> list[str]:
    """The stored ones, and then any that were typed in Browser."""
    return list(dict.fromkeys([*Ledger.read(reader).names, *sorted(class_sizes(reader))]))


def check_new_classes(change: Change, labels: Iterable[str | None]) -> Change:
    """Refuse a class that is one too many, and point out one that looks mistyped. Returns the change."""
    counts, stored = Counter(filter(None, labels)), Ledger.read(change.reader).names
    if class_counts(counts).keys() <= set(stored):
        return change
    sizes = Counter(stored) + class_sizes(change.reader)
    change.spelled, new = spellings(counts, sizes), Counter[str]()
    for label, count in counts.items():
        new.update(dict.fromkeys(parts(change.spelled[label]), count))
    check_class_count({*sizes, *new})
    for name, meant in list(near_misses(new, sizes).items())[:5]:
        note(f"The class {name!r} looks like {meant!r} mistyped. If so, merge them with `gssl classes --rename`.")
    return change


def allow_tags(reader: Reader) -> None:
    if Ledger.read(reader).tags:
        return
    if class_sizes(reader):
        note("From now on, a document of this corpus may have several labels. `gssl classes --no-tags` turns that off.")
    set_tags(reader, True)


def label_documents(change: Change, rows: LabelRows, expected: Labels | None) -> int:
    """Returns how many of the rows count."""
    labels = rows.labels | own_labels(change.reader, rows.returned)
    find_documents(change.reader, list(labels), "No label was changed.")
    check_new_classes(change, labels.values())
    if rows.tags:
        allow_tags(change.reader)
    change.relabel("documents", labels, expected)
    note_spellings(change.spelled)
    return len(labels) - len(change.refused)


def label_words(change: Change, typed: Labels, writing: Writing) -> int:
    """Only a phrase that comes or goes needs the lock, since it adds or deletes a node."""
    reader = change.reader
    features, settings = all_nodes(reader, "features"), reader.record.settings

    def count(phrases: Sequence[str]) -> sparse.csr_array:
        return count_phrases(read_texts(reader, all_nodes(reader, "documents"))[0], settings, phrases)

    labels = stored_words(typed, settings, features.keys, count)
    places = features.places(labels)
    check_new_classes(change, labels.values())
    if (places >= 0).all() and features.out_weights[places].all():
        change.relabel("features", labels)
    else:
        with writing() as writer:
            writer.require_whole()
            writer.begin()
            with phrase_nodes(writer, labels):
                change.relabel("features", labels)
    note_spellings(change.spelled)
    return len(labels)


def true_labels(reader: Reader, truth: Mapping[str, str | None]) -> dict[str, str]:
    """Spelled as the corpus's classes are."""
    if reader.record.predictions == "none":
        raise NotReadyError(f"Corpus {reader.record.name!r} has no predictions to score. Run `gssl propagate` first.")
    note_spellings(spelled := spellings(Counter(filter(None, truth.values())), class_names(reader)))
    if unknown := len(truth) - len(find_nodes(reader, "documents", list(truth))):
        note(f"{unknown:,} of the {len(truth):,} ids with a true label are not in the corpus.")
    return {name: spelled[label] for name, label in truth.items() if label}


def find_documents(reader: Reader, ids: list[str], consequence: str) -> Nodes:
    found = find_nodes(reader, "documents", ids)
    if unknown := [name for name, place in zip(ids, found.places(ids), strict=True) if place < 0]:
        raise NotFoundError(f"Corpus {reader.record.name!r} has no document with the id {some(unknown)}. {consequence}")
    return found
