"""Running any method within bounded memory, and supplying the scores that it leaves out."""

import zlib
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from gssl.arrays import Floats, shares, slices
from gssl.checks import NONE
from gssl.errors import some
from gssl.features import Features
from gssl.methods.base import Labels, Method, Scores, with_given
from gssl.methods.default.evidence import examples
from gssl.methods.default.method import Default
from gssl.model import shelves
from gssl.model.decision import telling_columns, with_no_tag, with_none
from gssl.model.predictor import Predictor
from gssl.model.settings import LearningSettings
from gssl.model.telling import with_stop_word_evidence
from gssl.progress import note, stage

FOLDS = 5
CHECK_PARTS = 3  # each costs a run of the method, and its model learns from the answers in the others
MAX_CELLS = 25_000_000  # documents times classes that a method is given
PREDICTED_CELLS = 20_000_000  # at a time


class Completed(NamedTuple):
    """The three parts of Scores, with the given labels certain, and with a last column for none of the classes."""

    documents: Floats
    words: Floats | None
    held_out: Floats


def complete_scores(settings: LearningSettings, features: Features, labels: Labels) -> Completed:
    """With a check, the corpus is cut into parts by its texts alone, and each is labelled by a model that lacks that
    part's answers.

    A checked document is then scored exactly as its unchecked fellows are, and the check's figures hold for these very
    labels. A model that learned from all answers could not be tested by any of them.
    """
    answers = (drawn := labels.check.drawn)[labels.observed[drawn]]
    if not len(answers):
        return _by_one_model(settings, features, labels)
    parts = np.array([zlib.crc32(text.encode(errors="replace")) % CHECK_PARTS for text in features.texts])
    documents, words = _no_scores(labels).documents, None
    for part in range(CHECK_PARTS):
        known, rows = labels.without(answers[parts[answers] == part]), parts == part
        found = _by_one_model(settings, features, known)
        found.documents[known.given] = found.held_out
        documents[rows] = found.documents[rows]
        if found.words is not None:
            words = found.words if words is None else words + found.words
    held_out = documents[labels.given]
    words = None if words is None else with_given(shares(words), labels.words)
    return Completed(with_given(documents, labels.documents), words, held_out)


def lack_of_classes(labels: Labels, settings: LearningSettings) -> str | None:
    if labels.tags and not settings.is_default:
        return f"The method {settings.method!r} gives a document one class. For tags, choose the method 'default'."
    declared, labels = labels.declared, labels.in_use()[0]
    if declared and not labels.named:
        cause = "No text holds a telling word of the names" if settings.is_default else "This method cannot use names"
        return (
            f"{cause} ({some(declared)}). Describe the classes in words that the texts use, or label a few documents."
        )
    if not labels.named:
        found = f"Every label is {NONE}" if labels.classes else "Nothing has a label"
        return f"{found}. Label at least one document for each class, give seed words, or name the classes."
    if len(labels.classes) == 1 and not settings.is_default:
        return f"Every label is {labels.classes[0]!r}, and the method {settings.method!r} needs two or more classes."
    return None


def columns_in_use(labels: Labels) -> list[int]:
    """Those of the classes that something leads to, and the last one."""
    used, numbers = labels.in_use()
    return [*numbers[: len(used.named)].tolist(), len(labels.named)]


def widened(part: Floats, columns: list[int], width: int) -> Floats:
    """With zeros outside these columns."""
    if len(columns) == width:
        return part
    whole = np.zeros((len(part), width), np.float32)
    whole[:, columns] = part
    return whole


def _by_one_model(settings: LearningSettings, features: Features, labels: Labels) -> Completed:
    """A class that nothing leads to takes no part."""
    method, used = settings.make_method(), labels.in_use()[0]
    if lack_of_classes(labels, settings):
        return _no_scores(labels)
    used = replace(used, partial=settings.partial or len(used.named) == 1)
    documents, words, held_out = _completed(method, features, used)
    widen = partial(widened, columns=columns_in_use(labels), width=len(labels.named) + 1)
    return Completed(widen(documents), None if words is None else widen(words), widen(held_out))


def _completed(method: Method, features: Features, labels: Labels) -> Completed:
    is_wide = isinstance(method, Default) and shelves.are_needed(features, labels)
    scores = (
        shelves.by_shelves(partial(_bounded, method), features, labels)
        if is_wide
        else _bounded(method, features, labels)
    )
    assert scores.held_out is not None
    named, complete = len(labels.named), with_no_tag if labels.tags else with_none
    documents = complete(with_given(scores.documents, labels.documents), named)
    words = None if scores.words is None else with_given(with_none(scores.words, named), labels.words)
    if not labels.tags:
        documents = with_stop_word_evidence(features, labels.observed, documents)
    return Completed(documents, words, complete(scores.held_out, named))


def _no_scores(labels: Labels) -> Completed:
    """Where there is nothing to learn yet."""
    documents, held_out = (
        np.zeros((rows, len(labels.named) + 1), np.float32) for rows in (len(labels.observed), len(labels.given))
    )
    return Completed(documents, None, held_out)


def _bounded(method: Method, features: Features, labels: Labels) -> Scores:
    return (_on_all if len(features) * len(labels.classes) <= MAX_CELLS else _on_sample)(method, features, labels)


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
    if labels.tags:
        predictor = Predictor.of_tags(part, labels.observed, probabilities[sample], np.zeros(classes, np.float32))
    else:
        predictor = Predictor.fit(part, labels.observed, telling_columns(with_none(probabilities[sample], classes)))
    with stage("Labelling the rest", len(rest)) as advance:
        for batch in slices(len(rest), PREDICTED_CELLS // classes):
            block = features.only(rest[batch])
            probabilities[rest[batch]] = predictor.probabilities(block.texts, block.vectors)[:, :classes]
            advance(len(block))
    return Scores(probabilities, held_out=scores.held_out)
