"""What an ingest stores, and what an export reads back."""

import csv

import numpy as np
import pandas as pd
import py2neo
import pytest
from scipy import sparse

from gssl import Corpus
from gssl.corpus import corpora
from gssl.errors import DatabaseError, InputError, NotFoundError
from gssl.graph import count, tokenize
from gssl.text import TextSettings
from tests import stored

FIGURE_5 = [
    "happy chicago beat toronto overtime friday.",
    "classic chicago fan. playoff detroit toronto game best.",
]
ODD = ["", "...", "हिन्दी भाषा है।", "nul\0inside", "x" * 9000, "'}) DETACH DELETE (n) //", "$Start$ again again"]


def test_figure_5_of_the_thesis(corpus, driver):
    corpus.ingest(FIGURE_5, ids=["first", "second"])
    chicago, edges = stored.nodes(driver, corpus.name, "Feature")["chicago"], stored.edges(driver, corpus.name)
    assert stored.nodes(driver, corpus.name, "Document")["second"]["in_weight"] == 12
    assert (chicago["in_weight"], chicago["out_weight"]) == (2, 4)
    assert edges["chicago", "is_in", "second"] == (1, 1 / 12)
    assert edges["classic", "followed_by", "chicago"] == (1, 0.5)
    assert edges["$Start$", "is_in", "second"] == (2, 2 / 12)


@pytest.mark.parametrize("settings", [{}, {"preset": "thesis"}, {"language": "de"}], ids=str)
@pytest.mark.parametrize("texts", [[*stored.texts_of(stored.topical(45, vocabulary=6)).values(), *ODD], [""]], ids=len)
def test_exported_blocks_equal_those_built_in_memory(corpus, small_batches, texts, settings):
    corpus.ingest(texts, **settings)
    exported, built = corpus.blocks(), count(tokenize(texts, TextSettings(**settings)))
    assert exported.words == built.words
    for name in ("DD", "DF", "FF"):
        assert np.array_equal(getattr(exported, name).toarray(), getattr(built, name).toarray())
    for name in ("sentences", "starts", "ends"):
        assert np.array_equal(getattr(exported, name), getattr(built, name))


def test_odd_texts_and_names_are_stored_as_they_are(driver):
    corpus = Corpus("it's `odd` / {名}", driver)
    corpus.ingest(ODD, ids=[f"'{i}\"" for i in range(len(ODD))])
    texts = {name: node["text"] for name, node in stored.nodes(driver, corpus.name, "Document").items()}
    assert texts == {f"'{i}\"": text for i, text in enumerate(ODD)}
    assert stored.counts(driver, corpus.name) == stored.expected_counts(texts)


def test_exported_files_line_up(corpus, tmp_path):
    frame = pd.DataFrame({"id": ["z", "a", "m"], "text": ["cat dog cat", "", "dog"], "author": ["ann", None, "ann"]})
    corpus.ingest(frame, link="author")
    corpus.export(tmp_path / "out")
    tables = {path.stem: list(csv.reader(path.read_text().splitlines())) for path in tmp_path.glob("out/*.csv")}
    matrices = {path.stem: sparse.load_npz(path).toarray().tolist() for path in tmp_path.glob("out/*.npz")}
    assert [row[0] for row in tables["documents"]] == ["id", "z", "a", "m"]
    assert [row[0] for row in tables["features"]] == ["word", "cat", "dog"]
    assert tables["groups"] == [["column", "value"], ["author", "ann"]]
    assert matrices == {
        "DD": np.eye(3).tolist(),
        "DF": [[2, 1], [0, 0], [0, 1]],
        "FF": [[0, 1], [1, 0]],
        "probability": [[0, 0.5], [0.5, 0]],
        "DG": [[1], [0], [1]],
    }


def test_other_corpora_and_other_peoples_nodes_are_left_alone(corpus, new_corpus, driver):
    neighbour = new_corpus()
    neighbour.run(stored.topical(12))
    before = stored.everything(driver, neighbour.name)
    theirs = """CREATE (:Feature {corpus: $c, word: 'red0', id: 3, label: 'theirs', theirs: $c})-[:is_in {weight: 9}]->
                       (:Document {corpus: $c, name: 'd0', id: 0, text: 'x', predicted_label: 'theirs', theirs: $c}),
                       (:Document {corpus: $c, name: 'd0', theirs: $c}), (:Corpus {name: $c, theirs: $c}),
                       (:Group {corpus: $c, column: 'label', value: 'red', theirs: $c})"""
    stored.rows(driver, theirs, c=corpus.name)
    look = "MATCH (n {theirs: $c}) RETURN properties(n), COUNT { (n)--() } ORDER BY elementId(n)"
    foreign = stored.rows(driver, look, c=corpus.name)

    summary = corpus.run(stored.topical(12, seed=1), link="label")
    assert [row.label for row in summary.classes] == ["blue", "green", "red"]
    corpus.label({"d0": "blue"})
    corpus.remove("d0")
    assert len(corpus.predictions()) == 11
    corpus.drop()

    assert stored.rows(driver, look, c=corpus.name) == foreign
    assert stored.everything(driver, neighbour.name) == before
    left = "MATCH (n) WHERE $c IN [n.corpus, n.name] AND n.theirs IS NULL RETURN n"
    assert stored.rows(driver, left, c=corpus.name) == []
    assert corpus.name not in [record.name for record in corpora(driver)]


def test_py2neo_reads_the_graph(corpus, server):
    corpus.ingest(FIGURE_5)
    graph = py2neo.Graph(server.uri, auth=(server.username, server.password))
    chicago = graph.nodes.match("Feature", corpus=corpus.name, word="chicago").first()
    assert {edge.end_node["word"] for edge in graph.match((chicago,), "followed_by")} == {"beat", "fan"}
    graph.service.connector.close()


def test_a_missing_corpus_is_named(corpus):
    for call in (corpus.predictions, corpus.propagate, corpus.drop, corpus.rebuild, lambda: corpus.label({"a": "b"})):
        with pytest.raises(NotFoundError, match=f"no corpus '{corpus.name}'"):
            call()


def test_a_bad_source_writes_nothing(corpus):
    with pytest.raises(InputError, match="'same'"):
        corpus.ingest(["a", "b"], ids=["same", "same"])
    with pytest.raises(NotFoundError):
        corpus.record()


def test_a_newer_format_is_refused(corpus, driver):
    corpus.run(stored.topical(9))
    corpus.query("MATCH (c:Corpus {name: $corpus}) SET c.format_version = 99")
    before = stored.everything(driver, corpus.name)
    for call in (corpus.predictions, corpus.propagate, corpus.drop, lambda: corpus.ingest(["more"])):
        with pytest.raises(DatabaseError, match="format version 99.*Upgrade gssl"):
            call()
    assert stored.everything(driver, corpus.name) == before
