"""check, report and suggest --find, on a stored corpus."""

import json
from pathlib import Path
from uuid import uuid4

import pytest

from tests.cli.test_round_trip import COLUMNS, HEADER, rows_of, save, tickets
from tests.stored import topic_of


@pytest.fixture
def on(gssl):
    name, rows = uuid4().hex, tickets(300)
    for row in rows:
        row[1], row[2] = row[1].replace(month=1 + row[0] % 2), "<script>alert(1)</script>"
    save("tickets.xlsx", [HEADER, *rows])
    gssl("run", "tickets.xlsx", *COLUMNS, "--corpus", name)
    return lambda command, *arguments, **options: gssl(command, "--corpus", name, *arguments, **options)


def answer(on, rows):
    save("answers.csv", [["id", "label"], *([row["id"], topic_of(int(row["id"]) - 1000)] for row in rows)])
    on("label", "--file", "answers.csv")


def report(on, *options):
    on("report", "--out", "report.json", *options)
    return json.loads(Path("report.json").read_text())


def test_from_a_check_to_a_report_and_a_cut_off(on):
    assert "gssl check" in on("report").stderr and report(on)["accuracy"] is None
    assert "needs a check" in on("propagate", "--min-precision", 0.9, status=1).stderr
    first, second = (rows_of(on("check", "--size", 60)) for _ in range(2))
    assert list(first[0]) == ["id", "text"] and len({row["id"] for row in first + second}) == 120
    assert not {row["id"] for row in first + second} & {row["id"] for row in rows_of(on("suggest", "--top", 100))}
    answer(on, second[:30])
    assert [report(on)[name] for name in ("checked", "skipped")] == [30, 0]
    assert rows_of(on("check")) == first + second[30:]
    answer(on, first[:5] + first[6:] + second)
    on("remove", first[0]["id"])

    found = report(on, "--precision", 0.8, "--by", "created")
    assert (found["checked"], found["skipped"], list(found["groups"])) == (118, 1, ["2026-01", "2026-02"])
    assert all(each["share"]["low"] < 1 / 3 < each["share"]["high"] for each in found["classes"].values())
    assert found["cutoff"]["precision"] == 0.8 and found["cutoff"]["coverage"] > 0.9
    assert on("predictions").stderr == ""

    save("later.xlsx", [HEADER, *tickets(20, first=300)])
    summary = on("run", "later.xlsx", "--min-precision", 0.8).stdout
    assert all(
        part in summary
        for part in ("share (95% interval)", "118 documents checked at random", "20 documents came after")
    )
    assert {row["source"] for row in rows_of(on("predictions"))[-20:]} == {"none"}
    late = rows_of(on("check", "--size", 8))
    assert {int(row["id"]) >= 1300 for row in late} == {True}
    answer(on, late)
    assert report(on)["unchecked"] == 0

    on("classes", "--rename", "red", "<b>red</b>")
    on("report", "--out", "report.html", "--by", "Customer")
    page = Path("report.html").read_text()
    assert "&lt;b&gt;red" in page and "&lt;script&gt;" in page
    assert not any(part in page for part in ("<b>red", "<script", "src=", "href=", "url("))


def test_a_search_is_followed_until_it_is_safe_to_stop(on):
    for rounds in range(1, 8):
        batch = rows_of(on("suggest", "--find", "RED", "--top", 40))
        answer(on, batch)
        if rounds == 1:
            assert {topic_of(int(row["id"]) - 1000) for row in batch} == {"red"}
            assert not report(on)["searches"]["red"]["reached"]
    on("classes", "--rename", "red", "Billing")
    assert "'Billing': 100 found after reading 289 of 300. 95% recall is reached" in on("report").stdout
