"""A Neo4j driver, with its failures turned into messages that a user can act on."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from neo4j import Driver, GraphDatabase, ManagedTransaction, Record, Session
from neo4j.exceptions import AuthError, DriverError, IncompleteCommit, Neo4jError, ServiceUnavailable, SessionExpired

from gssl.errors import DatabaseError
from gssl.store.cypher import statement

T = TypeVar("T")
WAIT_SECONDS = 5  # for a connection, and for retries; the driver's own defaults are 30 and 60


class Connection:
    def __init__(
        self, driver: Driver, database: str | None = None, address: str = "the given driver's address"
    ) -> None:
        self.driver, self.database, self.address = driver, database, address

    @classmethod
    def open(cls, uri: str, username: str, password: str | None, database: str | None = None) -> "Connection":
        if "@" in uri:
            raise DatabaseError("NEO4J_URI must not hold a user or password. Set NEO4J_USERNAME and NEO4J_PASSWORD.")
        try:
            if not uri.lower().startswith(("bolt", "neo4j")):
                raise ValueError("It starts with bolt://, neo4j://, bolt+s:// or neo4j+s://.")
            driver = GraphDatabase.driver(
                uri,
                auth=(username, password) if password else None,
                connection_timeout=WAIT_SECONDS,
                connection_acquisition_timeout=WAIT_SECONDS + 2,
                max_transaction_retry_time=WAIT_SECONDS,
                telemetry_disabled=True,
            )
        except (DriverError, ValueError) as error:
            raise DatabaseError(f"NEO4J_URI {uri!r} is not an address like bolt://localhost:7687. {error}") from error
        connection = cls(driver, database, uri)
        try:
            with connection.session() as session:  # without the retries of `transact`
                session.run("RETURN 1").consume()
        except (DatabaseError, ValueError) as error:
            driver.close()
            if isinstance(error, DatabaseError):
                raise
            raise connection._unreachable(error) from error
        return connection

    @contextmanager
    def session(self) -> Iterator[Session]:
        try:
            with self.driver.session(database=self.database, notifications_min_severity="OFF") as session:
                yield session
        except AuthError as error:
            raise DatabaseError(
                f"Neo4j at {self.address} refused the user name or password. Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from error
        except (ServiceUnavailable, SessionExpired, IncompleteCommit) as error:
            raise self._unreachable(error) from error
        except Neo4jError as error:
            raise DatabaseError(f"Neo4j at {self.address} answered: {error.message}{_advice(error)}") from error
        except DriverError as error:
            raise self._unreachable(error) from error

    def transact(self, work: Callable[[ManagedTransaction], T]) -> T:
        # Reads too go to a cluster's leader: a follower may still show a corpus as it was.
        with self.session() as session:
            return session.execute_write(work)

    def run(self, text: str, parameters: Mapping[str, Any] | None = None) -> list[Record]:
        return self.transact(lambda transaction: list(transaction.run(text, dict(parameters or {}))))

    def named(self, name: str, /, **parameters: Any) -> list[Record]:
        return self.run(statement(name), parameters)

    def _unreachable(self, error: Exception) -> DatabaseError:
        reason = str(error).partition("\n")[0]
        return DatabaseError(
            f"Cannot reach Neo4j at {self.address}: {reason}. "
            "Check the address and that the server is running, then run the command again."
        )


def _advice(error: Neo4jError) -> str:
    if error.code == "Neo.ClientError.Database.DatabaseNotFound":
        return " Check NEO4J_DATABASE, or unset it to use the home database."
    if error.code == "Neo.ClientError.Statement.SyntaxError":
        return "\ngssl needs Neo4j 5.23 or later."
    return ""
