"""Who is at work on a corpus or a job. A claim is a node that its holder renews, and that lapses if it does not."""

import getpass
import json
import os
import socket
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from threading import Event, Thread
from typing import Any, NamedTuple
from uuid import uuid4

import psutil
from neo4j import ManagedTransaction, Query, Record
from neo4j.exceptions import DriverError, Neo4jError

from gssl.errors import DatabaseError
from gssl.store.connection import Connection
from gssl.store.cypher import statement

RENEW_SECONDS = 5
LAPSE_SECONDS = 45
_LOCK_SECONDS = 5  # that a statement here waits for another's
_CONTENTION = "DeadlockDetected", "LockClientStopped", "LockAcquisitionTimeout", "TransactionTimedOut"

_OURS: set[str] = set()  # the tokens that this process holds


class Holder(NamedTuple):
    """The process that holds a claim, as the claim's node records it."""

    token: str
    who: str
    process: str  # by which its own machine knows it
    since: int  # in milliseconds
    silence: int  # milliseconds since it last renewed the claim

    def __str__(self) -> str:
        return f"{self.who}, since {datetime.fromtimestamp(self.since / 1000, UTC):%Y-%m-%d %H:%M:%S} UTC"

    @property
    def is_alive(self) -> bool:
        """Whether the holder must still be waited for.

        It need not be once its claim has lapsed, or if its process was on this machine and has ended.
        """
        machine, pid = json.loads(self.process)
        if self.token in _OURS:
            return True
        if self.silence > 1000 * LAPSE_SECONDS:
            return False
        if machine != _machine():
            return True
        with suppress(psutil.Error, OSError):
            return pid != os.getpid() and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        return psutil.pid_exists(pid)


class Claim:
    """One attempt to hold `key`, which names a corpus or a job. Its random `token` tells it from all other attempts."""

    def __init__(self, connection: Connection, key: str) -> None:
        self._connection = connection
        self.key = key
        self.token = uuid4().hex

    def take(self, former: Holder | None = None) -> bool:
        """Try to take the claim, and say whether that worked.

        It does if the claim is free, or is still the `former` holder's, whose open transactions are then ended.
        """
        if former:
            transactions = [id for (id,) in self._connection.named("claims.transactions", token=former.token)]
            if transactions:
                self._connection.named("claims.terminate", ids=transactions)
        process = json.dumps([_machine(), os.getpid()])
        return bool(
            self._run("claims.take", may_retry=True, former=former and former.token, who=_who(), process=process)
        )

    def is_held(self, transaction: ManagedTransaction) -> bool:
        """Renew the claim within `transaction`, and say whether it is still held.

        If so, nobody can take it over before that transaction ends.
        """
        return bool(transaction.run(statement("claims.renew"), key=self.key, token=self.token).value())

    def _keep(self, done: Event) -> None:
        while not done.wait(RENEW_SECONDS):
            with suppress(DatabaseError):  # the server may come back
                self._run("claims.renew")

    def _run(self, name: str, *, may_retry: bool = False, **parameters: Any) -> list[Record]:
        """Run a statement on the claim, and return its rows, or none if it met another's lock.

        It commits by itself, so a client that is stopped halfway holds no lock. With `may_retry`, a passing failure
        such as a lost connection or a cluster's new leader hands it to the driver's own retries.
        """
        text = statement(name)
        parameters |= {"key": self.key, "token": self.token}
        try:
            with self._connection.session() as session:
                return list(session.run(Query(text, timeout=_LOCK_SECONDS), parameters))
        except DatabaseError as error:
            cause = error.__cause__
            if isinstance(cause, Neo4jError) and (cause.code or "").rpartition(".")[2].startswith(_CONTENTION):
                return []
            if not (may_retry and isinstance(cause, Neo4jError | DriverError) and cause.is_retryable()):
                raise
        return self._connection.run(text, parameters)


@contextmanager
def claiming(connection: Connection, key: str) -> Iterator[Claim]:
    """Yield a claim on `key` that is yet to be taken.

    A thread renews it until the block ends, and then it is released.
    """
    claim = Claim(connection, key)
    done = Event()
    _OURS.add(claim.token)
    Thread(target=claim._keep, args=[done], daemon=True).start()
    try:
        yield claim
    finally:
        done.set()
        with suppress(DatabaseError):  # then it lapses
            claim._run("claims.release")
        _OURS.discard(claim.token)


def holders(connection: Connection, keys: Iterable[str]) -> dict[str, Holder]:
    """Return the holder of each of the `keys` that is claimed, whether it is alive or not."""
    return {key: Holder(*row) for key, *row in connection.named("claims.read", keys=list(keys)) if row[0]}


def forget(connection: Connection, key: str) -> None:
    """Release the claim on `key`, whoever holds it."""
    connection.named("claims.release", key=key, token=None)


def _who() -> str:
    user = "someone"
    with suppress(OSError, KeyError):
        user = getpass.getuser()
    return f"{user} on {socket.gethostname()} (process {os.getpid()})"


def _machine() -> str:
    """Equal where process ids mean the same. Containers may share a host's name, but not its namespace."""
    link = Path("/proc/self/ns/pid")
    namespace = link.readlink() if link.is_symlink() else ""
    return f"{socket.gethostname()} {round(psutil.boot_time(), -1)} {namespace}"
