"""Why a document has its label: the words and the labelled documents that weighed most. It works for any method."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from gssl.arrays import Floats, row_sums, shares, spread
from gssl.features import Features
from gssl.methods.base import Labels
from gssl.model.predictor import Predictor

T = TypeVar("T")


def word_odds(
    features: Features, labels: Labels, probabilities: Floats, document: int, rivals: list[int]
) -> tuple[list[str], Floats]:
    """The document's words, and each one's log odds for the first of two classes over the second."""
    pair = probabilities[:, rivals]
    # Only the documents of these two classes say what tells them apart.
    pair = shares(pair) * (row_sums(pair) >= probabilities.max(axis=1, keepdims=True))
    predictor = Predictor.fit(features, labels.observed, pair, with_phrases=False)
    row = predictor.read([features.texts[document]])
    return [predictor.names[i] for i in row.indices], row.data * (predictor.words[row.indices] @ [1, -1])


def influence(features: Features, labels: Labels, document: int) -> Floats:
    """(documents,) each labelled one's share of all that reaches `document`, along neighbours and through words."""
    start = np.zeros(len(features), np.float32)
    start[document] = 1
    walked, shared = spread(features.graph, start, *features.recipe.walk), features.topical @ (start @ features.topical)
    ways = np.stack([walked, shared])
    ways[:, document] = 0
    return shares(shares(ways).sum(axis=0) * labels.observed)


def heaviest(items: Sequence[T], weights: Floats, top: int) -> list[tuple[T, float]]:
    return [(items[i], float(weights[i])) for i in np.argsort(-weights, kind="stable")[:top] if weights[i] > 0]
