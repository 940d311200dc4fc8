"""Start, stop and find the local server of one GSSL_HOME."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import neo4j
from filelock import FileLock
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from gssl.errors import DatabaseError
from gssl.home import home as default_home
from gssl.localdb import jars, memory, ports, process
from gssl.localdb.folder import USERNAME, Folder
from gssl.localdb.process import ServerProcess
from gssl.progress import stage

START_SECONDS = 600  # recovery after a kill replays the transaction log
ANSWER_SECONDS = 15  # three wrong logins, in Browser say, lock the user out for 5
PORT_ATTEMPTS = 3


@dataclass(frozen=True)
class Server:
    """How to reach a running local Neo4j. `started_now` says whether the call that returned it has started it."""

    uri: str
    username: str
    password: str = field(repr=False)
    browser_url: str
    pid: int
    started_now: bool

    def environment(self) -> dict[str, str]:
        """Return the variables that point gssl, or another Neo4j client, at this server."""
        return {"NEO4J_URI": self.uri, "NEO4J_USERNAME": self.username, "NEO4J_PASSWORD": self.password}


class LocalDatabase:
    """The Neo4j under `home` (default: GSSL_HOME). Threads and processes may share it: they take turns."""

    def __init__(self, home: Path | None = None) -> None:
        self.folder = Folder(Path(home or default_home()).expanduser().resolve() / "neo4j")

    def start(self, input_bytes: int = 0) -> Server:
        """Return the server once it answers queries. `input_bytes`, the size of a coming load, sizes a new one."""
        with self._turn():
            if server := self._running():
                return server
            sizes = memory.plan(memory.machine_bytes(), input_bytes)
            class_path = jars.class_path()
            preferred = [*self.folder.last_ports(), ports.USUAL]
            with stage("Starting Neo4j") as advance:
                for _ in range(PORT_ATTEMPTS):
                    chosen = ports.choose(preferred, {port for other in process.servers() for port in other.ports})
                    self.folder.prepare(chosen, sizes)
                    launched = process.launch(self.folder, class_path, chosen, sizes)
                    if server := self._await(launched, advance, started_now=True):
                        return server
                    if "already in use" not in self.folder.failure():
                        break
                    preferred = []  # someone took a port while Java was starting
            raise DatabaseError(
                f"Neo4j did not start.\n{self.folder.failure()}\nThe whole log is {self.folder.console_log}"
            )

    def status(self) -> Server | None:
        """Return the running server, or None. One that is still starting is waited for."""
        if not process.find(self.folder):
            return None
        with self._turn():
            return self._running()

    def stop(self) -> bool:
        """Stop the server, and return whether there was one."""
        if not self.folder.path.exists():
            return False
        with self._turn():
            running = process.find(self.folder)
            if running:
                with stage("Stopping Neo4j"):
                    running.end()
            return running is not None

    @contextmanager
    def _turn(self) -> Iterator[None]:
        try:
            self.folder.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.folder.path / "lock"):  # the system frees it when its holder dies
                yield
        except OSError as error:
            raise DatabaseError(
                f"Cannot set up the local Neo4j: {error}. "
                "GSSL_HOME (its data) and GSSL_CACHE (its program) must be folders that you can write to."
            ) from error

    def _running(self) -> Server | None:
        running = process.find(self.folder)
        if running is None:
            return None
        if not self.folder.password_file.exists():
            raise DatabaseError(
                f"The local Neo4j's password file, {self.folder.password_file}, is gone. "
                "Run `gssl db stop`: the next start makes a new password and keeps the data."
            )
        if running.is_listening():
            return self._answering(running, started_now=False)
        with stage("Waiting for Neo4j") as advance:
            return self._await(running, advance, started_now=False)

    def _await(self, running: ServerProcess, advance: Callable[[int], None], started_now: bool) -> Server | None:
        """Wait until the server answers, or return None if it exits first."""
        deadline = time.monotonic() + START_SECONDS
        warm = False
        open_ports = running.open_ports()
        while not open_ports.issuperset(running.ports):
            if not running.is_alive():
                return None
            if time.monotonic() > deadline:
                raise self._unusable(f"it is still starting after {START_SECONDS} seconds")
            if running.ports.bolt in open_ports and not warm:
                warm = True  # the first query takes seconds, so let it run while the web server starts
                with suppress(DriverError, Neo4jError):
                    _ping(self._server(running, started_now))
            advance(0)
            time.sleep(2 * process.POLL_SECONDS)
            open_ports = running.open_ports()
        return self._answering(running, started_now)

    def _answering(self, running: ServerProcess, started_now: bool) -> Server | None:
        """Query a server that listens. Return None if it turns out to be exiting."""
        self.folder.mark_created()
        server = self._server(running, started_now)
        deadline = time.monotonic() + ANSWER_SECONDS
        reason = "it has closed its ports"
        while running.is_alive():
            try:
                if running.is_listening():
                    _ping(server)
                    return server
            except AuthError as error:
                raise DatabaseError(
                    f"The local Neo4j refuses the password in {self.folder.password_file}. If you changed the "
                    "password, put the new one there. Or delete that file and run `gssl db stop`: the next start "
                    "makes a new password and keeps the data."
                ) from error
            except (DriverError, Neo4jError) as error:
                reason = str(error)
            if time.monotonic() > deadline:
                raise self._unusable(reason)
            time.sleep(2 * process.POLL_SECONDS)
        return None

    def _server(self, running: ServerProcess, started_now: bool) -> Server:
        return Server(
            uri=f"bolt://{ports.LOOPBACK}:{running.ports.bolt}",
            username=USERNAME,
            password=self.folder.password(),
            browser_url=f"http://{ports.LOOPBACK}:{running.ports.http}/browser/",
            pid=running.process.pid,
            started_now=started_now,
        )

    def _unusable(self, reason: str) -> DatabaseError:
        return DatabaseError(
            f"The local Neo4j runs but does not answer: {reason}\n"
            f"Its logs are in {self.folder.console_log.parent}. Run `gssl db stop` and try again."
        )


def _ping(server: Server) -> None:
    with (
        neo4j.GraphDatabase.driver(server.uri, auth=(server.username, server.password)) as driver,
        driver.session() as session,
    ):
        session.run("RETURN 1").consume()
