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
from gssl.store.record import FORMAT_VERSION
from tests import stored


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
        before = stored.everything(driver, corpus.name), corpus.predictions()

        def write_and_stop(*arguments, last=last, writes=writes):
            value = transact(*arguments)
            if next(writes) == last:
                raise KeyboardInterrupt
            return value

        with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            patch.setattr(Writer, "transact", write_and_stop)
            corpus.history()
        was_finished = corpus.record().format_version == FORMAT_VERSION
        assert (stored.everything(driver, corpus.name), corpus.predictions()) == before
        assert [(step.number, step.labels) for step in corpus.history()] == [(0, 4)]
        assert (stored.everything(driver, corpus.name), corpus.predictions()) == before
        with pytest.raises(NotFoundError, match="nothing to undo"):
            corpus.undo()
        assert corpus.propagate().changed == 0
        corpus.drop()
        if was_finished:
            assert last > 4
            return


def test_a_migration_survives_a_killed_client(driver, server):
    corpus = restore(driver, 1)
    before = stored.everything(driver, corpus.name)
    program = f"""
import os, signal, gssl, gssl.store.ledger
gssl.store.ledger.Ledger.save = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
gssl.Corpus({corpus.name!r}).label({{"c": "dogs"}})"""
    assert subprocess.run([sys.executable, "-c", program], env=os.environ | server.environment()).returncode == -9
    assert (corpus.record().format_version, stored.everything(driver, corpus.name)) == (1, before)
    corpus.label({"c": "dogs"})
    assert [(step.number, step.labels) for step in corpus.history()] == [(1, 1), (0, 4)]
    corpus.undo()
    assert stored.everything(driver, corpus.name) == before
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
