"""Starts, kills and stops. A start takes seconds, so each test asks several things of one."""

import os
import socket
import subprocess
import sys
import time

import neo4j
import psutil
import pytest

from gssl.errors import DatabaseError
from gssl.localdb import LocalDatabase, memory, ports, process

START = [sys.executable, "-c", "from gssl.cli import main; main()", "db", "start"]


@pytest.fixture
def database(tmp_path):
    database = LocalDatabase(tmp_path / "Zoë's home, 100% = #1")
    yield database
    database.stop()


def start_command(database, **variables):
    environment = {**os.environ, "GSSL_HOME": str(database.folder.path.parent), **variables}
    pipe = subprocess.PIPE
    return subprocess.Popen(START, env=environment, stdout=pipe, stderr=pipe, text=True, start_new_session=True)


def until(condition):
    deadline = time.monotonic() + 180
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


def kill(database):
    running = process.find(database.folder)
    running.process.kill()
    until(lambda: not running.is_alive())


def value(server, query):
    with neo4j.GraphDatabase.driver(server.uri, auth=(server.username, server.password)) as driver:
        return driver.execute_query(query).records[0][0]


def test_a_home_survives_kills_of_its_first_start_and_of_its_server(database):
    # The command and its server die while the store is half-created.
    with start_command(database) as command:
        until((database.folder.data / "databases" / "system" / "neostore").exists)
        command.kill()
        kill(database)
    assert database.status() is None

    # Only the command dies. Two more, at once, adopt its server. Java options meant for other programs are ignored.
    with start_command(database, JAVA_TOOL_OPTIONS="-XX:+UseZGC", LC_ALL="C") as command:
        orphan = until(lambda: process.find(database.folder))
        command.kill()
        command.communicate(timeout=5)  # returns only if the server holds neither pipe
    commands = [start_command(database), start_command(database)]
    for command in commands:
        assert f"pid {orphan.process.pid}" in command.communicate(timeout=180)[0]
    first = database.status()
    assert value(first, "CREATE (n:Kept {n: 7}) RETURN n.n") == 7

    # The server dies, and the password is lost too. The data and the ports stay.
    kill(database)
    database.folder.password_file.unlink()
    second = database.start()
    assert second.started_now and second.pid != first.pid and second.password != first.password
    assert (second.uri, second.browser_url) == (first.uri, first.browser_url)
    assert value(second, "MATCH (n:Kept) RETURN n.n") == 7

    assert database.stop() is True
    assert database.status() is None
    until(lambda: not psutil.pid_exists(second.pid))  # not even a zombie stays


@pytest.fixture
def thief(monkeypatch):
    """Takes the Bolt port of this process's next server, just after it was found free."""
    launch = process.launch
    with socket.socket() as thief:

        def launch_too_late(folder, jars, chosen, sizes):
            monkeypatch.setattr(process, "launch", launch)
            if os.name == "posix":
                thief.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            thief.bind((ports.LOOPBACK, chosen.bolt))
            thief.listen()
            return launch(folder, jars, chosen, sizes)

        monkeypatch.setattr(process, "launch", launch_too_late)
        yield thief


def test_starts_at_once_give_each_home_one_server_on_ports_of_its_own(database, thief, tmp_path, request):
    other = LocalDatabase(tmp_path / "other")
    request.addfinalizer(other.stop)
    commands = [start_command(database), start_command(database)]
    until(lambda: process.find(database.folder))
    theirs = other.start()
    results = [command.communicate(timeout=300) for command in commands]
    assert [command.returncode for command in commands] == [0, 0], results
    assert results[0][0] == results[1][0]
    assert sum("gssl db stop" in errors for _, errors in results) == 1
    assert sum(server.folder == database.folder.path for server in process.servers()) == 1

    mine = database.status()  # the commands have ended
    assert mine.uri != theirs.uri and mine.browser_url != theirs.browser_url and mine.password != theirs.password
    if os.name == "posix":  # a closing terminal hangs up on its session, and the server has its own
        assert os.getsid(mine.pid) == mine.pid

    assert not theirs.uri.endswith(f":{thief.getsockname()[1]}")
    thief.setblocking(False)
    with pytest.raises(BlockingIOError):  # no one offered it the password
        thief.accept()


def test_a_failed_start_shows_the_cause_from_the_log(database, monkeypatch):
    monkeypatch.setattr(memory, "plan", lambda *_: memory.Memory(heap_mb=512, page_cache_mb="plenty"))
    with pytest.raises(DatabaseError, match=r"(?s)did not start.*'plentym' is not a valid size.*console.log") as raised:
        database.start()
    assert database.folder.password() not in str(raised.value)
    assert database.status() is None


def test_a_home_that_cannot_be_created_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(DatabaseError, match="GSSL_HOME"):
        LocalDatabase(tmp_path / "file").start()
