"""The queue of jobs. Those on one corpus run in order, each in a thread of its own."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from threading import Condition, Event, Thread
from typing import IO, Any

from gssl.corpus import Corpus
from gssl.corpus.database import Database
from gssl.errors import DatabaseError, GsslError, NotFoundError, NotReadyError
from gssl.jobs.running import SAVE_SECONDS, Run
from gssl.jobs.work import WITH_UPLOAD
from gssl.store import jobs as stored
from gssl.store.access import Reader
from gssl.store.jobs import Job, Kind
from gssl.store.ledger import Ledger
from gssl.store.record import read_record

__all__ = ["Job", "Jobs", "QueueFullError"]

AT_ONCE = 2
MAX_ACTIVE = 20  # each holds one of the driver's 100 connections
HISTORY = 100  # jobs of each corpus


class QueueFullError(GsslError):
    """So many jobs are waiting or running that no more are taken."""

    pass


class Jobs:
    """The jobs of one service: it queues them, runs `AT_ONCE` at a time, and keeps their records in Neo4j.

    `open_corpus` gives a corpus by its name. `embedding`, unless None, is the model for every propagation.
    """

    def __init__(self, database: Database, open_corpus: Callable[[str], Corpus], embedding: str | None) -> None:
        self._connection = database.connect()
        self._open_corpus = open_corpus
        self._embedding = embedding
        self._runs: dict[str, Run] = {}  # oldest first
        self._working: set[str] = set()
        self._changed = Condition()
        self._closing = Event()

    def submit(
        self,
        corpus: str,
        kind: Kind,
        parameters: dict[str, Any],
        upload: IO[bytes] | None = None,
        old: Job | None = None,
    ) -> Job:
        """Queue a job of that `kind` on `corpus`, and return it.

        `upload` is its data, and `old` the job that it reruns, whose data it takes over. If a propagation would repeat
        the one that waits last, that one is returned.
        """
        run = Run(
            Job(corpus=corpus, kind=kind, parameters=parameters, rerun_of=old.id if old else None), self._connection
        )
        with self._changed:
            for last in self._active(corpus)[-1:]:
                waits = last.id not in self._working and not last.cancelling
                if waits and kind == last.kind == "propagate" and parameters == last.parameters:
                    return last
            if len(self._runs) >= MAX_ACTIVE:
                raise QueueFullError(f"{MAX_ACTIVE} jobs are waiting or running. Try again when some have ended.")
            self._runs[run.job.id] = run
        with ExitStack() as cleanup:
            cleanup.callback(self._leave, run)
            cleanup.enter_context(stored.alive(self._connection, run.job.id))
            self._store(run, upload, old)
            job = run.job
            Thread(target=self._carry_out, args=(run, cleanup.pop_all()), daemon=True).start()
        return job

    def resume(self) -> None:
        """Take up the jobs that a stopped service had not begun."""
        for job_id in stored.parked(self._connection):
            with ExitStack() as cleanup:
                is_ours = cleanup.enter_context(stored.alive(self._connection, job_id))
                stamp = stored.unpark(self._connection, job_id) if is_ours else None
                if stamp is None:
                    continue
                run = Run(self.get(job_id), self._connection)
                # Whoever asked to drop a corpus did not mean the work that has been done in it since.
                if run.job.kind == "drop" and stamp != self._stamp(run.job.corpus):
                    continue
                if run.job.cancelling:
                    run.stop("cancelled")
                with self._changed:
                    run.stored = True
                    self._runs[job_id] = run
                cleanup.callback(self._leave, run)
                Thread(target=self._carry_out, args=(run, cleanup.pop_all()), daemon=True).start()

    def get(self, job_id: str) -> Job:
        """Return the job as it stands now, whichever service has it, or raise `NotFoundError`."""
        if run := self._runs.get(job_id):
            return run.job
        found = stored.read_jobs(self._connection, ids=[job_id])
        if not found:
            raise NotFoundError(f"There is no job {job_id!r}.")
        return found[0]

    def newest(self, corpus: str | None, limit: int) -> list[Job]:
        """Return the `limit` newest jobs of `corpus`, or of all corpora for None."""
        # A job of our own may end during the read, and its record may lag behind or seem abandoned on a busy machine.
        before = dict(self._runs)
        jobs = stored.read_jobs(self._connection, corpus, limit=limit)
        runs = before | self._runs
        return [runs[job.id].job if job.id in runs else job for job in jobs]

    def cancel(self, job_id: str) -> Job:
        """Ask an active job to stop, and return it. One that has begun to change an existing corpus still finishes."""
        job = self.get(job_id)
        if not job.active:
            raise NotReadyError(f"The job has ended already: it is {job.state}.")
        if run := self._runs.get(job_id):
            run.stop("cancelled")
            with self._changed:
                self._changed.notify_all()
        stored.ask_to_cancel(self._connection, job_id)
        if job.parked is not None and stored.unpark(self._connection, job_id) is not None:
            stored.save_job(self._connection, replace(job, state="cancelled"))
        return self.get(job_id)

    def rerun(self, job_id: str) -> Job:
        """Queue a new job with the parameters and data of one that has ended, and return it."""
        old = self._ended(job_id)
        if old.kind == "drop" and old.state == "succeeded":
            raise NotReadyError("That corpus is dropped already. To drop a new one of its name, start a new job.")
        return self.submit(old.corpus, old.kind, old.parameters, old=old)

    def delete(self, job_id: str) -> None:
        """Delete the record and the data of a job that has ended."""
        stored.delete_job(self._connection, self._ended(job_id).id)
        with self._changed:
            self._runs.pop(job_id, None)

    def any_active(self, corpus: str) -> bool:
        """Say whether this service has a job on `corpus` that is queued or running."""
        with self._changed:
            return bool(self._active(corpus))

    def close(self, seconds: float) -> None:
        """Park the jobs that have not begun, stop those that can stop, and give the others `seconds` to finish."""
        self._closing.set()
        with self._changed:
            for run in self._runs.values():
                run.stop("interrupted")
            self._changed.notify_all()
            self._changed.wait_for(lambda: not self._runs, seconds)

    def _stamp(self, corpus: str) -> str:
        """Return a string that is new with every change of the corpus or its labels."""
        record = read_record(self._connection, corpus)
        return f"{record.revision} {Ledger.read(Reader(self._connection, record)).version}" if record else ""

    def _store(self, run: Run, upload: IO[bytes] | None, old: Job | None) -> None:
        job = run.job
        stored.create_job(self._connection, job)
        if upload:
            stored.write_upload(self._connection, job.id, upload)
        elif old and job.kind in WITH_UPLOAD and not stored.hand_over_upload(self._connection, old.id, job.id):
            stored.delete_job(self._connection, job.id)
            raise NotReadyError("That job no longer has its data: it succeeded or was rerun. Send the data again.")
        run.change(has_upload=job.kind in WITH_UPLOAD)
        run.stored = True

    def _carry_out(self, run: Run, cleanup: ExitStack) -> None:
        with suppress(DatabaseError), cleanup:
            ended = run.perform(self._turn_of(run), self._open_corpus, self._embedding)
            if ended.active:
                stored.park(self._connection, ended.id, self._stamp(ended.corpus))
                return
            while not run.save(ended) and not self._closing.is_set():
                time.sleep(SAVE_SECONDS)
            stored.forget_jobs(self._connection, ended.corpus, keep=HISTORY)

    def _turn_of(self, run: Run) -> Iterator[None]:
        """Yields now and then until it is the job's turn."""
        while True:
            with self._changed:
                if self._next_up() is run:
                    self._working.add(run.job.id)
                    self._changed.notify_all()
                    return
                self._changed.wait(SAVE_SECONDS)
            yield

    def _next_up(self) -> Run | None:
        """The oldest job that has a free place, and none before it on its corpus."""
        if len(self._working) >= AT_ONCE:
            return None
        busy = set()
        for run in self._runs.values():
            if run.job.id not in self._working and run.job.corpus not in busy and run.stored:
                return run
            busy.add(run.job.corpus)
        return None

    def _leave(self, run: Run) -> None:
        with self._changed:
            self._runs.pop(run.job.id, None)
            self._working.discard(run.job.id)
            self._changed.notify_all()

    def _active(self, corpus: str) -> list[Job]:
        return [run.job for run in self._runs.values() if run.job.corpus == corpus and run.job.active]

    def _ended(self, job_id: str) -> Job:
        job = self.get(job_id)
        if job.active:
            raise NotReadyError(f"The job is still {job.state}. Cancel it, or wait for its end.")
        return job
