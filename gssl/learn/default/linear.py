"""A linear model of words and phrases that imitates a learner's scores. It labels new texts and names reasons."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gssl.learn.default import structure, terms
from gssl.learn.default.algebra import (
    TINY,
    Floats,
    Mask,
    holders,
    log_shares,
    presence,
    ridge,
    row_sums,
    scaled,
    softmax,
    total,
)
from gssl.learn.default.blend import fit_weights
from gssl.learn.evidence import UNKNOWN, Evidence, Known

MAX_WEIGHTS = 1_000_000  # terms times classes
LEAST_TERMS = 5000
MAX_DOCUMENTS = 100_000
MAX_CHECK_CELLS = 200_000
SHARPNESS = 1.2  # the fit counts each disagreement with the scores as its own error, and so is too modest


@dataclass(frozen=True)
class Lexicon:
    """The terms that a linear model reads."""

    names: list[str]
    rows: sparse.csr_array  # documents by terms; see `reading`
    telling: Mask  # a word that is no stop word: without one, a text gets no label
    topical: Floats  # each term's weight in X
    wording: Floats  # and in A


@dataclass(frozen=True)
class Linear:
    """Scores are rows @ words, or with embeddings word_share * rows @ words + vectors @ dimensions + offsets."""

    words: Floats  # (terms, classes)
    dimensions: Floats  # (dimensions, classes); no rows if there are no embeddings
    offsets: Floats  # (classes,)
    word_share: float

    def probabilities(self, rows: sparse.csr_array, telling: Mask, vectors: Floats | None) -> Floats:
        """Zeros for a text that has neither a telling term nor a vector."""
        scores, readable = rows @ self.words, rows @ telling > 0
        if vectors is not None and len(self.dimensions):
            embedded = vectors.any(axis=1)
            scores[embedded] = self.word_share * scores[embedded] + vectors[embedded] @ self.dimensions + self.offsets
            readable |= embedded
        return softmax(SHARPNESS * scores, readable[:, None])


def reading(counts: sparse.csr_array) -> sparse.csr_array:
    """Which terms each text has, in rows of unit length."""
    return scaled(presence(counts), np.ones(counts.shape[1], np.float32), to_unit=True)


def lexicon(evidence: Evidence, known: Known, probabilities: Floats, *, with_phrases: bool = True) -> Lexicon:
    """The most frequent of the terms that a label reaches. A word of one document counts only if that is labelled."""
    words = evidence.derived(terms.words)
    phrases = evidence.derived(terms.phrases) if with_phrases else terms.Terms([], words.rows[:, :0])
    rows, extra = sparse.hstack([presence(words.rows), phrases.rows], "csr"), (0, len(phrases.names))
    seen = row_sums(probabilities).ravel() @ rows + (known.documents != UNKNOWN) @ rows
    kept = seen > 1.5
    kept[np.argsort(-seen, kind="stable")[max(LEAST_TERMS, MAX_WEIGHTS // known.n_classes) :]] = False
    found = terms.Terms(words.names + phrases.names, rows).keep(kept)
    wording = np.pad(np.ones(len(words.names), np.float32), extra, constant_values=structure.PHRASE_WEIGHT)[kept]
    return Lexicon(
        found.names,
        reading(found.rows),
        np.pad(~evidence.derived(terms.is_stop_word), extra)[kept],
        np.pad(evidence.derived(structure.topical).word_weights, extra)[kept],
        wording * np.sqrt(structure.idf(evidence, found.rows)),
    )


def imitate(evidence: Evidence, read: Lexicon, probabilities: Floats) -> Linear:
    """Three models of the words, and one of the embeddings, blended to match the documents left out of their fit."""
    classes, mass = probabilities.shape[1], evidence.derived(structure.document_mass)
    documents = np.random.default_rng(0).permutation(np.flatnonzero(probabilities.any(axis=1)))[:MAX_DOCUMENTS]
    check, fit = np.split(documents, [min(len(documents) // 5, MAX_CHECK_CELLS // classes)])
    rows, targets = read.rows[fit], probabilities[fit]
    weights = mass[fit] * targets.max(axis=1)

    def word_models(rows: sparse.csr_array, masses: Floats) -> list[Floats]:
        counts, documents = rows.T @ masses, holders(rows)
        trust = (documents / (documents + 1)).astype(np.float32)[:, None]
        found = [trust * by[:, None] * log_shares(by[:, None] * counts) for by in (read.topical, read.wording)]
        return [model - row_sums(model) / classes for model in found]

    scale = read.wording / 2
    fitted = scale[:, None] * ridge([scaled(rows, scale)], targets - 1 / classes, weights, 1, 8)[0]
    models = [*word_models(rows, mass[fit, None] * targets), fitted]
    views = np.stack([read.rows[check] @ model for model in models], axis=-1)
    mix = fit_weights(views, probabilities[check], np.array([1, 0.5, 3], np.float32))
    models = [*word_models(read.rows[documents], mass[documents, None] * probabilities[documents]), fitted]
    words = total(weight * model for weight, model in zip(mix, models, strict=True))
    if evidence.vectors is None:
        return Linear(words, np.zeros((0, classes), np.float32), np.zeros(classes, np.float32), 1)

    centre = weights @ evidence.vectors[fit] / (weights.sum() + TINY)
    sizes = weights @ targets / (weights.sum() + TINY)
    centred = evidence.vectors[fit] - centre
    dimensions = ridge([centred], targets - sizes, weights, 1, 15)[0] / np.sqrt(classes * sizes + 0.01)
    views = np.stack([views @ mix, (evidence.vectors[check] - centre) @ dimensions], axis=-1)
    word_share, weight = fit_weights(views, probabilities[check], np.array([0.5, 5], np.float32))
    return Linear(words, weight * dimensions, -weight * centre @ dimensions, float(word_share))
