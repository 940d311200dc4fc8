"""A ticket sheet over two weeks, and the slips that would damage its corpus."""

import csv
import io
import subprocess
import sys
from datetime import datetime
from pathlib import Path
from uuid import uuid4

import openpyxl
import pytest

from tests import stored

HEADER = ["Ticket no", "Created", "Customer", "Subject", "Body", "Category"]
COLUMNS = [
    "--id-column",
    "Ticket no",
    "--text-column",
    "Subject",
    "--text-column",
    "Body",
    "--label-column",
    "Category",
]


def tickets(count, first=0, seed=0):
    return [
        [
            1000 + number,
            datetime(2026, 1, 5, 9, number % 60),
            f"Zoë {number % 7}",
            *row["text"].split(" ", 1),
            row["label"],
        ]
        for number, row in enumerate(stored.topical(count, seed, first, labelled=9), first)
    ]


def save(name, rows):
    if name.endswith(".csv"):
        with Path(name).open("w", newline="", encoding="utf-8") as file:
            return csv.writer(file).writerows(rows)
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book.save(name)


def load(name):
    if name.endswith(".csv"):
        return list(csv.reader(io.StringIO(Path(name).read_text("utf-8-sig"))))
    return [list(row) for row in openpyxl.load_workbook(name).active.values]


@pytest.fixture
def on(gssl):
    """Runs a command on this test's corpus."""
    name = uuid4().hex
    return lambda command, *arguments, **options: gssl(command, "--corpus", name, *arguments, **options)


@pytest.fixture
def week_one(on):
    save("tickets.xlsx", [HEADER, *tickets(90)])
    on("run", "tickets.xlsx", *COLUMNS, "--out", "result.xlsx", "--min-confidence", 0.5)
    return {str(row[0]): row[5] for row in tickets(9)}


def rows_of(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


def given(on):
    return {row["id"]: row["label"] for row in rows_of(on("predictions")) if row["source"] == "given"}


def test_two_weeks(on, week_one):
    header, *rows = load("result.xlsx")
    assert header == [*HEADER, "confidence", "source", "best_guess"]
    assert [row[:5] for row in rows] == [row[:5] for row in tickets(90)]
    assert {type(row[0]) for row in rows} == {int}
    assert all(row[5] == row[8] == stored.topic_of(row[0] - 1000) for row in rows if row[7] != "none")

    users = dict(week_one)
    for row in rows[20:25]:
        row[5] = users[str(row[0])] = "green" if row[8] == "red" else "red"
    added = tickets(12, first=90, seed=1)
    added[0][5], users["1090"] = "Red", "red"
    save("result.xlsx", [header, *rows[:60], *rows[63:], *added])
    second = on("run", "result.xlsx", "--out", "second.xlsx")
    assert "12 documents added, 5 changed, 82 unchanged" in second.stderr
    assert "3 documents that are not in this file (0 with a given label; ids '1060', '1061', '1062')" in second.stderr
    assert "--min-confidence 0.5" in second.stderr
    assert "Predictions changed since the last propagation: " in second.stdout
    assert (load("second.xlsx")[0], len(load("second.xlsx"))) == (header, 100)
    assert given(on) == users
    assert len(rows_of(on("predictions"))) == 102

    renamed = rows_of(on("classes", "--rename", "red", "Billing"))
    assert [row["class"] for row in renamed] == ["Billing", "green", "blue"]
    after = on("predictions")
    assert (",red," not in after.stdout, after.stderr) == (True, "")
    on("label", "--file", "second.xlsx")
    assert given(on) == {name: label.replace("red", "Billing") for name, label in users.items()}
    assert "renamed 'red' to 'Billing'" in on("undo").stdout
    assert given(on) == users
    assert "Billing" not in on("predictions").stdout + on("classes").stdout

    on("run", "second.xlsx", "--remove-missing")
    on("run", "tickets.xlsx")
    assert given(on) == users
    steps = [(row["origin"], row["change"], row["labels"], row["undone"]) for row in rows_of(on("history"))]
    assert steps[0][::3] == ("command", "undone")
    assert steps[1:] == [("file", "loaded result.xlsx", "6", ""), ("file", "loaded tickets.xlsx", "9", "")]
    on("undo")
    assert given(on) == week_one


def test_the_stored_corpus_gives_the_same_sheet(on, week_one):
    on("propagate", "--out", "stored.xlsx")
    assert load("stored.xlsx") == load("result.xlsx")


@pytest.mark.parametrize("command", [["label", "--file"], ["ingest"]])
def test_emptying_a_given_label_clears_it_and_a_mark_confirms_a_guess(on, week_one, command):
    header, *rows = load("result.xlsx")
    rows[0][5], rows[30][7], rows[31][5] = None, "given", None
    save("result.csv", [header, *rows])
    on("label", "1001", "blue")
    on("label", "1040", "red")
    assert "Kept newer labels for 1 of the rows" in on(*command, "result.csv").stderr
    del week_one["1000"]
    assert given(on) == week_one | {"1001": "blue", "1030": rows[30][8], "1040": "red"}


def test_a_list_of_predictions_is_told_from_its_corrections_with_rounded_confidences(on, week_one):
    on("predictions", "--out", "list.csv")
    header, *rows = load("list.csv")
    rows[30][1] = "blue"
    rows[33][2] = f"{float(rows[33][2]):.2f}"
    save("list.csv", [header, *rows])
    on("label", "--file", "list.csv")
    assert given(on) == week_one | {"1030": "blue"}


def test_own_output_teaches_a_new_corpus_only_the_users_labels(gssl, week_one):
    assert "9 given labels" in gssl("run", "result.xlsx", *COLUMNS, "--corpus", uuid4().hex).stdout


def test_copies_of_a_text_keep_their_own_labels_without_ids(on):
    save(
        "copies.csv",
        [["text", "label", "n"], ["cat purr", "cats", 1], ["dog bark", "dogs", 2], *[["-cat", "", n] for n in (3, 4)]],
    )
    on("run", "copies.csv")
    on("label", rows_of(on("predictions"))[3]["id"], "dogs")
    before = given(on)
    on("run", "copies.csv", "--out", "out.csv")
    assert "0 documents added, 0 changed" in on("run", "out.csv").stderr
    assert given(on) == before


def test_another_months_export_is_not_merged_into_the_first(on, week_one):
    february = [[*row[:5], None] for row in tickets(90, seed=5)]
    february = [[row[0], *other[1:]] for row, other in zip(february, february[1:] + february[:1], strict=True)]
    save("february.xlsx", [HEADER, *february])
    refusal = on("run", "february.xlsx", status=1).stderr
    assert all(way in refusal for way in ("of its 90 documents", "--corpus", "drop-labels", "keep-labels"))
    save("one.xlsx", [HEADER, february[0]])
    assert "labelled texts by unrelated ones (ids '1000')" in on("ingest", "one.xlsx", status=1).stderr
    assert given(on) == week_one

    edited = [[*row[:4], f"{row[4]} Thanks!", None] for row in tickets(90)]
    save("edited.xlsx", [HEADER, *edited])
    assert "90 changed" in on("ingest", "edited.xlsx").stdout
    on("ingest", "one.xlsx", "--replace-texts", "keep-labels")
    assert given(on) == week_one
    on("ingest", "tickets.xlsx", "--replace-texts", "keep-labels")
    february[50][5] = "new"
    save("february.xlsx", [HEADER, *february])
    on("ingest", "february.xlsx", "--replace-texts", "drop-labels")
    assert given(on) == {"1050": "new"}


def test_the_same_texts_under_other_ids_are_refused(on, week_one):
    save("renamed.xlsx", [["No", *HEADER[1:]], *tickets(90)])
    assert "ids came from the column 'Ticket no'" in on("ingest", "renamed.xlsx", status=1).stderr
    assert "0 documents added" in on("ingest", "renamed.xlsx", "--id-column", "No").stdout


def test_options_stay_until_they_are_reset(on, week_one):
    def without_label(*options):
        on("propagate", *options)
        return sum(row["source"] == "none" for row in rows_of(on("predictions")))

    assert without_label("--min-confidence", 1) == without_label() > 40
    assert without_label("--reset-options") == without_label() == 0


@pytest.mark.parametrize("change", [["1050", "red"], ["1000", "--clear"], ["--word", "red1", "red"]])
def test_any_change_of_labels_makes_the_answers_stale(on, week_one, change):
    answers = [["predictions"], ["predict", "tickets.xlsx"]]

    def said():
        return ["1 label changed" in on(*answer).stderr for answer in answers]

    assert said() == [False, False]
    on("label", *change)
    assert said() == [True, True]
    on("undo")
    assert said() == [False, False]


def test_no_input_is_overwritten(on, cli_env):
    save("in.csv", rows := [["text", "label"], ["cat", "a"], ["dog", "b"]])
    save("seeds.csv", seeds := [["word", "label"], ["cat", "a"]])
    assert "would replace" in on("run", "in.csv", "--seed-words", "seeds.csv", "--out", "./seeds.csv", status=1).stderr
    with Path("in.csv").open() as file:
        command = [sys.executable, "-m", "gssl", "run", "-", "--out", "in.csv"]
        result = subprocess.run(command, stdin=file, env=cli_env, capture_output=True, text=True)
    assert (result.returncode, "standard input" in result.stderr) == (1, True)
    assert (load("in.csv"), load("seeds.csv")) == (rows, seeds)


def test_a_mark_that_was_taken_for_a_class_is_cleared_when_it_is_named(on):
    save("in.csv", [["id", "text", "label"], [1, "cat", "a"], [2, "dog", "?"], [3, "cat", "?"]])
    on("ingest", "in.csv")
    on("ingest", "in.csv", "--unlabelled", "?")
    assert given(on) == {"1": "a"}
    save("in.csv", [["id", "text", "label"], [4, "owl", "?"]])
    on("ingest", "in.csv")
    assert given(on) == {"1": "a"}
