"""Documents and their predictions: in pages, one by one, and as a file."""

import re
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from gssl.corpus.browsing import documents
from gssl.corpus.browsing.documents import Filter, Order, Source
from gssl.corpus.tables.predictions import listing, write_rows
from gssl.errors import InputError
from gssl.service.context import TheCorpus
from gssl.service.marks import Marker
from gssl.service.requests import Format
from gssl.service.schemas import CellCount, Document, Found, Page, Prediction

router = APIRouter(tags=["documents"])

EXCERPT = 240
SEARCHED_FOR_EXCERPT = 10_000  # characters


def _filter(
    corpus: TheCorpus,
    column: Annotated[list[str], Query(max_length=10, description="Of the user's other columns.")] = [],  # noqa: B006
    value: Annotated[list[str], Query(description="For each `column`; with a final *, its start.")] = [],  # noqa: B006
    label: str | None = None,
    source: Source | None = None,
    min_confidence: Annotated[float | None, Query(ge=0, le=1)] = None,
    max_confidence: Annotated[float | None, Query(ge=0, le=1)] = None,
) -> Filter:
    if len(column) != len(value):
        raise InputError("Give one `value` for each `column`.")
    wanted = Filter(label=label, source=source, min_confidence=min_confidence, max_confidence=max_confidence)
    return corpus.browse(documents.with_cells, wanted, column, value) if column else wanted


Wanted = Annotated[Filter, Depends(_filter)]
After = Annotated[str | None, Query(description="The `next` of the page before.")]
Ordered = Annotated[Order, Query(description="Only `id` follows an index: use it to read a whole corpus.")]
Search = Annotated[
    str, Query(max_length=500, description='An id; or words in any form and "exact text", which must all occur.')
]


@router.get("/predictions", response_model=Page[Prediction])
def predictions(
    corpus: TheCorpus,
    wanted: Wanted,
    order: Ordered = "id",
    after: After = None,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 1000,
) -> Any:
    """List each document's given or predicted label, a page at a time."""
    return corpus.browse(documents.page, wanted, order, after, limit, 0)


@router.get("/documents", response_model=Page[Found])
def search_documents(
    corpus: TheCorpus,
    wanted: Wanted,
    q: Search = "",
    word: Annotated[str | None, Query(max_length=500, description="A stored word, as it is spelled there.")] = None,
    order: Ordered = "id",
    after: After = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> Any:
    """List the documents that match, with their labels and an excerpt of each text, a page at a time."""
    search = corpus.browse(documents.with_search, replace(wanted, words=((word,),)) if word else wanted, q.strip())
    marker = Marker(corpus.record().settings, [word for forms in search.words for word in forms], search.pieces)
    length = SEARCHED_FOR_EXCERPT if search.text or word else EXCERPT
    page = corpus.browse(documents.page, search, order, after, limit, length)
    return page | {"items": [row._asdict() | {"excerpt": marker.excerpt(row.text, EXCERPT)} for row in page["items"]]}


@router.get("/document")
def get_document(corpus: TheCorpus, id: str) -> Document:
    """Give one document with its whole text, its label and its other cells."""
    return corpus.browse(documents.document, id)


@router.get("/column")
def commonest_values(corpus: TheCorpus, name: str, top: Annotated[int, Query(ge=1, le=1000)] = 100) -> list[CellCount]:
    """List the commonest values in one of the user's other columns. Dates count by their months."""
    commonest = corpus.browse(documents.commonest_cells, name, top)
    return [CellCount(value=value, documents=count) for value, count in commonest]


@router.get("/download", response_class=FileResponse)
def download(corpus: TheCorpus, format: Format = "csv", texts: bool = False, sheet: bool = False) -> FileResponse:
    """Give all predictions as a file, with or without the `texts`; or the user's own `sheet`, filled in."""
    folder = TemporaryDirectory()  # if the client leaves early, its finaliser deletes it
    path = Path(folder.name, f"labels.{format}")
    if sheet:
        corpus.sheet(path)
    else:
        header, rows = corpus.read(lambda reader: listing(reader, with_texts=texts))
        write_rows(corpus.peek(), header, rows, path)
    stem = re.sub(r"[^\w-]+", "_", corpus.name)
    return FileResponse(path, filename=f"{stem}-{path.name}", background=BackgroundTask(folder.cleanup))
