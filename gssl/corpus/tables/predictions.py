"""The list of a corpus's predictions, and writing such lists."""

from collections.abc import Sequence
from typing import Any

from gssl.corpus.records.user_labels import note_if_stale
from gssl.corpus.tables.sheet import Out, tag_style
from gssl.model.predictions import Prediction, Predictions, TagPrediction
from gssl.sources import tables
from gssl.store.access import Reader
from gssl.store.documents import read_texts
from gssl.store.labels import labelled_rows
from gssl.store.ledger import Ledger
from gssl.store.nodes import all_nodes

Listing = tuple[Sequence[str], Sequence[Any]]  # a header and its rows


def read_predictions(reader: Reader) -> Predictions:
    """Return a row for each document, in the order of their arrival, with a note if they are out of date."""
    note_if_stale(reader)
    rows = labelled_rows(reader, "documents")
    if Ledger.read(reader).tags or any(isinstance(cell, list) for row in rows for cell in row):
        return [TagPrediction.of(id, *labels) for id, _, *labels in rows]
    return [
        Prediction.of(id, given, predicted, confidence, as_asked)
        for id, _, given, predicted, confidence, _, as_asked in rows
    ]


def listing(reader: Reader, *, with_texts: bool = False) -> Listing:
    """Return the predictions as a table, perhaps with a column for the texts."""
    rows = read_predictions(reader)
    header = rows[0]._fields if rows else Prediction._fields
    if not with_texts:
        return header, rows
    documents = all_nodes(reader, "documents")
    texts = dict(zip(documents.keys, read_texts(reader, documents)[0], strict=True))
    return [*header, "text"], [(*row, texts.get(row.id)) for row in rows]


def write_rows(reader: Reader, header: Sequence[str], rows: Sequence[Any], out: Out) -> None:
    """Write any rows of results, with lists of tags as the corpus's own files have them."""
    tables.write_rows(header, rows, out, tag_style(reader), Ledger.read(reader).classes.parents)
