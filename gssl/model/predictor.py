"""A linear model of words, phrases and embeddings that imitates a corpus's scores, and so labels new texts."""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from gssl.arrays import (
    TINY,
    Floats,
    Mask,
    Places,
    Rows,
    holders,
    presence,
    ridge,
    row_sums,
    scaled,
    shares,
    softmax,
    total,
    unit,
)
from gssl.errors import InputError
from gssl.features import Features, terms
from gssl.graph import Tokens
from gssl.methods.default.evidence import log_shares, relevance
from gssl.methods.default.stack import fit_weights
from gssl.methods.default.tags import fit_odds
from gssl.methods.default.unfamiliar import with_doubt
from gssl.model.reading import Reading
from gssl.model.telling import TellingStopWords

MAX_WEIGHTS = 1_000_000  # terms times classes
LEAST_TERMS, TERMS_A_CLASS = 5000, 25  # whatever those weights come to
MAX_DOCUMENTS = 100_000
MAX_CHECK_CELLS = 200_000
NEVER = -1000  # the score of a class that no document has
PENALTY = 1.2  # keeps the weights of its models near their priors
WINNER_POWER = 3  # a fit to the probabilities at this power agrees more often with their winners
NEWTON_STEPS = 2  # of the correction; more of them only learn the corpus's accidents
CORRECTION_PENALTY = 0.5
CORRECTION_POWER = 1.3  # of the probabilities that it aims at, since a penalised fit falls short of them
CORRECTED_SCALE = 0.9  # of the corrected scores, which are surer than new texts bear out
LEAST_WORD_SHARE = 0.3  # beside embeddings; the correction to the words is divided by it
SHARPNESS = 1.2  # the fit takes every disagreement with the scores for its own error, and so is too modest


@dataclass(frozen=True, eq=False)
class Predictor:
    """Scores are rows @ words, or for a text with a vector, word_share * that + vector @ dimensions + offsets.

    `bias` is a part of the words' scores. The last class may be none of these. A predictor is small, holds no text,
    and its bytes are part of the stored format.
    """

    reading: Reading
    names: list[str]  # of the terms
    telling: Mask  # (terms,) all words but the stop words that are no evidence: a text without one gets no label
    words: Floats  # (terms, classes)
    dimensions: Floats  # (dimensions, classes); no rows if there are no embeddings
    offsets: Floats  # (classes,)
    word_share: float
    bias: Floats | float = 0  # (classes,) for their sizes
    cutoffs: Floats | None = None  # (classes,) if they are tags, whose scores are log odds

    @classmethod
    def fit(
        cls, features: Features, labelled: Mask, probabilities: Floats, *, for_reasons: bool = False
    ) -> "Predictor":
        """Blend three models of the words, and one of the embeddings, to match documents left out of their fit.

        The models learn sharpened probabilities, and temperature scaling then restores the original confidence.
        Logistic regression on all documents then corrects the blend, so that it repeats the corpus's own labels.
        A predictor `for_reasons` has single words only, and no such correction, which would favour the rare ones.
        """
        if not (present := probabilities.sum(axis=0) > 0).all() and present.any():
            return cls.fit(features, labelled, probabilities[:, present], for_reasons=for_reasons)._widened(present)
        classes = probabilities.shape[1]
        names, rows, telling, topical, wording = _Terms.of(features, labelled, probabilities, not for_reasons)
        original = probabilities
        probabilities = shares(original**WINNER_POWER)

        def naive_bayes(some: Places) -> list[Floats]:
            """Two (terms, classes) models from those documents, under the weights of X and of A."""
            counts, seen = rows[some].T @ (features.mass[some, None] * probabilities[some]), holders(rows[some])
            trust = (seen / (seen + 1)).astype(np.float32)[:, None]
            found = [trust * by[:, None] * log_shares(by[:, None] * counts) for by in (topical, wording)]
            return [model - row_sums(model) / classes for model in found]

        documents = np.random.default_rng(0).permutation(np.flatnonzero(probabilities.any(axis=1)))[:MAX_DOCUMENTS]
        check, fit = np.split(documents, [min(len(documents) // 5, MAX_CHECK_CELLS // classes)])
        targets, scale = probabilities[fit], wording / 2
        weights = features.mass[fit] * targets.max(axis=1)
        regression = scale[:, None] * ridge([scaled(rows[fit], scale)], targets - 1 / classes, weights, 1, 8)[0]
        log_sizes = np.log(features.mass[documents] @ probabilities[documents] + 1, dtype=np.float32)
        log_sizes -= log_sizes.mean()
        by_words = [rows[check] @ model for model in [*naive_bayes(fit), regression]]
        views = np.stack([*by_words, np.tile(log_sizes, (len(check), 1))])
        mix = fit_weights(views, probabilities[check], np.array([1, 0.5, 3, 0], np.float32), PENALTY)
        words = total(
            weight * model for weight, model in zip(mix[:3], [*naive_bayes(documents), regression], strict=True)
        )

        scores = np.tensordot(mix, views, 1)
        dimensions, offsets, word_share = np.zeros((0, classes), np.float32), np.zeros(classes, np.float32), 1.0
        if (vectors := features.vectors) is not None:
            centre, sizes = (weights @ values / (weights.sum() + TINY) for values in (vectors[fit], targets))
            slopes = ridge([vectors[fit] - centre], targets - sizes, weights, 1, 15)[0] / np.sqrt(
                classes * sizes + 0.01
            )
            views = np.stack([scores, (vectors[check] - centre) @ slopes])
            word_share, weight = fit_weights(views, probabilities[check], np.array([0.5, 5], np.float32), PENALTY)
            word_share = max(word_share, LEAST_WORD_SHARE)
            dimensions, offsets = weight * slopes, -weight * centre @ slopes
            scores = word_share * views[0] + weight * views[1]

        (cooling,) = fit_weights(scores[None], original[check], np.ones(1, np.float32), PENALTY)
        blend = cls(
            Reading.of(features, labelled),
            names,
            telling,
            cooling * words,
            cooling * dimensions,
            cooling * offsets,
            float(word_share),
            cooling * mix[3] * log_sizes,
        )
        if not for_reasons:
            some_vectors = None if vectors is None else vectors[documents]
            blend = blend._corrected(rows[documents], some_vectors, original[documents], wording)
        return replace(blend, words=_as_stored(blend.words))

    def _corrected(self, rows: sparse.csr_array, vectors: Floats | None, wanted: Floats, scale: Floats) -> "Predictor":
        """Take Newton steps of a logistic regression toward the `wanted` probabilities, from these weights.

        `rows` and `vectors` are the documents', and `scale` says how freely each term's weight may move.
        """
        wanted = shares(wanted**CORRECTION_POWER)
        parts: list[Rows] = [scaled(rows, scale / 2), *([] if vectors is None else [vectors])]
        corrected = self
        for _ in range(NEWTON_STEPS):
            found = softmax(SHARPNESS * corrected._scores(rows, vectors))
            # The mean of the two stands for the loss's curvature, so no step is larger than 2.
            curvatures = (wanted + found) / 2 + 1e-4
            steps = ridge(parts, (wanted - found) / curvatures / SHARPNESS, curvatures, CORRECTION_PENALTY, 8)
            corrected = replace(
                corrected,
                words=corrected.words + scale[:, None] / 2 * steps[0] / self.word_share,
                dimensions=corrected.dimensions + (0 if vectors is None else steps[1]),
            )
        return corrected._scaled(CORRECTED_SCALE)

    def _scaled(self, factor: float) -> "Predictor":
        """Return a predictor whose scores are these times `factor`. It gives the same labels."""
        return replace(
            self,
            words=factor * self.words,
            dimensions=factor * self.dimensions,
            offsets=factor * self.offsets,
            bias=factor * self.bias,
        )

    @classmethod
    def of_tags(
        cls, features: Features, labelled: Mask, probabilities: Floats, cutoffs: Floats, *, with_phrases: bool = True
    ) -> "Predictor":
        """A ridge regression for each tag, with its odds matched to documents that were left out of the fit."""
        names, rows, telling, _, wording = _Terms.of(features, labelled, shares(probabilities), with_phrases)
        vectors = np.zeros((len(features), 0), np.float32) if features.vectors is None else features.vectors
        weights, ones = (
            np.where(labelled, 1, 0.5 * features.mass).astype(np.float32),
            np.ones((len(features), 1), np.float32),
        )

        def regression(some: Places) -> list[Floats]:
            scales = (
                wording[:, None]
                / 2
                * relevance(rows[some], probabilities[some], weights[some], features.recipe.least_relevance)
            )
            scales = np.pad(scales, ((0, vectors.shape[1] + 1), (0, 0)), constant_values=0.7)
            return ridge([rows[some], vectors[some], ones[some]], probabilities[some], weights[some], 1, 20, scales)

        documents = np.random.default_rng(0).permutation(np.flatnonzero(probabilities.any(axis=1) | labelled))[
            :MAX_DOCUMENTS
        ]
        check, fit = np.split(documents, [min(len(documents) // 5, MAX_CHECK_CELLS // len(cutoffs))])
        scores = total(
            part[check] @ slopes for part, slopes in zip((rows, vectors, ones), regression(fit), strict=True)
        )
        prior = np.array([sum(features.recipe.tag_priors)])
        (slope,), intercepts = fit_odds(scores[:, :, None], probabilities[check], prior, features.recipe)
        words, dimensions, (constants,) = (slope * slopes for slopes in regression(documents))
        bias = np.where(probabilities.any(axis=0), constants + intercepts, NEVER).astype(np.float32)
        reading = Reading.of(features, labelled)
        return cls(reading, names, telling, _as_stored(words), dimensions, 0 * bias, 1, bias, cutoffs)

    def _widened(self, present: Mask) -> "Predictor":
        """With further classes, which no text gets."""
        spreading, never = (
            np.eye(len(present), dtype=np.float32)[present],
            np.where(present, 0, NEVER).astype(np.float32),
        )
        words, dimensions, offsets, bias = (
            each @ spreading for each in (self.words, self.dimensions, self.offsets, np.asarray(self.bias))
        )
        return replace(self, words=words, dimensions=dimensions, offsets=offsets + never, bias=bias + never)

    def read(self, tokens: Tokens) -> sparse.csr_array:
        """(texts, terms) which terms each text has, in unit rows."""
        words, phrases = terms.split_unspaced(tokens.words, tokens.counts), terms.word_pairs(tokens, 1)
        places = np.array([self._places.get(name, -1) for name in words.names + phrases.names], np.int32)
        found = presence(sparse.hstack([words.rows, phrases.rows], "csr")[:, places >= 0])
        columns = places[places >= 0][found.indices]
        return unit(sparse.csr_array((found.data, columns, found.indptr), shape=(tokens.n_documents, len(self.names))))

    def probabilities(self, bodies: Sequence[str], vectors: Floats | None = None) -> Floats:
        """Return (texts, classes) for what counts of some texts, which `reading.bodies` gives.

        A row is zero if the text has neither a telling term nor a vector.
        """
        tokens = self.reading.tokens(bodies)
        rows = self.read(tokens)
        readable = rows @ self.telling > 0
        if vectors is not None:
            if vectors.shape[1] != (width := len(self.dimensions)):
                raise InputError(f"These vectors have {vectors.shape[1]} dimensions, but the corpus's have {width}.")
            readable |= vectors.any(axis=1)
        scores = self._scores(rows, vectors)
        is_foreign = self.reading.are_foreign(tokens)
        if self.cutoffs is not None:
            return expit(scores).clip(TINY) * (readable & ~is_foreign)[:, None]
        has_documents = np.asarray(self.bias) > NEVER / 2
        found = softmax(SHARPNESS * scores, readable[:, None] & has_documents)
        found[is_foreign] = with_doubt(found[is_foreign], np.ones(is_foreign.sum(), np.float32))
        return found

    def _scores(self, rows: sparse.csr_array, vectors: Floats | None) -> Floats:
        scores = rows @ self.words + self.bias
        if vectors is not None:
            embedded = vectors.any(axis=1)
            scores[embedded] = self.word_share * scores[embedded] + vectors[embedded] @ self.dimensions + self.offsets
        return scores

    def to_bytes(self) -> bytes:
        file, header = io.BytesIO(), json.dumps([self.reading.as_json(), self.names, self.word_share]).encode()
        arrays = (self.telling, self.words.astype(np.float16), self.dimensions, self.offsets, self.bias)
        np.savez_compressed(
            file, np.frombuffer(header, np.uint8), *arrays, *([] if self.cutoffs is None else [self.cutoffs])
        )
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Predictor":
        """Format 1 has no bias, and only tags have cut-offs."""
        header, telling, words, dimensions, offsets, *more = np.load(io.BytesIO(data), allow_pickle=False).values()
        reading, names, word_share = json.loads(header.tobytes())
        return cls(
            Reading.from_json(reading), names, telling, words.astype(np.float32), dimensions, offsets, word_share, *more
        )

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}


class _Terms(NamedTuple):
    """Those that a predictor keeps."""

    names: list[str]
    rows: sparse.csr_array  # (documents, terms) which ones each has, in unit rows
    telling: Mask
    topical: Floats  # their weights in X
    wording: Floats  # and in A

    @classmethod
    def of(cls, features: Features, labelled: Mask, probabilities: Floats, with_phrases: bool) -> "_Terms":
        words, rows = features.words
        phrase_names, phrases = features.phrases if with_phrases else ([], rows[:, :0])
        names, rows, extra = (
            words + phrase_names,
            sparse.hstack([presence(rows), phrases], "csr"),
            (0, phrases.shape[1]),
        )
        kept = _frequent(rows, labelled, probabilities)
        rows, telling = unit(rows[:, kept].sorted_indices()), np.pad(~features.is_stop_word, extra)
        telling[TellingStopWords.find(features, labelled, probabilities).places] = True
        wording = np.where(kept < len(words), 1, features.recipe.phrase_weight).astype(np.float32)
        wording *= np.sqrt(features.idf(rows))
        return cls([names[i] for i in kept], rows, telling[kept], np.pad(features.word_weights, extra)[kept], wording)


def _as_stored(weights: Floats) -> Floats:
    """So that a stored predictor answers alike."""
    return weights.astype(np.float16).astype(np.float32)


def _frequent(rows: sparse.csr_array, labelled: Mask, probabilities: Floats) -> Places:
    """The commonest of the terms that a label reaches. A term of one document counts only if that is labelled."""
    seen = (row_sums(probabilities).ravel() + labelled) @ rows
    classes = probabilities.shape[1]
    commonest = np.argsort(-seen, kind="stable")[: max(LEAST_TERMS, TERMS_A_CLASS * classes, MAX_WEIGHTS // classes)]
    return commonest[seen[commonest] > 1.5]  # in this order, products find more in the processor's cache
