"""Fitting a Predictor to a corpus's probabilities, so that new texts are labelled as like documents were."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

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
from gssl.features import Features
from gssl.methods.calibration import fit_odds, fit_weights
from gssl.methods.naive_bayes import log_shares
from gssl.methods.ridge import relevance
from gssl.model.predictor import NEVER, SHARPNESS, Predictor
from gssl.model.reading import Reading
from gssl.model.telling import TellingStopWords

MAX_WEIGHTS = 1_000_000  # terms times classes
LEAST_TERMS = 5000  # whatever those weights come to
LEAST_TERMS_A_CLASS = 25
MAX_DOCUMENTS = 100_000
MAX_HELD_OUT_CELLS = 200_000  # documents times classes
PENALTY = 1.2  # keeps the weights of the stacked models near their priors
WINNER_POWER = 3  # a fit to the probabilities at this power agrees more often with their winners
NEWTON_STEPS = 2  # of the correction; more of them only learn the corpus's accidents
CORRECTION_PENALTY = 0.5
CORRECTION_POWER = 1.3  # of the probabilities that it aims at, since a penalised fit falls short of them
CORRECTED_SCALE = 0.9  # of the corrected scores, which are surer than new texts bear out
LEAST_WORD_SHARE = 0.3  # beside embeddings; the correction to the words is divided by it


class _Terms(NamedTuple):
    """The words and phrases that a predictor keeps."""

    names: list[str]
    rows: sparse.csr_array  # (documents, terms) which ones each has, in unit rows
    telling: Mask  # (terms,) all but the stop words that are no evidence
    topical: Floats  # (terms,) their weights among the words of a subject
    wording: Floats  # (terms,) and in the wording of a text


class _Split(NamedTuple):
    """The documents to learn from. The models are fitted on most of them, and weighed on the others."""

    all: Places
    fitted: Places
    held_out: Places

    @classmethod
    def of(cls, usable: Mask, classes: int) -> "_Split":
        documents = np.random.default_rng(0).permutation(np.flatnonzero(usable))[:MAX_DOCUMENTS]
        held_out, fitted = np.split(documents, [min(len(documents) // 5, MAX_HELD_OUT_CELLS // classes)])
        return cls(documents, fitted, held_out)


def imitate_classes(
    features: Features, labelled: Mask, probabilities: Floats, *, for_reasons: bool = False
) -> Predictor:
    """Fit a predictor to the (documents, classes) `probabilities` of single labels.

    It stacks three models of the words, and one of the embeddings, to match documents that were left out of their fit.
    The models learn sharpened probabilities, and temperature scaling then restores the original confidence. Logistic
    regression on all documents then corrects the stack, so that it repeats the corpus's own labels.
    A predictor `for_reasons` has single words only, and no such correction, which would favour the rare ones.
    """
    present = probabilities.sum(axis=0) > 0
    if present.any() and not present.all():
        return imitate_classes(features, labelled, probabilities[:, present], for_reasons=for_reasons).widened(present)

    terms = _kept_terms(features, labelled, probabilities, with_phrases=not for_reasons)
    sharpened = shares(probabilities**WINNER_POWER)
    split = _Split.of(sharpened.sum(axis=1) > 0, sharpened.shape[1])
    words, bias, scores = _word_models(features, terms, sharpened, split)
    classes = sharpened.shape[1]
    no_dimensions = np.zeros((0, classes), np.float32)
    reading = Reading.of(features, labelled)
    stack = Predictor(
        reading, terms.names, terms.telling, words, no_dimensions, np.zeros(classes, np.float32), 1.0, bias
    )
    if features.vectors is not None:
        stack, scores = _with_embeddings(stack, scores, features, features.vectors, sharpened, split)

    (cooling,) = fit_weights(scores[None], probabilities[split.held_out], np.ones(1, np.float32), PENALTY)
    stack = stack.scaled(cooling)
    if not for_reasons:
        vectors = None if features.vectors is None else features.vectors[split.all]
        stack = _corrected(stack, terms.rows[split.all], vectors, probabilities[split.all], terms.wording)
    return replace(stack, words=_as_stored(stack.words))


def imitate_tags(
    features: Features, labelled: Mask, probabilities: Floats, cutoffs: Floats, *, for_reasons: bool = False
) -> Predictor:
    """Fit a predictor to the (documents, tags) `probabilities`, which gives each tag from its cut-off.

    Each tag has a ridge regression, whose scores are turned into odds that match documents left out of its fit.
    A predictor `for_reasons` has single words only.
    """
    terms = _kept_terms(features, labelled, shares(probabilities), with_phrases=not for_reasons)
    vectors = np.zeros((len(features), 0), np.float32) if features.vectors is None else features.vectors
    parts = terms.rows, vectors, np.ones((len(features), 1), np.float32)
    weights = np.where(labelled, 1, 0.5 * features.mass).astype(np.float32)

    def regression(some: Places) -> list[Floats]:
        relevances = relevance(terms.rows[some], probabilities[some], weights[some], features.recipe.least_relevance)
        scales = np.pad(
            terms.wording[:, None] / 2 * relevances, ((0, vectors.shape[1] + 1), (0, 0)), constant_values=0.7
        )
        return ridge([part[some] for part in parts], probabilities[some], weights[some], 1, 20, scales)

    split = _Split.of(probabilities.any(axis=1) | labelled, len(cutoffs))
    scores = total(part[split.held_out] @ slopes for part, slopes in zip(parts, regression(split.fitted), strict=True))
    prior = np.array([sum(features.recipe.tag_priors)])
    (slope,), intercepts = fit_odds(scores[:, :, None], probabilities[split.held_out], prior, features.recipe)

    words, dimensions, (constants,) = (slope * slopes for slopes in regression(split.all))
    bias = np.where(probabilities.any(axis=0), constants + intercepts, NEVER).astype(np.float32)
    reading = Reading.of(features, labelled)
    return Predictor(reading, terms.names, terms.telling, _as_stored(words), dimensions, 0 * bias, 1, bias, cutoffs)


def _word_models(features: Features, terms: _Terms, wanted: Floats, split: _Split) -> tuple[Floats, Floats, Floats]:
    """Stack two naive Bayes models, a ridge regression and the classes' sizes.

    Returns the (terms, classes) weights, the (classes,) bias, and the held-out documents' scores.
    """
    classes = wanted.shape[1]

    def naive_bayes(some: Places) -> list[Floats]:
        counts = terms.rows[some].T @ (features.mass[some, None] * wanted[some])
        seen = holders(terms.rows[some])
        trust = (seen / (seen + 1)).astype(np.float32)[:, None]
        models = [trust * by[:, None] * log_shares(by[:, None] * counts) for by in (terms.topical, terms.wording)]
        return [model - row_sums(model) / classes for model in models]

    targets = wanted[split.fitted]
    scale = terms.wording / 2
    weights = features.mass[split.fitted] * targets.max(axis=1)
    (slopes,) = ridge([scaled(terms.rows[split.fitted], scale)], targets - 1 / classes, weights, 1, 8)
    regression = scale[:, None] * slopes
    log_sizes = np.log(features.mass[split.all] @ wanted[split.all] + 1, dtype=np.float32)
    log_sizes -= log_sizes.mean()

    by_words = [terms.rows[split.held_out] @ model for model in [*naive_bayes(split.fitted), regression]]
    views = np.stack([*by_words, np.tile(log_sizes, (len(split.held_out), 1))])
    mix = fit_weights(views, wanted[split.held_out], np.array([1, 0.5, 3, 0], np.float32), PENALTY)
    models = [*naive_bayes(split.all), regression]
    words = total(weight * model for weight, model in zip(mix[:3], models, strict=True))
    return words, mix[3] * log_sizes, np.tensordot(mix, views, 1)


def _with_embeddings(
    stack: Predictor, scores: Floats, features: Features, vectors: Floats, wanted: Floats, split: _Split
) -> tuple[Predictor, Floats]:
    """Add a ridge regression on the embeddings to the `stack`, and to the `scores` of its held-out documents."""
    targets = wanted[split.fitted]
    weights = features.mass[split.fitted] * targets.max(axis=1)
    centre = weights @ vectors[split.fitted] / (weights.sum() + TINY)
    sizes = weights @ targets / (weights.sum() + TINY)
    (slopes,) = ridge([vectors[split.fitted] - centre], targets - sizes, weights, 1, 15)
    slopes = slopes / np.sqrt(len(sizes) * sizes + 0.01)

    views = np.stack([scores, (vectors[split.held_out] - centre) @ slopes])
    word_share, weight = fit_weights(views, wanted[split.held_out], np.array([0.5, 5], np.float32), PENALTY)
    word_share = max(word_share, LEAST_WORD_SHARE)
    stack = replace(stack, dimensions=weight * slopes, offsets=-weight * centre @ slopes, word_share=float(word_share))
    return stack, word_share * views[0] + weight * views[1]


def _corrected(
    predictor: Predictor, rows: sparse.csr_array, vectors: Floats | None, wanted: Floats, scale: Floats
) -> Predictor:
    """Take Newton steps of a logistic regression toward the `wanted` probabilities, from the predictor's weights.

    `rows` and `vectors` are the documents', and `scale` says how freely each term's weight may move.
    """
    wanted = shares(wanted**CORRECTION_POWER)
    parts: list[Rows] = [scaled(rows, scale / 2), *([] if vectors is None else [vectors])]
    for _ in range(NEWTON_STEPS):
        found = softmax(SHARPNESS * predictor.scores(rows, vectors))
        # The mean of the two stands for the loss's curvature, so no step is larger than 2.
        curvatures = (wanted + found) / 2 + 1e-4
        steps = ridge(parts, (wanted - found) / curvatures / SHARPNESS, curvatures, CORRECTION_PENALTY, 8)
        predictor = replace(
            predictor,
            words=predictor.words + scale[:, None] / 2 * steps[0] / predictor.word_share,
            dimensions=predictor.dimensions + (0 if vectors is None else steps[1]),
        )
    return predictor.scaled(CORRECTED_SCALE)


def _kept_terms(features: Features, labelled: Mask, probabilities: Floats, *, with_phrases: bool) -> _Terms:
    words, word_rows = features.words
    phrases, phrase_rows = features.phrases if with_phrases else ([], word_rows[:, :0])
    names = words + phrases
    rows = sparse.hstack([presence(word_rows), phrase_rows], "csr")
    kept = _frequent(rows, labelled, probabilities)
    rows = unit(rows[:, kept].sorted_indices())

    for_phrases = 0, len(phrases)
    telling = np.pad(~features.is_stop_word, for_phrases)
    telling[TellingStopWords.find(features, labelled, probabilities).places] = True
    topical = np.pad(features.word_weights, for_phrases)
    wording = np.where(kept < len(words), 1, features.recipe.phrase_weight).astype(np.float32)
    wording *= np.sqrt(features.idf(rows))
    return _Terms([names[i] for i in kept], rows, telling[kept], topical[kept], wording)


def _frequent(rows: sparse.csr_array, labelled: Mask, probabilities: Floats) -> Places:
    """Return the commonest of the terms that a label reaches. A term of one document needs that one labelled."""
    seen = (row_sums(probabilities).ravel() + labelled) @ rows
    classes = probabilities.shape[1]
    most = max(LEAST_TERMS, LEAST_TERMS_A_CLASS * classes, MAX_WEIGHTS // classes)
    commonest = np.argsort(-seen, kind="stable")[:most]
    return commonest[seen[commonest] > 1.5]  # in this order, products find more in the processor's cache


def _as_stored(weights: Floats) -> Floats:
    """Round the weights as a file does, so that a stored predictor answers alike."""
    return weights.astype(np.float16).astype(np.float32)
