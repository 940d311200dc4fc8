"""What must hold of a running server, seen on the one that all tests share."""

import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import neo4j
import psutil
import pytest
from click.testing import CliRunner

from gssl.cli.db import db
from gssl.errors import DatabaseError
from gssl.localdb import LocalDatabase


def test_it_listens_on_two_loopback_ports_only(server):
    listening = {
        (socket.laddr.ip.removeprefix("::ffff:"), socket.laddr.port)
        for socket in psutil.Process(server.pid).net_connections("inet")
        if not socket.raddr
    }
    assert len(listening) == 2
    assert {address for address, _ in listening} == {"127.0.0.1"}


def test_usage_reports_are_off(driver):
    names = ["dbms.usage_report.enabled", "client.allow_telemetry"]
    found = driver.execute_query("SHOW SETTINGS $names YIELD value", names=names).records
    assert [value for (value,) in found] == ["false", "false"]


def test_routing_leads_back_to_this_server(server):
    uri = server.uri.replace("bolt://", "neo4j://")
    with neo4j.GraphDatabase.driver(uri, auth=(server.username, server.password)) as driver:
        assert f"bolt://{driver.execute_query('RETURN 1').summary.server.address}" == server.uri


def test_the_password_is_in_one_private_file_and_nowhere_else(server, test_home):
    process = psutil.Process(server.pid)
    assert len(server.password) == 32
    assert server.password not in f"{server} {process.cmdline()} {process.environ()}"
    folder = test_home / "neo4j"
    files = [file for file in folder.rglob("*") if file.is_file() and "data" not in file.relative_to(folder).parts]
    assert [file for file in files if server.password.encode() in file.read_bytes()] == [folder / "password"]
    if os.name == "posix":
        assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, folder / "password")] == [0o700, 0o600]


def test_a_wrong_password_file_is_named_without_either_password(server, test_home):
    file = test_home / "neo4j" / "password"
    file.write_text("neo4j")
    try:
        with pytest.raises(DatabaseError, match="refuses the password") as raised:
            LocalDatabase().start()
    finally:
        file.write_text(server.password)
    assert server.password not in str(raised.value)
    assert LocalDatabase().status().pid == server.pid


def test_starting_again_finds_it_from_any_thread(server):
    with ThreadPoolExecutor(3) as pool:
        found = set(pool.map(LocalDatabase().start, [0, 10**9, 0]))
    assert found == {replace(server, started_now=False)}


def test_stop_signals_nothing_but_its_own_homes_server(server, tmp_path):
    """Not the server whose files this home copied, nor a program that happens to have our arguments."""
    original = LocalDatabase().folder
    copy = LocalDatabase(tmp_path)
    copy.folder.settings_file.parent.mkdir(parents=True)
    copy.folder.settings_file.write_bytes(original.settings_file.read_bytes())
    arguments = [
        part.replace(str(original.path), str(copy.folder.path)) for part in psutil.Process(server.pid).cmdline()
    ]
    with subprocess.Popen(
        [sys.executable, "-c", "import sys; sys.stdin.read()", *arguments], stdin=subprocess.PIPE
    ) as p:
        assert copy.status() is None
        assert copy.stop() is False
        assert p.poll() is None
    assert LocalDatabase().status().pid == server.pid


def test_env_prints_the_login_and_status_keeps_it_back(server):
    assert CliRunner().invoke(db, ["env"]).stdout.splitlines() == [
        f"NEO4J_URI={server.uri}",
        "NEO4J_USERNAME=neo4j",
        f"NEO4J_PASSWORD={server.password}",
    ]
    for command in ("status", "start"):
        result = CliRunner().invoke(db, [command])
        assert result.exit_code == 0
        assert server.uri in result.stdout and server.browser_url in result.stdout
        assert server.password not in result.output


def test_status_and_stop_create_nothing_without_a_server(tmp_path):
    runner = CliRunner(env={"GSSL_HOME": str(tmp_path)})
    status, stop = runner.invoke(db, ["status"]), runner.invoke(db, ["stop"])
    assert (status.exit_code, stop.exit_code) == (3, 0)
    assert "not running" in status.stdout and "not running" in stop.stdout
    assert list(tmp_path.iterdir()) == []
