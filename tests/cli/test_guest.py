"""The commands that work in a user's own database, and that take a model or a corpus out of it."""

import os
import subprocess
import sys
from pathlib import Path
from uuid import uuid4

import click
import psutil
import pytest

from gssl.cli import options, terminal
from gssl.errors import AttachedError
from gssl.localdb import process
from gssl.progress import listening, stage
from tests import stored
from tests.cli.test_round_trip import COLUMNS, HEADER, rows_of, save, tickets


def test_nodes_are_labelled_and_a_drop_names_the_users_relationships(gssl, driver):
    label, rows = f"Note{uuid4().hex}", stored.topical(20)
    stored.rows(driver, "UNWIND $rows AS row CREATE (n:$($l)) SET n = row", rows=rows, l=label)
    assert "14 predicted" in gssl("run", "--nodes", label, "--write", "topic", "--out", "out.csv").stdout
    assert stored.rows(driver, "MATCH (n:$($l) {id: 'd19'}) RETURN n.topic", l=label)[0][0] == "green"
    assert "20 unchanged" in gssl("ingest", "--corpus", label).stdout and Path("out.csv").exists()
    assert "SOURCE, or --nodes" in gssl("run", status=2).stderr
    assert "takes the place" in gssl("run", "out.csv", "--nodes", label, status=1).stderr
    stored.rows(driver, "MATCH (n:$($l)), (d:Document {corpus: $l, name: n.id}) CREATE (n)-[:COPY]->(d)", l=label)
    assert "20 of type COPY" in gssl("drop", "--corpus", label, "--yes", status=1).stderr
    assert "1 of type COPY" in gssl("remove", "--corpus", label, "d3", status=1).stderr
    gssl("drop", "--corpus", label, "--yes", "--detach")


@pytest.mark.parametrize("answer", [True, False])
def test_at_a_terminal_the_user_is_asked(monkeypatch, answer):
    def work(detach):
        if not detach:
            raise AttachedError("3 of type COPY.")
        return "done"

    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    asked = []
    monkeypatch.setattr(click.termui, "visible_prompt_func", lambda text: asked.append(text) or "y" * answer)
    try:
        assert options.asking_to_detach(work, False) == "done" and answer
    except click.Abort:
        assert not answer
    assert "3 of type COPY" in asked[0]


def test_a_model_and_a_corpus_leave_the_server(gssl, tmp_path):
    name = uuid4().hex
    save("in.xlsx", [HEADER, *tickets(40)])
    save("new.csv", [HEADER, *tickets(9, first=40)])
    gssl("run", "in.xlsx", *COLUMNS, "--corpus", name)
    gssl("save", "--corpus", name, "--out", "model.gssl")
    nowhere = os.environ | {"GSSL_HOME": str(tmp_path / "no home")}
    command = [sys.executable, "-m", "gssl", "predict", "new.csv", "--model", "model.gssl"]
    alone = subprocess.run(command, env=nowhere, capture_output=True, text=True, check=True)
    assert alone.stdout == gssl("predict", "new.csv", "--corpus", name).stdout and not (tmp_path / "no home").exists()
    assert "damaged, or is no model" in gssl("predict", "new.csv", "--model", "in.xlsx", status=1).stderr

    before = rows_of(gssl("predictions", "--corpus", name))
    gssl("backup", "--corpus", name, "--out", "backup.zip")
    assert "already" in gssl("restore", "backup.zip", status=1).stderr
    gssl("drop", "--corpus", name, "--yes")
    assert "40 documents" in gssl("restore", "backup.zip").stdout
    assert rows_of(gssl("predictions", "--corpus", name)) == before


def test_in_a_log_a_stage_that_got_a_line_also_gets_its_end(monkeypatch, capsys):
    monkeypatch.setattr(terminal, "QUIET_SECONDS", -1)
    with listening(terminal.Terminal()), stage("Fetching", 10) as advance:
        for _ in range(10):
            advance(1)
    assert capsys.readouterr().err == "Fetching: 0%\nFetching: 100%\n"


def test_another_process_that_cannot_be_read_does_not_hide_the_server(server, monkeypatch):
    cmdline = psutil.Process.cmdline

    def failing(other):
        if other.pid != server.pid:
            raise OSError(5, "Input/output error")
        return cmdline(other)

    monkeypatch.setattr(psutil.Process, "cmdline", failing)
    (found,) = process.servers()
    (arguments,) = (Path(part[1:]).read_text() for part in found.process.cmdline() if part.startswith("@"))
    assert arguments.count(".jar") == 214 and "*" not in arguments
