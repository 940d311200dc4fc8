"""What labels say about the sizes of the classes. Examples say nothing of them, but a random sample does."""

import numpy as np
from scipy import sparse
from scipy.special import expit

from gssl.arrays import TINY, Floats, Places, row_sums, shares
from gssl.methods.base import class_numbers
from gssl.methods.default.problem import Problem

WELL_LABELLED = 3  # labels in the median class, from which a class with a single one stands out
RESIZING_STEPS = 60
HARDNESS = 20  # probabilities to this power stand in for the winners, which have no slope


def with_sizes(problem: Problem, probabilities: Floats, hidden: Places, even: Floats) -> Floats:
    """Shift the classes' odds until the numbers of documents that they win agree with the labels' evidence.

    The rows of the `hidden` documents in `probabilities` were found without their own labels. `even` holds those
    rows under equal sizes.
    """
    labels = problem.labels
    rest = probabilities[~labels.observed & probabilities.any(axis=1)]
    if not len(rest) or probabilities.shape[1] < 2:
        return probabilities
    none = (1 - row_sums(rest)).clip(0)
    votes = np.hstack([rest, none]).astype(np.float64) ** HARDNESS
    predicted = shares(shares(votes).sum(axis=0)[:-1] + 0.5)

    weights, randomness = _sample_weights(problem)
    wanted = _shrunk(weights @ labels.documents, predicted)
    tested = hidden[probabilities[hidden].any(axis=1)]
    wanted = _within_errors(wanted, predicted, labels.documents[tested], probabilities[tested], weights[tested])
    wanted *= 1 - (1 - randomness) * _slip_chances(problem, hidden, even)
    if np.allclose(wanted, predicted):
        return probabilities

    factors = np.ones(votes.shape[1])
    for _ in range(RESIZING_STEPS):  # Sinkhorn's iteration
        won = ((1 / (votes @ factors)) @ votes * factors)[:-1]
        factors[:-1] *= (shares(wanted) * won.sum() + 0.25) / (won + 0.25)
    resized = shares(probabilities * (factors[:-1] ** (1 / HARDNESS)).astype(np.float32))
    return resized * row_sums(probabilities)


def _sample_weights(problem: Problem) -> tuple[Floats, float]:
    """Return how far each document's label counts as drawn at random, and how far a label outside a check does.

    The answers to a check count in full. The other labels count as far as they look like a run of rows.
    """
    labels = problem.labels
    is_answer = np.isin(labels.given, labels.check.drawn)
    others = labels.given[~is_answer]
    counts = labels.documents[others].sum(axis=0)
    randomness = _likeness_to_corpus(problem, others) * _unlikeness_to_quota(problem, counts) if len(others) else 0
    weights = np.zeros(len(labels.observed))
    weights[labels.given] = np.where(is_answer, 1, randomness)
    return weights, randomness


def _likeness_to_corpus(problem: Problem, documents: Places) -> float:
    """Return 1 if the documents' mean topics are as near the corpus's as a random sample's, and 0 for bulk hits."""
    topics = problem.features.topics
    sample = topics[problem.features.sample[: 4 * len(problem.sample)]]
    variances = sample.var(axis=0)
    varies = variances > TINY
    if not varies.any():
        return 0
    gaps = topics[documents].mean(axis=0) - topics.mean(axis=0)
    bias = len(documents) * np.mean(np.square(gaps[varies]) / variances[varies])  # about 1 for a random sample
    return float(max(bias, 1) ** -problem.recipe.bias_power)


def _unlikeness_to_quota(problem: Problem, counts: Floats) -> float:
    """Return 0 if the classes have about one number of labels, as when someone sets out to label ten of each.

    A class with fewer than the others may only have been begun, so only the counts above the median tell.
    """
    usual = np.median(counts)
    dispersion = 2 * np.mean(np.square(np.maximum(counts - usual, 0))) / max(usual, 1)  # about 1 by chance
    return float(max(0, 1 - problem.recipe.quota_dispersion / (dispersion + TINY)))


def _shrunk(counts: Floats, predicted: Floats) -> Floats:
    """Move the `predicted` shares toward those of the `counts`, as far as they differ by more than chance.

    This is James and Stein's estimator, with Pearson's statistic as the distance. As in Efron and Morris's limited
    translation, no share ends further than one standard error from that of its count.
    """
    size = counts.sum()
    expected = size * predicted
    distance = (np.square(counts - expected) / (np.maximum(expected, counts) + TINY)).sum()
    weight = max(0, 1 - (len(counts) - 1) / (distance + TINY))
    seen = counts / (size + TINY)
    shrunk = (1 - weight) * predicted + weight * seen
    smoothed = (counts + 1) / (size + 2)
    errors = np.sqrt(smoothed * (1 - smoothed) / (size + TINY))
    return shares(shrunk.clip(seen - errors, seen + errors))


def _within_errors(
    wanted: Floats, predicted: Floats, given: sparse.csr_array, held_out: Floats, weights: Floats
) -> Floats:
    """Return the `wanted` shares, with no class further from its `predicted` share than its errors can explain.

    `given` and `held_out` are (documents, classes): some labels, and their probabilities while they were hidden. A
    class may gain the share of those labels that it missed, and lose the share that it took from other classes. So a
    sample that is lopsided by chance moves nothing, as long as its labels were predicted.
    """
    answers = class_numbers(given)
    guesses = held_out.argmax(axis=1)
    errors = (answers != guesses) * weights / (weights.sum() + TINY)
    missed = np.bincount(answers, errors, len(predicted))
    taken = np.bincount(guesses, errors, len(predicted))
    return shares(wanted.clip(predicted - taken, predicted + missed))


def _slip_chances(problem: Problem, hidden: Places, even: Floats) -> Floats:
    """Return each class's chance to be a mistyped label, and not the first label of a new subject.

    Only a class with one label among well-labelled classes is in question. Given an equal share of the corpus, a
    mistyped class takes it from the others, and their hidden labels with it. A new subject leaves those alone.
    """
    labels = problem.labels
    recipe = problem.recipe
    counts = labels.documents.sum(axis=0)
    is_lone = (counts == 1) & ~labels.has_words & (np.median(counts) >= WELL_LABELLED)
    is_lone[len(labels.named) :] = False
    share = 1 / len(counts)
    stray = min(recipe.stray, share / 4)
    if_new = (1 - even) * (1 - stray) / (1 - share) + even * stray / share
    return is_lone * expit(recipe.slip_odds - np.log(if_new).sum(axis=0))
