"""Documents and their predictions: in pages, one by one, and as a file."""

import re
from dataclasses import replace
from pathlib import Path
from shutil import make_archive
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from gssl.corpus import Corpus
from gssl.corpus.browsing import documents
from gssl.corpus.browsing.documents import Filter, Order, Source
from gssl.corpus.tables.predictions import listing, write_rows
from gssl.errors import InputError
from gssl.service.context import TheCorpus
from gssl.service.marks import Marker
from gssl.service.requests import Excerpted, Format
from gssl.service.schemas import CellCount, Document, Found, Matches, Page, Prediction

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
    if label is not None:
        wanted = corpus.browse(documents.with_subthemes, wanted)
    return corpus.browse(documents.with_cells, wanted, column, value) if column else wanted


Wanted = Annotated[Filter, Depends(_filter)]
After = Annotated[str | None, Query(description="The `next` of the page before.")]
Ordered = Annotated[Order, Query(description="Only `id` follows an index: use it to read a whole corpus.")]
Search = Annotated[
    str, Query(max_length=500, description='An id; or words in any form and "exact text", which must all occur.')
]


def _search(
    corpus: TheCorpus,
    wanted: Wanted,
    q: Search = "",
    word: Annotated[str | None, Query(max_length=500, description="A stored word, as it is spelled there.")] = None,
) -> Filter:
    return corpus.browse(documents.with_search, replace(wanted, words=((word,),)) if word else wanted, q.strip())


Searched = Annotated[Filter, Depends(_search)]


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
    search: Searched,
    order: Ordered = "id",
    after: After = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> Any:
    """List the documents that match, with their labels and an excerpt of each text, a page at a time."""
    page = corpus.browse(documents.page, search, order, after, limit, _length_to_read(search))
    return page | {"items": _with_excerpts(corpus, search, page["items"])}


@router.get("/matches")
def list_matches(
    corpus: TheCorpus, search: Searched, order: Ordered = "id", limit: Annotated[int, Query(ge=1, le=10_000)] = 1000
) -> Matches:
    """List the ids of the documents that match. Unlike pages, that list is of one moment."""
    page = corpus.browse(documents.page, search, order, None, limit, 0)
    return Matches(ids=[row.id for row in page["items"]], total=page["total"])


@router.post("/excerpts", response_model=list[Found])
def excerpts(corpus: TheCorpus, search: Searched, body: Excerpted) -> Any:
    """Give those of these documents that the corpus has, each with an excerpt that marks the search's words."""
    rows = corpus.browse(documents.some_documents, body.ids, _length_to_read(search))
    return _with_excerpts(corpus, search, rows)


def _length_to_read(search: Filter) -> int:
    return SEARCHED_FOR_EXCERPT if search.text or search.words else EXCERPT


def _with_excerpts(corpus: Corpus, search: Filter, rows: list[Any]) -> list[dict[str, Any]]:
    marker = Marker(corpus.record().settings, [word for forms in search.words for word in forms], search.pieces)
    return [row._asdict() | {"excerpt": marker.excerpt(row.text, EXCERPT)} for row in rows]


@router.get("/document")
def get_document(corpus: TheCorpus, id: str) -> Document:
    """Give one document with its whole text, its label and its other cells."""
    return corpus.browse(documents.document, id)


@router.get("/column")
def commonest_values(corpus: TheCorpus, name: str, top: Annotated[int, Query(ge=1, le=1000)] = 100) -> list[CellCount]:
    """List the commonest values in one of the user's other columns. Dates count by their months."""
    commonest = corpus.browse(documents.commonest_cells, name, top)
    return [CellCount(value=value, documents=count) for value, count in commonest]


@router.get("/export", response_class=FileResponse)
def export(corpus: TheCorpus) -> FileResponse:
    """Give the graph's sparse matrices and the tables of their rows, as `gssl export` writes them, in one zip file."""
    folder = TemporaryDirectory()  # if the client leaves early, its finaliser deletes it
    corpus.export(Path(folder.name, "matrices"))
    path = make_archive(str(Path(folder.name, "all")), "zip", Path(folder.name, "matrices"))
    stem = re.sub(r"[^\w-]+", "_", corpus.name)
    return FileResponse(path, filename=f"{stem}-matrices.zip", background=BackgroundTask(folder.cleanup))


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
