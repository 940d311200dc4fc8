"""The views: each carries the examples' classes to all documents in its own way, and returns standardised scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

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
EVEN_ROUNDS, FREE_ROUNDS, WORDING_ROUNDS = 5, 3, 3
ROUNDS = EVEN_ROUNDS + FREE_ROUNDS + WORDING_ROUNDS
EMBEDDING_SHARE = 1.0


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
        views = {"walk": self.walk(), "topic ridge": self.ridge([X, T], 1), "wording ridge": self.ridge([A], 0.5)}
        start = views["walk"] + 0.5 * self.centroids(T, self.examples.targets.toarray())
        views["even rounds"] = self.even_rounds(self.z(start))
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
        sizes = np.bincount(targets.col, targets.data, classes)
        weights = (targets.data * sizes.mean() / sizes[targets.col]).astype(np.float32)
        wanted = np.full((targets.nnz, classes), -1 / classes, np.float32)
        wanted[np.arange(targets.nnz), targets.col] += 1
        rows = [part[targets.row] for part in parts]
        used = [np.unique(part.indices) if sparse.issparse(part) else np.arange(part.shape[1]) for part in rows]
        rows = [part[:, columns] for part, columns in zip(rows, used, strict=True)]
        *found, intercept = ridge([*rows, np.full((targets.nnz, 1), 0.3, np.float32)], wanted, weights, penalty, 15)
        scores = 0.3 * intercept
        for part, columns, directions in zip(parts, used, found, strict=True):
            scores = scores + part[:, columns] @ directions
        return self.z(scores / np.sqrt(sum(np.square(part).sum(axis=0) for part in [*found, intercept]) + TINY))

    def even_rounds(self, scores: Floats) -> Floats:
        """Word rounds that pull the classes toward equal sizes."""
        for _ in range(EVEN_ROUNDS):
            scores = self.topic_round(self.pinned(self.evened(scores), 0.05))
        return scores

    def free_rounds(self, scores: Floats) -> Floats:
        """Word rounds in which the classes find their own sizes: a class's score gains 0.7 log(size)."""
        bias = np.zeros(scores.shape[1], np.float32)
        for _ in range(FREE_ROUNDS):
            for _ in range(2):
                probabilities = softmax(SHARPNESS * scores + bias, self.allowed)
                bias = 0.7 * np.log(self.mass @ probabilities + 1)
            scores = self.topic_round(self.pinned(probabilities, 0.01))
        return self.z(SHARPNESS * scores + bias)

    def wording_rounds(self, scores: Floats) -> Floats:
        """Word rounds on the wording alone, held close to the examples, for classes that are not subjects."""
        for _ in range(WORDING_ROUNDS):
            scores = self.through_words(self.spaces.A, self.pinned(self.evened(4 / 3 * scores, 0.22), 0.2))
        return scores

    def topic_round(self, masses: Floats) -> Floats:
        scores = self.through_words(self.spaces.X, masses)
        if self.spaces.V is not None:
            scores += EMBEDDING_SHARE * self.centroids(self.spaces.V, masses)
        return self.z(spread(self.spaces.S, scores, 0.5, 2))

    def through_words(self, rows: sparse.csr_array, masses: Floats) -> Floats:
        """From documents to words and back: X log(X'P), with the columns of X'P smoothed into distributions."""
        self.on_round()
        return self.z(rows @ log_shares(rows.T @ masses))

    def centroids(self, vectors: Floats, masses: Floats) -> Floats:
        """The cosine to each class's mean vector."""
        return self.z(vectors @ unit(masses.T @ vectors).T)

    def evened(self, scores: Floats, pull: float = 0.7) -> Floats:
        """Probabilities after four of Sinkhorn's steps toward equal classes, each taken to the power `pull`."""
        probabilities = softmax(SHARPNESS * scores, self.allowed)
        factors, even = np.ones(scores.shape[1], np.float32), self.mass.sum() / scores.shape[1]
        for _ in range(4):
            sizes = (self.mass / (probabilities @ factors + TINY)) @ probabilities * factors
            factors *= ((even + TINY) / (sizes + 1e-3 * even + TINY)) ** pull
        return shares(probabilities * factors)

    def pinned(self, probabilities: Floats, share: float) -> Floats:
        return self.examples.pinned(probabilities, self.mass, share)

    def z(self, scores: Floats) -> Floats:
        scores[~self.reached] = 0
        return standardized(scores, self.mass)
