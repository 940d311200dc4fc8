"""Stacking (Wolpert, 1992): the views are weighed by how well they predict labels that were hidden from them.

A view is one base learner's (documents, classes) scores. The probabilities are p = softmax(sum of w * view + offsets),
and the positive weights w minimise

    weight_penalty * |w - prior weights|^2 - worth * sum of log p(label) over the held-out labels

`worth` is at most 1, and discounts labels that are easier to predict than the rest of the corpus. In that fit, the
offsets are the logs of the classes' numbers of labels. In the result, they come from the classes' sizes.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gssl.arrays import Floats, Places
from gssl.methods.calibration import fit_weights
from gssl.methods.default.problem import Problem
from gssl.methods.default.views import Views


def stacked(problem: Problem, views: Views, folds: Sequence[Places], hidden_views: Sequence[Views]) -> Floats:
    """Return (documents, classes) probabilities, given that some class fits.

    `hidden_views` holds the views of each fold's documents, from the problem in which their labels were hidden.
    Those documents get the rows that they would have without their labels: even the weights come from other folds.
    """
    prior = np.mean([each.prior_weights for each in (views, *hidden_views)], axis=0)
    views = replace(views, prior_weights=prior)
    expected_errors = 1 - views.only(problem.sample).probabilities(prior).max(axis=1).mean()
    held_out = list(zip(folds, hidden_views, strict=True))

    probabilities = views.probabilities(_weights(problem, held_out, prior, expected_errors))
    for number, (fold, hidden) in enumerate(held_out):
        others = held_out[:number] + held_out[number + 1 :]
        probabilities[fold] = hidden.probabilities(_weights(problem, others, hidden.prior_weights, expected_errors))
    return probabilities


def _weights(
    problem: Problem, held_out: Sequence[tuple[Places, Views]], prior: Floats, expected_errors: float
) -> Floats:
    """Fit the views' weights to the held-out labels, as far as those stand for the corpus.

    The hits of one keyword predict each other with ease, by a view that knows little else. So labels count less if
    the prior weights get them wrong less often than `expected_errors`, the share that is expected in the corpus.
    """
    if not held_out:
        return prior
    recipe = problem.recipe
    given = problem.labels.documents
    targets = np.vstack([given[fold].toarray() * views.allowed for fold, views in held_out]).astype(np.float32)
    usable = targets.any(axis=1)
    if not usable.any():
        return prior
    scores = np.concatenate([views.scores for _, views in held_out], axis=1)[:, usable]
    targets = targets[usable]

    is_wrong = np.tensordot(prior, scores, 1).argmax(axis=1) != targets.argmax(axis=1)
    errors = (is_wrong.sum() + 0.5) / len(is_wrong)
    worth = min(1, errors / (expected_errors + 1e-6)) ** recipe.ease_power
    # With these offsets it is harmless that someone labelled more of one class.
    log_counts = np.log(given.sum(axis=0) + 0.5, dtype=np.float32)
    return fit_weights(scores, worth * targets, prior, recipe.weight_penalty, log_counts)
