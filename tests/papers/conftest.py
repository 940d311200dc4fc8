import csv

import numpy as np
import pytest


@pytest.fixture(scope="session")
def topical():
    """Makes (texts, class numbers): sentences of shared words, mixed with words of the text's own class."""

    def make(n=90, classes=3, seed=0, own_share=0.4, vocabulary=15):
        random = np.random.default_rng(seed)

        def sentence(label):
            kinds = random.random(random.integers(3, 8)) < own_share
            shared, own = random.integers(4 * vocabulary, size=7), random.integers(vocabulary, size=7)
            return " ".join(f"c{label}w{own[i]}" if is_own else f"s{shared[i]}" for i, is_own in enumerate(kinds)) + "."

        truth = np.arange(n) % classes
        return [" ".join(sentence(label) for _ in range(random.integers(2, 5))) for label in truth], truth

    return make


@pytest.fixture(scope="session")
def corpus_file(topical, tmp_path_factory):
    texts, truth = topical(n=120)
    path = tmp_path_factory.mktemp("corpus") / "topics.csv"
    with path.open("w", newline="") as file:
        rows = [(i, text, f"class{label}") for i, (text, label) in enumerate(zip(texts, truth, strict=True))]
        csv.writer(file).writerows([("id", "text", "label"), *rows, ("blank", "", "class0")])
    return path
