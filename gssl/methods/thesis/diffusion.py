"""Label propagation (Zhu and Ghahramani 2002) and label spreading (Zhou and others 2004)."""

import numpy as np
from numpy.typing import NDArray

from gssl.arrays import shares
from gssl.methods.base import UNKNOWN
from gssl.methods.thesis.kernels import Kernel
from gssl.methods.thesis.options import ThesisOptions
from gssl.progress import stage

_SETTLED = 1e-3  # spreading ends once a round moves less than this share of the average node's scores
_SCORES_AT_ONCE = 8_000_000


def diffuse(kernel: Kernel, labellings: NDArray[np.int64], n_classes: int, options: ThesisOptions) -> NDArray:
    """Move known labels over the `kernel` K, and return scores of the shape (nodes, labellings, classes).

    Each column of `labellings` (nodes, labellings) has a class number or `UNKNOWN` for each node, and all columns are
    run at once. With the one-hot labels Y, scaled to the same total for each class, each round is one of:

        F = T F, and then the known rows are reset to Y    (propagation: Zhu and Ghahramani 2002)
        F = alpha T F + (1 - alpha) Y                      (spreading: Zhou and others 2004)

    T is K with rows that sum to 1 or, under "laplace", D^-1/2 K D^-1/2 without K's diagonal.
    """
    step = max(_SCORES_AT_ONCE // (len(labellings) * n_classes), 1)
    parts = [labellings[:, first : first + step] for first in range(0, labellings.shape[1], step)]
    return np.concatenate([_iterate(kernel, part, n_classes, options) for part in parts], axis=1)


def _iterate(kernel: Kernel, labellings: NDArray[np.int64], n_classes: int, options: ThesisOptions) -> NDArray:
    known = labellings != UNKNOWN
    given = labellings[:, :, None] == np.arange(n_classes)
    # Every class starts with the same mass. The kernel is nearly flat, so the class with most labels would take all.
    start = given / np.maximum(given.sum(axis=0), 1)
    scores = start
    before = shares(start)
    with stage("Spreading labels", options.rounds) as advance:
        for _ in range(options.rounds):
            scores = _step(kernel, scores.reshape(len(start), -1), "laplace" in options.steps).reshape(start.shape)
            advance(1)
            if not options.spreads:
                scores[known] = start[known]
                continue
            scores *= options.alpha
            scores[known] += (1 - options.alpha) * start[known]
            after = shares(scores)
            if np.abs(after - before).sum(axis=2).mean(axis=0).max() < _SETTLED:
                break
            before = after
    return scores


def _step(kernel: Kernel, columns: NDArray[np.float64], laplace: bool) -> NDArray[np.float64]:
    """Return T @ columns, for the normalised kernel T that `diffuse` describes."""
    degrees = kernel.degrees if laplace else kernel.degrees + kernel.diagonal
    degrees = np.where(degrees > 0, degrees, np.inf)[:, None]
    if laplace:
        return kernel.from_others(columns / np.sqrt(degrees)) / np.sqrt(degrees)
    return (kernel.from_others(columns) + kernel.diagonal[:, None] * columns) / degrees
