"""A graph stored by a release opens, whole, in every later one. The fixtures never change."""

import base64
import json
import os
import subprocess
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from gssl import Corpus
from gssl.corpus import Changes
from gssl.errors import NotFoundError
from gssl.progress import Listener, listening
from gssl.store.access import Writer
from gssl.store.ledger import Ledger
from gssl.store.record import FORMAT_VERSION
from tests import stored
from tests.labels.test_interruptions import is_stopped


def restore(driver, version):
    handles = []
    for line in Path(__file__).with_name(f"format-{version}.jsonl").read_text("utf-8").splitlines():
        what, name, properties, *ends = json.loads(line)
        if "bytes" in properties:
            properties["bytes"] = base64.b64decode(properties["bytes"])
        if what == "node":
            handles += stored.rows(driver, f"CREATE (n:{name}) SET n = $p RETURN elementId(n)", p=properties)[0]
        else:
            text = f"MATCH (a), (b) WHERE elementId(a) = $a AND elementId(b) = $b CREATE (a)-[r:{name}]->(b) SET r = $p"
            stored.rows(driver, text, a=handles[ends[0]], b=handles[ends[1]], p=properties)
    return Corpus(f"format {version}", driver)


def everything(driver, corpus):
    """Without the labels that files gave, which a migration moves into the history, and the classes' ids."""
    found = stored.everything(driver, corpus.name)
    for node in [*found["documents"].values(), *found["features"].values()]:
        for name in ("file_label", "class_ids", "class_names"):
            node.pop(name, None)
    return found


def labels_of(driver, corpus):
    nodes = stored.nodes(driver, corpus.name, "Document") | stored.nodes(driver, corpus.name, "Feature")
    return {key: node["label"] for key, node in nodes.items() if "label" in node}


# What each change of format-3-history did to the labels, as that release stored them. Change 5 is undone.
HISTORY = {
    1: {"d0": "red", "d1": "green", "d2": "blue", "d3": "red", "d4": "green", "d5": "blue"},
    2: {"d0": "blue", "d6": "green"},
    3: {"red0": "red", "common0 common0": "gold"},
    4: {"d3": "rust", "red0": "rust"},
    6: {},
    7: {"d1": "blue", "d4": "blue", "d6": "blue"},
    8: {"d1": "rust", "d8": "gold"},
    9: {"d8": None, "common0 common0": None},
    10: dict.fromkeys(["d0", "d2", "d4", "d5", "d6"], "navy"),
}


def labels_after(last):
    labels = {key: label for number, some in HISTORY.items() if number <= last for key, label in some.items()}
    return {key: label for key, label in labels.items() if label}


@pytest.fixture(params=["graph", "backup"])
def with_history(request, driver, corpus):
    if request.param == "graph":
        corpus = restore(driver, "3-history")
    else:
        corpus.restore(Path(__file__).with_name("format-1-history.backup"))
    yield corpus
    corpus.drop()


def test_an_earlier_history_is_undone_step_by_step(with_history, driver):
    corpus = with_history
    assert corpus.classes() == [("rust", 2, 2), ("navy", 5, 6), ("grey", 0, 0)]
    assert [(step.labels, step.undone) for step in corpus.history()][::-1] == [
        (len(HISTORY.get(number, "x")), number == 5) for number in range(1, 11)
    ]
    predicted = corpus.predict(["green0 green1", "blue0 blue1"])
    assert [row[1:3] for row in predicted] == [("rust", 0.4129), ("navy", 0.8168)]  # as in the release that stored it
    for number in reversed(HISTORY):
        assert labels_of(driver, corpus) == labels_after(number)
        assert corpus.undo().step.number == number
    assert labels_of(driver, corpus) == {}
    assert Ledger.read(corpus.reader()).classes.names == []


def test_earlier_files_turn_no_guess_into_a_label_and_earlier_changes_are_undone_in_any_order(with_history, driver):
    corpus = with_history
    for name in ("sheet", "predictions"):
        corpus.label(Path(__file__).with_name(f"format-3-{name}.csv"))
    corpus.ingest(Path(__file__).with_name("format-3-sheet.csv"))
    assert labels_of(driver, corpus) == labels_after(10)
    for number in (7, 2, 8):
        corpus.undo(number)
    renamed = {"red": "rust", "blue": "navy", "green": "green"}
    assert labels_of(driver, corpus) == {id: renamed[label] for id, label in HISTORY[1].items()} | {"red0": "rust"}


def test_an_upgrade_of_a_history_that_is_interrupted_after_any_write_goes_on(driver, monkeypatch):
    for last in count(1):
        corpus = restore(driver, "3-history")
        was_stopped = is_stopped(corpus.history, last, monkeypatch)
        assert len(corpus.history()) == 10
        corpus.undo(9)
        corpus.undo(7)
        assert labels_of(driver, corpus).items() >= {"d4": "green", "d8": "gold", "common0 common0": "gold"}.items()
        corpus.drop()
        if not was_stopped:
            assert last > 6
            return


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_graph_opens_and_takes_updates(driver, version):
    corpus = restore(driver, version)
    expected = [
        ("007", "cats", "given"),
        ("7", "dogs", "given"),
        ("c", "cats", "predicted"),
        ("d", "dogs", "predicted"),
        ("e", "cats", "given"),
        ("blank", None, "none"),
    ]
    assert [(row.id, row.label, row.source) for row in corpus.predictions()] == expected
    assert corpus.predict(["Dogs bark"])[0].label == corpus.explain("d").label == "dogs"
    assert corpus.ingest(["Cats chase, cats purr."], ids=["e"], labels=["dogs"]) == Changes(0, 0, 1)

    assert corpus.record().format_version == FORMAT_VERSION
    assert [step.change for step in corpus.history(id="007")] in (
        ["labels from before the history began"],
        ["labelled 007 'cats'"],
    )
    assert corpus.classes() == [("cats", 2, 1), ("dogs", 1, 1)]

    corpus.ingest(["Dogs chase sticks."], ids=["new"])
    corpus.remove("blank")
    texts = {name: node["text"] for name, node in stored.nodes(driver, corpus.name, "Document").items()}
    assert stored.counts(driver, corpus.name) == stored.expected_counts(texts)
    assert len(stored.memberships(driver, corpus.name)) == 4
    assert corpus.propagate().seed_words == 1
    assert corpus.record().format_version == FORMAT_VERSION
    assert [row[1] for row in corpus.predictions()] == ["cats", "dogs", "cats", "dogs", "cats", "dogs"]
    corpus.drop()


def test_a_migration_that_is_interrupted_after_any_write_loses_nothing_and_goes_on(driver, monkeypatch, small_batches):
    transact = Writer.transact
    for last in count(1):
        corpus, writes = restore(driver, 1), count(1)
        before = everything(driver, corpus), corpus.predictions()

        def write_and_stop(*arguments, last=last, writes=writes):
            value = transact(*arguments)
            if next(writes) == last:
                raise KeyboardInterrupt
            return value

        with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            patch.setattr(Writer, "transact", write_and_stop)
            corpus.history()
        was_finished = corpus.record().format_version == FORMAT_VERSION
        assert (everything(driver, corpus), corpus.predictions()) == before
        assert [(step.number, step.labels) for step in corpus.history()] == [(0, 4)]
        assert (everything(driver, corpus), corpus.predictions()) == before
        with pytest.raises(NotFoundError, match="nothing to undo"):
            corpus.undo()
        assert corpus.propagate().changed == 0
        corpus.drop()
        if was_finished:
            assert last > 2
            return


def test_a_migration_survives_a_killed_client(driver, server):
    corpus = restore(driver, 1)
    before = everything(driver, corpus)
    program = f"""
import os, signal, gssl, gssl.store.ledger
gssl.store.ledger.Ledger.save = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
gssl.Corpus({corpus.name!r}).label({{"c": "dogs"}})"""
    assert subprocess.run([sys.executable, "-c", program], env=os.environ | server.environment()).returncode == -9
    assert (corpus.record().format_version, everything(driver, corpus)) == (1, before)
    corpus.label({"c": "dogs"})
    assert [(step.number, step.labels) for step in corpus.history()] == [(1, 1), (0, 4)]
    corpus.undo()
    assert everything(driver, corpus) == before
    corpus.drop()


@pytest.mark.parametrize(
    "change",
    [Corpus.propagate, lambda corpus: corpus.ingest(["股票 📈"], ids=["new"]), lambda corpus: corpus.remove("c")],
    ids=["propagate", "ingest", "remove"],
)
def test_a_graph_of_whole_runs_without_emoji_answers_and_is_counted_again_with_its_first_change(driver, change):
    corpus = restore(driver, "1-scripts")
    try:
        assert [row.label for row in corpus.predictions()] == ["money", "sport", "money", "sport"]
        assert [row.label for row in corpus.predict(["股票上涨", "足球比赛"])] == ["money", "sport"]
        assert corpus.explain("c").label == "money"

        assert corpus.label_words({"股票": "money", "📈": "money"}) == 2

        change(corpus)
        texts = {name: node["text"] for name, node in stored.nodes(driver, corpus.name, "Document").items()}
        weights, edges = stored.counts(driver, corpus.name)
        assert weights.pop(("Feature", "足球比赛开始")) == (0, 0)  # the user's seed word stays
        assert (weights, edges) == stored.expected_counts(texts)
        assert min(weights["Feature", "股票"] + weights["Feature", "📈"]) > 0
        assert corpus.propagate().seed_words == 3
    finally:
        corpus.drop()


def test_weights_from_the_texts_come_with_a_note_until_the_words_are_counted_again(driver, tmp_path):
    corpus = restore(driver, "1-scripts")
    try:
        with listening(listener := Listener()):
            corpus.export(tmp_path, {"weighting": "tw-idf"})
            corpus.rebuild()
            corpus.export(tmp_path, {"weighting": "tw-idf"})
        assert ["gssl rebuild" in said for said in listener.notes] == [True]
    finally:
        corpus.drop()
