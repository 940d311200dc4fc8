"""Given labels and predictions, on documents and words."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import Any, NamedTuple

from gssl.labels.classes import FROM_FILE
from gssl.labels.history import StoredLabel
from gssl.labels.label import Label, as_label, listed
from gssl.limits import NONE
from gssl.progress import stage
from gssl.store.access import Reader, Run, Writer
from gssl.store.batches import Batch, even_spans, paged, side_by_side
from gssl.store.ledger import Ledger
from gssl.store.nodes import Handles, Kind


def given_labels(reader: Reader, kind: Kind) -> dict[str, Label]:
    """Return the user's labels by id or by word."""
    return {key: label for key, value in paged(reader, f"labels.given_{kind}") if (label := as_label(value))}


class LabelledNode(NamedTuple):
    """A document or a word, with all that it holds of its label."""

    handle: str
    number: int  # 0 for a word
    stored: StoredLabel


def stored_labels(reader: Reader, kind: Kind) -> dict[str, StoredLabel]:
    """Return those of all documents or words that have a label, or that had one of a class which was removed."""
    return {key: _stored(*row) for key, *row in paged(reader, f"labels.stored_{kind}")}


def labelled_nodes(run: Run, kind: Kind, keys: Iterable[str]) -> dict[str, LabelledNode]:
    """Read the documents of these ids, or these words, inside a transaction. Unknown ones are left out."""
    rows = run(f"labels.of_{kind}", keys=list(keys))[0][0]
    return {key: LabelledNode(handle, number or 0, _stored(*row)) for key, handle, number, *row in rows}


def write_labels(run: Run, labels: Mapping[str, StoredLabel], *, as_lists: bool, is_rename: bool = False) -> None:
    """Store labels by their nodes' handles. A label that was confirmed in an audit stays so only through a rename."""
    rows = [
        [handle, listed(stored.label, as_lists), list(stored.class_ids) or None, list(stored.class_names) or None]
        for handle, stored in labels.items()
    ]
    if rows:
        run("labels.set", renaming=is_rename, rows=rows)


def _stored(label: object, class_ids: list[int] | None, class_names: list[str] | None) -> StoredLabel:
    return StoredLabel(as_label(label), tuple(class_ids or ()), tuple(class_names or ()))


def class_sizes(reader: Reader) -> Counter[str]:
    """Count how many documents and words have each class as a given label."""
    sizes: Counter[str] = Counter()
    for value, count in reader.rows("labels.classes"):
        sizes.update(dict.fromkeys(as_label(value), count))
    return sizes


def set_tags(reader: Reader, on: bool) -> int:
    """Make the documents' labels lists if `on`, and else single labels again.

    Return 0 if that was done, or else the number of documents with several tags, which keep them lists.
    """

    def work(run: Run) -> int:
        ledger = Ledger.lock(run)
        several = 0 if on else run("labels.count_several")[0][0]
        if several:
            return several
        run("labels.as_lists" if on else "labels.as_single", none=NONE)
        replace(ledger, tags=on).save(run)
        return 0

    return reader.transact(work)


def add_parents(reader: Reader, parents: Mapping[str, str]) -> None:
    """Put the sub-themes that a file brought under their themes. That is no step of the history."""

    def work(run: Run) -> None:
        ledger = Ledger.lock(run)
        ledger.classes.move(parents, FROM_FILE, only_new=True)
        ledger.save(run)

    if parents:
        reader.transact(work)


def set_predictions(writer: Writer, nodes: Handles, rows: Sequence[tuple[Any, ...]]) -> int:
    """Store a prediction on each of the `nodes`, and return how many of the compared ones changed.

    For words, each of the `rows` is (label, confidence). For documents it goes on with the best guess, its confidence,
    each tag's confidence, True if the label is a teacher's answer, and whether to compare the label with the stored
    prediction. A node whose label is None loses any earlier prediction.
    """

    def write(span: slice) -> tuple[int, int]:
        names = "labels", "confidences", "guesses", "guess_confidences", "tag_confidences", "as_asked", "compared"
        transposed = map(list, zip(*rows[span], strict=True))
        columns = dict(zip(names, transposed, strict=False))  # the rows of words fill only the first two
        name = "labels.set_best_guesses" if "guesses" in columns else "labels.set_predictions"
        return span.stop - span.start, writer.write(name, nodes=nodes[span].tolist(), **columns) or 0

    changed = 0
    with stage("Writing labels", len(nodes)) as advance:
        for done, differing in side_by_side(write, even_spans(len(nodes))):
            changed += differing
            advance(done)
    return changed


def rename_predictions(writer: Writer, old: str, new: str | None) -> None:
    """Replace the class `old` by `new` in all stored predictions and in Browser's picture. None removes it."""
    for name in ("labels.rename_some_predictions", "labels.rename_some_tags"):
        while writer.write(name, old=old, new=new, limit=Batch.nodes) == Batch.nodes:
            pass
    writer.write("picture.rename", old=old, new=new)


def mark_sought(reader: Reader, label: str, names: list[str], held: list[str]) -> None:
    """Record that the documents with the ids `names` were offered, in this order, as the likeliest members of `label`.

    An unlabelled document that was offered before a labelled one was skipped, and keeps its place. One that came after
    the last labelled one was never reached, and is forgotten unless it is among the `held` ids.
    """
    reader.rows("labels.mark_sought", label=label, names=names, held=held, next=reader.record.next_document)


class Offer(NamedTuple):
    """A document that was offered in the search for a class."""

    id: str
    label: Label
    arrived: int  # how many documents came into the corpus after that


def sought(reader: Reader) -> dict[str, list[Offer]]:
    """Return, for each class that was searched for, the documents that were offered, in the order of the offers."""
    rows = reader.rows("labels.sought", next=reader.record.next_document)
    return {name: [Offer(id, as_label(label), arrived) for id, label, arrived in offers] for name, offers in rows}


def rename_sought(writer: Writer, old: str, new: str) -> None:
    """Make the documents that were offered in a search for the class `old` count as offered for `new`."""
    while writer.write("labels.rename_some_sought", old=old, new=new, limit=Batch.nodes) == Batch.nodes:
        pass


def confirm(reader: Reader, labels: Mapping[str, Label]) -> None:
    """Mark each document's label as checked, if it is the one named. An empty one takes the mark off."""

    def work(run: Run) -> None:
        classes = Ledger.lock(run).classes
        rows: list[list[object]] = []
        for name, node in labelled_nodes(run, "documents", labels).items():
            if not labels[name]:
                rows.append([node.handle, None])
            elif node.stored.label == classes.label_now(labels[name]):
                rows.append([node.handle, True])
        run("labels.confirm", rows=rows)

    reader.transact(work)


def confirmed(reader: Reader) -> set[str]:
    """Return the ids of the documents whose given label was confirmed in an audit."""
    return set(reader.value("labels.confirmed"))


def labelled_rows(reader: Reader, kind: Kind) -> list[list[Any]]:
    """Return a row for each document or word, with its given and its predicted label.

    For documents it is (name, id, label, predicted label, confidence, the tags' confidences, whether that label is a
    teacher's answer), sorted by id. For words it is (word, count, label, predicted label, confidence), sorted by word.
    """
    return sorted(paged(reader, f"labels.{kind}_page"), key=itemgetter(1 if kind == "documents" else 0))
