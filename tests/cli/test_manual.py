"""The manual: the tutorial works as it is written, and the reference leaves out no command or option."""

import csv
import re
import runpy
import shlex
import shutil
from pathlib import Path

import click
import pytest

from gssl.cli import main
from gssl.localdb import LocalDatabase

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
NOT_REFERENCE = {"architecture.md", "tutorial.md"}


def code_blocks(page):
    """Return the language and the text of each fenced block, in the page's order."""
    return re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def opening(output):
    """Return the first three words of some output without their numbers, which change as the learner does."""
    return re.sub(r"\d+(\.\d+)?", "0", output.lstrip("\ufeff").splitlines()[0]).split()[:3]


def read_rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_tutorial_works_as_it_is_written(gssl, driver, monkeypatch):
    """Each `text` block of the page shows the output of the command or query just before it."""
    shutil.copytree(ROOT / "examples", "examples")
    # The other tests still need the server, and nobody is there to look at a browser.
    stopped = []
    opened = []
    monkeypatch.setattr(LocalDatabase, "stop", lambda database: stopped.append(database))
    monkeypatch.setattr("webbrowser.open", lambda address: opened.append(address) or True)

    output = ""
    for language, code in code_blocks(DOCS / "tutorial.md"):
        if language == "sh":
            for line in code.splitlines():
                program, *arguments = shlex.split(line, comments=True)
                assert program == "gssl"
                output = gssl(*arguments).stdout
        elif language == "python":
            Path("answer.py").write_text(code, encoding="utf-8")
            runpy.run_path("answer.py")
        elif language == "cypher":
            records, _summary, columns = driver.execute_query(code)
            assert records
            output = " ".join(columns)
        elif language == "csv":
            assert list(read_rows("labelled.csv")[0]) == code.splitlines()[0].split(",")
        else:
            assert language == "text"
            assert opening(output) == opening(code)

    truth = {row["id"]: row["label"] for row in read_rows("examples/messages-truth.csv")}
    rows = read_rows("final.csv")
    predicted = [row for row in rows if row["source"] == "predicted"]
    assert [row["id"] for row in rows] == list(truth)
    assert sum(row["source"] == "given" for row in rows) == 24 + 4 + 100
    assert sum(row["label"] == truth[row["id"]] for row in predicted) > 0.7 * len(predicted)
    assert "precision" in Path("report.html").read_text(encoding="utf-8")
    assert len(opened) == len(stopped) == 1


def commands(command=main, name="gssl"):
    """Yield the full name of a command and of each one below it, with the command itself."""
    yield name, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            yield from commands(command.get_command(context, child), f"{name} {child}")


def mentions(text, name):
    return re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text) is not None


def undocumented(sections):
    """List the commands that no section names, and the options that no section names together with their command."""
    missing = []
    for name, command in commands():
        own_sections = "\n".join(section for section in sections if mentions(section, name))
        if not own_sections:
            missing.append(name)
        options = [parameter for parameter in command.params if isinstance(parameter, click.Option)]
        flags = [flag for option in options for flag in (*option.opts, *option.secondary_opts)]
        # All commands that take --corpus take it alike, so the manual explains it once.
        missing += [f"{name} {flag}" for flag in flags if flag != "--corpus" and not mentions(own_sections, flag)]
    return missing


@pytest.fixture(scope="module")
def sections():
    pages = [page.read_text(encoding="utf-8") for page in DOCS.glob("*.md") if page.name not in NOT_REFERENCE]
    return [section for page in pages for section in re.split(r"^##+ ", page, flags=re.MULTILINE)]


def test_every_command_and_option_is_documented(sections):
    assert undocumented(sections) == []
    assert any(mentions(section, "--corpus") for section in sections)


@pytest.mark.parametrize(
    ("left_out", "reported"),
    [("gssl db status", "gssl db status"), ("--no-partial", "gssl run --no-partial"), ("--seed", "gssl check --seed")],
)
def test_a_gap_in_the_manual_is_noticed(sections, left_out, reported):
    with_gap = [re.sub(rf"{left_out}(?![\w-])", "", section) for section in sections]
    assert reported in undocumented(with_gap)
