"""The service's jobs, and the uploads that they still need. In Neo4j, any service on the database can rerun them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from itertools import count
from typing import IO, Any, Literal
from uuid import uuid4

from gssl.store import claims
from gssl.store.batches import Batch
from gssl.store.connection import Connection
from gssl.store.schema import ensure_schema

_ALL = 2**31 - 1

Kind = Literal["ingest", "propagate", "remove", "rebuild", "drop"]
State = Literal["queued", "running", "succeeded", "failed", "cancelled", "interrupted"]


def now() -> str:
    """Return the time in UTC, in the form in which a job's times are stored and sorted."""
    return datetime.now(UTC).isoformat(timespec="microseconds")


@dataclass(frozen=True, kw_only=True)
class Job:
    """A change to a corpus that the service makes in the background, with its progress and outcome."""

    id: str = field(default_factory=lambda: uuid4().hex)
    corpus: str
    kind: Kind
    parameters: dict[str, Any]
    rerun_of: str | None = None
    state: State = "queued"
    cancelling: bool = False
    has_upload: bool = False
    parked: str | None = None  # while it waits for the next service: how its corpus stood when the last one stopped
    created: str = field(default_factory=now)
    started: str | None = None
    finished: str | None = None
    stage: str | None = None
    done: int = 0
    total: int | None = None
    notes: tuple[str, ...] = ()
    result: dict[str, Any] | None = None
    error: str | None = None

    @property
    def active(self) -> bool:
        """Whether the job has yet to end: it is queued or running."""
        return self.state in ("queued", "running")


_PROGRESS = ("started", "finished", "stage", "done", "total", "notes", "result", "error")


@contextmanager
def alive(connection: Connection, job_id: str) -> Iterator[bool]:
    """Hold a job's claim during the block, to show that its service lives. Yield False if another service holds it."""
    ensure_schema(connection)
    key = _claim_key(job_id)
    with claims.claiming(connection, key) as claim:
        former = claims.holders(connection, [key]).get(key)
        yield (not former or not former.is_alive) and claim.take(former)


def _claim_key(job_id: str) -> str:
    return f"\tjob {job_id}"  # which no corpus can be called


def create_job(connection: Connection, job: Job) -> None:
    """Store a new job. Its progress is stored later, by `save_job`."""
    properties = {name: value for name, value in asdict(job).items() if name not in _PROGRESS}
    connection.named("jobs.create", properties=properties | {"parameters": json.dumps(job.parameters)})


def save_job(connection: Connection, job: Job) -> bool:
    """Store the job's state and progress, and return whether anyone has asked to cancel it."""
    progress = json.dumps({name: getattr(job, name) for name in _PROGRESS})
    return any(asked for (asked,) in connection.named("jobs.save", id=job.id, state=job.state, progress=progress))


def park(connection: Connection, job_id: str, stamp: str) -> None:
    """Leave a job for the next service to take up. `stamp` records how its corpus stands now."""
    connection.named("jobs.park", id=job_id, stamp=stamp)


def parked(connection: Connection) -> list[str]:
    """Return the ids of the jobs that wait for a service to take them up, the oldest first."""
    return [job_id for (job_id,) in connection.named("jobs.parked")]


def unpark(connection: Connection, job_id: str) -> str | None:
    """Take up a parked job, and return the stamp that it was parked with, or None if another service was first."""
    return next((stamp for (stamp,) in connection.named("jobs.unpark", id=job_id)), None)


def ask_to_cancel(connection: Connection, job_id: str) -> None:
    """Mark a job as one to cancel. The service that has it learns so when it next saves the job."""
    connection.named("jobs.cancel", id=job_id)


def read_jobs(
    connection: Connection, corpus: str | None = None, *, ids: list[str] | None = None, skip: int = 0, limit: int = _ALL
) -> list[Job]:
    """Return the jobs of one `corpus` or of all, the newest first, and only those with the `ids` if these are given.

    An active job whose service has died is returned as interrupted.
    """
    jobs = _stored(connection, corpus, ids, skip, limit)
    silent = {job.id for job in jobs if job.active and job.parked is None}
    if silent:
        living = {key for key, holder in claims.holders(connection, map(_claim_key, silent)).items() if holder.is_alive}
        silent = {job_id for job_id in silent if _claim_key(job_id) not in living}
    if not silent:
        return jobs
    # It may have finished between the two looks.
    again = {job.id: job for job in _stored(connection, corpus, list(silent), 0, _ALL)}
    ended = {
        key: replace(job, state="interrupted") if job.active and job.parked is None else job
        for key, job in again.items()
    }
    return [ended.get(job.id, job) for job in jobs if job.id in ended or job.id not in silent]


def delete_job(connection: Connection, job_id: str) -> None:
    """Delete a job, with its upload and its claim."""
    delete_upload(connection, job_id)
    claims.forget(connection, _claim_key(job_id))
    connection.named("jobs.delete", id=job_id)


def forget_jobs(connection: Connection, corpus: str, keep: int = 0) -> None:
    """Delete a corpus's ended jobs with their uploads, except among the `keep` newest. With none, parked ones too."""
    for job in read_jobs(connection, corpus, skip=keep):
        if not job.active or (job.parked is not None and not keep):
            delete_job(connection, job.id)


def write_upload(connection: Connection, job_id: str, file: IO[bytes]) -> None:
    """Store the rest of `file` with a job, in pieces that each fit a transaction."""
    for place, piece in enumerate(iter(lambda: file.read(Batch.bytes), b"")):
        connection.named("jobs.add_piece", id=job_id, place=place, bytes=piece)
    connection.named("jobs.mark_upload", id=job_id, has_upload=True)


def read_upload(connection: Connection, job_id: str) -> Iterator[bytes]:
    """Yield the pieces of the file that is stored with a job, in their order."""
    for place in count():
        found = connection.named("jobs.piece", id=job_id, place=place)
        if not found:
            return
        yield found[0][0]


def hand_over_upload(connection: Connection, old_id: str, new_id: str) -> bool:
    """Move the upload of the job `old_id` to the job `new_id`, which reruns it. Say whether there was one."""
    return bool(connection.named("jobs.hand_over_upload", old=old_id, new=new_id))


def delete_upload(connection: Connection, job_id: str) -> None:
    """Delete the file that is stored with a job, if there is one."""
    connection.named("jobs.mark_upload", id=job_id, has_upload=False)
    while connection.named("jobs.delete_one_piece", id=job_id):
        pass


def _stored(connection: Connection, corpus: str | None, ids: list[str] | None, skip: int, limit: int) -> list[Job]:
    jobs = []
    for (stored,) in connection.named("jobs.newest", corpus=corpus, ids=ids, skip=skip, limit=limit):
        progress = json.loads(stored.pop("progress", "{}"))
        decoded = {"parameters": json.loads(stored["parameters"]), "notes": tuple(progress.get("notes", ()))}
        jobs.append(Job(**stored | progress | decoded))
    return jobs
