"""The views: each carries the examples' classes to all documents in its own way, and returns standardised scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans

from gssl.learn.default import structure
from gssl.learn.default.algebra import (
    TINY,
    Floats,
    Mask,
    Rows,
    log_shares,
    ridge,
    shares,
    softmax,
    spread,
    standardized,
    unit,
)
from gssl.learn.default.examples import Examples
from gssl.learn.evidence import Evidence

SHARPNESS = 3
EMBEDDING_WEIGHT = 0.25
MAX_CLUSTERS, CLUSTER_SAMPLE = 10, 10_000
EVEN_ROUNDS, FREE_ROUNDS, WORDING_ROUNDS = 5, 3, 3
ROUNDS = EVEN_ROUNDS + FREE_ROUNDS + WORDING_ROUNDS


@dataclass(frozen=True)
class Spaces:
    """All that the views read, under the names that docs/method.md uses."""

    X: sparse.csr_array
    A: sparse.csr_array
    S: sparse.csr_array
    T: Floats
    V: Floats | None
    mass: Floats
    components: NDArray[np.int32]

    @classmethod
    def of(cls, evidence: Evidence) -> "Spaces":
        return cls(
            X=evidence.derived(structure.topical).rows,
            A=evidence.derived(structure.wording),
            S=structure.graph(evidence),
            T=evidence.derived(structure.smooth_topics),
            V=evidence.derived(structure.meanings),
            mass=evidence.derived(structure.document_mass),
            components=evidence.derived(structure.components),
        )


class Views:
    """The views for one set of examples."""

    def __init__(self, spaces: Spaces, examples: Examples, on_round: Callable[[], None]) -> None:
        self.spaces, self.examples, self.on_round = spaces, examples, on_round
        self.allowed: Mask = examples.allowed(spaces.components)
        # A document that is alone in its part of the corpus neither gives nor takes.
        self.reached: Mask = self.allowed.any(axis=1) & (np.bincount(spaces.components) > 1)[spaces.components]
        self.mass: Floats = spaces.mass * self.reached

    def all(self) -> dict[str, Floats]:
        X, A, T, V = self.spaces.X, self.spaces.A, self.spaces.T, self.spaces.V
        views = {"walk": self.walk(), "topic ridge": self.ridge([X, T], 1)}
        views["word ridge"], views["wording ridge"] = self.ridge([X], 0.5), self.ridge([A], 0.5)
        start = self.z(views["walk"] + 0.5 * self.centroids(T, self.examples.targets.toarray()))
        views["even rounds"] = self.even_rounds(self.z(start + self.matched_clusters()))
        views["free rounds"] = self.free_rounds(views["topic ridge"])
        views["wording rounds"] = self.wording_rounds(views["wording ridge"])
        if V is not None:
            views["embedding ridge"] = self.ridge([V], 0.5)
            views["embedding centroids"] = self.centroids(V, self.pinned(self.evened(views["even rounds"]), 0.1))
        return views

    def walk(self) -> Floats:
        """log of how often a random walk from a class's examples visits a document, over the class's average."""
        visits = spread(self.spaces.S, self.examples.targets.toarray(), 0.93, 12)
        return self.z(np.log(visits * (self.mass.sum() / (self.mass @ visits + TINY)) + 0.1))

    def ridge(self, parts: Sequence[Rows], penalty: float) -> Floats:
        """Ridge regression from the examples alone. Classes weigh the same, and each gets a direction of length 1."""
        targets, classes = self.examples.targets, self.examples.targets.shape[1]
        sizes = self.examples.sizes()
        weights = (targets.data * sizes.mean() / sizes[targets.col]).astype(np.float32)
        wanted = np.full((targets.nnz, classes), -1 / classes, np.float32)
        wanted[np.arange(targets.nnz), targets.col] += 1
        rows = [part[targets.row] for part in parts]
        used = [np.unique(part.indices) if sparse.issparse(part) else np.arange(part.shape[1]) for part in rows]
        rows = [part[:, columns] for part, columns in zip(rows, used, strict=True)]
        *found, intercept = ridge([*rows, np.full((targets.nnz, 1), 0.3, np.float32)], wanted, weights, penalty, 15)
        scores = 0.3 * intercept
        for part, columns, directions in zip(parts, used, found, strict=True):
            everywhere = np.zeros((part.shape[1], classes), np.float32)
            everywhere[columns] = directions
            scores = scores + part @ everywhere
        return self.z(scores / np.sqrt(sum(np.square(part).sum(axis=0) for part in [*found, intercept]) + TINY))

    def matched_clusters(self) -> Floats | float:
        """Clusters found without labels, matched one to one with the classes.

        A class's only example can be untypical and lead it astray; the match corrects it by elimination.
        Zero with more examples, and with many classes, where clusters and classes rarely coincide.
        """
        sizes, T = self.examples.sizes(), self.spaces.T
        if sizes.max() > 1 or len(sizes) > MAX_CLUSTERS:
            return 0
        sample = T[np.random.default_rng(0).permutation(np.flatnonzero(self.reached))[:CLUSTER_SAMPLE]]
        axes = np.linalg.eigh(sample.T @ sample)[1][:, -2 * len(sizes) :]
        points = np.unique(unit(sample @ axes).round(3), axis=0)
        if len(points) < 10 * len(sizes):
            return 0
        centres = KMeans(len(sizes), n_init=4, random_state=0).fit(points).cluster_centers_
        scores = self.z(T @ unit(centres @ axes.T).T)
        for _ in range(3):
            scores = self.even_round(self.evened(scores) * self.mass[:, None])
        return scores[:, linear_sum_assignment(self.examples.targets.tocsc().T @ scores, maximize=True)[1]]

    def even_rounds(self, scores: Floats) -> Floats:
        """Word rounds that pull the classes toward equal sizes."""
        for _ in range(EVEN_ROUNDS):
            self.on_round()
            scores = self.even_round(self.pinned(self.evened(scores), 0.05))
        return scores

    def even_round(self, masses: Floats) -> Floats:
        if self.spaces.V is not None:
            return self.topic_round(masses, self.spaces.V, EMBEDDING_WEIGHT)
        # Topics steady a few broad classes, but are too coarse for many.
        return self.topic_round(masses, self.spaces.T, min(0.5, 2 / masses.shape[1]))

    def free_rounds(self, scores: Floats) -> Floats:
        """Word rounds in which the classes find their own sizes: a class's score gains 0.7 log(size)."""
        bias: Floats = np.zeros(scores.shape[1], np.float32)
        for _ in range(FREE_ROUNDS):
            self.on_round()
            for _ in range(2):
                probabilities = softmax(SHARPNESS * scores + bias, self.allowed)
                bias = 0.7 * np.log(self.mass @ probabilities + 1)
            scores = self.topic_round(self.pinned(probabilities, 0.01), self.spaces.V, EMBEDDING_WEIGHT)
        return self.z(SHARPNESS * scores + bias)

    def wording_rounds(self, scores: Floats) -> Floats:
        """Word rounds on the wording alone, held close to the examples, for classes that are not subjects."""
        for _ in range(WORDING_ROUNDS):
            self.on_round()
            scores = self.through_words(self.spaces.A, self.pinned(self.evened(4 / 3 * scores, 0.22), 0.2))
        return scores

    def topic_round(self, masses: Floats, vectors: Floats | None, weight: float) -> Floats:
        """Through the words, plus the cosine to each class's mean vector, and then two steps along the graph."""
        scores = self.through_words(self.spaces.X, masses)
        if vectors is not None:
            scores += weight * self.centroids(vectors, masses)
        return self.z(spread(self.spaces.S, scores, 0.5, 2))

    def through_words(self, rows: sparse.csr_array, masses: Floats) -> Floats:
        """From documents to words and back: X log(X'P), with the columns of X'P smoothed into distributions."""
        return self.z(rows @ log_shares(rows.T @ masses))

    def centroids(self, vectors: Floats, masses: Floats) -> Floats:
        """The cosine to each class's mean vector."""
        return self.z(vectors @ unit(masses.T @ vectors).T)

    def evened(self, scores: Floats, pull: float = 1) -> Floats:
        """Probabilities after four of Sinkhorn's steps toward equal classes, each taken to the power `pull`."""
        probabilities = softmax(SHARPNESS * scores, self.allowed)
        factors: Floats = np.ones(scores.shape[1], np.float32)
        even = self.mass.sum() / scores.shape[1]
        for _ in range(4):
            sizes = (self.mass / (probabilities @ factors + TINY)) @ probabilities * factors
            factors *= ((even + TINY) / (sizes + 1e-3 * even + TINY)) ** pull
        return shares(probabilities * factors)

    def pinned(self, probabilities: Floats, share: float) -> Floats:
        return self.examples.pinned(probabilities, self.mass, share)

    def z(self, scores: Floats) -> Floats:
        scores[~self.reached] = 0
        return standardized(scores, self.mass)
