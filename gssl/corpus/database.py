"""Which Neo4j a corpus lives in: the caller's, the one that NEO4J_URI names, or the local one."""

import os
from threading import Lock

from neo4j import Driver

from gssl.home import home
from gssl.progress import note
from gssl.store import Connection
from gssl.store.record import CorpusRecord, all_records

LOCAL_RETRY_SECONDS = 5  # it has no other member to take over


class Database:
    """Connects on first use, so that a bad file is refused before any server starts."""

    def __init__(self, driver: Driver | None = None, database: str | None = None) -> None:
        self._given = Connection(driver, database) if driver else None
        self._checked: Connection | None = None
        self._database = database
        self._own: Connection | None = None
        self._turn = Lock()
        self.browser_url: str | None = None  # known for the local server only

    @property
    def may_need_starting(self) -> bool:
        """Whether it is the local server, to which nothing is connected yet."""
        return not (self._given or self._own or os.environ.get("NEO4J_URI"))

    @property
    def never_started(self) -> bool:
        """Whether it is the local server, which has never run and so holds no corpus."""
        return self.may_need_starting and not (home() / "neo4j" / "data").exists()

    def connect(self, input_bytes: int = 0) -> Connection:
        """Return the connection. A local server that must be started gets the memory for an input of that size."""
        with self._turn:
            if self._given:
                self._checked = self._checked or self._given.checked()
                return self._checked
            self._own = self._own or self._open(input_bytes)
            return self._own

    def corpora(self) -> list[CorpusRecord]:
        """Return the records of all its corpora, by name."""
        return all_records(self.connect())

    def close(self) -> None:
        """Close the connection that it opened. A caller's driver stays open."""
        with self._turn:
            if self._own:
                self._own.driver.close()
            self._own = None

    def _open(self, input_bytes: int) -> Connection:
        if uri := os.environ.get("NEO4J_URI"):
            username = os.environ.get("NEO4J_USERNAME") or "neo4j"
            password = os.environ.get("NEO4J_PASSWORD")
            return Connection.open(uri, username, password, self._database or os.environ.get("NEO4J_DATABASE") or None)
        from gssl.localdb import LocalDatabase

        server = LocalDatabase().start(input_bytes)
        if server.started_now:
            note("Started a local Neo4j. It keeps running, so that you can use Browser. Stop it with `gssl db stop`.")
        self.browser_url = server.browser_url
        return Connection.open(server.uri, server.username, server.password, self._database, retry=LOCAL_RETRY_SECONDS)
