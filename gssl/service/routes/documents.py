"""Documents and their predictions: in pages, one by one, and as a file."""

import math
import re
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from gssl.errors import InputError
from gssl.service.context import TheCorpus
from gssl.service.marks import UNSPACED, Marker, lemmas
from gssl.service.requests import Format
from gssl.service.schemas import Document, DocumentPage, Found, Prediction, PredictionPage
from gssl.store.access import Reader
from gssl.store.documents import read_texts
from gssl.store.nodes import all_nodes, find_nodes
from gssl.store.search import Filter, Order, Row, Source, count_documents, one_document, page_of_documents
from gssl.tables import write_table
from gssl.text import Analyzer

router = APIRouter(tags=["documents"])

EXCERPT = 240
SEARCHED_FOR_EXCERPT = 10_000  # characters


def _filter(
    label: str | None = None,
    source: Source | None = None,
    min_confidence: Annotated[float | None, Query(ge=0, le=1)] = None,
    max_confidence: Annotated[float | None, Query(ge=0, le=1)] = None,
) -> Filter:
    return Filter(label=label, source=source, min_confidence=min_confidence, max_confidence=max_confidence)


Wanted = Annotated[Filter, Depends(_filter)]
After = Annotated[str | None, Query(description="The `next` of the page before.")]
Ordered = Annotated[Order, Query(description="Only `id` follows an index: use it to read a whole corpus.")]
Search = Annotated[str, Query(max_length=500, description='Words in any form, an id, or "exact text" in quotes.')]


@router.get("/predictions")
def predictions(
    corpus: TheCorpus,
    wanted: Wanted,
    order: Ordered = "id",
    after: After = None,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 1000,
) -> PredictionPage:
    """Each document's label, given or predicted, in pages."""

    def read(reader: Reader) -> PredictionPage:
        rows, page = _page(reader, wanted, order, after, limit, 0)
        return PredictionPage(**page, items=[Prediction(**row._asdict()) for row in rows])

    return corpus.read(read, predictions=False)


@router.get("/documents")
def search_documents(
    corpus: TheCorpus,
    wanted: Wanted,
    q: Search = "",
    order: Ordered = "id",
    after: After = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> DocumentPage:
    """Predictions with an excerpt of each text, in pages."""

    def read(reader: Reader) -> DocumentPage:
        search = _searching(reader, wanted, q.strip())
        marker = Marker(reader.record.settings, search.words, "" if search.words else search.text)
        rows, page = _page(reader, search, order, after, limit, SEARCHED_FOR_EXCERPT if search.text else EXCERPT)
        items = [Found(**row._asdict(), excerpt=marker.excerpt(row.text, EXCERPT)) for row in rows]
        return DocumentPage(**page, items=items)

    return corpus.read(read, predictions=False)


@router.get("/document")
def get_document(corpus: TheCorpus, id: str) -> Document:
    return Document(**corpus.read(lambda reader: one_document(reader, id), predictions=False)._asdict())


@router.get("/download", response_class=FileResponse)
def download(corpus: TheCorpus, format: Format = "csv", texts: bool = False) -> FileResponse:
    """All predictions as a file, in input order, with or without the `texts`."""

    def read(reader: Reader) -> list[Any]:
        rows = corpus.predictions()
        if not texts:
            return rows
        documents = all_nodes(reader, "documents")
        by_id = dict(zip(documents.keys, read_texts(reader, documents)[0], strict=True))
        return [(*row, by_id.get(row.id)) for row in rows]

    folder = TemporaryDirectory()  # if the client leaves early, its finaliser deletes it
    path = Path(folder.name, f"labels.{format}")
    write_table([*Prediction.model_fields, *["text"] * texts], corpus.read(read), path)
    stem = re.sub(r"[^\w-]+", "_", corpus.name)
    return FileResponse(path, filename=f"{stem}-{path.name}", background=BackgroundTask(folder.cleanup))


def _searching(reader: Reader, wanted: Filter, typed: str) -> Filter:
    """Through the graph if it has all the words, and else through the texts."""
    if len(typed) > 2 and typed[0] in '"“' and typed[-1] in '"”':
        return replace(wanted, text=typed[1:-1])
    words = list(set(lemmas(Analyzer(reader.record.settings), typed)))
    stored = find_nodes(reader, "features", words)
    if len(stored) < len(words) or UNSPACED.search(typed):
        return replace(wanted, text=typed)
    return replace(wanted, text=typed, words=tuple(stored.take(stored.in_weights.argsort()).keys))


def _page(
    reader: Reader, wanted: Filter, order: Order, after: str | None, limit: int, length: int
) -> tuple[list[Row], dict[str, Any]]:
    rows = page_of_documents(reader, wanted, order, _place(after) if after else None, limit + 1, length)
    more, rows = len(rows) > limit, rows[:limit]
    total = None if after else count_documents(reader, wanted) if more else len(rows)
    following = f"{rows[-1].key}:{rows[-1].id}" if more else None
    record = reader.record
    return rows, {"next": following, "total": total, "revision": record.revision, "predictions": record.predictions}


def _place(after: str) -> tuple[float, str]:
    key, _, name = after.partition(":")
    try:
        if name and math.isfinite(float(key)):
            return float(key), name
    except ValueError:
        pass
    raise InputError("`after` must be the `next` of the page before. Leave it out for the first page.")
