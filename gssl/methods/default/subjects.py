"""EM in which the classes compete with subjects that have no name, so that they cannot spread over the whole corpus."""

import numpy as np
from scipy import sparse

from gssl.arrays import Floats, Places, unit
from gssl.methods.default.em import em
from gssl.methods.default.problem import Problem, cosines_to_means

MOST_UNNAMED = 25  # subjects; each costs as much time as a class
K_MEANS_STEPS = 5


class Competition:
    """Some of a problem's classes, each taken for one subject, ready to compete with any number of unnamed ones."""

    def __init__(self, problem: Problem, classes: Places) -> None:
        features = problem.features
        self.problem = problem
        self.examples = sparse.coo_array(problem.examples.tocsc()[:, classes])
        starts = self.examples.toarray()
        # (documents, classes) how like each class's examples a document is, on a scale that needs no other class.
        self.likeness = (
            problem.z_scores(problem.walk(starts))
            + problem.z_scores(cosines_to_means(features.smooth_topics, starts))
            + problem.z_scores(cosines_to_means(features.topics, starts))
        )

    def fit(self, subjects: float) -> Floats:
        """Return (documents, classes and then unnamed subjects) probabilities, if the corpus has that many `subjects`.

        Each class starts with its likest 1 / `subjects` of the corpus and keeps that size, however its examples
        were chosen. The unnamed subjects start as clusters of the other documents. Documents that no label reaches
        belong to the last unnamed subject, and leave fewer subjects for the rest.
        """
        problem = self.problem
        classes = self.likeness.shape[1]
        reached_share = problem.mass.sum() / problem.features.mass.sum()
        subjects = max(subjects * reached_share, classes + 1e-3)
        unnamed = int(np.clip(round(subjects - classes), 1, MOST_UNNAMED))
        sizes = np.append(np.ones(classes), np.full(unnamed, (subjects - classes) / unnamed))

        leads = self.likeness - np.quantile(self.likeness[problem.sample], 1 - 1 / subjects, axis=0)
        is_left = leads.max(axis=1) <= 0
        topics = problem.features.smooth_topics
        centres = _k_means(topics[problem.sample[is_left[problem.sample]]], unnamed)
        first_guesses = np.where(is_left, classes + (topics @ centres.T).argmax(axis=1), leads.argmax(axis=1))
        start = problem.standardised(np.eye(classes + unnamed, dtype=np.float32)[first_guesses])
        fit = em(problem, problem.terms, start, examples=self.examples, sizes=sizes)
        fit.probabilities[~problem.reached] = np.arange(classes + unnamed) == classes + unnamed - 1
        return fit.probabilities


def _k_means(points: Floats, count: int) -> Floats:
    """Return `count` centres of unit length for points in a random order. With too few points, some are zeros.

    scikit-learn's KMeans would take longer to load than the whole method takes to run.
    """
    centres = np.zeros((count, points.shape[1]), np.float32)
    centres[: len(points)] = points[:count]
    for _ in range(K_MEANS_STEPS):
        members = np.eye(count, dtype=np.float32)[(points @ centres.T).argmax(axis=1)]
        centres = unit(members.T @ points)
    return centres
