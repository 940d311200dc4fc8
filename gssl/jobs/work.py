"""What each kind of job does."""

import json
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gssl.corpus import Corpus
from gssl.errors import InputError
from gssl.progress import stage
from gssl.sources import FORMATS, Documents
from gssl.store.access import Writer
from gssl.store.history import Author
from gssl.store.jobs import Job, forget_jobs, read_upload

WITH_UPLOAD = ("ingest", "remove")
_STAGES = {"ingest": "Loading", "propagate": "Learning", "remove": "Removing", "rebuild": "Counting again"}


def work(job: Job, corpus: Corpus, lock: Callable[[], AbstractContextManager[Writer]], embedding: str | None) -> Any:
    """Do what `job` asks of `corpus`, and return the result as plain data.

    `lock` takes the corpus's claim. A file is read and checked before that.
    """
    options = dict(job.parameters)
    author = Author(*options.pop("author", ["api"]))
    documents = _read_upload(job, corpus, options) if job.kind == "ingest" else None
    with lock() as writer, stage(_STAGES.get(job.kind, "Dropping")):
        match job.kind:
            case "ingest":
                return corpus.ingest(documents, author=author, **options)._asdict()
            case "propagate":
                return _propagate(corpus, options, embedding)
            case "remove":
                ids = json.loads(b"".join(read_upload(corpus.connection, job.id)))
                return {"removed": corpus.remove(ids, **options)}
            case "rebuild":
                corpus.rebuild(**options)
                return {"documents": writer.record.documents}
            case "drop":
                if writer.exists:
                    corpus.drop(**options)
                forget_jobs(corpus.connection, job.corpus)  # a refused upload has a job but no corpus
                return {}


def _propagate(corpus: Corpus, asked: dict[str, Any], embedding: str | None) -> dict[str, Any]:
    summary = corpus.propagate(**asked | ({"embedding": embedding} if embedding else {}))
    counts = {
        name: getattr(summary, name)
        for name in ("documents", "given", "predicted", "unlabelled", "seed_words", "changed")
    }
    none = {"documents": summary.none_of_these.predicted, "words": summary.none_of_these.words}
    return counts | {
        "none_of_these": none,
        "unfamiliar": summary.unfamiliar and summary.unfamiliar._asdict(),
        "estimate": summary.estimate and asdict(summary.estimate),
    }


def _read_upload(job: Job, corpus: Corpus, options: dict[str, Any]) -> Documents:
    """Read the job's file, and take what concerns only that out of the `options`."""
    filename = options.pop("filename", None)
    sender = options.pop("sender", None)
    # A download has one name for everyone, so only the same sender's file of that name is the same file.
    location = json.dumps([sender, filename]) if filename else None
    with upload_path(filename) as path:
        with path.open("wb") as file:
            file.writelines(read_upload(corpus.connection, job.id))
        return replace(corpus.read_source(path, **options), file=filename, location=location)


@contextmanager
def upload_path(filename: str | None) -> Iterator[Path]:
    """Yield a temporary path for a client's file.

    Only a known ending of its `filename` reaches the disk, and messages from the block show that name in place of the
    path.
    """
    ending = (filename or "").lower().removesuffix(".gz").rpartition(".")[2]
    with TemporaryDirectory() as folder:
        path = Path(folder, f"upload.{ending}" if ending in FORMATS else "upload")
        try:
            yield path
        except InputError as error:
            raise InputError(str(error).replace(str(path), filename or "The upload")) from error
