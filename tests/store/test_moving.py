"""Saved models and backups."""

import json
import shutil
import zipfile
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gssl
from gssl.errors import InputError, NotReadyError
from gssl.model.saved import SavedModel
from gssl.store.access import Writer
from tests import stored

ROWS = [
    row | {"desk": [f"a{i % 4}", f"b{i % 3}"], "month": i % 2} for i, row in enumerate(stored.topical(90, labelled=12))
]
NEW = [row["text"] for row in stored.topical(30, seed=1)] + ["unheard of", ""]
HERE = Path(__file__).parent


def rewritten(path, name, change):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(copy := path.with_suffix(".copy"), "w") as new:
        for each in old.namelist():
            new.writestr(each, change(old.read(each)) if each == name else old.read(each))
    return copy


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    model = gssl.GraphClassifier().fit([row["text"] for row in ROWS], [row["label"] for row in ROWS])
    model.save(path := tmp_path_factory.mktemp("model") / "model.gssl")
    return path


def test_a_corpus_and_a_classifier_save_the_same_model(corpus, model_file, tmp_path):
    corpus.run(ROWS)
    corpus.save(path := tmp_path / "model")
    ours, theirs = zipfile.ZipFile(path), zipfile.ZipFile(model_file)
    assert ours.namelist() == theirs.namelist() == ["about.json", "predictor.npz"]
    assert np.array_equal(gssl.load(path).predict_proba(NEW), gssl.load(model_file).predict_proba(NEW))
    corpus.propagate(min_confidence=0.9)
    corpus.rename_class("red", "blue")
    corpus.save(path)
    assert gssl.load(path).predict(NEW).tolist() == [row.label for row in corpus.predict(NEW)]
    assert gssl.load(path).classes_.tolist() == ["blue", "green"]


def test_a_model_holds_no_text_and_no_pickle(model_file):
    with zipfile.ZipFile(model_file) as archive, np.load(archive.open("predictor.npz"), allow_pickle=False) as arrays:
        _, terms, _, (counted_words, counts, *_) = json.loads(arrays["arr_0"].tobytes())
        assert min(counts) > 1 and not any(" " in word for word in counted_words)
        assert all(array.dtype != object for array in arrays.values()) and max(len(term.split()) for term in terms) <= 2


def test_tags_numbers_and_a_function_for_embeddings_are_saved(tmp_path):
    texts, tags = zip(*stored.tagged(80), strict=True)

    def embedding(texts):
        return [[text.count("red"), text.count("blue"), 1] for text in texts]

    model = gssl.GraphClassifier(embedding=embedding).fit(
        texts, [[len(tag) for tag in each] for each in tags[:24]] + [None] * 56
    )
    model.save(path := tmp_path / "model")
    assert gssl.load(path, embedding=embedding).predict(texts).tolist() == model.predict(texts).tolist()
    with pytest.raises(InputError, match="embedding="):
        gssl.load(path).predict(texts)


@settings(max_examples=150)
@given(st.floats(0, 1, exclude_max=True), st.integers(0, 8))
def test_a_damaged_model_is_refused_or_answers_alike(model_file, place, bit):
    data = bytearray(model_file.read_bytes())
    at = int(place * len(data))
    data[at:] = b"" if bit == 8 else bytes([data[at] ^ 1 << bit]) + data[at + 1 :]
    (path := model_file.with_suffix(".damaged")).write_bytes(data)
    try:
        model = gssl.load(path)
    except InputError as error:
        assert "damaged" in str(error)
    else:
        assert np.array_equal(model.predict_proba(NEW), gssl.load(model_file).predict_proba(NEW))


def test_a_newer_file_and_one_of_the_other_kind_are_refused(corpus, model_file):
    with pytest.raises(InputError, match="format 3.*Upgrade gssl"):
        gssl.load(rewritten(model_file, "about.json", lambda data: data.replace(b'"format": 2', b'"format": 3')))
    with pytest.raises(InputError, match="is a model, not a backup"):
        corpus.restore(model_file)


def test_a_model_of_format_1_is_read_as_it_was_learned(tmp_path):
    shutil.copy(HERE / "format-1.model", file := tmp_path / "earlier.model")
    named = rewritten(file, "about.json", lambda data: data.replace(b'"embedding": null', b'"embedding": "a/b@1"'))
    model = SavedModel.load(named)
    assert model.embedding == "a/b@1#pooled"
    assert model.predictor.reading.bodies(["a cat\n> the dog"]) == ["a cat\n> the dog"]


def with_a_past(corpus):
    corpus.run(ROWS, link="desk", seed_words={"red0": "red", "common0 common1": "green"}, classes={"gold": "green0"})
    corpus.remove("d20")
    corpus.label({"d30": "blue", "d31": "(none)"})
    corpus.undo()
    corpus.rename_class("blue", "navy")
    corpus.confirm("d0")
    corpus.label({row.id: "red" for row in corpus.suggest(3, find="red")})
    corpus.label(
        {row.id: stored.topic_of(int(row.id[1:])).replace("blue", "navy") for row in corpus.check(30, seed=0)[:25]}
    )
    corpus.propagate(min_confidence=0.4)


def as_users_see_it(corpus):
    answers = (
        corpus.predictions(),
        corpus.words(),
        corpus.history(),
        corpus.classes(),
        corpus.check(),
        corpus.predict(NEW),
    )
    return *answers, corpus.report(by="month").as_json(), corpus.explain("d0"), corpus.audit()


def test_a_restored_corpus_is_the_same(new_corpus, driver, tmp_path):
    original, copy = new_corpus(), new_corpus()
    with_a_past(original)
    original.backup(path := tmp_path / "backup.zip")
    copy.restore(path)
    assert as_users_see_it(copy) == as_users_see_it(original) and copy.record().status == "propagated"
    assert stored.counts(driver, copy.name) == stored.counts(driver, original.name)
    assert stored.memberships(driver, copy.name) == stored.memberships(driver, original.name)
    for corpus in (original, copy):
        corpus.sheet(sheet := tmp_path / f"{corpus.name}.jsonl")
        assert corpus.ingest(sheet).changed == 0 and corpus.undo().restored == 25 and corpus.ingest(ROWS).added == 1
        corpus.propagate()
    assert copy.predictions() == original.predictions()
    assert sheet.read_bytes() == (tmp_path / f"{original.name}.jsonl").read_bytes()
    with pytest.raises(InputError, match="already"):
        copy.restore(path)


def test_a_damaged_backup_writes_nothing_and_an_interrupted_restore_starts_again(new_corpus, tmp_path, monkeypatch):
    original, copy, write = new_corpus(), new_corpus(), Writer.transact
    original.run(ROWS[:15])
    original.backup(path := tmp_path / "backup")
    with pytest.raises(InputError, match="damaged"):
        copy.restore(rewritten(path, "documents.jsonl", lambda data: data.partition(b"\n")[2]))
    assert not copy.exists()
    writes = count(1)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Writer, "transact", lambda *arguments: write(*arguments) if next(writes) < 4 else 1 / 0)
        copy.restore(path)
    with pytest.raises(NotReadyError, match="gssl restore"):
        copy.predictions()
    copy.restore(path)
    assert copy.predictions() == original.predictions()


@pytest.mark.parametrize("part", ["parts/predictor", "parts/labels", "parts/check 1", "history.jsonl"])
def test_a_backup_that_lacks_a_part_is_refused(new_corpus, tmp_path, part):
    original, copy = new_corpus(), new_corpus()
    original.run(ROWS[:15], embedding=None)
    original.check(2)
    original.backup(path := tmp_path / "backup")
    for whole in (path, HERE / "format-1-history.backup")[: 1 if "check" in part else 2]:
        with zipfile.ZipFile(whole) as old, zipfile.ZipFile(lacking := tmp_path / "lacking", "w") as new:
            for name in set(old.namelist()) - {part}:
                new.writestr(name, old.read(name))
        with pytest.raises(InputError, match="damaged"):
            copy.restore(lacking)
    assert not copy.exists()


def test_files_of_format_1_open(corpus):
    assert gssl.load(HERE / "format-1.model").predict(["a cat purrs", "the dog barks"]).tolist() == ["cats", "dogs"]
    corpus.restore(HERE / "format-1.backup")
    labels = {row.id: row.label for row in corpus.predictions()}
    assert len(labels) > 3 and corpus.propagate().changed == 0 and corpus.history()
    assert corpus.predict(["a cat purrs"])[0].label == "cats"
