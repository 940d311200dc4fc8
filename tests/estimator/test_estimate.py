from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import binomtest

from gssl import GraphClassifier
from gssl.features import Features
from gssl.methods.base import Labels, Scores
from gssl.model.decision import winners, with_none
from gssl.model.scoring import complete_scores
from gssl.text import TextSettings
from gssl.trust.estimate import Unknowable, estimate


def estimate_of(truth, held_out, sizes, min_confidence=0.0):
    """`sizes` has two classes, and may have none of these as a third."""
    corpus, held_out = np.eye(3).repeat([*sizes, 0][:3], axis=0), with_none(np.array(held_out, np.float32), 2)
    tried = held_out.any(axis=1)
    return estimate(winners(held_out[tried], min_confidence), np.array(truth)[tried], corpus, winners(corpus))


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


def test_a_large_part_without_held_out_labels_gives_no_estimate():
    held_out = [[0.8, 0.2]] * 10 + [[0.2, 0.8]] * 10
    assert estimate_of([0] * 10 + [1] * 10, held_out, [40, 40, 20]) is Unknowable.NO_NONE
    assert estimate_of([0] * 10, held_out[:10], [70, 30]) is Unknowable.SINGLE


def test_labels_of_none_count_against_the_predictions_that_take_them():
    held_out = [[0.8, 0.2]] * 10 + [[0.2, 0.8]] * 10 + [[0.8, 0.2]] * 5 + [[0.1, 0.1]] * 5
    assert estimate_of([0] * 10 + [1] * 10 + [2] * 10, held_out, [25, 25, 50]).accuracy == pytest.approx(2 / 3)


def test_holding_out_hides_each_label_once_but_never_a_whole_class():
    class HiddenRowsGetTheirNumber:
        def scores(self, features, labels):
            assert labels.documents.sum(axis=0).all()
            return Scores(np.outer(~labels.observed * np.arange(1, 8), [1, 0, 0]), np.zeros((0, 3)))

    labels = Labels.of([0, None, 1, 0, 1, 2, 1], {}, [])
    settings = SimpleNamespace(make_method=HiddenRowsGetTheirNumber, partial=False)
    features = Features.from_texts(["word"] * 7, TextSettings())
    assert complete_scores(settings, features, labels)[2][:, 0].tolist() == [1, 3, 4, 5, 0, 7]


@pytest.mark.parametrize("method", ["default", "spreading"])
def test_the_interval_mostly_holds_the_true_accuracy(method, topics):
    held = 0
    for seed in range(6):
        texts, truth = topics(3, 80, own=0.25, length=6, seed=seed)
        model = GraphClassifier(method=method).fit(texts, truth[:60] + [None] * 180)
        if found := model.estimate_:
            hits = [label == truth[i] for i, label in enumerate(model.transduction_) if i >= 60 and label is not None]
            assert found.high - found.low < 0.3
            held += found.low < np.mean(hits) < found.high
    assert held >= 5


def test_random_labels_are_not_flattered(topics):
    texts, _ = topics(3, 50)
    labels = np.random.default_rng(0).integers(3, size=90).tolist() + [None] * 60
    assert GraphClassifier().fit(texts, labels).estimate_.accuracy < 0.5


def test_too_few_labels_give_no_estimate(three):
    texts, truth, _ = three
    assert GraphClassifier().fit(texts, truth[:6] + [None] * 84).estimate_ is None
