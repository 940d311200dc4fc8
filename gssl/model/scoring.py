"""Running any method within bounded memory, and supplying the scores that it leaves out."""

import numpy as np
from sklearn.utils import gen_batches

from gssl.arrays import TINY, Floats, presence, row_sums, shares
from gssl.features import Features
from gssl.methods.base import Labels, Method, Scores, with_given
from gssl.methods.default.evidence import examples
from gssl.model.predictor import Predictor
from gssl.progress import note, stage

FOLDS = 5
MAX_CELLS = 25_000_000  # documents times classes that a method is given
PREDICTED_CELLS = 20_000_000  # at a time


def complete_scores(method: Method, features: Features, labels: Labels) -> tuple[Floats, Floats, Floats]:
    """The three parts of Scores, with the given labels certain. All zeros if there are fewer than two classes."""
    classes = len(labels.classes)
    if classes < 2:
        return np.zeros(labels.documents.shape), np.zeros(labels.words.shape), np.zeros((len(labels.given), classes))
    scores = (_on_all if len(features) * classes <= MAX_CELLS else _on_sample)(method, features, labels)
    documents = with_given(scores.documents, labels.documents)
    words = _word_scores(features, documents) if scores.words is None else scores.words
    assert scores.held_out is not None
    return documents, with_given(words, labels.words), scores.held_out


def _on_all(method: Method, features: Features, labels: Labels) -> Scores:
    scores = method.scores(features, labels)
    if scores.held_out is not None:
        return scores
    held_out = np.zeros((len(labels.given), len(labels.classes)), np.float32)
    for fold in labels.folds(FOLDS):
        held_out[np.searchsorted(labels.given, fold)] = method.scores(features, labels.without(fold)).documents[fold]
    return Scores(scores.documents, scores.words, held_out)


def _on_sample(method: Method, features: Features, labels: Labels) -> Scores:
    """Learn on the classes' examples and random other documents. A predictor labels the rest."""
    classes, chosen = len(labels.classes), labels.observed.copy()
    chosen[examples(features, labels).row] = True
    size, others = MAX_CELLS // classes, np.random.default_rng(0).permutation(np.flatnonzero(~chosen))
    chosen[others[: max(size - chosen.sum(), size // 4)]] = True
    sample, rest = np.flatnonzero(chosen), np.flatnonzero(~chosen)
    note(f"With {classes:,} classes, the graph holds {len(sample):,} documents; their words label the rest.")
    part, labels = features.only(sample), labels.only(sample)
    scores, probabilities = _on_all(method, part, labels), np.zeros((len(features), classes), np.float32)
    probabilities[sample] = with_given(scores.documents, labels.documents)
    predictor = Predictor.fit(part, labels.observed, scores.documents)
    with stage("Labelling the rest", len(rest)) as advance:
        for batch in gen_batches(len(rest), PREDICTED_CELLS // classes) if len(rest) else ():
            block = features.only(rest[batch])
            probabilities[rest[batch]] = predictor.probabilities(block.texts, block.vectors)
            advance(len(block))
    return Scores(probabilities, held_out=scores.held_out)


def _word_scores(features: Features, documents: Floats) -> Floats:
    """The classes of a word's documents, as if all classes were of one size, and with one undecided document more."""
    counts = presence(features.weighted.DF).T @ documents
    seen = row_sums(counts)
    counts /= documents.sum(axis=0) + TINY
    counts = shares(counts)
    counts *= seen / (seen + 1)
    counts += (seen > 0) / (seen + 1) / documents.shape[1]
    return counts
