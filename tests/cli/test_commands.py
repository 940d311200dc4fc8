"""The commands, as a user types them."""

import csv
import io
import os
import shlex
import subprocess
import sys
from pathlib import Path
from uuid import uuid4

import pytest
from click.testing import CliRunner

from gssl.cli import SECTIONS, main
from gssl.methods import METHODS

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
SMALL = "id,text,label\n007,cat purr,-1\n7,dog bark,NA\nc,cat purr purr,\nd,dog bark bark,\ne,,\n"


@pytest.fixture
def small(gssl):
    name = uuid4().hex
    gssl("run", "-", "--corpus", name, input=SMALL)
    return name


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_the_example_from_start_to_end(gssl):
    summary = gssl("run", EXAMPLES / "messages.csv", "--link", "thread", "--out", "labels.csv").stdout
    source, written = table((EXAMPLES / "messages.csv").read_text("utf-8")), Path("labels.csv").read_text("utf-8-sig")
    assert f"Corpus 'messages': {len(source)} documents" in summary
    assert list(table(written)[0]) == [*source[0], "confidence", "source", "best_guess"]
    assert [row["id"] for row in table(written)] == [row["id"] for row in source]
    listed = gssl("predictions", "--corpus", "messages").stdout
    assert listed.startswith("id,label,confidence,source\n")
    assert [row["label"] for row in table(listed)] == [row["label"] for row in table(written)]

    corpus = ["--corpus", "messages"]
    assert "Seed words" in gssl("propagate", *corpus, "--seed-words", EXAMPLES / "seed-words.csv").stdout
    assert "Confusion matrix" in gssl("evaluate", *corpus, EXAMPLES / "messages-truth.csv").stdout
    suggested = gssl("suggest", *corpus, "--top", 3).stdout
    assert suggested.startswith("id,") and len(table(suggested)) == 3
    assert "Labelled documents that weighed most" in gssl("explain", *corpus, table(suggested)[0]["id"]).stdout
    assert gssl("audit", *corpus).stdout.startswith("id,label,suggested,score,text\n")
    new = gssl("predict", "-", *corpus, input="text\nI cannot log in to my account with the new password\n").stdout
    assert table(new)[0]["label"] == "account"
    gssl("export", *corpus, "--out", "blocks", "--weighting", "tw-idf")
    assert {"DD.npz", "DF.npz", "FF.npz", "DG.npz", "documents.csv", "features.csv"} <= set(os.listdir("blocks"))  # noqa: PTH208
    gssl("drop", *corpus, status=1, input="n\n")
    assert "messages" in [row["corpus"] for row in table(gssl("list").stdout)]
    gssl("drop", *corpus, "--yes")
    assert "messages" not in [row["corpus"] for row in table(gssl("list").stdout)]


def test_labels_and_ids_are_strings(gssl, small):
    rows = table(gssl("predictions", "--corpus", small).stdout)
    assert [(row["id"], row["label"], row["source"]) for row in rows] == [
        ("007", "-1", "given"),
        ("7", "NA", "given"),
        ("c", "-1", "predicted"),
        ("d", "NA", "predicted"),
        ("e", "", "none"),
    ]


def test_label_and_remove(gssl, small):
    Path("labels.csv").write_text("ID;Label\n007;\nc;cats\n")
    gssl("label", "--corpus", small, "--file", "labels.csv")
    gssl("label", "--corpus", small, "--", "e", "-1")
    gssl("label", "--corpus", small, "7", "--clear")
    gssl("remove", "--corpus", small, "d")
    rows = table(gssl("predictions", "--corpus", small).stdout)
    assert [(row["id"], row["label"]) for row in rows] == [("007", ""), ("7", ""), ("c", "cats"), ("e", "-1")]


def test_run_writes_the_rows_of_its_own_file(gssl, small):
    result = gssl("run", "-", "--corpus", small, "--out", "-", input="id,text\nnew,purr cat\nd,dog bark bark\n")
    assert [(row["id"], row["label"]) for row in table(result.stdout)] == [("new", "-1"), ("d", "NA")]


def test_min_confidence_leaves_the_rest_unlabelled(gssl):
    gssl("run", EXAMPLES / "messages.csv", "--corpus", "sure", "--min-confidence", 0.6, "--out", "sure.csv")
    rows = table(Path("sure.csv").read_text("utf-8"))
    assert {row["source"] for row in rows} == {"given", "predicted", "none"}
    assert min(float(row["confidence"]) for row in rows if row["label"]) >= 0.6
    unsure = [row for row in rows if row["source"] == "none" and row["confidence"]]
    assert len(unsure) > 10
    assert all(row["best_guess"] and 0 < float(row["confidence"]) <= 0.6 for row in unsure)


def test_a_text_cannot_drive_the_terminal(gssl):
    output = gssl(
        "run", "-", "--corpus", "escape", input=SMALL.replace("NA", "\x1b[2J").replace("purr,", "\x07,")
    ).output
    output += gssl("explain", "--corpus", "escape", "d").output
    assert "\\x1b[2J" in output
    assert not {"\x1b", "\x07"} & set(output)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run absent.csv", "absent.csv"),
        ("run small.csv --out small.csv", "would replace small.csv"),
        ("run small.csv --out no/folder/out.csv", "no/folder"),
        ("run small.csv --language klingon", "no language 'klingon'"),
        ("run small.csv --corpus=", "A corpus's name"),
        ("run small.csv --embedding absent.npy", "absent.npy cannot be read"),
        ("propagate --corpus absent", "no corpus 'absent'"),
        ("export --corpus absent --out blocks", "no corpus 'absent'"),
    ],
)
def test_a_mistake_gets_one_message_and_writes_nothing(gssl, arguments, message):
    Path("small.csv").write_text(SMALL)
    result = gssl(*arguments.split(), status=1)
    assert message in result.stderr
    assert (result.stdout, result.stderr.count("Error:")) == ("", 1)
    assert [path.name for path in Path().iterdir()] == ["small.csv"]
    assert "small" not in [row["corpus"] for row in table(gssl("list").stdout)]


def test_help_lists_every_command_without_heavy_imports():
    command = [sys.executable, "-X", "importtime", "-m", "gssl", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(f"\n  {name} " in result.stdout for section in SECTIONS.values() for name in section)
    assert not {"numpy", "neo4j", "fastapi"} & {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert all(method in CliRunner().invoke(main, ["run", "--help"]).output for method in METHODS)


def test_the_wheel_runs_outside_the_checkout(server, tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
    subprocess.run([*pip, "install", "--no-deps", "--target", tmp_path / "site", *tmp_path.glob("*.whl")], check=True)
    (tmp_path / "wheel.csv").write_text(SMALL)
    program = "import gssl.cli, gssl.store.cypher as c; print(c.DIRECTORY); gssl.cli.main(['run', 'wheel.csv'])"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}  # no NEO4J_URI: it finds the local server
    output = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=environment, text=True)
    assert output.startswith(str((tmp_path / "site").resolve()))
    assert "2 given labels, 2 predicted" in output
    assert server.browser_url in output


def test_a_seed_word_may_be_a_phrase(gssl, small):
    gssl("label", "--corpus", small, "--word", "Purr purr", "loud")
    assert "Seed words: 1." in gssl("propagate", "--corpus", small).stdout
    assert "purr purr,loud" in gssl("words", "--corpus", small).stdout


def test_texts_in_another_language_get_a_note_whose_command_ends_it(gssl):
    rows = """text,label
        Mein Paket ist noch nicht da und niemand kann mir sagen wo es ist,Versand
        Warum habe ich für die Bestellung zweimal bezahlt und wann kommt das Geld,Rechnung"""
    run = ["run", "-", "--corpus", f"post {uuid4().hex}"]
    (said,) = [line for line in gssl(*run, input=rows).stderr.splitlines() if "look like German" in line]
    assert said.endswith("--language de")
    gssl(*shlex.split(said.partition("run: gssl ")[2]))
    assert "look like" not in gssl(*run, input=rows).stderr


def test_emoji_are_words(gssl):
    rows = "text,label\nparcel 🎉,glad\nparcel 😤,cross\nthe parcel 🎉🎉,\n😤,\n"
    written = gssl("run", "-", "--corpus", uuid4().hex, "--out", "-", input=rows).stdout
    assert [row["label"] for row in table(written)] == ["glad", "cross", "glad", "cross"]


def test_a_file_without_labels_ends_with_groups_whose_documents_start_the_labels(gssl, tmp_path):
    rows = table((EXAMPLES / "messages.csv").read_text(encoding="utf-8"))
    file, out, corpus = tmp_path / "bare.csv", tmp_path / "out.csv", ("--corpus", uuid4().hex)
    with file.open("w", encoding="utf-8", newline="") as lines:
        csv.writer(lines).writerows([("id", "text"), *((row["id"], row["text"]) for row in rows)])
    said = gssl("run", str(file), *corpus, "--out", str(out)).stdout
    groups = table(gssl("discover", *corpus).stdout)
    assert list(groups[0]) == ["group", "size", "words", "ids", "texts"] and "gssl serve" in said
    assert all(group["words"][:40] in said for group in groups)
    assert [(row["id"], row["label"]) for row in table(out.read_text("utf-8-sig"))] == [(row["id"], "") for row in rows]

    first = groups[0]["ids"].split()
    gssl("label", *corpus, "--file", "-", input="id,label\n" + "".join(f"{name},first\n" for name in first))
    assert "first" in gssl("run", str(file), *corpus).stdout
    left = table(gssl("discover", *corpus, "--top", "3").stdout)
    assert len(left) == 3 and sum(int(group["size"]) for group in left) < len(rows) - 2 * len(first)


def test_a_few_texts_without_labels_load_and_name_the_next_step(gssl):
    assert "too few words" in gssl("run", "-", "--corpus", uuid4().hex, input="id,text\n1,a cat\n2,a dog\n").stdout
