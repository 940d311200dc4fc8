"""What each kind of job does."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gssl.corpus import inputs
from gssl.corpus.propagation import Method, last_own_vectors
from gssl.errors import InputError
from gssl.progress import stage
from gssl.service.corpora import ServedCorpus
from gssl.sources import FORMATS, Documents
from gssl.store.access import Writer
from gssl.store.jobs import Job, Kind, forget_jobs, read_upload
from gssl.store.model import read_part
from gssl.store.nodes import all_nodes

Result = dict[str, Any]


@dataclass(frozen=True)
class Work:
    job: Job
    corpus: ServedCorpus
    locked: Callable[[], AbstractContextManager[Writer]]
    embedding: str | None


def ingest(work: Work) -> Result:
    options = dict(work.job.parameters)
    documents = _read_upload(work, options.pop("filename", None), options)
    with work.locked(), stage("Loading"):
        return asdict(work.corpus.ingest(documents, **options))


def propagate(work: Work) -> Result:
    """Settings that the request leaves out are those of the corpus's last propagation."""
    with work.locked() as writer, stage("Learning"):
        writer.require_whole()
        last, asked = Method.last_used(writer), work.job.parameters
        method = asked.get("method", last.name)
        summary = work.corpus.propagate(
            method=method,
            options=asked.get("options", last.options if method == last.name else {}),
            embedding=work.embedding or last.model or _own_vectors(writer),
            min_confidence=asked.get("min_confidence", last.min_confidence),
        )
    counts = {name: getattr(summary, name) for name in ("documents", "given", "predicted", "unlabelled", "seed_words")}
    return {**counts, "estimate": summary.estimate and asdict(summary.estimate)}


def remove(work: Work) -> Result:
    ids = json.loads(b"".join(read_upload(work.corpus.connection, work.job.id)))
    with work.locked(), stage("Removing"):
        return {"removed": work.corpus.remove(ids)}


def rebuild(work: Work) -> Result:
    with work.locked() as writer, stage("Counting again"):
        work.corpus.rebuild(**work.job.parameters)
        return {"documents": writer.record.documents}


def drop(work: Work) -> Result:
    with work.locked() as writer:
        if writer.exists:
            work.corpus.drop()
        forget_jobs(writer.connection, work.job.corpus)  # a refused upload has a job but no corpus
    return {}


BY_KIND: dict[Kind, Callable[[Work], Result]] = {
    "ingest": ingest,
    "propagate": propagate,
    "remove": remove,
    "rebuild": rebuild,
    "drop": drop,
}
WITH_UPLOAD = ("ingest", "remove")


def _read_upload(work: Work, filename: str | None, options: dict[str, Any]) -> Documents:
    """Of the client's name for the file, only a known ending reaches the disk."""
    ending = (filename or "").lower().removesuffix(".gz").rpartition(".")[2]
    with TemporaryDirectory() as folder:
        path = Path(folder, f"upload.{ending}" if ending in FORMATS else "upload")
        with path.open("wb") as file:
            file.writelines(read_upload(work.corpus.connection, work.job.id))
        try:
            return inputs.documents(path, options)
        except InputError as error:
            raise InputError(str(error).replace(str(path), filename or "The upload")) from error


def _own_vectors(writer: Writer) -> Any:
    return last_own_vectors(writer, all_nodes(writer, "documents").keys) if read_part(writer, "vectors") else None
