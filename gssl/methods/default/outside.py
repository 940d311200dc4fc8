"""The documents outside the classes' own subjects. They are none of the classes, or belong to a broad one."""

from collections.abc import Sequence
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from gssl.arrays import TINY, Floats, Places, shares, softmax
from gssl.limits import NONE
from gssl.methods.base import class_numbers
from gssl.methods.default.broad import broad_class
from gssl.methods.default.likeness import with_likeness
from gssl.methods.default.problem import Problem
from gssl.methods.default.subjects import Competition
from gssl.methods.modularity import neighbour_agreement

# The numbers of unnamed subjects for each class that are tried, and the one that leaves next to nothing outside.
UNNAMED_PER_CLASS = 2.0 ** np.arange(-3, 6)
HARDLY_ANY = 2.0**-6
MOST_SUBJECTS = 70  # or ten for each class, if that is more
SUREST = 0.998  # of a probability from EM, which is too sure of itself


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
    broad = broad_class(problem)
    return Remainder(*broad) if broad else None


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
    if problem.labels.partial:
        opened = with_likeness(problem, opened, classes, remainder.owner)
    # Where only one side leads to a document, the fits know nothing that the stack does not.
    is_judged = problem.reached & probabilities[:, classes].any(axis=1)
    chance = remainder.chance * _worth_beside_stack(problem, remainder)
    mixed = probabilities + chance * is_judged[:, None].astype(np.float32) * (opened - probabilities)
    if remainder.owner is None:
        return mixed
    # Where the broad class wins even so, the stack's doubt comes only from sizes that do not suit such a class.
    is_surer = is_judged & (mixed.argmax(axis=1) == remainder.owner) & (outside > mixed[:, remainder.owner])
    mixed[is_surer] += remainder.chance * (opened - mixed)[is_surer]
    return mixed


def _worth_beside_stack(problem: Problem, remainder: Remainder) -> float:
    """Return how far the fits count. The more examples a broad class has, the better the stack knows it."""
    labels = problem.labels
    if remainder.owner is None or NONE in labels.classes:
        return 1
    examples = labels.documents.sum(axis=0)[remainder.owner]
    return float(min(1, problem.recipe.broad_worth / examples) ** problem.recipe.broad_fading)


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
        by_graph = _graph_evidence(problem, fit, len(classes), subjects)
        by_labels = _label_evidence(problem, outside, classes)
        return outside, by_graph + by_labels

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
    has answered `(none)` has been asked about those. Without such answers, the examples count for little, and
    those of a broad class for a few labels at most: hundreds of them would push all the other classes aside.
    """
    recipe = problem.recipe
    labels = problem.labels
    neighbours = problem.features.graph[labels.given]
    has_neighbours = neighbours.sum(axis=1) > 0
    around = ((neighbours @ outside) / (neighbours.sum(axis=1) + TINY)).clip(0, 1)
    is_named = np.isin(class_numbers(labels.documents)[labels.given], classes)
    named = np.log(1 - around[is_named & has_neighbours] + recipe.stray)
    others = np.log(around[~is_named & has_neighbours] + recipe.stray)
    if NONE in labels.classes:
        return float(named.sum() + others.sum())
    named_worth = min(1, recipe.example_worth / max(len(named), 1))
    others_worth = min(1, recipe.broad_worth / max(len(others), 1))
    return float(named_worth * named.sum() + others_worth * others.sum())
