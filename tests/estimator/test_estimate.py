"""Only a check gives an accuracy. Without one, gssl says how the labels fared while hidden."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from gssl import GraphClassifier
from gssl.features import Features
from gssl.methods.base import Labels, Scores
from gssl.methods.wrappers.held_out import WithHeldOut
from gssl.text import TextSettings
from gssl.trust.estimate import held_out_fact, wilson


@given(st.integers(0, 50), st.integers(1, 50))
def test_the_interval_is_wilsons(hits, misses):
    expected = binomtest(hits, hits + misses).proportion_ci(method="wilson")
    assert wilson(hits / (hits + misses), hits + misses) == pytest.approx((expected.low, expected.high), abs=1e-4)


@pytest.mark.parametrize(
    ("counts", "start"),
    [
        ((21, 24, 24), "21 of your 24 labels were predicted right while hidden."),
        ((1, 2, 3), "1 of the 2 labels that could be hidden was predicted right while hidden."),
        ((0, 0, 3), "No label could be hidden"),
    ],
)
def test_the_fact_counts_the_labels_that_were_hidden(counts, start):
    assert held_out_fact(*counts).startswith(start)


def test_holding_out_hides_each_label_once_but_never_a_whole_class():
    class HiddenRowsGetTheirNumber:
        def scores(self, features, labels):
            assert labels.documents.sum(axis=0).all()
            return Scores(np.outer(~labels.observed * np.arange(1, 8), [1, 0, 0]))

    labels = Labels.of([0, None, 1, 0, 1, 2, 1], {}, [])
    features = Features.from_texts(["word"] * 7, TextSettings())
    scores = WithHeldOut(HiddenRowsGetTheirNumber()).scores(features, labels)
    assert scores.held_out[:, 0].tolist() == [1, 3, 4, 5, 0, 7]


@pytest.mark.parametrize("method", ["default", "spreading"])
def test_however_many_labels_there_are_they_give_a_fact_and_no_estimate(method, topics):
    texts, truth = topics(3, 80, own=0.25, length=6)
    model = GraphClassifier(method=method).fit(texts, truth[:60] + [None] * 180)
    right = np.count_nonzero(model.classes_[model.held_out_[:60].argmax(axis=1)] == truth[:60])
    assert model.estimate_ is None
    assert model.no_estimate_.startswith(f"{right} of your 60 labels were predicted right while hidden.")


def test_random_labels_are_not_flattered(topics):
    texts, _ = topics(3, 50)
    labels = np.random.default_rng(0).integers(3, size=90).tolist() + [None] * 60
    right = int(GraphClassifier().fit(texts, labels).no_estimate_.split()[0])
    assert right < 45
