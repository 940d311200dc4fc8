"""Lowering the confidence where no held-out label shows how often the method is right."""

import numpy as np
from scipy.optimize import brentq

from gssl.arrays import TINY, Floats, Places, row_sums, shares
from gssl.methods.default.problem import Problem

LEAST_POWER = 0.2  # of the probabilities; under it, the classes of a document would come close to a tie
ROUNDING = 1e-5  # what a sum of probabilities may be off by


def guessed_accuracy(problem: Problem, probabilities: Floats, view_agreement: float) -> float:
    """Guess, without any label, what share of the likeliest classes in (documents, classes) `probabilities` is right.

    Many labels are wrong where the views disagree, and where the labels cut through groups of like documents. The
    guess is `view_agreement`, plus the mean probability that a document's neighbours give to its label, less
    `sound_agreement`.
    """
    outcomes = _with_rest(probabilities)
    sample = problem.sample
    neighbours = shares(problem.features.graph[sample] @ outcomes)
    supports = neighbours[np.arange(len(sample)), outcomes[sample].argmax(axis=1)]
    is_judged = neighbours.any(axis=1) & problem.reached[sample]
    if not is_judged.any():
        return 1
    return float(view_agreement + supports[is_judged].mean() - problem.recipe.sound_agreement)


def tempered(problem: Problem, probabilities: Floats, hidden: Places, accuracy: float) -> Floats:
    """Raise the temperature until the mean confidence is at most `accuracy`, as far as no label is `hidden`.

    Held-out labels set the stack's confidence, but a name, a seed word or a class's only label cannot be held out.
    The confidence moves by the square of the share of the documents in such classes. No document's label changes.
    """
    sample = problem.sample[problem.reached[problem.sample]]
    is_untested = problem.labels.documents[hidden].sum(axis=0) == 0
    sizes = probabilities[sample].sum(axis=0)
    untested_share = sizes[is_untested].sum() / (sizes.sum() + TINY)
    if not untested_share:
        return probabilities

    outcomes = _with_rest(probabilities)

    def mean_confidence(power: float) -> float:
        return float(shares(outcomes[sample] ** np.float32(power)).max(axis=1).mean())

    excess = mean_confidence(1) - accuracy
    if excess <= 0:
        return probabilities
    wanted = mean_confidence(1) - untested_share**2 * excess
    power = LEAST_POWER
    if mean_confidence(LEAST_POWER) < wanted:
        power = brentq(lambda power: mean_confidence(power) - wanted, LEAST_POWER, 1, xtol=0.01)
    return shares(outcomes ** np.float32(power))[:, :-1]


def _with_rest(probabilities: Floats) -> Floats:
    """Add a column for the chance that a document has none of the classes. A row of zeros stays zeros."""
    totals = row_sums(probabilities)
    has_rest = (totals > 0) & (totals < 1 - ROUNDING)
    return np.hstack([probabilities, (1 - totals) * has_rest])
