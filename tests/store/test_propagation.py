"""Learning from a stored corpus, and what that writes back."""

import io
import random
import sqlite3
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from gssl import NONE, Corpus, GraphClassifier
from gssl.corpus.propagating import snapshot
from gssl.errors import InputError, NotFoundError, NotReadyError
from gssl.features import automatic, kept
from gssl.features.packing import pack
from gssl.home import embeddings_home, features_home
from gssl.methods import METHODS
from gssl.model.model import Model
from gssl.progress import Listener, listening
from tests import stored

DOCUMENTS = stored.topical(60)
TEXTS, LABELS = [row["text"] for row in DOCUMENTS], [row["label"] for row in DOCUMENTS]
TRUTH = {row["id"]: stored.topic_of(number) for number, row in enumerate(DOCUMENTS)}


def predicted(corpus):
    return {row.id: row.label for row in corpus.predictions()}


@pytest.mark.parametrize("method", METHODS)
def test_run_propagate_and_the_estimator_agree(corpus, driver, method):
    corpus.run(DOCUMENTS, method=method)
    from_memory = stored.everything(driver, corpus.name)
    Corpus(corpus.name, driver).propagate(method=method)
    assert stored.everything(driver, corpus.name) == from_memory
    fitted = GraphClassifier(method=method).fit(TEXTS, LABELS)
    assert [row.label for row in corpus.predictions()] == fitted.transduction_.tolist()
    assert [row.confidence for row in corpus.predictions()] == pytest.approx(fitted.confidence_, abs=1e-4)
    assert {word.word: word.label for word in corpus.words() if word.label} == fitted.word_labels_


def test_documents_and_words_get_their_classes(corpus, driver):
    summary = corpus.run(
        [*DOCUMENTS, {"id": "blank", "text": ""}, {"id": "alone", "text": "zebra quartz"}], embedding=None
    )
    assert predicted(corpus) == TRUTH | {"blank": None, "alone": None}
    assert [row.source for row in corpus.predictions()] == ["given"] * 6 + ["predicted"] * 54 + ["none"] * 2
    assert (summary.given, summary.predicted, summary.unlabelled) == (6, 54, 2)
    assert all(row.words[0].startswith(row.label) for row in summary.classes)
    features = stored.nodes(driver, corpus.name, "Feature")
    assert features["green0"]["predicted_label"] == "green"
    assert not any("label" in node for node in features.values())
    assert corpus.evaluate(TRUTH).accuracy == 1


def test_no_prediction_of_an_earlier_run_is_left(corpus, driver):
    island = [{"id": f"i{i}", "text": f"zebra quartz jade{i}", "label": None if i else "island"} for i in range(3)]
    corpus.run(DOCUMENTS + island, embedding=None)
    assert predicted(corpus)["i2"] == "island"
    corpus.label({"i0": None})
    assert predicted(corpus)["i0"] is None
    corpus.propagate()
    graph = stored.everything(driver, corpus.name)
    for node in (graph["documents"]["i2"], graph["features"]["zebra"]):
        assert not {"predicted_label", "confidence"} & set(node)


def test_a_changed_text_loses_its_prediction(corpus):
    corpus.run(DOCUMENTS)
    corpus.ingest(["other words"], ids=["d9"])
    assert corpus.predictions()[9].source == "none"


def test_without_labels_a_run_gives_groups_and_a_propagation_is_an_error(corpus):
    groups = corpus.run(stored.topical(60, labelled=0)).groups
    assert groups == corpus.discover()
    assert sorted(sorted({TRUTH[name] for name in group.ids}) for group in groups) == [["blue"], ["green"], ["red"]]
    with pytest.raises(InputError, match="Nothing has a label"):
        corpus.propagate()
    assert len(corpus.predictions()) == 60
    assert len(corpus.suggest(3)) == 3


def test_too_few_classes_is_an_error_after_a_whole_ingest(corpus):
    with pytest.raises(InputError, match="two or more classes"):
        corpus.run(stored.topical(20, labelled=1), method="spreading")
    assert len(corpus.predictions()) == 20
    assert len(corpus.suggest(3)) == 3


@pytest.mark.parametrize("nones", [0, 4])
def test_none_of_these_is_stored_as_no_label_and_reaches_new_texts(corpus, driver, nones):
    rows = stored.topical(240, labelled=0)
    truth = [stored.topic_of(number) for number in range(240)]
    for number in range(30):
        rows[number]["label"] = truth[number] if truth[number] != "blue" else NONE if number < 3 * nones else None
    summary = corpus.run(rows, partial=True)
    assert ([row.label for row in summary.classes], summary.none_of_these.given) == (["green", "red"], nones)
    assert {word[:4] for word in summary.none_of_these.words} == {"blue"}
    again = Corpus(corpus.name, driver)
    expected = [(None, "none") if label == "blue" else (label, "predicted") for label in truth[30:]]
    for found in (again.predictions()[30:], again.predict([row["text"] for row in rows[30:]], ids=range(210))):
        assert np.mean([(row.label, row.source) == right for row, right in zip(found, expected, strict=True)]) > 0.95
    assert again.explain(rows[truth.index("blue", 30)]["id"]).label == NONE
    right = {row["id"]: NONE if label == "blue" else label for row, label in zip(rows, truth, strict=True)}
    assert again.evaluate(right).accuracy > 0.95


def test_seed_words_are_stored_and_count_without_a_labelled_document(corpus, driver):
    corpus.run(TEXTS, ids=list(TRUTH), seed_words={"Red0": "red", "green0": "green", "blue0": "blue"})
    assert stored.nodes(driver, corpus.name, "Feature")["red0"]["label"] == "red"
    assert corpus.propagate().seed_words == 3
    assert predicted(corpus) == TRUTH


def test_labels_typed_in_browser_count(corpus):
    corpus.ingest(TEXTS, ids=list(TRUTH))
    typed = "MATCH (d:Document {corpus: $corpus}) SET d.label = [0, ' 1 ', '-1', ''][d.id]"
    corpus.query(typed)
    corpus.propagate()
    assert list(predicted(corpus).values()) == ["0", "1", "-1"] * 20


@pytest.mark.parametrize(
    ("edit", "exports"),
    [
        ("MATCH (d:Document {corpus: $corpus, name: 'd9'}) SET d.label = 'blue'", 0),
        ("MATCH (f:Feature {corpus: $corpus, word: 'common1'}) SET f.label = 'blue'", 0),
        ("MATCH (:Document {corpus: $corpus, name: 'd9'})<-[r]-(f) WHERE f.word > 'r' SET r.weight = 50", 1),
        ("MATCH (:Feature {corpus: $corpus, word: 'red0'})-[r:followed_by]->() DELETE r", 1),
        ("MATCH (f:Feature {corpus: $corpus, word: 'red0'}) DETACH DELETE f", 1),
        ("MATCH (d:Document {corpus: $corpus, name: 'd9'}) DETACH DELETE d", 2),
        ("MATCH (d:Document {corpus: $corpus, name: 'd9'}) SET d.text = 'blue0 blue1 blue2'", 2),
    ],
)
def test_a_kept_export_is_reused_only_while_it_holds(corpus, driver, monkeypatch, edit, exports):
    corpus.ingest(DOCUMENTS)
    corpus.propagate()
    calls, read_blocks = [], snapshot.read_blocks
    monkeypatch.setattr(snapshot, "read_blocks", lambda *arguments: calls.append(1) or read_blocks(*arguments))
    corpus.query(edit)
    corpus.propagate()
    assert len(calls) == exports
    with_kept_export = stored.everything(driver, corpus.name, edited_by_hand=True)
    Corpus(corpus.name, driver).propagate()
    assert stored.everything(driver, corpus.name, edited_by_hand=True) == with_kept_export


def test_a_method_that_reads_word_pairs_notices_their_edited_weights(corpus, driver):
    corpus.ingest(DOCUMENTS)
    corpus.propagate()
    corpus.query("MATCH (:Feature {corpus: $corpus, word: 'red0'})-[r:followed_by]->() SET r.weight = 500")
    corpus.propagate()
    corpus.propagate(method="thesis")
    with_kept_export = stored.everything(driver, corpus.name, edited_by_hand=True)
    Corpus(corpus.name, driver).propagate()
    assert stored.everything(driver, corpus.name, edited_by_hand=True) == with_kept_export


def test_suggestions_show_a_text_as_it_was_edited_in_browser(corpus):
    corpus.run(DOCUMENTS)
    first = corpus.suggest()[0]
    edit = "MATCH (d:Document {corpus: $corpus, name: $name}) SET d.text = $text"
    corpus.query(edit, {"name": first.id, "text": first.text.upper()})
    assert corpus.suggest()[0] == first._replace(text=first.text.upper())


@pytest.mark.parametrize(
    "edit",
    [
        "MATCH (d:Document {corpus: $corpus, name: 'd9'}) SET d.label = 'Gold'",
        "MATCH (d:Document {corpus: $corpus, name: 'd9'}) SET d.name = 'renamed', d.label = 'gold'",
        "MATCH (d:Document {corpus: $corpus, name: 'd0'}) DETACH DELETE d",
        "MATCH (d:Document {corpus: $corpus}) WHERE d.label = 'red' REMOVE d.label",
        "MATCH (f:Feature {corpus: $corpus, word: 'common1'}) SET f.label = 'gold'",
    ],
)
def test_warm_suggestions_equal_cold_ones_after_an_edit_in_browser(corpus, driver, edit):
    corpus.run(DOCUMENTS)
    before = corpus.suggest(60)
    corpus.query(edit)
    assert before != corpus.suggest(60) == Corpus(corpus.name, driver).suggest(60)


def test_new_labels_are_learned_once_for_the_suggestions_and_the_propagation(corpus, monkeypatch):
    corpus.run(DOCUMENTS)
    corpus.suggest()
    calls, learn = [], Model.learn
    monkeypatch.setattr(Model, "learn", lambda *arguments: calls.append(1) or learn(*arguments))
    corpus.label({"d29": "blue", "d30": NONE})
    corpus.label_words({"red1": "red", "blue0 blue1": "blue"})
    corpus.suggest()
    corpus.propagate()
    assert len(calls) == 1


def test_the_features_of_a_first_run_serve_the_next_command(corpus, driver, monkeypatch):
    calls, read_blocks = [], snapshot.read_blocks
    monkeypatch.setattr(kept, "LEAST_DOCUMENTS", 0)
    monkeypatch.setattr(snapshot, "read_blocks", lambda *arguments: calls.append(1) or read_blocks(*arguments))
    corpus.run([row | {"team": row["id"][-1]} for row in DOCUMENTS], link=["team"])
    corpus.label({"d9": "blue"})
    Corpus(corpus.name, driver).propagate()
    assert not calls
    with_kept = stored.everything(driver, corpus.name)
    kept.forget(corpus.name)
    Corpus(corpus.name, driver).propagate()
    assert stored.everything(driver, corpus.name) == with_kept and calls


def test_a_text_edited_in_browser_is_counted_again(corpus):
    corpus.run(DOCUMENTS)
    corpus.query("MATCH (d:Document {corpus: $corpus, name: 'd9'}) SET d.text = 'blue0 blue1 blue2'")
    corpus.propagate()
    assert predicted(corpus)["d9"] == "blue"


def test_new_texts_are_labelled_and_not_stored(corpus, driver):
    corpus.ingest(DOCUMENTS)
    with pytest.raises(NotReadyError, match="gssl propagate"):
        corpus.predict(["red0"])
    corpus.propagate(embedding=None)
    before = stored.everything(driver, corpus.name)
    rows = Corpus(corpus.name, driver).predict(["red0 red1", "blue0 blue2", "unheard words"])
    assert [(row.label, row.source) for row in rows] == [("red", "predicted"), ("blue", "predicted"), (None, "none")]
    assert stored.everything(driver, corpus.name) == before


@pytest.mark.parametrize("own_vectors", [False, True])
def test_explain_speaks_of_the_stored_prediction(corpus, driver, own_vectors):
    vectors = np.eye(3)[np.arange(60) % 3] + np.random.default_rng(0).normal(0, 0.3, (60, 3))
    corpus.run(DOCUMENTS, embedding=vectors if own_vectors else None)
    row = corpus.predictions()[9]
    corpus.label({"d0": "blue", "d3": "blue"})
    why = Corpus(corpus.name, driver).explain("d9")
    assert (why.label, why.confidence) == (row.label, row.confidence)
    assert why.words[0][0].startswith("red")
    assert why.documents[0].id in ("d0", "d3")
    with pytest.raises(NotFoundError, match="'nobody'"):
        corpus.explain("nobody")


def test_suggest_and_audit_follow_the_current_labels(corpus):
    corpus.run(stored.topical(60, labelled=30))
    corpus.label({"d3": "blue", "d40": "green"})
    assert corpus.audit(1)[0][:3] == ("d3", "blue", "red")
    assert {row.id for row in corpus.suggest(100)} <= {f"d{number}" for number in range(30, 60)} - {"d40"}


def test_callers_at_once_each_see_their_own_label(corpus):
    corpus.run(DOCUMENTS)

    def label_and_ask(name):
        corpus.label({name: TRUTH[name]})
        return name in {row.id for row in corpus.suggest(100)}

    with ThreadPoolExecutor(6) as pool:
        assert not any(pool.map(label_and_ask, [row.id for row in corpus.suggest(12)]))


def test_cached_embeddings_go_with_their_texts(new_corpus):
    def cached():
        count = 0
        for path in embeddings_home().glob("*.sqlite"):
            with closing(sqlite3.connect(path)) as cache:
                count += cache.execute("SELECT count(*) FROM vectors").fetchone()[0]
        return count

    corpus = new_corpus()
    texts = ["A secret about cats.\n> Any secrets?", "A secret about shares.", "A secret about kittens."]
    corpus.run([{"id": i, "text": text, "label": "ab"[i % 2]} for i, text in enumerate(texts)])
    before = cached()
    corpus.remove("0")
    assert cached() == before - 1
    corpus.drop()
    assert cached() == before - 3


KITTENS = [
    {"id": "cat", "text": "My cat sleeps all day.", "label": "pets"},
    {"id": "shares", "text": "Shares fell sharply.", "label": "money"},
    {"id": "kitten", "text": "A kitten purrs.", "label": None},
]


@pytest.mark.parametrize("first_choice", ["pets", None])
def test_a_corpus_keeps_the_embedding_that_it_first_chose(corpus, monkeypatch, first_choice):
    def room_for_model(has_room):
        monkeypatch.setattr(automatic, "MOST_TOKENS", 1000 if has_room else 1)

    room_for_model(first_choice)
    with listening(listener := Listener()):
        corpus.run(KITTENS)
        room_for_model(not first_choice)
        corpus.propagate()
    assert predicted(corpus)["kitten"] == corpus.predict(["A puppy"])[0].label == first_choice
    assert sum("--embedding" in note for note in listener.notes) == (first_choice is None)
    corpus.propagate(embedding="auto")
    assert predicted(corpus)["kitten"] == (None if first_choice else "pets")


def test_another_method_leaves_the_choice_of_embedding_open(corpus):
    corpus.run(DOCUMENTS + KITTENS, method="spreading")
    assert predicted(corpus)["kitten"] is None
    corpus.propagate(method="default")
    assert predicted(corpus)["kitten"] is not None


def test_signatures_are_stored_but_do_not_count(corpus, new_corpus, driver):
    signature = "\n\nKind regards,\nThe red0 red1 red2 office\nPlease do not print this message."
    signed = [row | {"text": row["text"] + signature * (number % 2)} for number, row in enumerate(DOCUMENTS)]
    corpus.run(signed)
    (clean := new_corpus()).run(DOCUMENTS)
    again = Corpus(corpus.name, driver)
    again.propagate()
    assert predicted(again) == predicted(clean) == TRUTH
    assert again.predict([f"blue0{signature}"])[0][1:] == again.predict(["blue0"])[0][1:]
    assert stored.everything(driver, corpus.name)["documents"]["d1"]["text"].endswith(signature)
    assert "predicted_label" not in stored.nodes(driver, corpus.name, "Feature")["office"]


def test_features_outlive_a_command_but_no_edit_and_no_removal(corpus, driver, monkeypatch):
    calls, read_blocks = [], snapshot.read_blocks
    monkeypatch.setattr(kept, "LEAST_DOCUMENTS", 0)
    monkeypatch.setattr(snapshot, "read_blocks", lambda *arguments: calls.append(1) or read_blocks(*arguments))

    def command():
        return Corpus(corpus.name, driver)

    others = set(features_home().glob("*"))
    corpus.ingest(DOCUMENTS)
    command().propagate()
    corpus.label({"d9": "blue"})
    corpus.query("MATCH (f:Feature {corpus: $corpus, word: 'red0'}) SET f.label = 'gold'")
    suggested = command().suggest(30)
    assert "gold" in {row.label for row in command().propagate().classes} and len(calls) == 1
    assert not any(DOCUMENTS[0]["text"].encode() in path.read_bytes() for path in features_home().iterdir())
    with_kept = stored.everything(driver, corpus.name)
    kept.forget(corpus.name)
    assert command().suggest(30) == suggested and len(calls) == 2
    command().propagate()
    assert stored.everything(driver, corpus.name) == with_kept and len(calls) == 2
    corpus.query("MATCH (f:Feature {corpus: $corpus, word: 'red1'})-[r:is_in]->() DELETE r")
    command().suggest()
    assert len(calls) == 3
    corpus.remove("d10")
    assert set(features_home().glob("*")) == others


def test_damaged_features_are_not_used_and_a_drop_leaves_no_part_of_them(corpus, driver, monkeypatch):
    monkeypatch.setattr(kept, "LEAST_DOCUMENTS", 0)
    others = set(features_home().glob("*"))
    corpus.run([row | {"desk": f"k{i % 3}"} for i, row in enumerate(DOCUMENTS)], link="desk")
    (file,) = set(features_home().glob("*")) - others
    whole, chance = file.read_bytes(), random.Random(0)

    def read():
        found = kept.read_kept(corpus.name, whole.split()[1].decode(), [])
        pack(found and [vars(found[0]), found[1]], packed := io.BytesIO())
        return found and zipfile.ZipFile(packed)

    checksums = [part.CRC for part in read().filelist]
    for at in chance.sample(range(len(whole)), 60):
        file.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :])
        assert (found := read()) is None or [part.CRC for part in found.filelist] == checksums

    program = f"""
import os, pathlib, gssl.sources.tables
with gssl.sources.tables.replacing(pathlib.Path({str(file)!r})):
    os.kill(os.getpid(), 9)"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == -9
    assert len(set(features_home().glob("*")) - others) == 2
    corpus.drop()
    assert set(features_home().glob("*")) == others
