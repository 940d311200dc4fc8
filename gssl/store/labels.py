"""Given labels and predictions, on documents and words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import Any

from gssl.checks import NONE
from gssl.progress import stage
from gssl.store.access import Reader, Run, Writer
from gssl.store.batches import Batch, even_spans, paged, side_by_side
from gssl.store.ledger import Ledger
from gssl.store.nodes import Handles, Kind
from gssl.text.tags import as_label, parts


def given_labels(reader: Reader, kind: Kind) -> dict[str, str]:
    return {key: label for key, value in paged(reader, f"labels.given_{kind}") if (label := as_label(value))}


def class_sizes(reader: Reader) -> Counter[str]:
    """How many documents and words have each given label."""
    sizes: Counter[str] = Counter()
    for value, count in reader.rows("labels.classes"):
        sizes.update(dict.fromkeys(parts(as_label(value)), count))
    return sizes


def set_tags(reader: Reader, on: bool) -> int:
    """Make the documents' labels lists, or single again. Returns how many have several, which keeps them lists."""

    def work(run: Run) -> int:
        ledger = Ledger.lock(run)
        if several := 0 if on else run("labels.count_several")[0][0]:
            return several
        run("labels.as_lists" if on else "labels.as_single", none=NONE)
        replace(ledger, tags=on).save(run)
        return 0

    return reader.transact(work)


def set_predictions(writer: Writer, nodes: Handles, rows: Sequence[tuple[Any, ...]]) -> None:
    """`rows` holds a label and its confidence for each node, and for documents also a best guess, its confidence, and
    each tag's confidence.

    A node with None loses any earlier prediction.
    """

    def write(span: slice) -> int:
        names = "labels", "confidences", "guesses", "guess_confidences", "tag_confidences"
        columns = dict(zip(names, map(list, zip(*rows[span], strict=True)), strict=False))
        name = "labels.set_best_guesses" if "guesses" in columns else "labels.set_predictions"
        writer.write(name, nodes=nodes[span].tolist(), **columns)
        return span.stop - span.start

    with stage("Writing labels", len(nodes)) as advance:
        for done in side_by_side(write, even_spans(len(nodes))):
            advance(done)


def rename_predictions(writer: Writer, old: str, new: str | None) -> None:
    for name in ("labels.rename_some_predictions", "labels.rename_some_tags"):
        while writer.write(name, old=old, new=new, limit=Batch.nodes) == Batch.nodes:
            pass
    writer.write("picture.rename", old=old, new=new)


def mark_sought(reader: Reader, label: str, names: list[str]) -> None:
    """These were offered as the class's likeliest members, in this order."""
    reader.rows("labels.mark_sought", label=label, names=names)


def sought(reader: Reader) -> dict[str, list[str | None]]:
    """By class, the labels that the documents offered for it were given, in the order of the offers."""
    return {label: list(map(as_label, answers)) for label, answers in reader.rows("labels.sought")}


def rename_sought(writer: Writer, old: str, new: str) -> None:
    while writer.write("labels.rename_some_sought", old=old, new=new, limit=Batch.nodes) == Batch.nodes:
        pass


def confirm(reader: Reader, labels: Mapping[str, str | None]) -> None:
    """Mark each document's label as checked, if it is the one named. None takes the mark off."""

    def work(run: Run) -> None:
        run("history.lock")
        found = run("labels.of_documents", keys=list(labels))[0][0]
        rows = [
            [node, labels[name] and True]
            for name, node, _, label, _ in found
            if labels[name] in (None, as_label(label))
        ]
        run("labels.confirm", rows=rows)

    reader.transact(work)


def confirmed(reader: Reader) -> set[str]:
    return set(reader.value("labels.confirmed"))


def labelled_rows(reader: Reader, kind: Kind) -> list[list[Any]]:
    """Rows of (name, id, label, predicted label, confidence, the tags' confidences) by id.

    For words, of (word, count, label, predicted label, confidence) by word.
    """
    return sorted(paged(reader, f"labels.{kind}_page"), key=itemgetter(1 if kind == "documents" else 0))
