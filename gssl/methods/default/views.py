"""The views. Each returns (documents, classes) scores, centred in each row and scaled to unit deviation."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans

from gssl.arrays import TINY, Floats, Mask, Rows, ridge, row_sums, shares, softmax, spread, unit
from gssl.features import Features
from gssl.methods.base import Labels, with_given
from gssl.methods.default.blend import Blend, View, prior_mix
from gssl.methods.default.evidence import examples, log_shares, through_groups

CLUSTER_SAMPLE = 10_000


class Views:
    """The views for one set of labels."""

    def __init__(self, features: Features, labels: Labels, on_round: Callable[[], None]) -> None:
        self.features, self.recipe, self.labels, self.on_round = features, features.recipe, labels, on_round
        self.examples, components = examples(features, labels), features.components
        present = np.zeros((components.max() + 1, len(labels.classes)), bool)
        present[components[self.examples.row], self.examples.col] = True
        self.allowed: Mask = present[components]  # a class needs an example in the document's part of the corpus
        self.reached: Mask = self.allowed.any(axis=1) & (np.bincount(components) > 1)[components]
        self.mass: Floats = features.mass * self.reached

    def blend(self) -> Blend:
        features, recipe = self.features, self.recipe
        walk, topic_ridge = self.walk(), self.ridge([features.topical, features.smooth_topics])
        wording_ridge = self.ridge([features.wording])
        start = self.standardised(walk + 0.5 * self.centroids(features.smooth_topics, self.examples.toarray()))
        even, free = self.even_rounds(self.standardised(start + self.matched_clusters())), self.free_rounds(topic_ridge)
        views = [
            View("walk", walk, recipe.walk_prior),
            View("topic ridge", topic_ridge, recipe.topic_ridge_prior),
            View("word ridge", self.ridge([features.topical]), recipe.word_ridge_prior),
            View("wording ridge", wording_ridge, recipe.wording_ridge_prior),
            View("even rounds", even, recipe.even_rounds_prior),
            View("free rounds", free, recipe.free_rounds_prior),
            View("wording rounds", self.wording_rounds(wording_ridge), recipe.wording_rounds_prior),
        ]
        if features.meanings is not None:
            centroids = self.centroids(features.meanings, self.anchored(self.evened(even), 0.1))
            views.append(View("embedding ridge", self.ridge([features.meanings]), recipe.embedding_ridge_prior))
            views.append(View("embedding centroids", centroids, recipe.embedding_centroids_prior))
        offsets = recipe.rarity_bonus / np.maximum(self.examples.sum(axis=0), 1)
        blend = Blend(views, self.allowed, offsets, prior_mix(features.graph, even, free, recipe))
        return self.with_links(blend) if features.groups else blend

    def with_links(self, blend: Blend) -> Blend:
        by_text = with_given(blend.probabilities(blend.prior), self.labels.documents)
        views, allowed = list(blend.views), blend.allowed
        for column, members in self.features.groups.items():
            scores, linked = through_groups(members, by_text)
            views.append(View(f"link {column}", scores, self.recipe.link_prior))
            allowed = allowed | linked
        return Blend(views, allowed, blend.offsets, blend.mix)

    def walk(self) -> Floats:
        """The log of how often a random walk from a class's examples visits a document, over the class's average."""
        visits = spread(self.features.graph, self.examples.toarray(), *self.recipe.walk)
        return self.standardised(np.log(visits * (self.mass.sum() / (self.mass @ visits + TINY)) + 0.1))

    def ridge(self, parts: Sequence[Rows]) -> Floats:
        """Ridge regression from the examples alone. Classes weigh the same, and each gets a direction of length 1."""
        targets, sizes = self.examples, self.examples.sum(axis=0)
        weights = (targets.data * sizes.mean() / sizes[targets.col]).astype(np.float32)
        wanted = np.full((targets.nnz, len(sizes)), -1 / len(sizes), np.float32)
        wanted[np.arange(targets.nnz), targets.col] += 1
        rows = [part[targets.row] for part in parts]
        used = [np.unique(part.indices) if sparse.issparse(part) else np.arange(part.shape[1]) for part in rows]
        rows = [part[:, columns] for part, columns in zip(rows, used, strict=True)]
        constant = np.full((targets.nnz, 1), 0.3, np.float32)
        *found, intercept = ridge([*rows, constant], wanted, weights, self.recipe.ridge_penalty * len(parts), 15)
        scores = constant[0] * intercept
        for part, columns, directions in zip(parts, used, found, strict=True):
            everywhere = np.zeros((part.shape[1], len(sizes)), np.float32)
            everywhere[columns] = directions
            scores = scores + part @ everywhere
        lengths = np.sqrt(sum(np.square(part).sum(axis=0) for part in [*found, intercept]) + TINY)
        return self.standardised(scores / lengths)

    def matched_clusters(self) -> Floats | float:
        """Clusters found without labels, matched one to one with the classes. Zero once a class has two examples.

        A class's only example can be untypical and lead it astray. The match corrects that by elimination.
        """
        sizes, topics = self.examples.sum(axis=0), self.features.smooth_topics
        if sizes.max() > 1 or len(sizes) > self.recipe.most_clusters:
            return 0
        sample = topics[np.random.default_rng(0).permutation(np.flatnonzero(self.reached))[:CLUSTER_SAMPLE]]
        axes = np.linalg.eigh(sample.T @ sample)[1][:, -2 * len(sizes) :]
        points = np.unique(unit(sample @ axes).round(3), axis=0)
        if len(points) < 10 * len(sizes):
            return 0
        centres = KMeans(len(sizes), n_init=4, random_state=0).fit(points).cluster_centers_
        scores = self.standardised(topics @ unit(centres @ axes.T).T)
        for _ in range(3):
            scores = self.even_round(self.evened(scores) * self.mass[:, None])
        return scores[:, linear_sum_assignment(self.examples.tocsc().T @ scores, maximize=True)[1]]

    def even_rounds(self, scores: Floats) -> Floats:
        """Word rounds that pull the classes toward equal sizes."""
        for _ in range(self.recipe.rounds[0]):
            self.on_round()
            scores = self.even_round(self.anchored(self.evened(scores), self.recipe.anchors[0]))
        return scores

    def even_round(self, masses: Floats) -> Floats:
        if self.features.meanings is not None:
            return self.topic_round(masses, self.features.meanings, self.recipe.embedding_weight)
        return self.topic_round(masses, self.features.smooth_topics, self.recipe.topic_weight / max(4, masses.shape[1]))

    def free_rounds(self, scores: Floats) -> Floats:
        """Word rounds in which the classes find their own sizes."""
        recipe = self.recipe
        bias: Floats = np.zeros(scores.shape[1], np.float32)
        for _ in range(recipe.rounds[1]):
            self.on_round()
            for _ in range(2):
                probabilities = softmax(recipe.sharpness * scores + bias, self.allowed)
                bias = recipe.size_power * np.log(self.mass @ probabilities + 1)
            masses = self.anchored(probabilities, recipe.anchors[1])
            scores = self.topic_round(masses, self.features.meanings, recipe.embedding_weight)
        return self.standardised(recipe.sharpness * scores + bias)

    def wording_rounds(self, scores: Floats) -> Floats:
        """Word rounds on the wording alone, held close to the examples, for classes that are not subjects."""
        for _ in range(self.recipe.rounds[2]):
            self.on_round()
            masses = self.anchored(self.evened(4 / 3 * scores, self.recipe.wording_pull), self.recipe.anchors[2])
            scores = self.through_words(self.features.wording, masses)
        return scores

    def topic_round(self, masses: Floats, vectors: Floats | None, weight: float) -> Floats:
        """Through the words, plus the cosine to each class's mean vector, and then along the neighbours."""
        scores = self.through_words(self.features.topical, masses)
        if vectors is not None:
            scores += weight * self.centroids(vectors, masses)
        return self.standardised(spread(self.features.graph, scores, *self.recipe.round_walk))

    def through_words(self, rows: sparse.csr_array, masses: Floats) -> Floats:
        """From the documents' (documents, classes) masses to their words, and back."""
        return self.standardised(rows @ log_shares(rows.T @ masses))

    def centroids(self, vectors: Floats, masses: Floats) -> Floats:
        """The cosine to each class's mean vector."""
        return self.standardised(vectors @ unit(masses.T @ vectors).T)

    def evened(self, scores: Floats, pull: float = 1) -> Floats:
        """Probabilities after four of Sinkhorn's steps toward equal classes, each taken to the power `pull`."""
        probabilities = softmax(self.recipe.sharpness * scores, self.allowed)
        factors: Floats = np.ones(scores.shape[1], np.float32)
        even = self.mass.sum() / scores.shape[1]
        for _ in range(4):
            sizes = (self.mass / (probabilities @ factors + TINY)) @ probabilities * factors
            factors *= ((even + TINY) / (sizes + 1e-3 * even + TINY)) ** pull
        return shares(probabilities * factors)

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
