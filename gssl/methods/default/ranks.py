"""Where a class's members stand when all documents are ranked by their likeness to it.

A rank is the share of the corpus that scores higher. Ranks and sizes both lie on one grid of log odds.
"""

from functools import cache

import numpy as np
from scipy.special import expit, logit

from gssl.arrays import Floats, Places

STEP = 0.2
GRID: Floats = np.arange(-9, 6 + STEP / 2, STEP)  # from one document in 8,000 to all but one in 400
SHARES: Floats = expit(GRID)
WIDTHS: Floats = np.diff(expit(GRID[:-1] + STEP / 2), prepend=0, append=1)  # the share of the ranks at each point


def ranks(scores: Floats, reference: Places) -> Floats:
    """The log odds of each score's rank among the `reference` rows of its column. Equal scores share a rank."""
    counted, found = np.bincount(reference, minlength=len(scores)), np.empty(scores.shape[::-1], np.float32)
    log_odds = logit(1 - np.arange(1, 2 * len(reference) + 2) / (2 * len(reference) + 2)).astype(np.float32)
    for column, ranked in zip(scores.T, found, strict=True):
        order = np.argsort(column)
        ordered = column[order]
        edges = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1], [True]]))  # of equal scores
        below = np.concatenate([[0], counted[order].cumsum()])[edges]
        ranked[order] = np.repeat(log_odds[below[:-1] + below[1:]], np.diff(edges))
    return np.ascontiguousarray(found.T)


def places(log_odds: Floats) -> Places:
    """The nearest points of the grid."""
    return np.rint((log_odds - GRID[0]) / STEP).clip(0, len(GRID) - 1).astype(np.intp)


def share_places(shares: Floats) -> Places:
    return places(logit(np.clip(shares, SHARES[0], SHARES[-1])))


@cache
def membership(steepness: float) -> Floats:
    """(sizes, ranks) the chance that a document of that rank belongs to a class of that size.

    It falls along a logistic curve, whose knee lies where the chances add up to the size.
    """
    knees = np.linspace(-20, 20, 801)
    sizes = expit(steepness * (knees[:, None] - GRID)) @ WIDTHS
    return expit(steepness * (np.interp(SHARES, sizes, knees)[:, None] - GRID))


def tallied(ranks: Places, classes: Places, count: int, weights: Floats | float = 1) -> Floats:
    """(count, ranks) how many labels of each class have each rank."""
    tally = np.zeros((count, len(GRID)))
    np.add.at(tally, (classes, ranks), weights)
    return tally
