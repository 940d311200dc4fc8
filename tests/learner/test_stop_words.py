"""Stop words count where they are evidence, and only there."""

import numpy as np
import pytest
from hypothesis import given as for_any
from hypothesis import settings
from hypothesis import strategies as st

from gssl import GraphClassifier
from gssl.model.predictor import Predictor
from gssl.review.explain import explain

FILLERS = ["i", "it", "the", "of", "and", "my"]


def questions(task, seed=0):
    """Three classes with fillers at random. Most texts of the first ask who, and most of the second ask where."""
    given, rng = task([60] * 3, own=0.7, length=5, seed=seed), np.random.default_rng(seed)
    given.texts = [
        " ".join([["who", "where", ""][label] * (rng.random() < 0.8), *rng.choice(FILLERS, 3), text])
        for text, label in zip(given.texts, given.truth, strict=True)
    ]
    return given


@settings(max_examples=8)
@for_any(st.integers(0, 1000), st.lists(st.sampled_from(FILLERS), min_size=1, max_size=4).map(" ".join))
def test_stop_words_give_a_label_just_where_they_are_evidence(task, seed, fillers):
    given, asked = questions(task, seed), [f"who {fillers}", f"{fillers} where quagga", fillers, "zebra"]
    given.texts += asked
    model = given.learn(5)
    assert model.documents.labels[-4:] == [0, 1, None, None]
    predicted = Predictor.from_bytes(model.predictor.to_bytes()).probabilities(asked)
    assert [row.argmax() if row.any() else None for row in predicted] == [0, 1, None, None]


def test_a_slight_lean_is_no_evidence_however_large_the_corpus(task):
    given, rng = task([1000] * 2, own=0.7, length=5), np.random.default_rng(0)
    given.texts = [
        text + " the" * (rng.random() < (0.4, 0.7)[label]) for text, label in zip(given.texts, given.truth, strict=True)
    ]
    given.texts.append("the")
    model = given.learn(5)
    assert model.documents.labels[-1] is None
    assert not model.predictor.probabilities(["the"]).any()


def test_a_class_whose_examples_hold_only_stop_words(task):
    given = task([40] * 2, own=0.7)
    texts = [*given.texts, "how are you", "and how are you all"]
    model = GraphClassifier(embedding=None).fit(texts, [*given.labels(3), 2, None])
    assert model.transduction_[-1] == model.predict(["how are you now"])[0] == 2


def test_top_up_counts_even_in_a_few_texts():
    texts = ["My top up failed", "I lost my card", "Trouble with my top up", "The card is lost"]
    model = GraphClassifier(embedding=None).fit(texts, ["top up", "card", None, None])
    assert model.transduction_[2] == model.predict(["About my top up"])[0] == "top up"
    assert {word for word, _ in model.explain(2).words} == {"top", "up"}


@pytest.mark.parametrize("seed", range(3))
def test_explanations_list_the_stop_words_that_are_evidence_and_no_others(task, seed):
    given = questions(task, seed)
    given.texts.append("who of it")
    model = given.learn(5)
    whys = [explain(model, place, 10) for place in range(100, 115)]
    listed = {word for why in whys for word, _ in why.words + why.against}
    assert listed & {*FILLERS, "who", "where"} == {"who", "where"}
    assert all(why.words for why in whys)
    assert [word for word, _ in explain(model, 180, 10).words] == ["who"]
