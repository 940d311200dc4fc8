"""Taking turns on a corpus.

A writer holds a claim, and each of its transactions fails unless it still does. It marks the corpus as unfinished,
with a new revision, before its first change, and as ready after its last. A reader takes no claim: it reads between two
looks at the revision, and reads again if that changed.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from typing import Any, TypeVar
from uuid import uuid4

from neo4j import ManagedTransaction, Record
from neo4j.exceptions import Neo4jError

from gssl.errors import DatabaseError, NotFoundError, NotReadyError, some
from gssl.progress import stage
from gssl.store.claims import Claim, Holder, claiming, holders
from gssl.store.connection import Connection
from gssl.store.cypher import statement
from gssl.store.record import CorpusRecord, all_records, read_record
from gssl.store.schema import check_constraints, ensure_schema

T = TypeVar("T")
Run = Callable[..., list[Record]]

POLL_SECONDS = 0.2
# After this, the server ends a transaction, so that a stopped client's locks go. A successor ends a writer's sooner.
LABEL_SECONDS = 90
WRITE_SECONDS = 600

_WAY_TO_FINISH = {
    "ingesting": "an ingest was interrupted. Run that ingest again, or keep what it stored with `gssl rebuild`",
    "removing": "a removal was interrupted. Run that `gssl remove` again",
    "rebuilding": "a rebuild was interrupted. Run `gssl rebuild` again",
    "dropping": "dropping it was interrupted. Run `gssl drop` again",
    "restoring": "restoring it was interrupted. Run that `gssl restore` again",
    "ready": "writing its predictions was interrupted. Run `gssl propagate` again",
}


class UnfinishedLabels(NotReadyError):
    """A change of labels is under way, or was interrupted. Whoever takes the corpus's claim next settles it."""


class Reader:
    """Runs the named statements of cypher/store on one corpus.

    `record` is the corpus's node, as it was when the reading began.
    """

    def __init__(self, connection: Connection, record: CorpusRecord) -> None:
        self.connection = connection
        self.record = record

    def rows(self, name: str, /, **parameters: Any) -> list[Record]:
        """Run the statement `name`, such as "edges.incoming", in a transaction of its own, and return its rows.

        The parameter `$corpus` is filled in.
        """
        return self.connection.named(name, corpus=self.record.name, **parameters)

    def value(self, name: str, /, **parameters: Any) -> Any:
        """Run the statement `name` as `rows` does, and return the first value of its first row."""
        return self.rows(name, **parameters)[0][0]

    def transact(self, work: Callable[[Run], T]) -> T:
        """Do `work` in one transaction, perhaps more than once. It gets the function that runs a named statement."""
        return self.connection.transact(
            lambda transaction: work(partial(self._run, transaction)), timeout=LABEL_SECONDS
        )

    def _run(self, transaction: ManagedTransaction, name: str, /, **parameters: Any) -> list[Record]:
        return list(transaction.run(statement(name), {"corpus": self.record.name, **parameters}))


class Writer(Reader):
    """A `Reader` that holds the corpus's claim, and so may change it.

    Each of its transactions fails if the claim was lost. `exists` is false until the first `begin` on a new corpus.
    """

    def __init__(self, connection: Connection, claim: Claim, record: CorpusRecord | None) -> None:
        super().__init__(connection, record or CorpusRecord(name=claim.key))
        self.claim = claim
        self.exists = record is not None
        self.before_change: Callable[[], None] = lambda: None  # raising here leaves the corpus as it is

    def begin(self, **changes: Any) -> None:
        """Announce a change to readers: store a new revision with the `changes` to the record, such as its state.

        A corpus that does not exist yet is created.
        """
        self.before_change()
        changes |= {"revision": uuid4().hex}
        if self.exists:
            self.mark(**changes)
        else:
            check_constraints(self.connection)
            record = replace(self.record, **changes)
            self._commit(lambda run: run("corpus.create", properties=asdict(record)))
            self.record = record
            self.exists = True

    def mark(self, **changes: Any) -> None:
        """Store `changes` to the fields of the corpus's record, in a transaction of their own."""
        self._commit(lambda run: None, changes)

    def write(self, name: str, changes: dict[str, Any] | None = None, /, **parameters: Any) -> Any:
        """Commit a statement together with `changes` to the record, and return its first value, if any."""
        rows = self.transact(lambda run: run(name, **parameters), changes)
        return rows[0][0] if rows else None

    def transact(self, work: Callable[[Run], T], changes: dict[str, Any] | None = None) -> T:
        """Do `work` in one transaction, perhaps more than once, and commit `changes` to the record with it."""
        return self._commit(work, changes)

    def delete(self) -> None:
        """Delete the corpus's own node. That is the last step of dropping it, after all its other nodes."""
        self._commit(lambda run: run("corpus.delete"))
        self.record = CorpusRecord(name=self.record.name)
        self.exists = False

    def require_corpus(self) -> None:
        """Raise `NotFoundError`, with the names of the stored corpora, unless this one exists."""
        if not self.exists:
            raise _missing(self.connection, self.record.name)

    def require_whole(self) -> None:
        """Raise an error unless the corpus exists and the last change of its graph was finished."""
        self.require_corpus()
        if self.record.state != "ready":
            raise half_written(self.record)

    def _commit(self, work: Callable[[Run], T], changes: dict[str, Any] | None = None) -> T:
        """Do `work`, and commit it with the `changes` only if this writer still holds the claim."""

        def fenced(transaction: ManagedTransaction) -> T:
            run = partial(self._run, transaction)
            result = work(run)
            if not self.claim.is_held(transaction):
                raise self._overtaken()
            if changes:
                run("corpus.mark", changes=changes)
            return result

        try:
            result = self.connection.transact(fenced, timeout=WRITE_SECONDS, metadata={"gssl_claim": self.claim.token})
        except DatabaseError as error:
            # Its successor has ended this transaction, or has deleted what it wrote to.
            if isinstance(error.__cause__, Neo4jError) and not self.connection.transact(self.claim.is_held):
                raise self._overtaken() from error
            raise
        if changes:
            self.record = replace(self.record, **changes)
        return result

    def _overtaken(self) -> NotReadyError:
        return NotReadyError(f"Another writer took over corpus {self.record.name!r}. Run the command again.")


@contextmanager
def writing(connection: Connection, name: str, patience: float | None = None) -> Iterator[Writer]:
    """Yield a `Writer` that holds the claim on the corpus `name` until the block ends.

    Another writer is waited for, `patience` seconds at most if that is given, after which `NotReadyError` is raised.
    """
    ensure_schema(connection)
    with claiming(connection, name) as claim:
        while not claim.take(_await_writer(connection, name, patience)):
            time.sleep(POLL_SECONDS)
        yield Writer(connection, claim, read_record(connection, name))


def read_whole(
    connection: Connection,
    name: str,
    read: Callable[[Reader], T],
    *,
    predictions: bool = False,
    patience: float | None = None,
) -> T:
    """Call `read` on the corpus `name` as it stands between two writers, and return its result.

    If the corpus changes meanwhile, `read` is called again. With `predictions`, those must be whole too. `patience`
    limits the seconds that a writer is waited for.
    """
    while True:
        record = whole_record(connection, name, predictions=predictions, patience=patience)
        try:
            result = read(Reader(connection, record))
        except Exception:
            if _unchanged(connection, record):
                raise
        else:
            if _unchanged(connection, record):
                return result


def whole_record(
    connection: Connection, name: str, *, predictions: bool = False, patience: float | None = None
) -> CorpusRecord:
    """Return the record of the corpus `name` once no change of it is under way.

    With `predictions`, their writing is waited for too. `NotReadyError` is raised if a change was interrupted, or if a
    writer takes more than `patience` seconds.
    """
    abandoned = None
    while record := read_record(connection, name):
        if record.state == "ready" and record.unfinished:
            raise UnfinishedLabels
        if record.state == "ready" and not (predictions and record.predictions == "writing"):
            return record
        if record == abandoned:
            raise half_written(record)
        _await_writer(connection, name, patience)
        abandoned = record
    raise _missing(connection, name)


def was_interrupted(connection: Connection, record: CorpusRecord) -> bool:
    """Say whether `record` shows an unfinished change, with no living writer left to finish it."""
    if record.state == "ready" and record.predictions != "writing":
        return False
    holder = _holder(connection, record.name)
    return not (holder and holder.is_alive) and read_record(connection, record.name) == record


def half_written(record: CorpusRecord) -> NotReadyError:
    """Return the error for a corpus whose last change was interrupted. It names the command that finishes it."""
    return NotReadyError(f"Corpus {record.name!r} is half-written: {_WAY_TO_FINISH[record.state]}.")


def _unchanged(connection: Connection, record: CorpusRecord) -> bool:
    now = read_record(connection, record.name)
    return now is not None and now.revision == record.revision


def _await_writer(connection: Connection, name: str, patience: float | None) -> Holder | None:
    """Wait until no living writer holds the corpus. Return the dead one that still does, if there is one."""
    started = time.monotonic()
    holder = _holder(connection, name)
    while holder and holder.is_alive:
        with stage(f"Waiting for another writer of corpus {name!r}: {holder}") as advance:
            while _still_holds(connection, name, holder):
                if patience is not None and time.monotonic() - started >= patience:
                    raise NotReadyError(
                        f"Corpus {name!r} is being written by {holder}. Try again when that has finished."
                    )
                time.sleep(POLL_SECONDS)
                advance(0)
        holder = _holder(connection, name)
    return holder


def _still_holds(connection: Connection, name: str, holder: Holder) -> bool:
    now = _holder(connection, name)
    return now is not None and now.token == holder.token and now.is_alive


def _holder(connection: Connection, name: str) -> Holder | None:
    return holders(connection, [name]).get(name)


def _missing(connection: Connection, name: str) -> NotFoundError:
    names = [record.name for record in all_records(connection)]
    stored = f"Stored: {some(names, 10)}." if names else "Load one with `gssl ingest FILE --corpus NAME`."
    return NotFoundError(f"There is no corpus {name!r}. {stored}")
