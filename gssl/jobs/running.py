"""One job, from its queueing to its end: progress, and stopping without leaving a corpus half-written.

A job can stop until it first changes a corpus that was there before it; from then on it finishes. The load of a new
corpus can stop at any time, and deletes what it wrote.
"""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from threading import RLock
from typing import Any

from gssl.corpus import Corpus
from gssl.errors import DatabaseError, GsslError
from gssl.jobs.work import work
from gssl.progress import Listener, listening
from gssl.store import Connection
from gssl.store.access import Writer
from gssl.store.jobs import Job, State, delete_upload, now, save_job

SAVE_SECONDS = 1
MAX_NOTES = 20
TOO_LATE = "It was too late to cancel: stopping would have left the corpus half-written."

logger = logging.getLogger(__name__)


class Stopped(Exception):
    """Raised within a job's work to end it, once it is cancelled or its service is stopping."""

    pass


class Run(Listener):
    """Carries out one job, and listens to its progress.

    `job` is always current, and Neo4j's copy follows each second.
    """

    def __init__(self, job: Job, connection: Connection) -> None:
        self.job = job
        self._connection = connection
        self.stored = False  # with all of its upload
        self._stop_as: State | None = None
        self._committed = False
        self._stages: dict[str, tuple[int, int | None]] = {}
        self._saved = time.monotonic()
        self._turn = RLock()

    def stop(self, state: State) -> None:
        """Ask the job to end in `state` at its next checkpoint. Of several such requests, the first counts."""
        with self._turn:
            self._stop_as = self._stop_as or state
            self.change(cancelling=self._stop_as == "cancelled")

    def change(self, **changes: Any) -> None:
        """Replace fields of `job`, safely from any thread."""
        with self._turn:
            self.job = replace(self.job, **changes)

    def checkpoint(self) -> None:
        """Save the progress if that is due, and raise `Stopped` if the job was asked to stop and still can."""
        if time.monotonic() - self._saved >= SAVE_SECONDS:
            self._saved = time.monotonic()
            if save_job(self._connection, self.job):  # through another service
                self.stop("cancelled")
        if self._stop_as and not self._committed:
            raise Stopped

    def perform(self, turn: Iterator[None], open_corpus: Callable[[str], Corpus], embedding: str | None) -> Job:
        """Wait until the iterator `turn` is exhausted, and then do the job's work.

        Return the job as it ended, or still queued if the service is stopping. A failure becomes the job's state, and
        is not raised.
        """
        ending: dict[str, Any]
        try:
            for _ in turn:
                self.checkpoint()
            self.checkpoint()
            self.change(state="running", started=now())
            save_job(self._connection, self.job)
            corpus = open_corpus(self.job.corpus)
            with listening(self):
                result = work(self.job, corpus, lambda: self._locked(corpus), embedding)
            if self.job.cancelling:
                self.note(TOO_LATE)
            ending = {"state": "succeeded", "result": result, "has_upload": False}
        except Stopped:
            if self._stop_as == "interrupted" and not self.job.started:
                return self.job
            ending = {"state": self._stop_as}
        except Exception as error:
            ending = {"state": "interrupted"} if self._stop_as == "interrupted" else _failure(error)
        return replace(self.job, **ending, finished=now(), stage=None, done=0, total=None)

    def save(self, ended: Job) -> bool:
        """Store the job as it `ended`, and say whether Neo4j took it.

        Clients see the end only after the first try, so that what they do next finds it.
        """
        try:
            save_job(self._connection, ended)
            if ended.state == "succeeded" and self.job.has_upload:
                delete_upload(self._connection, ended.id)
        except DatabaseError:
            ended = replace(ended, has_upload=self.job.has_upload)  # for the next try to delete
            return False
        finally:
            with self._turn:
                self.job = ended
        return True

    def update(self, name: str, done: int, total: int | None) -> None:
        """Record how far the stage `name` has come. This is also a checkpoint, at which the job may stop."""
        with self._turn:
            self._stages[name] = done, total
            self.change(stage=name, done=int(done), total=total and int(total))
        self.checkpoint()

    def finish(self, name: str) -> None:
        """Record that the stage `name` has ended, and show the one around it again."""
        with self._turn:
            self._stages.pop(name, None)
            outer, (done, total) = next(reversed(self._stages.items()), (None, (0, None)))
            self.change(stage=outer, done=int(done), total=total and int(total))

    def note(self, message: str) -> None:
        """Add `message` to the job's notes, of which the last `MAX_NOTES` are kept."""
        with self._turn:
            self.change(notes=(*self.job.notes, message)[-MAX_NOTES:])

    @contextmanager
    def _locked(self, corpus: Corpus) -> Iterator[Writer]:
        def before_change() -> None:
            self.checkpoint()
            self._committed = self._committed or writer.exists

        with corpus.writing(patiently=True) as writer:
            is_new = not writer.exists
            writer.before_change = before_change
            try:
                yield writer
            except Stopped:
                if is_new and writer.exists:
                    self._committed = True
                    with suppress(DatabaseError):  # a rerun or a drop clears what is left
                        corpus.drop()
                raise


def _failure(error: Exception) -> dict[str, Any]:
    if isinstance(error, GsslError):
        return {"state": "failed", "error": str(error)}
    logger.error("A job failed.", exc_info=error)
    return {"state": "failed", "error": f"gssl failed with {type(error).__name__}. The service's log has the details."}
