"""Starting and following jobs."""

import hashlib
import json
from io import BytesIO
from tempfile import TemporaryFile
from typing import IO, Annotated

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool

from gssl.corpus.loading import inputs
from gssl.errors import InputError
from gssl.jobs.queue import Job
from gssl.jobs.work import upload_path
from gssl.service.context import CorpusName, Service, TheAuthor, TheService, author
from gssl.service.guard import PREVIEW_PATH, UPLOAD_PATH
from gssl.service.requests import Dropping, File, Ingest, Propagation, Removal, TextChoices, Upload
from gssl.service.schemas import Preview
from gssl.sources.classes import read_classes, read_parents
from gssl.sources.preview import preview

router = APIRouter(tags=["jobs"])

_FILE_BODY = {
    "required": True,
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
}


@router.post(UPLOAD_PATH, status_code=202, openapi_extra={"requestBody": _FILE_BODY})
async def upload(service: TheService, options: Annotated[Upload, Query()], request: Request) -> Job:
    """Ingest a file, which is the whole body: CSV, TSV, JSON Lines, JSON, Excel or Parquet, gzipped or not."""
    name = inputs.checked_name(options.corpus)
    parameters = options.named("corpus", "person", "who")
    inputs.text_settings(parameters)
    parameters["author"] = list(author(options.person, options.who))
    parameters["sender"] = hashlib.sha256(repr(options.person or options.who).encode()).hexdigest()[:16]
    with TemporaryFile() as file:
        await _receive(request, file)
        return await run_in_threadpool(service.jobs.submit, name, "ingest", parameters, file)


@router.post(PREVIEW_PATH, openapi_extra={"requestBody": _FILE_BODY})
async def preview_file(service: TheService, options: Annotated[File, Query()], request: Request) -> Preview:
    """Show a file's first rows, and what each column seems to be for. Of CSV or JSON Lines, the start is enough."""
    remembered = await run_in_threadpool(lambda: service.open_corpus(options.corpus).columns())
    with upload_path(options.filename) as path:
        with path.open("wb") as file:
            await _receive(request, file)
        return await run_in_threadpool(preview, path, remembered, options.named("corpus"))


async def _receive(request: Request, file: IO[bytes]) -> None:
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise InputError("Send the file itself as the body, not a form. With curl, use --data-binary @FILE.")
    async for chunk in request.stream():
        file.write(chunk)
    if not file.tell():
        raise InputError("The file is empty. Check the export that made it.")
    file.seek(0)


@router.post("/jobs/ingest", status_code=202)
def ingest(service: TheService, name: CorpusName, by: TheAuthor, body: Ingest) -> Job:
    """Add documents with new ids, and update the changed ones. A new name makes a new corpus."""
    parameters = body.named("documents")
    inputs.text_settings(parameters)
    service.open_corpus(name).read_source(body.documents, **parameters)
    parameters["author"] = list(by)
    lines = map(json.dumps, body.documents)
    return service.jobs.submit(inputs.checked_name(name), "ingest", parameters, BytesIO("\n".join(lines).encode()))


@router.post("/jobs/propagate", status_code=202)
def propagate(service: TheService, name: CorpusName, body: Propagation | None = None) -> Job:
    """Learn from the stored labels, and write a prediction to every document and word that they reach."""
    if body and "memory" in (body.options or {}):
        raise InputError("A request cannot set the option 'memory'. Use `gssl propagate` on the server.")
    if body and body.classes:
        read_classes(body.classes)
    if body and body.parents:
        read_parents(body.parents)
    return service.jobs.submit(_known(service, name), "propagate", body.named() if body else {})


@router.post("/jobs/remove", status_code=202)
def remove(service: TheService, name: CorpusName, body: Removal) -> Job:
    """Delete documents with their labels."""
    return service.jobs.submit(
        _known(service, name), "remove", body.named("ids"), BytesIO(json.dumps(inputs.ids(body.ids)).encode())
    )


@router.post("/jobs/rebuild", status_code=202)
def rebuild(service: TheService, name: CorpusName, body: TextChoices | None = None) -> Job:
    """Count the stored texts again, under other text settings if given. It also mends a half-written corpus."""
    return service.jobs.submit(_known(service, name), "rebuild", inputs.text_settings(body.named() if body else {}))


@router.post("/jobs/drop", status_code=202)
def drop(service: TheService, name: CorpusName, body: Dropping | None = None) -> Job:
    """Delete a corpus with its labels, its ended jobs and their uploads."""
    if not service.jobs.newest(inputs.checked_name(name), 1):
        _known(service, name)
    return service.jobs.submit(name, "drop", body.named() if body else {})


@router.get("/jobs")
def list_jobs(
    service: TheService, corpus: str | None = None, limit: Annotated[int, Query(ge=1, le=1000)] = 100
) -> list[Job]:
    """List the jobs of one corpus or of all, the newest first."""
    return service.jobs.newest(corpus, limit)


@router.get("/jobs/{id}")
def get_job(service: TheService, id: str) -> Job:
    """Give a job's state and progress, and its result or error once it has ended."""
    return service.jobs.get(id)


@router.post("/jobs/{id}/cancel", status_code=202)
def cancel(service: TheService, id: str) -> Job:
    """Cancel a job, leaving its corpus as it was. A job that has begun to change the corpus finishes instead."""
    return service.jobs.cancel(id)


@router.post("/jobs/{id}/rerun", status_code=202)
def rerun(service: TheService, id: str) -> Job:
    """Start a new job that does the same, with the upload that was kept."""
    return service.jobs.rerun(id)


@router.delete("/jobs/{id}", status_code=204)
def delete_job(service: TheService, id: str) -> None:
    """Delete an ended job from the history, with its upload."""
    service.jobs.delete(id)


def _known(service: Service, name: str) -> str:
    """Refuse a corpus that is neither stored nor on its way."""
    corpus = service.open_corpus(name)
    if not (service.jobs.any_active(name) or corpus.exists()):
        corpus.record()
    return name
