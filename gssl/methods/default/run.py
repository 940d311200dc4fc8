"""A corpus under one set of labels, and the steps from which the views and the cores are built."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from gssl.arrays import TINY, Floats, Mask, relative_odds, row_sums, shares, spread, unit
from gssl.features import Features
from gssl.methods.base import Labels
from gssl.methods.default.evidence import by_shared_words, examples
from gssl.methods.default.ranks import ranks

RANK_SAMPLE = 5000
LEAST_UNLABELLED = 30


class Run:
    def __init__(self, features: Features, labels: Labels, on_round: Callable[[], None]) -> None:
        self.features, self.recipe, self.labels, self.on_round = features, features.recipe, labels, on_round
        self.examples, components = examples(features, labels), features.components
        present = np.zeros((components.max() + 1, len(labels.classes)), bool)
        present[components[self.examples.row], self.examples.col] = True
        self.allowed: Mask = present[components]  # a class needs an example in the document's part of the corpus
        self.reached: Mask = self.allowed.any(axis=1) & (np.bincount(components) > 1)[components]
        self.mass: Floats = features.mass * self.reached
        sample = features.sample[self.reached[features.sample]]
        unlabelled = sample[~labels.observed[sample]]
        # The documents among which ranks are taken, and whose classes' sizes are sought.
        self.reference = (unlabelled if len(unlabelled) >= LEAST_UNLABELLED else features.sample)[:RANK_SAMPLE]
        self.visits = self.walk()

    @cached_property
    def through_gist(self) -> Callable[[Floats], Floats]:
        """From the documents' (documents, classes) masses to their words, and back."""
        return by_shared_words(self.features.gist)

    def walk(self) -> Floats:
        """The log of how often a random walk from a class's examples visits a document, over the class's average."""
        visits = spread(self.features.graph, self.examples.toarray(), *self.recipe.walk)
        return np.log(visits * (self.mass.sum() / (self.mass @ visits + TINY)) + 0.1)

    def start(self) -> Floats:
        """Scores for the rounds to start from: the walk, and the cosine to the examples in T."""
        centroids = self.centroids(self.features.smooth_topics, self.examples.toarray())
        return self.standardised(self.standardised(self.visits.copy()) + 0.5 * centroids)

    def even_round(self, masses: Floats) -> Floats:
        if self.features.meanings is not None:
            return self.topic_round(masses, self.features.meanings, self.recipe.embedding_weight)
        weight = float(np.interp(masses.shape[1], *np.transpose(self.recipe.topic_weights)))
        return self.topic_round(masses, self.features.smooth_topics, weight)

    def topic_round(self, masses: Floats, vectors: Floats | None, weight: float) -> Floats:
        """Through the words, plus the cosine to each class's mean vector, and then along the neighbours."""
        scores = self.through_gist(masses)
        if vectors is not None and weight:
            scores = self.standardised(scores) + weight * self.centroids(vectors, masses)
        return self.standardised(spread(self.features.graph, scores, *self.recipe.round_walk))

    def centroids(self, vectors: Floats, masses: Floats) -> Floats:
        """The cosine to each class's mean vector."""
        return self.standardised(vectors @ unit(masses.T @ vectors).T)

    def evened(self, scores: Floats, sizes: Floats, pull: float = 1) -> Floats:
        """Probabilities after four of Sinkhorn's steps toward the relative `sizes`, each to the power `pull`."""
        unnamed = scores.shape[1] - self.allowed.shape[1]
        allowed = np.pad(self.allowed, ((0, 0), (0, unnamed)), constant_values=True) if unnamed else self.allowed
        odds = relative_odds(self.recipe.sharpness * scores, allowed)
        factors: Floats = np.ones(scores.shape[1], np.float32)
        wanted = self.mass.sum() * sizes / sizes.sum()
        for _ in range(4):
            found = (self.mass / (odds @ factors + TINY)) @ odds * factors
            factors *= ((wanted + TINY) / (found + 1e-3 * wanted + TINY)) ** pull
        odds *= factors
        return shares(odds)

    def anchored(self, probabilities: Floats, share: float) -> Floats:
        """Each document's mass by class. The examples keep their classes, and weigh at least `share` of the corpus."""
        masses = probabilities * self.mass[:, None]
        masses[self.labels.observed] = 0
        boost = max(1, share * self.mass.sum() / self.examples.data.sum())
        masses[self.examples.row, self.examples.col] += boost * self.examples.data
        return masses

    def standardised(self, scores: Floats) -> Floats:
        scores[~self.reached] = 0
        scores -= row_sums(scores) / scores.shape[1]
        scores /= np.sqrt((self.mass @ np.square(scores)).mean() / (self.mass.sum() + TINY)) + 1e-6
        return scores

    def z_scores(self, scores: Floats) -> Floats:
        """Each column in deviations from its mean."""
        sample = scores[self.reference]
        return (scores - sample.mean(axis=0)) / (sample.std(axis=0) + 1e-6)

    def ranked(self, scores: Floats) -> Floats:
        return ranks(scores, self.reference)
