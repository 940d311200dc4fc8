"""How accurate the predicted labels are likely to be, judged by known labels that were hidden in turn."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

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


def estimate(held_out: NDArray, truth: NDArray, sizes: NDArray, min_confidence: float = 0.0) -> Estimate | None:
    """The share of right labels among those predicted with at least `min_confidence`, with Wilson's interval.

    `held_out` is (labels, classes), and `truth` holds those labels' class numbers. People label about as many of each
    class, however rare it is, so each class counts by its entry in `sizes`: its size in the whole corpus.
    """
    confidence = held_out.max(axis=1)
    tried = np.bincount(truth[confidence > 0], minlength=len(sizes))
    counted = (confidence > 0) & (confidence >= min_confidence)
    if counted.sum() < MIN_HELD_OUT:
        return None
    truth = truth[counted]
    weights = sizes[truth] / tried[truth]
    accuracy = float(np.average(held_out[counted].argmax(axis=1) == truth, weights=weights))
    n = float(weights.sum() ** 2 / (weights**2).sum())  # the number of equally weighted labels that tell as much
    centre = (n * accuracy + Z_95**2 / 2) / (n + Z_95**2)
    margin = Z_95 * (n * accuracy * (1 - accuracy) + Z_95**2 / 4) ** 0.5 / (n + Z_95**2)
    low, high = np.clip([centre - margin, centre + margin], [0, accuracy], [accuracy, 1]).tolist()
    return Estimate(accuracy, low, high, len(truth))
