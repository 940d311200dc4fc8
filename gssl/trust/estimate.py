"""How accurate the predicted labels are likely to be, judged by known labels that were hidden in turn."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

MIN_HELD_OUT = 10
Z_95 = 1.96
MOST_UNTRIED = 0.1  # the share of the corpus that may belong where no label was held out


class Unknowable(StrEnum):
    """Why there is no estimate, and what would give one."""

    TOO_FEW = (
        f"Too few labels to estimate the accuracy: that takes {MIN_HELD_OUT} or more, in classes with at least two."
    )
    NO_NONE = (
        "No estimate of accuracy: part of the corpus seems to be none of these, and your labels do not show how often "
        "that part gets a class. Label 10 or more documents as (none), or name their subjects."
    )
    TAGS = "No estimate of accuracy: documents chosen for their tags are no fair sample. A check would tell it."
    SINGLE = "No estimate of accuracy: a large class has only one label, or only seed words. Label a few more of it."


@dataclass(frozen=True)
class Estimate:
    accuracy: float
    low: float
    high: float
    held_out: int
    at_random: bool = False  # they are the answers to a check

    def __str__(self) -> str:
        return (
            f"Estimated accuracy: {self.accuracy:.0%} (95% interval: {self.low:.0%} to {self.high:.0%}), "
            f"from {self.held_out:,} {'documents checked at random' if self.at_random else 'held-out labels'}."
        )


def wilson(share: float, size: float) -> tuple[float, float]:
    """The 95% interval of a share that was seen in a sample of that size."""
    centre = (size * share + Z_95**2 / 2) / (size + Z_95**2)
    margin = Z_95 * max(size * share * (1 - share) + Z_95**2 / 4, 0) ** 0.5 / (size + Z_95**2)
    return float(np.clip(centre - margin, 0, share)), float(np.clip(centre + margin, share, 1))


def estimate(guesses: NDArray, truth: NDArray, corpus: NDArray, decided: NDArray) -> Estimate | Unknowable:
    """The share of right labels among the predicted ones, with Wilson's interval.

    `guesses` and `truth` are the held-out labels' columns. `corpus` is (documents, columns) probabilities, and
    `decided` has their winners. The last column is none of these, and -1 is no winner. People label about as many of
    each class, however rare it is, so each class counts by its size in the corpus.
    """
    none, sizes = corpus.shape[1] - 1, corpus.sum(axis=0, dtype=np.float64)
    tried, counted = np.bincount(truth, minlength=len(sizes)), (guesses >= 0) & (guesses < none)
    untried = sizes * (tried == 0)
    if len(truth) < MIN_HELD_OUT:
        return Unknowable.TOO_FEW
    if sizes[none] > MOST_UNTRIED * sizes.sum() and tried[none] < MIN_HELD_OUT:
        return Unknowable.NO_NONE
    if untried[:none].sum() > MOST_UNTRIED * sizes.sum():
        return Unknowable.SINGLE
    if counted.sum() < MIN_HELD_OUT:
        return Unknowable.TOO_FEW
    weights = (sizes[truth] + 1e-6)[counted] / tried[truth[counted]]
    accuracy = float(np.average((guesses == truth)[counted], weights=weights))
    n = float(weights.sum() ** 2 / (weights**2).sum())  # the number of equally weighted labels that tell as much
    least, most = wilson(accuracy, n)
    # Documents of the untried columns may all be wrong, and those that are none of these surely are.
    labelled = corpus[(decided >= 0) & (decided < none)]
    unknown = labelled.sum(axis=0, dtype=np.float64) * (tried == 0) / max(len(labelled), 1)
    accuracy *= 1 - unknown[none]
    low, high = np.clip([least * (1 - unknown.sum()), most], [0, accuracy], [accuracy, 1])
    return Estimate(float(accuracy), float(low), float(high), int(counted.sum()))
