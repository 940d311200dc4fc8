"""Taking turns on a corpus.

A writer holds a lock that lives in an open transaction, so it is freed the moment its holder dies. It marks the corpus
as unfinished, with a new revision, before its first change, and as ready after its last. A reader takes no lock: it
reads between two looks at the revision, and reads again if that changed.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from functools import partial
from typing import Any, TypeVar
from uuid import uuid4

from neo4j import ManagedTransaction, Record
from neo4j.exceptions import DriverError, Neo4jError

from gssl.errors import NotFoundError, NotReadyError, some
from gssl.progress import stage
from gssl.store.connection import Connection
from gssl.store.cypher import statement
from gssl.store.record import CorpusRecord, all_records, read_record
from gssl.store.schema import ensure_schema

T = TypeVar("T")
Run = Callable[..., list[Record]]

_WAY_TO_FINISH = {
    "ingesting": "an ingest was interrupted. Run that ingest again, or keep what it stored with `gssl rebuild`",
    "removing": "a removal was interrupted. Run that `gssl remove` again",
    "rebuilding": "a rebuild was interrupted. Run `gssl rebuild` again",
    "dropping": "dropping it was interrupted. Run `gssl drop` again",
    "ready": "writing its predictions was interrupted. Run `gssl propagate` again",
}


class Reader:
    """Runs named statements on one corpus."""

    def __init__(self, connection: Connection, record: CorpusRecord) -> None:
        self.connection, self.record = connection, record

    def rows(self, name: str, /, **parameters: Any) -> list[Record]:
        return self.connection.named(name, corpus=self.record.name, **parameters)

    def value(self, name: str, /, **parameters: Any) -> Any:
        return self.rows(name, **parameters)[0][0]

    def transact(self, work: Callable[[Run], T]) -> T:
        """Do `work` in one transaction, perhaps more than once. It gets the function that runs a named statement."""
        return self.connection.transact(lambda transaction: work(partial(self._run, transaction)))

    def _run(self, transaction: ManagedTransaction, name: str, /, **parameters: Any) -> list[Record]:
        return list(transaction.run(statement(name), {"corpus": self.record.name, **parameters}))


class Writer(Reader):
    """Holds a corpus's lock. `exists` is false until the first `begin` on a new corpus."""

    def __init__(self, connection: Connection, name: str, record: CorpusRecord | None) -> None:
        super().__init__(connection, record or CorpusRecord(name=name))
        self.exists = record is not None
        self.before_change: Callable[[], None] = lambda: None  # raising here leaves the corpus as it is

    def begin(self, **changes: Any) -> None:
        """Announce a change to readers, and shut out any earlier writer that lost its lock but lives on."""
        self.before_change()
        changes |= {"revision": uuid4().hex}
        if self.exists:
            self.mark(**changes)
        else:
            self.record, self.exists = replace(self.record, **changes), True
            self.rows("corpus.create", properties=asdict(self.record))

    def mark(self, **changes: Any) -> None:
        self.connection.transact(lambda transaction: self._fence(transaction, changes))
        self.record = replace(self.record, **changes)

    def write(self, name: str, changes: dict[str, Any] | None = None, /, **parameters: Any) -> Any:
        """Commit a statement together with `changes` to the record, and return its first value, if any."""
        rows = self.transact(lambda run: run(name, **parameters), changes)
        return rows[0][0] if rows else None

    def transact(self, work: Callable[[Run], T], changes: dict[str, Any] | None = None) -> T:
        def fenced(transaction: ManagedTransaction) -> T:
            result = work(partial(self._run, transaction))
            self._fence(transaction, changes or {})
            return result

        result = self.connection.transact(fenced)
        if changes:
            self.record = replace(self.record, **changes)
        return result

    def forget(self) -> None:
        self.record, self.exists = CorpusRecord(name=self.record.name), False

    def require_corpus(self) -> None:
        if not self.exists:
            raise _missing(self.connection, self.record.name)

    def require_whole(self) -> None:
        self.require_corpus()
        if self.record.state != "ready":
            raise half_written(self.record)

    def _fence(self, transaction: ManagedTransaction, changes: dict[str, Any]) -> None:
        found = transaction.run(statement("corpus.fence"), corpus=self.record.name, changes=changes).value()
        if found != [self.record.revision]:
            raise NotReadyError(f"Another writer took over corpus {self.record.name!r}. Run the command again.")


@contextmanager
def writing(connection: Connection, name: str, patience: float | None = None) -> Iterator[Writer]:
    """Wait for the corpus's lock, `patience` seconds at most, and hold it."""
    ensure_schema(connection)
    _await_writer(connection, name, patience)
    with connection.session() as session:
        lock = session.begin_transaction(timeout=0)
        try:
            lock.run(statement("corpus.lock"), corpus=name).consume()
            if read_record(connection, name):
                connection.named("corpus.fence", corpus=name, changes={})  # outwaits a dead writer's last commit
            yield Writer(connection, name, read_record(connection, name))
        finally:
            with suppress(DriverError, Neo4jError):  # a lost connection has freed the lock already
                lock.close()


def read_whole(
    connection: Connection,
    name: str,
    read: Callable[[Reader], T],
    *,
    predictions: bool = False,
    patience: float | None = None,
) -> T:
    """`read` the corpus as it stands between two writers. With `predictions`, those must be whole too."""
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
    abandoned = None
    while record := read_record(connection, name):
        if record.state == "ready" and not (predictions and record.predictions == "writing"):
            return record
        if record == abandoned:
            raise half_written(record)
        _await_writer(connection, name, patience)
        abandoned = record
    raise _missing(connection, name)


def was_interrupted(connection: Connection, record: CorpusRecord) -> bool:
    """Whether its change is unfinished, with no writer left to finish it. A live writer costs a second or two."""
    is_whole = record.state == "ready" and record.predictions != "writing"
    return not is_whole and _lock_is_free(connection, record.name) and read_record(connection, record.name) == record


def half_written(record: CorpusRecord) -> NotReadyError:
    return NotReadyError(f"Corpus {record.name!r} is half-written: {_WAY_TO_FINISH[record.state]}.")


def _unchanged(connection: Connection, record: CorpusRecord) -> bool:
    now = read_record(connection, record.name)
    return now is not None and now.revision == record.revision


def _await_writer(connection: Connection, name: str, patience: float | None) -> None:
    started = time.monotonic()
    if _lock_is_free(connection, name):
        return
    with stage(f"Waiting for another writer of corpus {name!r}") as advance:
        while patience is None or time.monotonic() - started < patience:
            if _lock_is_free(connection, name):
                return
            advance(0)
    raise NotReadyError(f"Corpus {name!r} is being written. Try again when that has finished.")


def _lock_is_free(connection: Connection, name: str) -> bool:
    """Waits 1 to 3 seconds for it: the server looks at timeouts only now and then."""
    with connection.session() as session:
        probe = session.begin_transaction(timeout=1)
        try:
            probe.run(statement("corpus.lock"), corpus=name).consume()
            probe.rollback()
        except Neo4jError as error:
            if ".Transaction." not in (error.code or ""):
                raise
            return False
    return True


def _missing(connection: Connection, name: str) -> NotFoundError:
    names = [record.name for record in all_records(connection)]
    stored = f"Stored: {some(names, 10)}." if names else "Load one with `gssl ingest FILE --corpus NAME`."
    return NotFoundError(f"There is no corpus {name!r}. {stored}")
