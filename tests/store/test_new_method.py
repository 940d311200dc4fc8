"""The method of docs/architecture.md, added as that page says."""

import pytest

from gssl import Corpus, GraphClassifier
from gssl.arrays import softmax, unit
from gssl.methods import METHODS
from gssl.methods.base import Scores
from tests import stored

DOCUMENTS = stored.topical(60, labelled=15)
TRUTH = [stored.topic_of(number) for number in range(60)]


class Centroid:
    def __init__(self, sharpness=20):
        self.sharpness = sharpness

    def scores(self, features, labels):
        centroids = unit(labels.documents.T @ features.topical)
        cosines = (features.topical @ centroids.T).toarray()
        return Scores(softmax(self.sharpness * cosines, allowed=cosines > 0))


@pytest.fixture(autouse=True)
def added(monkeypatch):
    monkeypatch.setitem(METHODS, "centroid", f"{__name__}:Centroid")


def test_in_the_estimator():
    texts, labels = [row["text"] for row in DOCUMENTS], [row["label"] for row in DOCUMENTS]
    model, flat = (GraphClassifier(method="centroid", options=o).fit(texts, labels) for o in (None, {"sharpness": 1}))
    assert model.transduction_.tolist() == TRUTH
    assert flat.confidence_[15:].mean() < 0.6 < model.confidence_[15:].mean()
    assert model.predict(["green0 green1"]).tolist() == ["green"]
    assert model.explain(18).words[0][0].startswith("red")
    assert model.word_labels_["blue0"] == "blue"
    assert model.no_estimate_.startswith("15 of your 15 labels")


def test_on_a_stored_corpus(corpus, driver):
    corpus.run(DOCUMENTS, method="centroid", options={"sharpness": 10})
    reopened = Corpus(corpus.name, driver)
    rows = reopened.predictions()
    assert [row.label for row in rows] == TRUTH
    assert reopened.predict(["green0 green1"])[0].label == "green"
    why = reopened.explain("d18")
    assert (why.label, why.confidence) == ("red", rows[18].confidence)
    assert why.words[0][0].startswith("red") and why.documents[0].label == "red"
