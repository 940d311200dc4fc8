"""Last quarter is coded, and a new batch arrives each month."""

import csv
import json
import random
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote
from uuid import uuid4

import pytest
import requests
from click.testing import CliRunner

import gssl as library
from gssl.cli import main
from tests import stored
from tests.cli.test_round_trip import rows_of

HEADER = ["ref", "body", "when", "desk", "Theme"]
COLUMNS = "--id-column", "ref", "--text-column", "body", "--label-column", "Theme"
TOKEN = "a-token-for-these-tests"


def coded(count, first, month):
    rows = stored.topical(count, seed=first, first=first, labelled=300)
    return [[row["id"], row["text"], f"2026-{month}-15", [1, 2, 10][i % 3], row["label"]] for i, row in enumerate(rows)]


def foreign(count):
    """Texts of another subject, each with words of a class that would make it sure."""
    chance = random.Random(0)
    words = ["nurse", "ward", "doctor", "helpful", "waiting", "parking", "food", "clean"]
    texts = (" ".join([*chance.sample(words, 4), "red0 red1 red2 red3 red4"]) for _ in range(count))
    return [[f"f{i}", text, "2026-04-15", 1, None] for i, text in enumerate(texts)]


def save(path, rows):
    with Path(path).open("w", newline="") as file:
        csv.writer(file).writerows([HEADER, *rows])
    return path


@pytest.fixture(scope="module")
def quarter(server, tmp_path_factory):
    """A corpus whose labels serve as the check at 95% precision, with its saved model, and what the commands said."""
    folder = tmp_path_factory.mktemp("quarter")
    name = uuid4().hex
    said = ""
    for command in (
        ["run", save(folder / "quarter.csv", coded(300, 0, "03")), *COLUMNS],
        ["check", "--given"],
        ["propagate", "--min-precision", "0.95"],
        ["save", "--out", folder / "model"],
    ):
        result = CliRunner().invoke(main, [*map(str, command), "--corpus", name], env=server.environment())
        assert result.exit_code == 0, result.output
        said += result.output
    return name, folder / "model", said


def test_a_whole_batch_serves_as_the_check(gssl, quarter):
    name, _, said = quarter
    assert f"gssl check --given --corpus {name}" in said and "from 300 labels, each hidden in turn" in said
    gssl("report", "--corpus", name, "--out", "report.json")
    report = json.loads(Path("report.json").read_text())
    assert report["is_given"] and report["accuracy"]["low"] > 0.95 and report["cutoff"]["coverage"] > 0.9


@pytest.mark.parametrize("saved", [False, True])
def test_predict_withholds_the_rows_that_are_unlike(gssl, quarter, saved):
    name, model, _ = quarter
    whose = ("--model", model) if saved else ("--corpus", name)
    batch = coded(90, 300, "04")
    batch[0][-1] = "blue"  # a label of the user's, though the text is red
    assert "unlike" not in gssl("predict", save("usual.csv", batch), *whose).stderr

    result = gssl("predict", save("mixed.csv", batch + foreign(40)), *whose, "--all-columns")
    assert re.search(r"4\d new rows are unlike .* about: .*(nurse|ward).* no label", result.stderr)
    rows = rows_of(result)
    assert list(rows[0]) == [*HEADER, "confidence", "source", "best_guess"]
    assert [row["body"] for row in rows[:90]] == [row[1] for row in batch]
    assert (rows[0]["Theme"], rows[0]["source"]) == ("blue", "given")
    assert sum(row["Theme"] == stored.topic_of(300 + i) for i, row in enumerate(rows[:90])) > 80
    assert {(row["Theme"], row["source"], row["best_guess"]) for row in rows[90:]} == {("", "none", "red")}


def test_parts_keep_their_columns_and_tell_of_unlike_rows(gssl, quarter):
    Path("parts").mkdir()
    save("parts/a.csv", coded(90, 300, "04") + foreign(40))
    result = gssl("predict", "parts", "--model", quarter[1], "--out", "out", "--all-columns")
    assert re.search(r"a.csv: 4\d new rows are unlike", result.stderr)
    assert Path("out/a.csv").read_text("utf-8-sig").startswith(",".join(HEADER))


def test_in_python_unlike_rows_get_a_warning(quarter):
    texts = [row[1] for row in coded(90, 300, "04") + foreign(40)]
    with pytest.warns(UserWarning, match=r"4\d new rows are unlike"):
        assert library.load(quarter[1]).predict(texts)[90:].tolist() == [None] * 40


@pytest.mark.parametrize("text", ["red0 red1 red2 red3", 'red0, red1; red2 "red3"\n'])
def test_one_text_is_piped_to_predict(gssl, quarter, text):
    (row,) = rows_of(gssl("predict", "-", "--model", quarter[1], "--min-confidence", 0, input=text))
    assert row["label"] == "red"


def test_a_saved_model_is_served_without_neo4j(quarter, cli_env):
    command = [sys.executable, "-m", "gssl", "serve", "--port", "0", "--model", quarter[1]]
    environment = {name: value for name, value in cli_env.items() if not name.startswith("NEO4J_")}
    environment |= {"GSSL_TOKEN": TOKEN, "GSSL_HOME": str(home := quarter[1].with_name("home"))}
    with (
        subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process,
        requests.Session() as session,
    ):
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline())[0]
            session.trust_env = False
            texts = [row[1] for row in coded(90, 300, "04") + foreign(40)]
            assert session.post(f"{url}/predict", json={"texts": texts}).status_code == 401
            session.headers["Authorization"] = f"Bearer {TOKEN}"
            answer = session.post(f"{url}/predict", json={"texts": texts})
            with pytest.warns(UserWarning, match="unlike"):
                assert [row["label"] for row in answer.json()] == library.load(quarter[1]).predict(texts).tolist()
            assert "new rows are unlike" in unquote(answer.headers["Gssl-Note"])
            elsewhere = {"Origin": "https://other.example"}
            assert session.post(f"{url}/predict", json={"texts": ["a"]}, headers=elsewhere).status_code == 403
            assert [session.get(url + path).status_code for path in ("/health", "/corpora")] == [200, 404]
            assert not (home / "neo4j").exists()
        finally:
            process.terminate()


def test_run_codes_a_new_batch_but_for_the_unlike_rows(gssl, quarter):
    name = uuid4().hex
    gssl("backup", "--corpus", quarter[0], "--out", "quarter.zip")
    gssl("restore", "quarter.zip", "--corpus", name)
    batch = [row for i, row in enumerate(coded(150, 300, "04")) if i % 3 < 2]  # no blue
    result = gssl("run", save("april.csv", batch + foreign(40)), "--corpus", name, "--out", "-")
    assert "new rows are unlike" in result.stderr and "--remove-missing" not in result.stderr
    rows = rows_of(result)
    assert sum(row["Theme"] == stored.topic_of(int(row["ref"][1:])) for row in rows[:100]) > 80
    assert {row["Theme"] for row in rows[100:]} == {""}

    report = gssl("report", "--corpus", name, "--by", "when", "--by", "desk", "--out", "report.html").stdout
    assert re.search(r"\* blue moved down, from 3\d.\d% to \d.\d% of the predictions", report), report
    assert re.findall(r"desk: (\d+)", report) == ["1", "2", "10"]
    assert "▼" in Path("report.html").read_text()

    gssl("check", "--corpus", name, "--no-given")
    assert "A least precision needs a check" in gssl("propagate", "--corpus", name, status=1).stderr


def test_without_a_cutoff_the_report_shows_the_trade(gssl):
    name = uuid4().hex
    rows = coded(600, 0, "03")
    gssl(
        "run",
        save("some.csv", [[*row[:4], row[4] if i % 15 == i // 15 % 3 else None] for i, row in enumerate(rows)]),
        "--corpus",
        name,
        *COLUMNS,
    )
    gssl("check", "--corpus", name, "--given")
    report = gssl("report", "--corpus", name).stdout
    assert re.search(r"No cut-off is shown to keep 95% precision yet. About \d+ more answers would settle it", report)
    assert re.search(r"the surest 100% +[\d.]+ +100.0% \(", report)
    result = gssl("run", save("april.csv", foreign(40)), "--corpus", name)
    assert "new rows are unlike" in result.stderr and "may be wrong" in result.stderr
