import numpy as np
import pytest

from gssl.learn.evidence import UNKNOWN, Evidence, Known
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

    def evidence(self, **more):
        return Evidence.from_texts(self.texts, TextSettings(lemmatizer="none"), **more)

    def known(self, evidence, per_class, seeds=None):
        documents = np.full(len(self.texts), UNKNOWN)
        for label in range(self.classes):
            documents[np.flatnonzero(self.truth == label)[:per_class]] = label
        words = np.array([(seeds or {}).get(word, UNKNOWN) for word in evidence.blocks.words])
        return Known(self.classes, documents, words)

    def accuracy(self, probabilities):
        found = probabilities[: len(self.truth)]
        return np.mean((found.argmax(axis=1) == self.truth) & found.any(axis=1))


@pytest.fixture(scope="session")
def task():
    return Task
