"""A stored corpus of tags, and one that starts from the names of its classes."""

import json
from pathlib import Path
from uuid import uuid4

import pytest

from gssl import Corpus
from tests import stored
from tests.cli.test_round_trip import load, rows_of, save

TEXTS, TRUTH = zip(*stored.tagged(200), strict=True)


def cell(number):
    return "|".join(TRUTH[number]) or "(none)"


@pytest.fixture
def on(gssl):
    def run(command, *arguments, **options):
        return gssl(command, *arguments, "--corpus", run.corpus, **options)

    run.corpus = uuid4().hex
    return run


def test_every_command_on_a_sheet_of_tags(on, driver):
    save(
        "in.xlsx",
        [["id", "text", "label"], *([f"d{i}", text, cell(i) if i < 48 else None] for i, text in enumerate(TEXTS))],
    )
    assert "--label-separator '|'" in on("run", "in.xlsx", status=1).stderr
    assert "cut-off" in on("run", "in.xlsx", "--label-separator", "|", "--out", "out.xlsx").stdout
    nodes = stored.nodes(driver, on.corpus, "Document")
    assert [nodes[f"d{i}"].get("label") for i in (0, 1, 3, 48)] == [[], ["blue"], ["blue", "green"], None]
    assert [nodes[f"d{i}"]["predicted_label"] for i in (48, 49, 51)] == [[], ["blue"], ["blue", "green"]]
    assert min(nodes["d51"]["tag_confidences"]) >= nodes["d51"]["confidence"] > 0.5

    header, *rows = load("out.xlsx")
    assert header == ["id", "text", "label", "confidence", "source", "best_guess"]
    assert [(rows[i][2], rows[i][4]) for i in (0, 48, 51)] == [
        ("(none)", "given"),
        (None, "none"),
        ("blue|green", "predicted"),
    ]
    rows[51][2], rows[53][2], rows[3][2] = "Green | blue", "red", "blue"
    save("back.csv", [header, *rows])
    assert "2 changed" in on("run", "back.csv").stderr
    assert {row["id"]: row["suggested"] for row in rows_of(on("audit", "--top", 2))} == {
        "d3": "blue|green",
        "d53": "blue|red",
    }
    assert [row["id"] for row in rows_of(on("audit", "--top", 1, "--keep", "d3"))] == ["d53"]
    on("undo")
    on("label", "d52", "red|blue")
    assert rows_of(on("history"))[0]["change"] == "labelled d52 ['blue', 'red']"
    assert on("query", "set-label", "--document", "d52", "--label", "red").exit_code == 0
    assert stored.nodes(driver, on.corpus, "Document")["d52"]["label"] == ["red"]

    on("propagate")
    assert "Words for 'green'" in on("explain", "d51").stdout
    assert all("red" in TRUTH[int(row["id"][1:])] for row in rows_of(on("suggest", "--find", "red")))
    assert len(rows_of(on("suggest"))) == 10 and len(rows_of(on("query", "uncertain"))) == 20
    assert [(row["first"], row["second"]) for row in rows_of(on("query", "tags"))].count(("blue", "red")) == 1
    (new,) = rows_of(on("predict", "-", input="text\nred0 red1 blue2 blue3 common1\n"))
    assert new["label"] == "blue|red" and len(new["tag_confidences"].split("|")) == 2
    save("truth.csv", [["id", "label"], *([f"d{i}", cell(i)] for i in range(200))])
    assert float(on("evaluate", "truth.csv").stdout.split()[1].rstrip("%")) > 95

    save(
        "answers.csv",
        [["id", "label"], *([row["id"], cell(int(row["id"][1:]))] for row in rows_of(on("check", "--size", 60)))],
    )
    on("label", "--file", "answers.csv")
    on("report", "--out", "report.json")
    report = json.loads(Path("report.json").read_text())
    assert report["checked"] == 60 and list(report["classes"]) == list(report["tag_cutoffs"]) == [
        "blue",
        "green",
        "red",
    ]
    assert all(each["share"]["low"] <= 0.5 <= each["share"]["high"] for each in report["classes"].values())
    on("report", "--out", "report.html")
    assert "exactly the right" in Path("report.html").read_text()

    on("classes", "--rename", "blue", "yellow")
    listed = on("predictions")
    assert listed.stderr == "" and {row["label"] for row in rows_of(listed)[3::8]} == {"green|yellow"}
    on("classes", "--rename", "green", "red")
    assert {row["label"] for row in rows_of(on("predictions"))[7::8]} == {"red|yellow"}
    assert rows_of(on("predict", "-", input="text\ngreen0 green1 blue2 blue3\n"))[0]["label"] == "red|yellow"
    assert "have several labels" in on("classes", "--no-tags", status=1).stderr
    on("classes", "--remove", "yellow")
    assert stored.nodes(driver, on.corpus, "Document")["d1"]["label"] == []
    on("classes", "--no-tags")
    on("propagate")
    assert [stored.nodes(driver, on.corpus, "Document")[name]["predicted_label"] for name in ("d1", "d2")] == [
        "(none)",
        "red",
    ]


def test_lists_come_back_as_lists_and_those_typed_in_browser_count(driver, tmp_path):
    corpus = Corpus(uuid4().hex, driver)
    rows = [{"id": f"d{i}", "text": text, "label": TRUTH[i] if i in (1, 2, 4) else []} for i, text in enumerate(TEXTS)]
    (source := tmp_path / "in.json").write_text(json.dumps(rows))
    assert corpus.run(source).cutoffs is None
    corpus.query("MATCH (d:Document {corpus: $corpus, name: 'd3'}) SET d.label = ['Green', 'blue']")
    assert corpus.propagate().cutoffs.keys() == {"blue", "green", "red"}
    corpus.label({f"d{i}": TRUTH[i] for i in range(24)})
    corpus.run(source, out=(out := tmp_path / "out.json"))
    assert [row["label"] for row in json.loads(out.read_text())[22:28]] == [TRUTH[22], TRUTH[23], [], *TRUTH[25:28]]
    assert corpus.ingest(out).changed == 0
    assert [(row.label, row.source) for row in corpus.predictions()[0:25:24]] == [([], "given"), ([], "none")]


def test_from_the_names_of_classes(on):
    rows = stored.topical(90)
    save("in.csv", [["id", "text"], *([row["id"], row["text"]] for row in rows)])
    save(
        "classes.csv",
        [["class", "description"], *([name, f"{name}0 {name}1"] for name in ("red", "green", "blue")), ["gold", ""]],
    )
    assert "Nothing leads to 'gold'" in on("run", "in.csv", "--classes", "classes.csv", "--embedding", "none").stderr
    right = [row["label"] == stored.topic_of(i) for i, row in enumerate(rows_of(on("predictions")))]
    assert sum(right) > 85 and rows_of(on("classes"))[-1] == {"class": "gold", "given": "0", "predicted": "0"}
    assert (
        "is predicted 'red'" in on("explain", "d0").stdout and "0 given labels, 90 predicted" in on("propagate").stdout
    )

    on("classes", "--add", "Red", "--description", "red2")
    assert "out of date" in on("predictions").stderr
    on("undo")
    assert on("predictions").stderr == ""
    save("classes.csv", [["class", "description"], ["red", "red0"], ["green", "green0"]])
    on("propagate", "--classes", "classes.csv")
    assert [row["class"] for row in rows_of(on("classes"))] == ["red", "green"]
    assert "input here" in on("propagate", "--classes", "classes.csv", "--out", "classes.csv", status=1).stderr
