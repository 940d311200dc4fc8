"""How likely a document is to lie outside every class's core, and to whom it then belongs: a broad class, or none."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import softmax

from gssl.arrays import TINY, Floats, Mask, Places, log_total, row_sums, shares
from gssl.methods.default.ranks import GRID, SHARES, STEP, membership, share_places, tallied
from gssl.methods.default.sizes import Sizes
from gssl.recipe import Recipe

TENTHS = np.linspace(0, 1, 11)
MOST_OUTSIDE = 0.9999  # a row of zeros would say that no label reached the document


class Split(NamedTuple):
    """Two ways to divide among the classes the chance that any fits. Each is (documents, classes)."""

    by_blend: Floats
    by_cores: Floats  # outside the cores, only broad classes count

    def only(self, documents: Places) -> "Split":
        return Split(self.by_blend[documents], self.by_cores[documents])

    def mixed(self, trust: float) -> Floats:
        return trust * self.by_cores + (1 - trust) * self.by_blend


@dataclass(frozen=True)
class Coverage:
    sizes: Sizes
    leak: Floats  # (classes,) each one's claim outside the cores, so that a very sure blend can keep its class
    outside: Floats  # (core ranks, classes + 1) the chance of each class's broad part, and last of none

    @classmethod
    def of(cls, sizes: Sizes, ranks: Places, truth: Places, cuts: Floats, recipe: Recipe) -> "Coverage":
        """Weigh the draws again, by the core `ranks` of the held-out labels, and by the `sweep_cuts`."""
        fits = _fits(sizes, ranks, truth, cuts, recipe)
        return cls(
            replace(sizes, log_weights=log_total(fits, axis=0)),
            (recipe.leak * sizes.typical(sizes.cores)).astype(np.float32),
            _outside(sizes, softmax(fits), recipe),
        )

    def split(self, among_classes: Floats, ranks: Floats) -> Split:
        """From the blend's probabilities, and the documents' (documents, 1) core ranks."""
        position = ((ranks - GRID[0]) / STEP).clip(0, len(GRID) - 1.001).astype(np.float32)
        lower, between = position.astype(np.intp).ravel(), position % 1
        outside = (1 - between) * self.outside[lower] + between * self.outside[lower + 1]
        broad = shares((shares(outside[:, :-1]) + self.leak) * among_classes) * row_sums(outside[:, :-1])
        by_cores = (1 - row_sums(outside)) * among_classes + broad
        return Split(row_sums(by_cores) * among_classes, by_cores)


def trust(hidden: Split, truth: Places, corpus: Split, recipe: Recipe) -> float:
    """The weight of `by_cores`: its posterior mean, given how well each mix predicts the hidden labels.

    As in the blend, a probability counts over its class's size, so that it is harmless how many labels a class got.
    """
    own = Split(*(part[np.arange(len(truth)), truth] for part in hidden))
    sizes = Split(*(part.mean(axis=0)[truth] + TINY for part in corpus))
    fits = [np.log(own.mixed(share) / sizes.mixed(share) + recipe.trust_floor).sum() for share in TENTHS]
    return float(softmax(fits) @ TENTHS)


def _fits(sizes: Sizes, ranks: Places, truth: Places, cuts: Floats, recipe: Recipe) -> Floats:
    """(curves, draws) log weights."""
    inside = share_places(sizes.cores.sum(axis=1))
    tally = tallied(ranks, truth, sizes.cores.shape[1])
    tally *= recipe.core_temper * sizes.worth[:, None] * np.minimum(1, recipe.core_labels / (row_sums(tally) + TINY))
    tight = np.rint(10 * sizes.cores / sizes.draws).astype(np.intp)  # tenths of each class that lie in its core
    cells = np.ravel_multi_index((tight, inside[:, None], np.arange(len(tally))), (len(TENTHS), len(GRID), len(tally)))
    fits = np.array(
        [
            (_log_density(slope, stray) @ tally.T).take(cells).sum(axis=1)
            + np.log(np.where(sizes.closed, if_closed, if_open))
            for slope, (stray, if_closed, if_open) in product(recipe.core_steepnesses, recipe.core_strays)
        ]
    )
    # Where a broad class is there to take what lies outside the cores, little is left for none.
    broad = (sizes.draws - sizes.cores).sum(axis=1) / (1.001 - sizes.cores.sum(axis=1))
    fits += sizes.log_weights - recipe.broad_takes * broad * ~sizes.closed
    # A subject ends where the graph is thin, which places an open corpus's edge.
    _reweigh(fits, ~sizes.closed, -recipe.gap_power * np.log(cuts[inside]))
    # The ranks tell closed from open better than they tell one closed draw from another.
    _reweigh(fits, sizes.closed, (recipe.closed_temper - 1) * (log_total(fits, axis=0) - sizes.log_weights))
    if sizes.closed.any():  # a faint suspicion of none is dropped, so that a closed corpus's rows add up to one
        chance = softmax(fits)[:, ~sizes.closed].sum()
        kept = np.interp(chance, [recipe.least_open, 0.5, 1], [0, 0.5, 1])
        fits[:, ~sizes.closed] += np.log((kept + TINY) / (chance + TINY) * (1 - chance + TINY) / (1 - kept + TINY))
    return fits


def _outside(sizes: Sizes, chances: Floats, recipe: Recipe) -> Floats:
    """`Coverage.outside`, from the (curves, draws) chances."""
    inside, draws = share_places(sizes.cores.sum(axis=1)), np.arange(len(sizes.draws))
    curves = product(recipe.core_steepnesses, recipe.core_strays)
    beyond = np.column_stack([sizes.draws - sizes.cores, (1 - sizes.draws.sum(axis=1)).clip(0) * ~sizes.closed])
    outside = np.zeros((len(GRID), beyond.shape[1]))
    for (slope, (stray, *_)), weights in zip(curves, chances, strict=True):
        by_size = sparse.csr_array((weights, (inside, draws)), (len(GRID), len(draws))) @ beyond
        outside += (1 - membership(slope)).T @ (by_size * ((1 - stray * SHARES) / (1 - SHARES))[:, None])
    outside[:, :-1] = sizes.symmetric(outside[:, :-1])
    outside /= np.maximum(row_sums(outside) / MOST_OUTSIDE, 1)
    return outside.astype(np.float32)


def _reweigh(fits: Floats, draws: Mask, gains: Floats) -> None:
    """In place: shift weight among some columns of the (curves, draws) log weights, and keep their sum."""
    if draws.any():
        fits[:, draws] += gains[draws] + log_total(fits[:, draws]) - log_total(fits[:, draws] + gains[draws])


@cache
def _log_density(steepness: float, stray: float) -> Floats:
    """(tenths of a class in its core, all cores' size, ranks) of the rank of one of its labels."""
    tight, inside, sizes = TENTHS[:, None, None], membership(steepness), SHARES[:, None]
    return np.log((1 - stray) * (tight * inside / sizes + (1 - tight) * (1 - inside) / (1 - sizes)) + stray)
