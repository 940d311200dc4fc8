"""Expectation maximisation (EM) with a naive Bayes model of the terms, as in Nigam and others (2000).

Each round estimates every class's terms from the documents that are likely to be in it, and scores the documents
again by those terms. So the unlabelled documents teach words that no example has.

With the (documents, terms) matrix M, the (documents, classes) scores s and the neighbour graph S, a round is:

    E:  P = priors * exp(sharpness * s), in rows that sum to 1, with the labelled examples held to their classes
    M:  W = M' P, in columns that sum to 1
        u = z(M log(W + half of W's row mean + 0.1 / terms)) + topic_weight * z(cosine to each class's mean vector)
        s = z(u + S u)

z centres each row and scales all scores to unit deviation. The vectors are the documents' embeddings, or else their
topics. The cosines and the step over S are additions to the EM of that paper.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from gssl.arrays import TINY, Floats, relative_odds, shares
from gssl.methods.default.problem import Problem, cosines_to_means
from gssl.methods.naive_bayes import by_shared_words

PRIOR_STEPS = 4  # toward the priors of the classes, in each round


class Fit(NamedTuple):
    """What EM found. A document's probabilities are proportional to priors * exp(sharpness * scores)."""

    scores: Floats  # (documents, classes), standardised
    priors: Floats  # (classes,)
    probabilities: Floats  # (documents, classes)


def em(
    problem: Problem,
    terms: sparse.csr_array,
    start: Floats,
    *,
    examples: sparse.coo_array | None = None,
    sizes: Floats | None = None,
    smooth: bool = True,
    rounds: int | None = None,
) -> Fit:
    """Run EM on the (documents, terms) matrix `terms`, from the (documents, classes) scores `start`.

    The `examples` keep their classes throughout. They are the problem's unless others are given, and columns of
    `start` beyond theirs are subjects without a name. With `sizes`, each class is held to that share of the corpus,
    and otherwise the classes find their own. With `smooth`, a document also follows its topics and its neighbours,
    which suits classes that are subjects. The number of `rounds` is the recipe's unless another is given.
    """
    features = problem.features
    examples = problem.examples if examples is None else examples
    naive_bayes = by_shared_words(terms)
    vectors = features.smooth_topics if smooth and features.meanings is None else features.meanings

    fit = expectation(problem, start, sizes)
    for _ in range(rounds or problem.recipe.rounds):
        members = _members(problem, fit.probabilities, examples)
        scores = problem.standardised(naive_bayes(members))
        if vectors is not None:
            scores += problem.recipe.topic_weight * problem.standardised(cosines_to_means(vectors, members))
        if smooth:
            scores += features.graph @ scores
        fit = expectation(problem, problem.standardised(scores), sizes)
        problem.on_round()
    return fit


def expectation(problem: Problem, scores: Floats, sizes: Floats | None) -> Fit:
    """Turn scores into probabilities, under priors that give the classes the relative `sizes`.

    Those priors come from Sinkhorn's iteration. Without `sizes`, a class's prior is a power of the size that it has.
    """
    odds = relative_odds(problem.recipe.sharpness * scores)
    priors: Floats = np.ones(scores.shape[1], np.float32)
    for _ in range(PRIOR_STEPS):
        found = (problem.mass / (odds @ priors)) @ odds * priors
        if sizes is None:
            priors = (found + 1) ** problem.recipe.size_power
        else:
            wanted = sizes * found.sum() / sizes.sum()
            priors = (priors * (wanted + TINY) / (found + 1e-3 * wanted + TINY)).astype(np.float32)
    odds *= priors
    return Fit(scores, priors, shares(odds))


def _members(problem: Problem, probabilities: Floats, examples: sparse.coo_array) -> Floats:
    """Return how much each document teaches each class. A labelled example teaches its own class alone.

    It weighs no more than any other document. Labels that correct mistakes are untypical, and would lead EM astray.
    """
    members = probabilities * problem.mass[:, None]
    is_labelled = problem.labels.observed[examples.row]  # the others only stand for a seed word or a name
    members[examples.row[is_labelled]] = 0
    members[examples.row, examples.col] += examples.data
    return members
