"""Documents' texts, and what an ingest remembers of each row."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from typing import Any

import numpy as np

from gssl.progress import stage
from gssl.store.access import Reader, Writer
from gssl.store.batches import Batch, even_spans, side_by_side, spans
from gssl.store.nodes import Counts, Handles, Nodes


def digest(text: str) -> int:
    """Stored with each text that the graph counts. A text that no longer matches it was edited by hand."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)


def as_last_ingested(reader: Reader, documents: Nodes) -> list[tuple[int | None, str | None]]:
    """Each document's digest, and the last label that a file gave it."""

    def read(span: slice) -> list[Any]:
        return reader.value("documents.as_last_ingested", nodes=documents.handles[span].tolist())

    return [tuple(row) for page in side_by_side(read, even_spans(len(documents))) for row in page]


def read_texts(reader: Reader, documents: Nodes) -> tuple[list[str], list[int]]:
    """The texts, and the places of those that were edited by hand."""

    def read(span: slice) -> list[tuple[str | None, int | None]]:
        handles = documents.handles[span].tolist()
        found = {node: (text, counted) for node, text, counted in reader.value("documents.texts", nodes=handles)}
        return [found.get(node, (None, None)) for node in handles]

    texts: list[str] = []
    edited = []
    for page in side_by_side(read, spans(8 * documents.in_weights + 1000, Batch.characters)):
        for text, counted in page:
            if digest(text or "") != counted:
                edited.append(len(texts))
            texts.append(text or "")
    return texts, edited


def create_documents(
    writer: Writer, names: Sequence[str], texts: Sequence[str], labels: Sequence[str | None], in_weights: Counts
) -> Handles:
    handles: list[str] = []
    with stage("Writing documents", len(names)) as advance:
        for span, batch in _text_batches(texts):
            first = writer.record.next_document
            handles += writer.write(
                "documents.create",
                {"next_document": first + len(batch)},
                first=first,
                names=list(names[span]),
                texts=batch,
                digests=list(map(digest, batch)),
                labels=list(labels[span]),
                in_weights=in_weights[span].tolist(),
            )
            advance(len(batch))
    return np.array(handles, object)


def set_texts(writer: Writer, handles: Handles, texts: Sequence[str], in_weights: Counts) -> None:
    for span, batch in _text_batches(texts):
        writer.write(
            "documents.set_texts",
            nodes=handles[span].tolist(),
            texts=batch,
            digests=list(map(digest, batch)),
            in_weights=in_weights[span].tolist(),
        )


def set_file_labels(writer: Writer, handles: Handles, labels: Sequence[str | None]) -> None:
    for span in even_spans(len(handles)):
        writer.write("documents.set_file_labels", nodes=handles[span].tolist(), labels=list(labels[span]))


def _text_batches(texts: Sequence[str]) -> Iterator[tuple[slice, list[str]]]:
    batch: list[str] = []
    characters = 0
    for done, text in enumerate(texts, 1):
        batch.append(text)
        characters += len(text)
        if characters >= Batch.characters or len(batch) == Batch.nodes or done == len(texts):
            yield slice(done - len(batch), done), batch
            batch, characters = [], 0
