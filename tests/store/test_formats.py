"""A graph stored by a release opens, whole, in every later one. The fixtures never change."""

import base64
import json
from pathlib import Path

import pytest

from gssl import Corpus
from gssl.corpus import Changes
from gssl.progress import Listener, listening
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

    corpus.ingest(["Dogs chase sticks."], ids=["new"])
    corpus.remove("blank")
    texts = {name: node["text"] for name, node in stored.nodes(driver, corpus.name, "Document").items()}
    assert stored.counts(driver, corpus.name) == stored.expected_counts(texts)
    assert len(stored.memberships(driver, corpus.name)) == 4
    assert corpus.propagate().seed_words == 1
    assert corpus.record().format_version == FORMAT_VERSION
    assert [row[1] for row in corpus.predictions()] == ["cats", "dogs", "cats", "dogs", "cats", "dogs"]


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
