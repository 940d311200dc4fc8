"""The documents outside the classes' own subjects. They are none of the classes, or belong to a broad one."""

from collections.abc import Sequence
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc

from gssl.arrays import TINY, Floats, Places, holders, row_sums, shares, softmax
from gssl.checks import NONE
from gssl.methods.base import class_numbers
from gssl.methods.default.em import neighbour_agreement
from gssl.methods.default.problem import Problem
from gssl.methods.default.subjects import Competition

# The numbers of unnamed subjects for each class that are tried, and the one that leaves next to nothing outside.
UNNAMED_PER_CLASS = 2.0 ** np.arange(-3, 6)
HARDLY_ANY = 2.0**-6
MOST_SUBJECTS = 70  # or ten for each class, if that is more
LEAST_EXAMPLES = 3  # for their coherence to be measured
LEAST_CHANCE = 0.3  # to be broad; a class has up to 0.28 where the coherences say nothing either way
SUREST = 0.998  # of a probability from EM, which is too sure of itself
MOST_DOUBT = 0.8  # with more, the classes of a document would come close to a tie


class Remainder(NamedTuple):
    """Who gets the documents outside the other classes' subjects."""

    owner: int | None  # a class's number, or None for no class
    chance: float  # that there are such documents


def remainder_of(problem: Problem) -> Remainder | None:
    """Return None if every class seems to be one subject, and the user did not say that some documents have none."""
    labels = problem.labels
    if NONE in labels.classes:
        return Remainder(labels.classes.index(NONE), 1)
    if labels.partial:
        return Remainder(None, 1)
    broad = _broad_class(problem)
    return broad if broad and broad.chance >= LEAST_CHANCE else None


def _broad_class(problem: Problem) -> Remainder | None:
    """Return the class whose examples least resemble each other, with its chance to be a broad one such as "other".

    A class's coherence is the mean cosine between the topics of two of its examples. That of a broad class is about
    zero, as for any two documents. That of a usual class is about as high as some other class's.
    """
    recipe = problem.recipe
    topics = problem.features.smooth_topics
    has_topics = topics.any(axis=1)  # an example such as "-" resembles nothing, and says nothing of its class's breadth
    counts = has_topics @ problem.labels.documents
    measured = np.flatnonzero(counts >= LEAST_EXAMPLES)
    if len(measured) < 2:
        return None
    given = problem.labels.documents[:, measured].astype(np.float32)
    pairs = counts[measured] * (counts[measured] - 1) / 2
    cosine_sums = (np.square(given.T @ topics).sum(axis=1) - given.T @ np.square(topics).sum(axis=1)) / 2
    # In units of the deviation of the cosine between two random documents, so that chance adds 1 / pairs of variance.
    sample = topics[problem.sample]
    coherence = np.maximum(cosine_sums / pairs, 0) / (np.linalg.norm(sample.T @ sample / len(sample)) + 1e-6)
    variances = 1 / pairs

    loosest = np.argmin(coherence + np.sqrt(variances))
    if _share_a_keyword(problem, given[:, [loosest]].tocoo().row):
        return None
    others = np.arange(len(measured)) != loosest
    if_broad = _normal_density(coherence[loosest], variances[loosest] + recipe.coherence_noise**2)
    spreads = variances[loosest] + variances[others] + np.square(recipe.coherence_spread * coherence[others])
    if_usual = _normal_density(coherence[loosest] - coherence[others], spreads).mean()
    odds = recipe.broad_odds / len(counts) * if_broad / (if_usual + TINY)
    odds = np.sqrt(odds)  # the densities are rough, so their evidence counts by half
    return Remainder(int(measured[loosest]), float(odds / (1 + odds)))


def _share_a_keyword(problem: Problem, documents: Places) -> bool:
    """Say whether most of the documents hold one word that chance does not explain, as the hits of a search do.

    Such hits may differ in all else, but nobody searches for a word to find examples of "other".
    """
    features = problem.features
    holders_here = holders(features.words.rows[documents])
    words = np.flatnonzero((holders_here > len(documents) / 2) & ~features.is_stop_word)
    corpus_shares = holders(features.words.rows)[words] / len(features)
    p_values = bdtrc(holders_here[words] - 1, len(documents), corpus_shares)  # the binomial distribution's tail
    return bool((p_values < 0.01 / len(holders_here)).any())  # with Bonferroni's correction


def _normal_density(gaps: Floats, variances: Floats) -> Floats:
    return np.exp(-np.square(gaps) / (2 * variances)) / np.sqrt(2 * np.pi * variances)


def with_remainder(
    problem: Problem,
    probabilities: Floats,
    remainder: Remainder,
    held_out: Sequence[tuple[Places, Problem]],
    pool: Executor,
) -> Floats:
    """Give each document's chance of lying outside the other classes to the remainder's owner.

    `probabilities` are the stack's. `held_out` holds each fold's documents with the problem that hides their labels.
    """
    classes = np.flatnonzero(np.arange(probabilities.shape[1]) != remainder.owner)
    outside, likeliest = _averaged_fits(problem, classes, pool)

    def while_hidden(fold: Places, hiding: Problem) -> Floats:
        return Competition(hiding, classes).fit(likeliest)[fold, len(classes) :].sum(axis=1)

    hidden = [pool.submit(while_hidden, fold, hiding) for fold, hiding in held_out]
    for (fold, _), found in zip(held_out, hidden, strict=True):
        outside[fold] = found.result()
    outside = outside.clip(1 - SUREST, SUREST)

    opened = np.zeros_like(probabilities)
    opened[:, classes] = shares(probabilities[:, classes]) * (1 - outside[:, None])
    if remainder.owner is not None:
        opened[:, remainder.owner] = outside
    # Where only one side leads to a document, the fits know nothing that the stack does not.
    is_judged = problem.reached & probabilities[:, classes].any(axis=1)
    return probabilities + remainder.chance * is_judged[:, None].astype(np.float32) * (opened - probabilities)


def _averaged_fits(problem: Problem, classes: Places, pool: Executor) -> tuple[Floats, float]:
    """Return each document's chance of lying outside the `classes`, and the likeliest number of subjects.

    How many subjects the corpus has is not known, so fits for several numbers are averaged by their evidence.
    """
    competition = Competition(problem, classes)
    unnamed_per_class = UNNAMED_PER_CLASS if problem.labels.partial else np.append(HARDLY_ANY, UNNAMED_PER_CLASS)
    counts = len(classes) * (1 + unnamed_per_class)
    counts = counts[counts <= max(MOST_SUBJECTS, 10 * len(classes))]

    def judged(subjects: float) -> tuple[Floats, float]:
        fit = competition.fit(subjects)
        outside = fit[:, len(classes) :].sum(axis=1)
        return outside, _graph_evidence(problem, fit, len(classes), subjects) + _label_evidence(
            problem, outside, classes
        )

    outsides, log_weights = zip(*pool.map(judged, counts), strict=True)
    weights = softmax(np.array([log_weights], np.float32))[0]
    return weights @ np.array(outsides), float(np.exp(weights @ np.log(counts)))


def _graph_evidence(problem: Problem, fit: Floats, classes: int, subjects: float) -> float:
    """Return a fit's log weight by the graph: a class ends where few neighbours lie across its border.

    Smaller classes always have more of their neighbours outside, and a prior for many subjects makes up for that.
    It counts in full if the user said that the classes are partial, and by half if a class only seems broad. A few
    `(none)` labels alone do not say that much of the corpus is outside, so they get no such prior.
    """
    recipe = problem.recipe
    labels = problem.labels
    inside, by_chance = neighbour_agreement(problem.features.graph, fit)
    beyond_chance = ((inside - by_chance) / (1 - by_chance + 1e-6))[:classes].mean()
    evidence = recipe.graph_weight * beyond_chance
    prior = recipe.partial_power * np.log(subjects)
    if labels.partial:
        return evidence + prior
    return evidence if NONE in labels.classes else evidence + prior / 2


def _label_evidence(problem: Problem, outside: Floats, classes: Places) -> float:
    """Return a fit's log weight by the labels: those of the `classes` should lie inside, and the others outside.

    A label is judged by its neighbours, since the fit knew the label itself. Clear examples lie inside under every
    fit, so they favour none. The answers that tell are those to documents on which the fits disagree, and a user who
    has answered `(none)` has been asked about those. Without such answers, the examples count for little.
    """
    recipe = problem.recipe
    labels = problem.labels
    neighbours = problem.features.graph[labels.given]
    has_neighbours = neighbours.sum(axis=1) > 0
    around = ((neighbours @ outside) / (neighbours.sum(axis=1) + TINY)).clip(0, 1)
    is_named = np.isin(class_numbers(labels.documents)[labels.given], classes)
    named = np.log(1 - around[is_named & has_neighbours] + recipe.stray)
    others = np.log(around[~is_named & has_neighbours] + recipe.stray)
    named_worth = 1 if NONE in labels.classes else min(1, recipe.example_worth / max(len(named), 1))
    return float(named_worth * named.sum() + others.sum())


def unfamiliarity(problem: Problem) -> Floats:
    """Return each document's chance of belonging to a subject that no example is near.

    A fourth of the corpus is given to unnamed subjects. One of them is unfamiliar as far as it holds fewer of the
    examples' neighbours than its size would lead one to expect.
    """
    classes = len(problem.labels.classes)
    fit = Competition(problem, np.arange(classes)).fit(classes * 4 / 3)
    near_examples = problem.examples.data @ shares(problem.features.graph[problem.examples.row] @ fit)
    sizes = problem.mass @ fit
    lack = 1 - shares(near_examples) / (shares(sizes) + TINY)
    found = fit[:, classes:] @ np.square(lack[classes:].clip(0, 1))
    return (found * problem.reached).astype(np.float32)


def with_doubt(probabilities: Floats, doubt: Floats) -> Floats:
    """Share each document's `doubt` evenly among its possible classes. That lowers its confidence, not its label."""
    possible = shares((probabilities > 0).astype(np.float32)) * row_sums(probabilities)
    return probabilities + np.minimum(doubt, MOST_DOUBT)[:, None] * (possible - probabilities)
