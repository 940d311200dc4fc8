"""Documents' texts and other cells, and what an ingest remembers of each row."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple, TypeVar

import numpy as np

from gssl.progress import stage
from gssl.store.access import Reader, Writer
from gssl.store.batches import Batch, by_node, even_spans, in_order, spans
from gssl.store.nodes import Counts, Handles, Nodes
from gssl.store.schema import id_base

T = TypeVar("T")


class Cells(NamedTuple):
    """A document's cells in the corpus's columns, without the empty ones at the end."""

    types: str  # a letter for each
    texts: list[str]


def digest(text: str) -> int:
    """Return a 64-bit hash of `text`.

    It is stored with each text that the graph counts, so a text that no longer matches it was edited by hand.
    """
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)


def counted_digests(reader: Reader, documents: Nodes) -> list[int | None]:
    """Return the digest of each document's text as it was last counted."""
    rows = by_node(reader, "documents.counted_digests", documents.handles, even_spans(len(documents)))
    return [row[0] if row else None for row in rows]


def read_texts(reader: Reader, documents: Nodes) -> tuple[list[str], list[int]]:
    """Return the texts of the `documents`, and the places among them of those that were edited by hand."""
    texts, counted = texts_with_digests(reader, documents)
    return texts, [i for i, text in enumerate(texts) if digest(text) != counted[i]]


def texts_with_digests(reader: Reader, documents: Nodes) -> tuple[list[str], list[int | None]]:
    """Return the texts of the `documents` as they are now, and the digest of each as it was last counted."""
    rows = [row or [None, None] for row in by_node(reader, "documents.texts", documents.handles, by_length(documents))]
    return [text or "" for text, _ in rows], [counted for _, counted in rows]


def read_cells(reader: Reader, documents: Nodes) -> Iterator[Cells]:
    """Yield the stored cells of each of the `documents`. They are empty for one that has none, or is gone."""
    rows = by_node(reader, "documents.cells", documents.handles, by_length(documents))
    return (Cells(*row) if row and all(row) else Cells("", []) for row in rows)


def set_cells(writer: Writer, rows: Iterable[tuple[str, Cells]]) -> None:
    """Store documents' cells. Each of the `rows` pairs a document's handle with its cells."""
    for batch in batches(rows, lambda row: sum(map(len, row[1].texts)) + 20 * len(row[1].texts)):
        writer.write(
            "documents.set_cells", rows=[[node, types or None, texts or None] for node, (types, texts) in batch]
        )


def read_results(reader: Reader, documents: Nodes) -> Iterator[list[Any]]:
    """Yield [label, predicted label, confidence, best guess, its confidence] for each of the `documents`.

    Only a document without a prediction has a best guess.
    """
    rows = by_node(reader, "documents.results", documents.handles, even_spans(len(documents)))
    return (row or [None] * 5 for row in rows)


def create_documents(writer: Writer, names: Sequence[str], texts: Sequence[str], in_weights: Counts) -> Handles:
    """Create a node without edges for each of the ids `names` and its text, and return the nodes' handles.

    `in_weights` has the total weight of the edges that each will get.
    """
    handles: list[str] = []
    base = id_base(writer.connection, writer.record.name) if names else 0
    with stage("Writing documents", len(names)) as advance:
        for span, batch in _text_batches(texts):
            first = writer.record.next_document
            made = writer.write(
                "documents.create",
                {"next_document": first + len(batch)},
                base=base,
                first=first,
                names=list(names[span]),
                texts=batch,
                digests=list(map(digest, batch)),
                in_weights=in_weights[span].tolist(),
            )
            handles += in_order(made)
            advance(len(batch))
    return np.array(handles, object)


def set_texts(writer: Writer, handles: Handles, texts: Sequence[str], in_weights: Counts) -> None:
    """Replace the texts of the documents with these `handles`, along with their digests and `in_weights`."""
    for span, batch in _text_batches(texts):
        writer.write(
            "documents.set_texts",
            nodes=handles[span].tolist(),
            texts=batch,
            digests=list(map(digest, batch)),
            in_weights=in_weights[span].tolist(),
        )


def by_length(documents: Nodes) -> list[slice]:
    """Cut the `documents` into slices whose texts fit one transaction, judging their lengths by their words."""
    return spans(8 * documents.in_weights + 1000, Batch.characters)


def _text_batches(texts: Sequence[str]) -> Iterator[tuple[slice, list[str]]]:
    done = 0
    for batch in batches(texts, len):
        yield slice(done, done + len(batch)), batch
        done += len(batch)


def batches(items: Iterable[T], length: Callable[[T], int]) -> Iterator[list[T]]:
    """Yield the `items` in lists that fit one transaction. `length` gives an item's size in characters."""
    batch: list[T] = []
    characters = 0
    for item in items:
        batch.append(item)
        characters += length(item)
        if characters >= Batch.characters or len(batch) == Batch.nodes:
            yield batch
            batch = []
            characters = 0
    if batch:
        yield batch
