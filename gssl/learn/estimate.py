"""How accurate the predicted labels are likely to be, judged by known labels that were hidden in turn."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from gssl.learn.evidence import UNKNOWN, Known, Scores

FOLDS = 5
MIN_HELD_OUT = 10
Z_95 = 1.96
TOO_FEW = f"Too few labels to estimate the accuracy: that takes {MIN_HELD_OUT} or more, in classes with at least two."


@dataclass(frozen=True)
class Estimate:
    accuracy: float
    low: float
    high: float
    held_out: int

    def __str__(self) -> str:
        return (
            f"Estimated accuracy: {self.accuracy:.0%} (95% interval: {self.low:.0%} to {self.high:.0%}), "
            f"from {self.held_out:,} held-out labels."
        )


def hold_out(propagate: Callable[[Known], Scores], known: Known) -> NDArray[np.float32]:
    """`Scores.held_out` for a method that holds out no labels itself. A class's only label stays."""
    rows = np.flatnonzero(known.documents != UNKNOWN)
    classes = known.documents[rows]
    by_class = np.argsort(classes, kind="stable")
    spare = by_class[np.bincount(classes)[classes[by_class]] > 1]
    held_out = np.zeros((len(rows), known.n_classes), np.float32)
    for fold in range(min(FOLDS, len(spare))):
        hidden, shown = spare[fold::FOLDS], known.documents.copy()
        shown[rows[hidden]] = UNKNOWN
        held_out[hidden] = propagate(replace(known, documents=shown)).documents[rows[hidden]]
    return held_out


def estimate(known: Known, scores: Scores, min_confidence: float = 0.0) -> Estimate | None:
    """The share of right labels among those predicted with at least `min_confidence`, with Wilson's interval.

    People label about as many of each class, however rare. So each class counts by its size in the whole corpus.
    """
    if scores.held_out is None:
        return None
    confidence = scores.held_out.max(axis=1)
    truth = known.documents[known.documents != UNKNOWN]
    tried = np.bincount(truth[confidence > 0], minlength=known.n_classes)
    counted = (confidence > 0) & (confidence >= min_confidence)
    if counted.sum() < MIN_HELD_OUT:
        return None
    truth = truth[counted]
    weights = scores.documents.sum(axis=0, dtype=np.float64)[truth] / tried[truth]
    accuracy = float(np.average(scores.held_out[counted].argmax(axis=1) == truth, weights=weights))
    n = float(weights.sum() ** 2 / (weights**2).sum())  # the number of equally weighted labels that tell as much
    centre = (n * accuracy + Z_95**2 / 2) / (n + Z_95**2)
    margin = Z_95 * (n * accuracy * (1 - accuracy) + Z_95**2 / 4) ** 0.5 / (n + Z_95**2)
    low, high = np.clip([centre - margin, centre + margin], [0, accuracy], [accuracy, 1]).tolist()
    return Estimate(accuracy, low, high, len(truth))
