"""All that a corpus holds and cannot count again, as plain rows: reading it out, and putting it back."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from gssl.progress import stage
from gssl.store.access import Reader, Writer
from gssl.store.batches import by_node, even_spans, paged
from gssl.store.documents import batches, by_length, digest
from gssl.store.ledger import Ledger
from gssl.store.nodes import Nodes
from gssl.store.schema import id_base

Row = dict[str, Any]

_LABELS = "label", "class_ids", "class_names", "confirmed", "file_label"  # the last only in format 1
_OTHERS = (
    *("text", "cells", "cell_types", "sought", "sought_at", "written"),
    *("predicted_label", "confidence", "tag_confidences", "best_guess", "guess_confidence"),
    *("asked_label", "asked_ids", "asked_by", "asked_in", "as_asked"),
)
DOCUMENT_FIELDS = "name", "id", *_LABELS, *_OTHERS
WORD_FIELDS = "word", "label", "class_ids", "class_names", "predicted_label", "confidence"


class LabelsAndHistory(NamedTuple):
    """All that a change of labels can alter in a corpus, as it stood at one moment."""

    ledger: Ledger
    document_labels: dict[str, Row]  # by the documents' ids
    words: list[Row]
    changes: list[Row]  # the pieces of the history


def labels_and_history(reader: Reader) -> LabelsAndHistory:
    """Read the labels and their history.

    Labels change without a claim, so this repeats until the ledger stood still.
    """
    while True:
        ledger = Ledger.read(reader)
        labels = dict(map(tuple, paged(reader, "backup.labels")))
        words = [_row(WORD_FIELDS, row) for row in paged(reader, "backup.words")]
        changes = [
            {key: value for key, value in piece.items() if key != "corpus"}
            for (piece,) in reader.rows("backup.changes")
        ]
        if Ledger.read(reader) == ledger:
            return LabelsAndHistory(ledger, labels, words, changes)


def document_rows(reader: Reader, documents: Nodes, labels: dict[str, Row]) -> Iterator[Row]:
    """Yield the backup's row for each of the `documents`. Their `labels` are those that `labels_and_history` read."""
    rows = by_node(reader, "backup.documents", documents.handles, by_length(documents), keys=list(_OTHERS))
    for name, number, others in zip(documents.keys, documents.ids.tolist(), rows, strict=True):
        yield _row(
            DOCUMENT_FIELDS, [name, number, *map(labels.get(name, {}).get, _LABELS), *(others or [None] * len(_OTHERS))]
        )


def put_documents(writer: Writer, rows: Iterable[Row], total: int) -> None:
    """Create a document's node for each of the backup's `rows`, without edges.

    `total` is their number, for progress.
    """
    base = id_base(writer.connection, writer.record.name)
    with stage("Writing documents", total) as advance:
        for batch in batches(rows, lambda row: len(row.get("text", "")) + sum(map(len, row.get("cells", ())))):
            kept = [
                _row(DOCUMENT_FIELDS, map(row.get, DOCUMENT_FIELDS)) | {"digest": digest(row.get("text", ""))}
                for row in batch
            ]
            writer.write("backup.create_documents", rows=kept, base=base)
            advance(len(batch))


def put_words(writer: Writer, rows: list[Row]) -> None:
    """Create a word's node, with its label and prediction but without edges, for each of the backup's `rows`."""
    for span in even_spans(len(rows)):
        kept = [_row(WORD_FIELDS, map(row.get, WORD_FIELDS)) for row in rows[span]]
        writer.write("backup.create_words", {"next_feature": span.stop}, rows=kept, first=span.start)


def put_history(writer: Writer, ledger: Row, changes: Iterable[Row]) -> None:
    """Store the properties of the ledger and of the history's pieces."""
    for batch in batches(changes, lambda piece: 1000 + 100 * len(piece["keys"])):
        writer.write("backup.create_changes", pieces=batch)
    writer.write("history.set_ledger", ledger=ledger)


def _row(fields: Iterable[str], values: Iterable[Any]) -> Row:
    return {field: value for field, value in zip(fields, values, strict=True) if value is not None}
