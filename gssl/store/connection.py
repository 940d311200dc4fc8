"""A Neo4j driver, with its failures turned into messages that a user can act on."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from neo4j import Driver, GraphDatabase, ManagedTransaction, Record, Session, unit_of_work
from neo4j.exceptions import AuthError, DriverError, IncompleteCommit, Neo4jError, ServiceUnavailable, SessionExpired

from gssl.errors import DatabaseError, QuotaError
from gssl.store.cypher import statement

T = TypeVar("T")
CONNECT_SECONDS = 5
RETRY_SECONDS = 30  # as the driver has it: time for a cluster to elect a leader
OLDEST = 5, 23
_QUOTA = re.compile(r"exceeded the logical size limit of (\d+) (nodes|relationships)")  # as Aura words it


class Connection:
    """A Neo4j driver and the database to use, whose failures are raised as `DatabaseError`.

    `address` is only for messages.
    """

    def __init__(
        self, driver: Driver, database: str | None = None, address: str = "the given driver's address"
    ) -> None:
        self.driver = driver
        self.database = database
        self.address = address

    @classmethod
    def open(
        cls, uri: str, username: str, password: str | None, database: str | None = None, *, retry: float = RETRY_SECONDS
    ) -> "Connection":
        """Connect to the server at `uri`, and check that it answers and is new enough.

        Without a `database`, the user's home database is used. A transaction that fails for a passing reason is tried
        again for `retry` seconds.
        """
        if "@" in uri:
            raise DatabaseError("NEO4J_URI must not hold a user or password. Set NEO4J_USERNAME and NEO4J_PASSWORD.")
        try:
            if not uri.lower().startswith(("bolt", "neo4j")):
                raise ValueError("It starts with bolt://, neo4j://, bolt+s:// or neo4j+s://.")
            driver = GraphDatabase.driver(
                uri,
                auth=(username, password) if password else None,
                connection_timeout=CONNECT_SECONDS,
                connection_acquisition_timeout=CONNECT_SECONDS + 2,
                max_transaction_retry_time=retry,
                telemetry_disabled=True,
            )
        except (DriverError, ValueError) as error:
            raise DatabaseError(f"NEO4J_URI {uri!r} is not an address like bolt://localhost:7687. {error}") from error
        connection = cls(driver, database, uri)
        try:
            return connection.checked()
        except (DatabaseError, ValueError) as error:
            driver.close()
            if isinstance(error, DatabaseError):
                raise
            raise connection._unreachable(error) from error

    def checked(self) -> "Connection":
        """Return this connection, after checking that the server answers and is new enough.

        It is asked once, without retries, and with no option that an old one lacks.
        """
        with self._with_messages(), self.driver.session(database=self.database) as session:
            check_version(session.run("RETURN 1").consume().server.agent, self.address)
        return self

    @contextmanager
    def session(self) -> Iterator[Session]:
        """Yield a session.

        Its bookmarks make it see what earlier ones wrote, and what the driver's `execute_query` did.
        """
        bookmarks = self.driver.execute_query_bookmark_manager
        with (
            self._with_messages(),
            self.driver.session(
                database=self.database, notifications_min_severity="OFF", bookmark_manager=bookmarks
            ) as session,
        ):
            yield session

    @contextmanager
    def _with_messages(self) -> Iterator[None]:
        try:
            yield
        except AuthError as error:
            raise DatabaseError(
                f"Neo4j at {self.address} refused the user name or password. Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from error
        except (ServiceUnavailable, SessionExpired, IncompleteCommit) as error:
            raise self._unreachable(error) from error
        except Neo4jError as error:
            if quota := _QUOTA.search(error.message or ""):
                raise QuotaError(int(quota[1]), quota[2]) from error
            raise DatabaseError(f"Neo4j at {self.address} answered: {error.message}{_advice(error)}") from error
        except DriverError as error:
            raise self._unreachable(error) from error

    def transact(self, work: Callable[[ManagedTransaction], T], **limits: Any) -> T:
        """Do `work` in one transaction, and return its result.

        The driver calls it again after a passing failure. `limits` are the transaction's `timeout` and `metadata`.
        """
        # Reads too go to a cluster's leader: a follower may still show a corpus as it was.
        with self.session() as session:
            return session.execute_write(unit_of_work(**limits)(work))

    def run(self, text: str, parameters: Mapping[str, Any] | None = None) -> list[Record]:
        """Run the Cypher `text` with `parameters` in a transaction of its own, and return its rows."""
        return self.transact(lambda transaction: list(transaction.run(text, dict(parameters or {}))))

    def named(self, name: str, /, **parameters: Any) -> list[Record]:
        """Run the statement `name` of cypher/store, such as "corpus.all", with `parameters`, and return its rows."""
        return self.run(statement(name), parameters)

    def _unreachable(self, error: Exception) -> DatabaseError:
        reason = str(error).partition("\n")[0]
        return DatabaseError(
            f"Cannot reach Neo4j at {self.address}: {reason}. "
            "Check the address and that the server is running, then run the command again."
        )


def check_version(agent: str, address: str) -> None:
    """Raise `DatabaseError` if the server at `address` is too old.

    `agent` is what it calls itself, such as Neo4j/5.26.30, Neo4j/2026.01.3 or Neo4j/5.27-aura.
    """
    found = re.match(r"Neo4j/((\d+)\.(\d+)\S*)", agent)
    if found and (int(found[2]), int(found[3])) < OLDEST:
        raise DatabaseError(
            f"Neo4j at {address} is version {found[1]}, and gssl needs {OLDEST[0]}.{OLDEST[1]} or later. Upgrade it, "
            "or unset NEO4J_URI to let gssl start its own."
        )


def _advice(error: Neo4jError) -> str:
    if error.code == "Neo.ClientError.Database.DatabaseNotFound":
        return " Check NEO4J_DATABASE, or unset it to use the home database."
    if error.code == "Neo.ClientError.Security.Forbidden":
        return " gssl needs the role `architect`, or the privileges that its manual lists under Neo4j."
    return ""
