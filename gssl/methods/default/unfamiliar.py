"""Subjects that no example is near. Their documents keep their best labels, with a low confidence."""

import numpy as np

from gssl.arrays import TINY, Floats, shares
from gssl.methods.default.problem import Problem
from gssl.methods.default.subjects import Competition

SUBJECTS_PER_CLASS = 4 / 3


def unfamiliarity(problem: Problem, probabilities: Floats) -> Floats:
    """Return each document's chance of belonging to a subject that no example is near.

    A fourth of the corpus is given to unnamed subjects. One of them is unfamiliar as far as it holds fewer of the
    examples' neighbours than it would if each class's examples lay evenly over that class, by the (documents, classes)
    `probabilities`. So a large class is not unfamiliar for having no more examples than a small one.
    """
    classes = len(problem.labels.classes)
    fit = Competition(problem, np.arange(classes)).fit(classes * SUBJECTS_PER_CLASS)
    near_examples = problem.examples.data @ shares(problem.features.graph[problem.examples.row] @ fit)
    examples_per_member = problem.examples.sum(axis=0) / (problem.mass @ probabilities + 1)
    expected = (problem.mass * (probabilities @ examples_per_member)) @ fit
    lack = 1 - shares(near_examples) / (shares(expected) + TINY)
    found = fit[:, classes:] @ np.square(lack[classes:].clip(0, 1))
    return (found * problem.reached).astype(np.float32)


def surprise(problem: Problem) -> float:
    """Return the chance that one of those subjects would hold an example, if it were a part of the classes.

    With one label a class, many subjects have none by chance, so their documents are less in doubt.
    """
    subjects = len(problem.labels.classes) * SUBJECTS_PER_CLASS
    return float(1 - np.exp(-problem.examples.sum() / subjects))
