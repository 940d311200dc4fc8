"""The significance tests that the thesis uses."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy import stats

LEVEL = 0.05


def differ(first: NDArray, second: NDArray) -> bool:
    """Say whether the means of two arrays of scores differ at the `LEVEL`, by an unpaired t-test."""
    if min(len(first), len(second)) < 2:
        return False
    if not (np.ptp(first) or np.ptp(second)):
        return bool(first[0] != second[0])
    summaries = [value for draws in (first, second) for value in (draws.mean(), draws.std(ddof=1), len(draws))]
    return bool(stats.ttest_ind_from_stats(*summaries).pvalue < LEVEL)


@dataclass(frozen=True)
class Anova:
    """The result of an analysis of variance: the F statistic, its degrees of freedom, and its p-value."""

    f: float
    degrees: tuple[int, int]
    p: float
    pairs: dict[tuple[int, int], float]  # p for each pair of columns, by Tukey's test


def repeated_measures_anova(scores: NDArray) -> Anova | None:
    """Run a one-way repeated-measures ANOVA and Tukey's test on `scores` (subjects, conditions).

        F = subjects * variance of the conditions' means / mean square of the residuals

    The result is None where nothing is left to estimate the error from.
    """
    subjects, conditions = scores.shape
    means = scores.mean(axis=0)
    residuals = scores - means - scores.mean(axis=1, keepdims=True) + scores.mean()
    if np.allclose(residuals, 0):
        return None
    degrees = (conditions - 1, (conditions - 1) * (subjects - 1))
    error = (residuals**2).sum() / degrees[1]
    f = subjects * means.var(ddof=1) / error
    pairs = {
        (i, j): float(
            stats.studentized_range.sf(abs(means[i] - means[j]) / np.sqrt(error / subjects), conditions, degrees[1])
        )
        for i, j in combinations(range(conditions), 2)
    }
    return Anova(float(f), degrees, float(stats.f.sf(f, *degrees)), pairs)
