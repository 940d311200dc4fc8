"""How much each view counts: first judged without labels, then by held-out ones."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import entr, expit

from gssl.arrays import TINY, Floats, Mask, Places, softmax, total
from gssl.recipe import Prior, Recipe


class View(NamedTuple):
    """One way of carrying the labels to all documents."""

    name: str  # for people
    scores: Floats  # (documents, classes)
    prior: Prior


@dataclass(frozen=True)
class Blend:
    views: list[View]
    allowed: Mask  # (documents, classes) whether the class can reach the document
    offsets: Floats  # (classes,) for their sizes
    bonus: Floats  # (classes,) for having few examples. It corrects the views, so it fades with their weights.
    mix: Floats  # (2,) how much each half of a view's prior counts

    @property
    def prior(self) -> Floats:
        """(views,) the weights before any label is held out."""
        return (np.array([view.prior for view in self.views]) @ self.mix).astype(np.float32)

    def only(self, documents: Places) -> "Blend":
        views = [view._replace(scores=view.scores[documents]) for view in self.views]
        return replace(self, views=views, allowed=self.allowed[documents])

    def stacked(self) -> Floats:
        """(documents, classes, views)"""
        return np.stack([view.scores for view in self.views], axis=-1)

    def probabilities(self, weights: Floats) -> Floats:
        scores = total(weight * view.scores for weight, view in zip(weights, self.views, strict=True))
        return softmax(scores + self.offsets + self.bonus * min(1, weights.sum() / self.prior.sum()), self.allowed)


def prior_mix(graph: sparse.csr_array, even: Floats, free: Floats, recipe: Recipe) -> Floats:
    """`Blend.mix`, from the belief that the classes are of about equal size.

    Forcing equal sizes on unequal classes cuts through them, so neighbours agree less under the `even` scores than
    under the `free` ones. And left free, unequal classes drift far from equal sizes.
    """
    loss = _assortativity(graph, free) - _assortativity(graph, even)
    sizes = np.bincount(free.argmax(axis=1), np.diff(graph.indptr) > 0) + TINY
    skew = 1 - np.exp(entr(sizes / sizes.sum()).sum()) / free.shape[1]
    belief = expit(np.dot(recipe.evenness, [1, -loss, -skew]))
    return min(1, 4 / free.shape[1]) ** recipe.caution * np.array([belief, 1 - belief])


def fit_weights(views: Floats, targets: Floats, prior: Floats, pull: float, corpus: Floats | None = None) -> Floats:
    """(views,) the weights w >= 0 that minimise pull |w - prior|^2 - sum_i log(p_i(class i) / size(class i)).

    `views` and `corpus` are (documents, classes, views), and `targets` is (documents, classes). The sizes are the mean
    of p over `corpus`, if given. Dividing by them makes it harmless that someone labelled more of one class.
    """
    counts, classes = targets.sum(axis=0), targets.shape[1]
    own, others = _by_view(views), None if corpus is None else _by_view(corpus)
    observed = own @ targets.ravel()

    def loss(weights: Floats) -> tuple[float, Floats]:
        p = softmax((weights.astype(np.float32) @ own).reshape(-1, classes))
        value = pull * np.square(weights - prior).sum() - (targets * np.log(p)).sum(dtype=np.float64)
        slope = 2 * pull * (weights - prior) + own @ p.ravel() - observed
        if others is not None:
            p = softmax((weights.astype(np.float32) @ others).reshape(-1, classes))
            sizes = np.ones(len(p), np.float32) @ p / len(p) + 1e-6
            value += counts @ np.log(sizes, dtype=np.float64)
            slope += others @ (p * (counts / sizes - (p @ (counts / sizes))[:, None])).ravel() / len(p)
        return value, slope

    options = {"maxiter": 25, "ftol": 1e-5}
    return minimize(loss, prior, jac=True, bounds=[(0, None)] * len(prior), options=options).x.astype(np.float32)


def _by_view(stacked: Floats) -> Floats:
    """(views, documents x classes), since products with long rows are faster."""
    return stacked.reshape(-1, stacked.shape[-1]).T.copy()


def _assortativity(graph: sparse.csr_array, scores: Floats) -> float:
    """How much more of the graph's weight lies within classes than chance would put there, from 0 to 1."""
    classes = scores.argmax(axis=1).astype(np.int32)
    within = classes.take(graph.indices) == np.repeat(classes, np.diff(graph.indptr))
    volumes = np.bincount(classes, graph @ np.ones(len(classes), np.float32))
    volume = volumes.sum() + TINY
    chance = np.square(volumes / volume).sum()
    return ((graph.data * within).sum(dtype=np.float64) / volume - chance) / (1 - chance + 1e-6)
