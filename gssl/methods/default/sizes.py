"""How large each class is, and how much of the corpus belongs to none: a Bayesian survey from held-out labels.

A member of a class that fills a tenth of the corpus ranks in about the top tenth by likeness to that class.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy import sparse
from scipy.ndimage import gaussian_filter1d
from scipy.special import logsumexp, softmax, xlogy

from gssl.arrays import Floats, Mask, Places, shares
from gssl.methods.base import Labels
from gssl.methods.default.ranks import SHARES, STEP, WIDTHS, membership, tallied
from gssl.recipe import Recipe

DRAWS = 8000
MAX_DRAWN_CELLS = 400_000  # draws times classes
LOG_SHARES = np.log(SHARES)
MOST_IF_OPEN = 0.9  # the share of the corpus that the classes hold, if they leave any to none


@dataclass(frozen=True)
class Sizes:
    """Weighted draws from the posterior. A draw is closed, with sizes that add up to one, or leaves room for none."""

    draws: Floats  # (draws, classes) shares of the corpus
    cores: Floats  # (draws, classes) their tight parts: what a class has beyond the usual size may be many subjects
    closed: Mask  # (draws,)
    log_weights: Floats  # (draws,)
    kinds: Places  # (classes,) equal for classes with the same evidence
    doubt: Floats  # (classes,) from 0 to 1: how likely a class is to be a slip, by its number of labels alone
    tilts: Floats  # (classes,) the log size that each one's number of labels suggests, beside the usual one
    worth: Floats  # (classes,) from 0 to 1: ranks say little while few examples are left to rank by

    def typical(self, values: Floats) -> Floats:
        """(classes,) the geometric mean over the draws."""
        return np.exp(self.symmetric(softmax(self.log_weights) @ np.log(values)))

    def offsets(self, recipe: Recipe) -> Floats:
        """(classes,) what size adds to a class's log odds, less the part that its many examples bring by themselves."""
        log_sizes = np.log(self.typical(self.draws))
        by_size = (recipe.size_offset + recipe.slip_offset * self.doubt) * (log_sizes - np.median(log_sizes))
        return (by_size - recipe.count_offset * (1 - self.doubt) * self.tilts).astype(np.float32)

    def symmetric(self, values: Floats) -> Floats:
        """(..., classes) averaged over the classes with the same evidence, so that chance favours none of them."""
        return values @ shares(np.equal.outer(self.kinds, self.kinds).astype(float))


@dataclass(frozen=True)
class _Survey:
    evidence: Floats  # (classes, sizes) log likelihoods
    tilts: Floats  # as in Sizes
    doubt: Floats
    worth: Floats
    broad: Floats  # (classes,) the prior chance of any size at all
    order: Places  # the classes by their first example, so that their names decide nothing
    labels: Labels
    recipe: Recipe

    def sizes(self) -> Sizes:
        """Each draw counts once as closed and once as open."""
        recipe, labels, (draws, log_weights) = self.recipe, self.labels, self._draws()
        named, totals = len(labels.named), draws.sum(axis=1)
        closed = draws / totals[:, None]
        can_close, can_open = np.full(len(draws), len(labels.classes) > 1), totals < MOST_IF_OPEN
        weight, power = recipe.open_if_partial if labels.partial else recipe.open_corpus
        if labels.partial:  # then only the label `(none)` can close it
            can_close &= closed[:, :named].sum(axis=1) < MOST_IF_OPEN
        as_closed = _log_normal(np.log(totals), recipe.closure) + log_weights
        as_open = np.log(weight) + power * np.log(totals) + log_weights
        draws = np.vstack([closed[can_close], draws[can_open]])
        usual = np.quantile(draws[:, :named], recipe.usual_size * (named > 2), axis=1, keepdims=True)
        evidence = np.column_stack([self.evidence, self.tilts, self.broad]).round(6)
        return Sizes(
            draws,
            np.minimum(draws, recipe.widest_core * usual),
            np.arange(len(draws)) < can_close.sum(),
            np.concatenate([as_closed[can_close], as_open[can_open]]),
            np.unique(evidence, axis=0, return_inverse=True)[1],
            self.doubt,
            self.tilts,
            self.worth,
        )

    def _draws(self) -> tuple[Floats, Floats]:
        """(draws, classes) sizes and their log weights. A draw takes a prior first, and then each class's size."""
        classes, recipe, rng = len(self.evidence), self.recipe, np.random.default_rng(0)
        centres = np.arange(max(LOG_SHARES[0], np.log(0.002 / classes)), np.log(2 / classes), 0.1)
        shapes, likelihood = list(product(recipe.size_spreads, recipe.count_powers)), softmax(self.evidence, axis=1)
        (spreads, spread_chances), (powers, power_chances) = np.transpose(shapes, (1, 2, 0))
        posteriors = np.array([self._priors(centre, spreads, powers) * likelihood for centre in centres])
        fits = (np.log(posteriors.sum(axis=3)).sum(axis=2) + np.log(spread_chances * power_chances)).ravel()
        # Half of the log weight decides how often a prior is drawn, so that later evidence finds unlikely ones too.
        bounds = np.rint(np.cumsum(softmax(fits / 2)) * min(DRAWS, MAX_DRAWN_CELLS // classes))
        repeats = np.diff(bounds, prepend=0).astype(int)
        found = [
            _stratified(posterior[self.order], count, rng)
            for posterior, count in zip(posteriors.reshape(-1, *likelihood.shape), repeats, strict=True)
            if count
        ]
        return np.vstack(found)[:, np.argsort(self.order)], np.repeat(fits / 2, repeats)

    def _priors(self, centre: float, spreads: Floats, powers: Floats) -> Floats:
        """(priors, classes, sizes) log sizes lie around `centre`, unless a class is broad, or a slip and tiny."""
        tilts, kinds = np.unique(self.tilts, return_inverse=True)
        gaps = (LOG_SHARES - (centre + np.outer(powers, tilts))[:, :, None]) / spreads[:, None, None]
        usual = softmax(np.log(WIDTHS / SHARES) - gaps**2 / 2, axis=2)[:, kinds]
        tiny = softmax(-np.square((LOG_SHARES - min(centre - 1, np.log(self.recipe.slip_size))) / 0.5) / 2)
        slip, broad = self.doubt[:, None], self.broad[:, None]
        return (1 - broad) * ((1 - slip) * usual + slip * tiny) + broad * WIDTHS


def survey(
    labels: Labels,
    examples: sparse.coo_array,
    ranks: Places,
    truth: Places,
    grown: Callable[[], Places],
    recipe: Recipe,
) -> Sizes:
    """`ranks` is (held-out labels, classes), and `truth` holds those labels' classes.

    `grown` gives their ranks after all classes have grown to one size. Only a doubtful class needs that work.
    """
    classes, named = len(labels.classes), len(labels.named)
    counts = np.maximum(labels.documents.sum(axis=0), 1).astype(float)
    usual = np.median(counts[:named])
    counts = np.maximum(counts, usual * labels.has_words)  # a seed word or a name says nothing of size
    surprise = _surprise(counts, usual)
    # Where other classes have few labels too, as when labels were drawn at random, a lone one is no surprise.
    fewest = np.array([min(np.delete(counts, i)[np.delete(counts, i) > 1], default=1) for i in range(classes)])
    scarcity = _surprise(counts, fewest) * (counts < fewest)
    scarcity **= np.interp(scarcity, recipe.slip_surprises, recipe.slip_powers)
    broad = (recipe.broad_class_if_partial if labels.partial else recipe.broad_class) / (classes + 1) * (1 - scarcity)
    broad[named:] = recipe.broad_none
    firsts = np.full(classes, np.inf)
    np.minimum.at(firsts, examples.col, examples.row)
    own = _own_evidence(tallied(ranks[np.arange(len(truth)), truth], truth, classes), recipe)
    worth = np.minimum(1, counts / recipe.enough_labels)
    own *= worth[:, None]
    broad[:named] *= worth[:named]
    tilts, doubt = surprise * np.log(counts / usual), scarcity / counts**2
    plan = _Survey(own, tilts, doubt, worth, broad, np.argsort(firsts, kind="stable"), labels, recipe)
    sizes = plan.sizes()
    if not len(truth) or doubt.max() < 0.01:
        return sizes
    rivals = _rival_evidence(grown(), truth, sizes.typical(sizes.draws), recipe)
    return replace(plan, evidence=own + recipe.rival_weight * doubt[:, None] * rivals).sizes()


def _log_normal(gaps: Floats, deviation: float) -> Floats:
    return -np.square(gaps / deviation) / 2 - np.log(deviation * np.sqrt(2 * np.pi))


def _surprise(counts: Floats, expected: Floats | float) -> Floats:
    """From 0 to 1, by Poisson's deviance: a small gap between numbers of labels is chance."""
    deviance = 2 * (xlogy(counts, counts / expected) - counts + expected)
    return deviance**2 / (deviance**2 + 4)


def _own_evidence(tally: Floats, recipe: Recipe) -> Floats:
    """(classes, sizes) the log likelihood of the (classes, ranks) tally of each class's own labels."""
    by_curve = [
        tally @ np.log((1 - stray) * membership(slope) / SHARES[:, None] + stray).T
        + (np.log(chance) + _log_normal(np.log(slope / recipe.steepness), 0.3))
        for slope, (stray, chance) in product(recipe.steepnesses, recipe.strays)
    ]
    likelihood = softmax(logsumexp(by_curve, axis=0), axis=1)
    # The curves are only roughly right, so no number of labels makes a size certain.
    return np.log(gaussian_filter1d(likelihood, recipe.size_blur / STEP, axis=1, mode="nearest", truncate=8) + 1e-30)


def _rival_evidence(ranks: Places, truth: Places, sizes: Floats, recipe: Recipe) -> Floats:
    """(classes, sizes) the log likelihood that the other classes' labels rank as outsiders do.

    It tells a mistyped label, which lies among another class's, from the first label of a new subject.
    """
    weights = sizes[truth] / np.bincount(truth)[truth]
    weights = (weights / weights.mean())[:, None] * (truth[:, None] != np.arange(len(sizes)))
    tally, stray = tallied(ranks, np.arange(len(sizes)), len(sizes), weights), recipe.rival_stray
    evidence = tally @ np.log((1 - stray) * (1 - membership(recipe.rival_steepness)) / (1 - SHARES[:, None]) + stray).T
    # An empty region may hold several subjects, so it speaks for no more than the usual size.
    return np.minimum(evidence, evidence[:, max(np.median(sizes), SHARES[0]) >= SHARES].max(axis=1, keepdims=True))


def _stratified(chances: Floats, count: int, rng: np.random.Generator) -> Floats:
    """(count, classes) sizes from each class's row of `chances`, by a Latin hypercube."""
    classes = np.arange(len(chances))[:, None]
    levels = (np.arange(1, count + 1) - rng.random((len(chances), count))) / count
    # One search serves all classes, as each one's ladder starts where the last one's ends.
    rungs = np.searchsorted((np.cumsum(shares(chances), axis=1) + classes).ravel(), levels + classes)
    return SHARES.take(rng.permuted(rungs - classes * len(SHARES), axis=1).T, mode="clip")
