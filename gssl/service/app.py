"""The FastAPI application: routes, errors, and the page's files."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version
from mimetypes import add_type
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.requests import ClientDisconnect

from gssl.corpus.database import Database
from gssl.corpus.pool import corpus_pool
from gssl.errors import DatabaseError, GsslError, NotFoundError, NotReadyError
from gssl.jobs.queue import Jobs, QueueFullError
from gssl.service.context import Service
from gssl.service.guard import Guard
from gssl.service.routes import ROUTERS
from gssl.service.schemas import Refusal
from gssl.service.settings import Settings
from gssl.service.suggesting import shared_suggestions

STATIC = Path(__file__).parent / "static"
CLOSING_SECONDS = 5  # for jobs to end; Docker waits 10 before it kills

_STATUSES = {GsslError: 422, NotFoundError: 404, NotReadyError: 409, QueueFullError: 429, DatabaseError: 503}
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": description}
    for status, description in {
        400: "The body cannot be decoded.",
        401: "The token is missing or wrong.",
        403: "The request names another host, or comes from another site's page.",
        404: "There is no such corpus, document, word or job.",
        409: "The corpus is being written or lacks an earlier step, or the job is in another state.",
        413: "The body is too large.",
        422: "A value cannot be used.",
        429: "The queue of jobs is full.",
        503: "Neo4j does not answer.",
    }.items()
}


def create_app(
    database: Database, settings: Settings, browser_link: Callable[[str], str | None] = lambda query: None
) -> FastAPI:
    """Build the application that serves the corpora in `database`, with its queue of jobs and its page.

    `browser_link` gives the address that opens a Cypher query in Neo4j Browser, or None if there is none.
    """
    open_corpus = corpus_pool(database, settings.patience)
    jobs = Jobs(database, open_corpus, settings.embedding)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        await run_in_threadpool(jobs.resume)
        yield
        await run_in_threadpool(jobs.close, CLOSING_SECONDS)

    app = guarded_app(settings, lifespan)
    app.state.service = Service(settings, database, open_corpus, jobs, shared_suggestions(open_corpus), browser_link)
    for router in ROUTERS:
        app.include_router(router)
    _add_pages(app)
    return app


def guarded_app(settings: Settings, lifespan: Any = None) -> FastAPI:
    """Return an application without routes, which checks each request, and turns gssl's errors into refusals."""
    app = FastAPI(
        title="gssl",
        version=version("gssl"),
        summary="Label thousands of texts from a few examples.",
        docs_url=None,  # FastAPI's own pages load scripts from other sites
        redoc_url=None,
        lifespan=lifespan,
        responses=_PROBLEMS,
        dependencies=[Depends(HTTPBearer(auto_error=False))],  # for the spec: Guard checks
        generate_unique_id_function=lambda route: route.name,
    )
    app.add_middleware(Guard, settings=settings)
    for kind, status in _STATUSES.items():
        app.add_exception_handler(kind, partial(_refuse, status))
    app.add_exception_handler(ClientDisconnect, partial(_refuse, 400))
    app.add_exception_handler(RequestValidationError, _refuse_invalid)
    return app


def _add_pages(app: FastAPI) -> None:
    add_type("text/javascript", ".js")  # Windows may say text/plain, which no browser runs as a module
    app.add_route("/", lambda _: FileResponse(STATIC / "index.html"), include_in_schema=False)
    app.add_route("/docs", lambda _: FileResponse(STATIC / "docs.html"), include_in_schema=False)
    app.mount("/static/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))
    app.mount("/static", StaticFiles(directory=STATIC))


def _refuse(status: int, request: Request, error: Exception) -> JSONResponse:
    if request.scope["path"] == "/health":  # it needs no token, and the message names Neo4j's address
        return _problem(status, "Neo4j does not answer.")
    return _problem(status, str(error))


def _refuse_invalid(_: Request, error: Exception) -> JSONResponse:
    """FastAPI's own answer would repeat the whole input."""
    assert isinstance(error, RequestValidationError)
    faults = (f"{'.'.join(map(str, fault['loc']))[:200]}: {fault['msg']}." for fault in error.errors()[:5])
    return _problem(422, " ".join(faults))


def _problem(status: int, message: str) -> JSONResponse:
    return JSONResponse({"detail": message.encode(errors="replace").decode()}, status)
