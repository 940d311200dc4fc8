"""More classes than the method takes at once."""

import numpy as np
import pytest

from gssl import NONE
from gssl.methods.wrappers import shelved
from gssl.review.explain import explain


@pytest.fixture(autouse=True)
def small_shelves(monkeypatch):
    monkeypatch.setattr(shelved, "MOST_TOGETHER", 8)
    monkeypatch.setattr(shelved, "MOST_CELLS", 0)
    monkeypatch.setattr(shelved, "SHELF", 10)


def test_shelves_label_about_as_well_and_predict_hidden_labels_as_well_as_others(task, monkeypatch):
    corpus = task([40] * 18, own=0.5)
    model = corpus.learn(3)
    accuracy = np.mean((model.probabilities.argmax(axis=1) == corpus.truth)[~model.labels.observed])
    held_out = np.mean(model.held_out.argmax(axis=1) == corpus.truth[model.labels.given])
    assert held_out == pytest.approx(accuracy, abs=0.12)
    assert model.probabilities.sum(axis=1).max() < 1.001
    assert explain(model, int(np.flatnonzero(~model.labels.observed)[0]), 3).words
    monkeypatch.setattr(shelved, "MOST_TOGETHER", 100)
    assert corpus.accuracy(model.probabilities) > corpus.accuracy(corpus.learn(3).probabilities) - 0.04


def test_seed_words_and_none_of_these_count_on_every_shelf(task):
    corpus = task([30] * 12 + [90], own=0.7)
    rest, seeded = (np.flatnonzero(corpus.truth == number) for number in (12, 11))
    changes = dict.fromkeys(rest[:10].tolist(), NONE) | dict.fromkeys(seeded.tolist())
    model = corpus.learn(4, {"c11w0": 11, "c11w1": 11}, changes=changes)
    labels = np.array(model.documents.labels, object)
    assert np.mean([label is None for label in labels[rest[10:]]]) > 0.8 and np.mean(labels[seeded] == 11) > 0.8
