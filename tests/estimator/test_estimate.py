import numpy as np
import pytest
from scipy.stats import binomtest

from gssl import GraphClassifier
from gssl.methods.base import Labels, Scores
from gssl.model.scoring import complete_scores
from gssl.trust.estimate import estimate


def estimate_of(truth, held_out, sizes, min_confidence=0.0):
    return estimate(np.array(held_out, np.float32), np.array(truth), np.array(sizes), min_confidence)


def test_equal_classes_give_the_share_of_hits_with_wilsons_interval():
    found = estimate_of([0] * 10 + [1] * 10, [[0.8, 0.2]] * 14 + [[0.3, 0.7]] * 6, [50, 50])
    interval = binomtest(16, 20).proportion_ci(method="wilson")
    assert (found.accuracy, found.low, found.high) == pytest.approx((0.8, interval.low, interval.high), abs=1e-4)
    assert str(found) == "Estimated accuracy: 80% (95% interval: 58% to 92%), from 20 held-out labels."


def test_a_class_counts_by_its_size_in_the_corpus():
    assert estimate_of([0] * 10 + [1] * 10, [[0.8, 0.2]] * 20, [90, 10]).accuracy == pytest.approx(0.9)


def test_only_labels_that_would_be_given_out_count():
    held_out = [[0.95, 0.05]] * 10 + [[0.6, 0.4]] * 5 + [[0, 0]] * 5
    found = estimate_of([0] * 10 + [1] * 10, held_out, [50, 50], min_confidence=0.9)
    assert (found.accuracy, found.held_out) == (1, 10)


def test_holding_out_hides_each_label_once_but_never_a_whole_class():
    class HiddenRowsGetTheirNumber:
        def scores(self, features, labels):
            assert labels.documents.sum(axis=0).all()
            return Scores(np.outer(~labels.observed * np.arange(1, 8), [1, 0, 0]), np.zeros((0, 3)))

    labels = Labels.of([0, None, 1, 0, 1, 2, 1], {}, [])
    assert complete_scores(HiddenRowsGetTheirNumber(), [""] * 7, labels)[2][:, 0].tolist() == [1, 3, 4, 5, 0, 7]


@pytest.mark.parametrize("method", ["default", "spreading"])
def test_the_interval_mostly_holds_the_true_accuracy(method, topics):
    held = 0
    for seed in range(5):
        texts, truth = topics(3, 80, own=0.25, length=6, seed=seed)
        model = GraphClassifier(method=method).fit(texts, truth[:60] + [None] * 180)
        assert model.estimate_.high - model.estimate_.low < 0.3
        held += model.estimate_.low < np.mean(model.transduction_[60:] == truth[60:]) < model.estimate_.high
    assert held >= 4


def test_random_labels_are_not_flattered(topics):
    texts, _ = topics(3, 50)
    labels = np.random.default_rng(0).integers(3, size=90).tolist() + [None] * 60
    assert GraphClassifier().fit(texts, labels).estimate_.accuracy < 0.5


def test_too_few_labels_give_no_estimate(three):
    texts, truth, _ = three
    assert GraphClassifier().fit(texts, truth[:6] + [None] * 84).estimate_ is None
