import numpy as np
import pytest
from hypothesis import given as for_any
from hypothesis import strategies as st

from gssl.model.predictor import Predictor


def fit(given, per_class, **more):
    return given.learn(per_class, **more).predictor


@pytest.fixture(scope="module")
def predictor(task):
    return fit(task([400] * 3, own=0.25, length=8), 30)


def test_new_texts_are_labelled_with_honest_confidence(predictor, task):
    later = task([400] * 3, own=0.25, length=8, seed=1)
    probabilities = predictor.probabilities(later.texts)
    assert later.accuracy(probabilities) > 0.85
    assert probabilities.max(axis=1).mean() == pytest.approx(later.accuracy(probabilities), abs=0.06)


def test_stop_words_and_unknown_words_give_no_label(task):
    given = task([30, 30])
    given.texts = [f"the {text} of" for text in given.texts]
    found = fit(given, 3).probabilities(["the quagga of", "", "the c0w1"])
    assert found.any(axis=1).tolist() == [False, False, True]


def test_a_rare_word_does_not_outweigh_a_common_sure_one(task):
    given = task([100, 100], own=0.6)
    for place in np.flatnonzero(given.truth == 1)[10:12]:
        given.texts[place] += " forget"
    assert fit(given, 3).probabilities(["forget c0w1"])[0, 0] > 0.5


@for_any(st.lists(st.lists(st.sampled_from(["c0w1", "c1w2", "c3w3", "the", "市场", "."])).map(" ".join), max_size=4))
def test_a_stored_predictor_answers_alike_and_texts_do_not_affect_each_other(predictor, texts):
    together = Predictor.from_bytes(predictor.to_bytes()).probabilities(texts)
    assert together.shape == (len(texts), 3)
    for text, row in zip(texts, together, strict=True):
        np.testing.assert_allclose(predictor.probabilities([text])[0], row, atol=1e-6)


def test_vectors_are_used_where_given(task):
    given = task([100, 100], own=0.3)
    vectors = (np.eye(2, 8)[given.truth] + np.random.default_rng(0).normal(0, 0.1, (200, 8))).astype(np.float32)
    stored = Predictor.from_bytes(fit(given, 3, vectors=vectors).to_bytes())
    assert given.accuracy(stored.probabilities(["quagga"] * 200, vectors)) == 1
    assert given.accuracy(stored.probabilities(given.texts)) > 0.9


def test_the_size_is_bounded(task, monkeypatch):
    monkeypatch.setattr("gssl.model.imitation.LEAST_TERMS", 0)
    monkeypatch.setattr("gssl.model.imitation.MAX_WEIGHTS", 200)
    assert fit(task([50, 50]), 3).words.shape == (100, 2)
