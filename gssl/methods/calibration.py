"""Turning scores into probabilities that held-out documents bear out."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from gssl.arrays import Floats, row_sums, shares, softmax
from gssl.recipe import Recipe

LEAST_WEIGHT = 0.01  # times its prior. If every weight were zero, all classes would tie
MOST_DOUBT = 0.8  # with more, the classes of a document would come close to a tie


def fit_weights(scores: Floats, targets: Floats, prior: Floats, penalty: float, offsets: Floats | float = 0) -> Floats:
    """Return the positive (views,) weights w that minimise penalty |w - prior|^2 - sum(targets * log p).

    `scores` is (views, documents, classes), `targets` is (documents, classes), and p is the softmax of the weighted
    sum of the views plus the (classes,) `offsets`.
    """
    by_view = scores.reshape(len(scores), -1)
    targets = targets.astype(np.float32)
    document_weights = targets.sum(axis=1, keepdims=True)

    def loss_and_slope(weights: Floats) -> tuple[float, Floats]:
        probabilities = softmax((weights.astype(np.float32) @ by_view).reshape(targets.shape) + offsets)
        loss = penalty * np.square(weights - prior).sum() - (targets * np.log(probabilities)).sum(dtype=np.float64)
        slope = 2 * penalty * (weights - prior) + by_view @ (document_weights * probabilities - targets).ravel()
        return loss, slope

    bounds = [(LEAST_WEIGHT * weight, None) for weight in prior]
    found = minimize(loss_and_slope, prior, jac=True, bounds=bounds, options={"maxiter": 25, "ftol": 1e-5})
    return found.x.astype(np.float32)


def fit_odds(views: Floats, truth: Floats, prior: Floats, recipe: Recipe) -> tuple[Floats, Floats]:
    """Fit a logistic regression from the (documents, tags, views) scores to the (documents, tags) `truth`.

    Returns the positive (views,) weights, which all tags share, and each tag's intercept. An L2 penalty keeps the
    weights near their `prior`, and the intercepts near one that they share.
    """
    count = len(prior)
    tags = truth.shape[1]
    # The values are the weights, then the shared intercept, and then each tag's difference from that.
    start = np.concatenate([prior, [recipe.tag_intercept], np.zeros(tags)])
    penalties = np.append(np.full(count + 1, recipe.tag_pull), np.full(tags, 0.5 / recipe.tag_spread**2))

    def loss_and_slope(values: Floats) -> tuple[float, Floats]:
        odds = views @ values[:count] + values[count] + values[count + 1 :]
        errors = expit(odds) - truth
        gaps = values - start
        loss = (np.logaddexp(0, odds) - truth * odds).sum() + penalties @ gaps**2
        slope = np.concatenate([np.tensordot(errors, views, 2), [errors.sum()], errors.sum(axis=0)])
        return loss, slope + 2 * penalties * gaps

    bounds = [(0, None)] * count + [(None, None)] * (1 + tags)
    found = minimize(loss_and_slope, start, jac=True, bounds=bounds, options={"maxiter": 100}).x.astype(np.float32)
    return found[:count], found[count] + found[count + 1 :]


def with_doubt(probabilities: Floats, doubt: Floats) -> Floats:
    """Share each document's `doubt` evenly among the classes. That lowers its confidence, and keeps its label."""
    in_use = (probabilities.sum(axis=0) > 0).astype(np.float32)
    even = shares(in_use) * row_sums(probabilities)
    return probabilities + np.minimum(doubt, MOST_DOUBT)[:, None] * (even - probabilities)
