"""How much each view counts: first judged without labels, then by held-out ones."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import entr, expit

from gssl.learn.default.algebra import TINY, Floats, softmax, total

# Each view's weight if the classes are of about equal size, and if they are not.
PRIORS = {
    "walk": (0.1, 0.0),
    "topic ridge": (0.0, 0.9),
    "word ridge": (0.0, 0.1),
    "wording ridge": (0.0, 0.05),
    "even rounds": (1.55, 0.0),
    "free rounds": (0.1, 0.8),
    "wording rounds": (0.15, 0.0),
    "embedding ridge": (0.3, 0.5),
    "embedding centroids": (0.3, 0.0),
}
GROUP_PRIOR = 1.0
PULL = 1.2
RARITY_BONUS = 0.8


def evenness(graph: sparse.csr_array, even: Floats, free: Floats) -> float:
    """The belief, from 0 to 1, that the classes are of about equal size.

    Forcing equal sizes on unequal classes cuts through them, so neighbours agree less than they do with free sizes.
    And left free, unequal classes drift far from equal sizes.
    """
    loss = _assortativity(graph, free) - _assortativity(graph, even)
    sizes = np.bincount(free.argmax(axis=1), np.diff(graph.indptr) > 0) + TINY
    skew = 1 - np.exp(entr(sizes / sizes.sum()).sum()) / free.shape[1]
    return float(expit(6 - 100 * loss - 15 * skew))


def prior_weights(views: Mapping[str, Floats], even: float) -> Floats:
    priors = [PRIORS.get(name, (GROUP_PRIOR, GROUP_PRIOR)) for name in views]
    # Among many classes the best standardised score is higher, without being right more often.
    caution = min(1, 4 / next(iter(views.values())).shape[1]) ** 0.2
    return (caution * np.array(priors) @ [even, 1 - even]).astype(np.float32)


def offsets(examples: Floats) -> Floats:
    """Few examples show only part of a class, so its other documents score too low."""
    return RARITY_BONUS / np.maximum(examples, 1)


def blended(views: Mapping[str, Floats], weights: Floats) -> Floats:
    return total(weight * view for weight, view in zip(weights, views.values(), strict=True))


def fit_weights(held_out: Floats, targets: Floats, prior: Floats, corpus: Floats | None = None) -> Floats:
    """Weights w >= 0 that minimise PULL |w - prior|^2 - sum_i log(p_i(class i) / size(class i)).

    `held_out` and `corpus` are documents by classes by views. The sizes are the mean of p over `corpus`, if given.
    Dividing by them makes the loss blind to how many documents of each class someone chose to label.
    """
    observed, counts = np.tensordot(targets, held_out, 2), targets.sum(axis=0)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        p = softmax(_weighed(held_out, weights))
        value = PULL * np.square(weights - prior).sum() - (targets * np.log(p)).sum(dtype=np.float64)
        slope = 2 * PULL * (weights - prior) + np.tensordot(p, held_out, 2) - observed
        if corpus is not None:
            p = softmax(_weighed(corpus, weights))
            sizes = p.mean(axis=0) + 1e-6
            value += counts @ np.log(sizes, dtype=np.float64)
            slope += np.tensordot(p * (counts / sizes - (p @ (counts / sizes))[:, None]), corpus, 2) / len(p)
        return value, slope

    options = {"maxiter": 25, "ftol": 1e-5}
    return minimize(loss, prior, jac=True, bounds=[(0, None)] * len(prior), options=options).x.astype(np.float32)


def _weighed(stacked: Floats, weights: NDArray[np.float64]) -> Floats:
    return np.tensordot(stacked, weights.astype(np.float32), 1)


def _assortativity(graph: sparse.csr_array, scores: Floats) -> float:
    """How much more of the graph's weight lies within classes than chance would put there, from 0 to 1."""
    classes = scores.argmax(axis=1).astype(np.int32)
    within = classes[graph.indices] == np.repeat(classes, np.diff(graph.indptr))
    volumes = np.bincount(classes, graph @ np.ones(len(classes), np.float32))
    volume = volumes.sum() + TINY
    chance = np.square(volumes / volume).sum()
    return (graph.data.sum(where=within, dtype=np.float64) / volume - chance) / (1 - chance + 1e-6)
