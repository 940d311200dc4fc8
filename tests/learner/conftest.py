import numpy as np
import pytest

from gssl.features import Features
from gssl.methods.base import Labels
from gssl.model.model import Model
from gssl.model.settings import LearningSettings
from gssl.text import TextSettings


class Task:
    """Texts whose words come from their class's 30 with probability `own`, or else from 60 common ones."""

    def __init__(self, sizes, *, own=0.4, length=10, seed=0, spell=None, separator=" "):
        rng, spell = np.random.default_rng(seed), spell or "c{}w{}".format
        self.truth = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        self.classes = len(sizes)

        def word(label):
            return spell(label, rng.integers(30)) if rng.random() < own else spell(self.classes, rng.integers(60))

        self.texts = [separator.join(word(label) for _ in range(length)) for label in self.truth]

    def features(self, **more):
        return Features.from_texts(self.texts, TextSettings(lemmatizer="none"), **more)

    def labels(self, per_class):
        given = [None] * len(self.texts)
        for label in range(self.classes):
            for place in np.flatnonzero(self.truth == label)[:per_class]:
                given[place] = label
        return given

    def learn(self, per_class, seeds=None, *, features=None, changes=None, partial=False, **more):
        """From the first labels of each class, with `changes` to them by place."""
        features, given = features or self.features(**more), self.labels(per_class)
        given = [(changes or {}).get(place, label) for place, label in enumerate(given)]
        labels = Labels.of(given, seeds or {}, features.blocks.words)
        return Model.learn(features, labels, LearningSettings(partial=partial), range(len(given)))

    def accuracy(self, probabilities):
        found = probabilities[: len(self.truth)]
        return np.mean((found.argmax(axis=1) == self.truth) & found.any(axis=1))


@pytest.fixture(scope="session")
def task():
    return Task
