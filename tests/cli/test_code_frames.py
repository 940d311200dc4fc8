"""A coder's workbook through the shell: run, correct, run again, check and report."""

import csv
import io

import openpyxl

from gssl import Corpus
from tests.frames import CODES, FRAME, coded, load_rows, save_rows


def listed(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


def answer_check(gssl, corpus, truth):
    gssl("check", "--corpus", corpus, "--size", 40, "--seed", 0, "--out", "check.xlsx")
    by_id = {row[0]: row for row in truth}
    save_rows("check.xlsx", [truth[0], *(by_id[row[0]] for row in load_rows("check.xlsx")[1:])])
    assert "40" in gssl("label", "--corpus", corpus, "--file", "check.xlsx").stdout


def test_two_levels(gssl, driver, tmp_path):
    corpus = tmp_path.name
    truth, rows = coded("two levels")
    rows[20][3] = truth[20][3]  # a theme alone
    save_rows("in.xlsx", rows)
    options = "--corpus", corpus, "--embedding", "none"
    first = gssl(
        "run", "in.xlsx", "--label-column", "Subtheme", "--parent-column", "Theme", *options, "--out", "1.xlsx"
    )
    assert "sub-theme" in first.stdout and "19 given labels" in first.stdout
    back = load_rows("1.xlsx")
    assert [row[:5] for row in back] == [*truth[:20], rows[20], *truth[21:]]

    back[30][3:5] = truth[30][3:5] = "Site", "Parking"
    save_rows("1.xlsx", back)
    assert "20 given labels" in gssl("run", "1.xlsx", *options, "--out", "2.xlsx").stdout
    assert load_rows("2.xlsx")[30][3:7] == ["Site", "Parking", 1, "given"]
    assert {row["parent"] for row in listed(gssl("predictions", "--corpus", corpus))} == {"Site", "Staff"}
    in_graph = {(row["theme"], row["subtheme"]) for row in listed(gssl("query", "themes", "--corpus", corpus))}
    assert in_graph == {("Site", "Parking"), ("Site", "Food"), ("Site", "Site > Other")} | {
        ("Staff", "Manner"),
        ("Staff", "Staff > Other"),
    }

    answer_check(gssl, corpus, truth)
    assert "By theme: The predicted" in gssl("report", "--corpus", corpus, "--by", "@ward", "--out", "r.xlsx").stdout
    workbook = openpyxl.load_workbook("r.xlsx")
    assert workbook.sheetnames == ["Findings", "Themes", "Sub-themes", "Themes by @ward", "Sub-themes by @ward"]
    assert [len(sheet._charts) for sheet in workbook] == [0, 1, 1, 1, 1]
    header, *shares = workbook["Themes"].values
    assert header[3:6] == ("share", "share low", "share high") and all(row[4] <= 0.5 <= row[5] for row in shares)
    assert workbook["Themes by @ward"]["A2"].data_type == "s"

    gssl("classes", "--corpus", corpus, "--rename", "Staff", "People")
    gssl("classes", "--corpus", corpus, "--move", "Food", "Meals")
    assert "0 changed" in gssl("ingest", "in.xlsx", "--corpus", corpus).output
    stored = Corpus(corpus, driver)
    assert (stored.parents()["People > Other"], stored.parents()["Food"]) == ("People", "Meals")
    assert "put 'Food' under 'Meals'" in gssl("undo", "--corpus", corpus).stdout
    gssl("propagate", "--corpus", corpus, "--min-confidence", 0.7, "--out", "3.csv")
    assert (tmp_path / "3.csv").read_text("utf-8-sig").startswith("id,text,'@ward,Theme,Subtheme,confidence")
    assert "0 changed" in gssl("ingest", "3.csv", "--corpus", corpus).output

    gssl("save", "--corpus", corpus, "--out", "frame.model")
    new = gssl("predict", "-", "--model", "frame.model", input=f"text\n{FRAME['Site', 'Food']}\n")
    assert [(row["label"], row["parent"]) for row in listed(new)] == [("Food", "Site")]
    gssl("drop", "--corpus", corpus, "--yes")


def test_a_column_for_each_code(gssl, tmp_path):
    corpus = tmp_path.name
    truth, rows = coded("ticks")
    save_rows("in.xlsx", rows)
    options = "--corpus", corpus, "--embedding", "none"
    gssl("run", "in.xlsx", *(f"--label-column={code}" for code in CODES), *options, "--out", "1.xlsx")
    back = load_rows("1.xlsx")
    assert [row[:6] for row in back] == truth

    back[30][3:6] = truth[30][3:6] = 1, 1, 1
    save_rows("1.xlsx", back)
    assert "19 given labels" in gssl("run", "1.xlsx", *options, "--out", "2.xlsx").stdout
    assert load_rows("2.xlsx")[30][3:8] == [1, 1, 1, 1, "given"]
    answer_check(gssl, corpus, truth)
    gssl("report", "--corpus", corpus, "--by", "@ward", "--out", "r.html")
    assert 'aria-label="The shares in each group"' in (tmp_path / "r.html").read_text()
    gssl("propagate", "--corpus", corpus, "--out", "3.xlsx")
    assert [row[:6] for row in load_rows("3.xlsx")] == truth


def test_a_list_of_classes_gives_the_parents(gssl, tmp_path):
    (tmp_path / "classes.csv").write_text("class,parent\nFood,Site\nManner,Staff\n")
    (tmp_path / "in.csv").write_text("text,label\ncold soup,Food\nrude nurse,Manner\nthe soup,\na nurse,\n")
    options = "--corpus", tmp_path.name, "--embedding", "none"
    gssl("run", "in.csv", "--classes", "classes.csv", *options, "--out", "1.csv")
    assert "2 given labels" in gssl("run", "1.csv", *options, "--out", "2.csv").stdout
    assert (tmp_path / "2.csv").read_text().splitlines()[3].startswith("the soup,Food,Site,")
    assert (tmp_path / "1.csv").read_text() == (tmp_path / "2.csv").read_text()
