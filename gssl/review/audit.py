"""The given labels, and a teacher's answers, that the rest of the corpus contradicts."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from gssl.arrays import Floats, Mask, Places
from gssl.limits import NONE
from gssl.model.model import Model
from gssl.model.results import Doubt, DoubtedAnswer
from gssl.model.tasks.tags import Tags
from gssl.review.reasons import heaviest


class _Tested(NamedTuple):
    """Labels of one source, each beside what its document would be without it."""

    documents: Places
    truth: Mask  # (these documents, outcomes) where a label has the class
    hidden: Floats  # (these documents, outcomes) the probabilities while it was hidden


def audit(model: Model, top: int) -> list[Doubt]:
    """Return the `top` labels that are predicted otherwise while they are hidden, the clearest cases first.

    A person's labels come before any answer of a teacher, since they weigh more.
    """
    top = max(top, 0)
    # Mending only those answers to a check that the model disputes would flatter it.
    check = model.labels.check
    may_be_doubted = ~np.isin(np.arange(len(model.ids)), np.setdiff1d(check.drawn, check.given))
    is_alone = model.labels.has_theme_alone
    doubts = _doubted(model, _given(model), may_be_doubted & ~is_alone, top)
    if model.themes and not model.labels.tags:  # a theme alone is doubted only for another theme
        doubts += _doubted(model.themes, _given(model.themes), may_be_doubted & is_alone, top)
        doubts.sort(key=lambda doubt: -doubt.score)
    if model.labels.answers is not None:
        doubts += map(DoubtedAnswer._make, _doubted(model, _answers(model), may_be_doubted, top))
    return doubts[:top]


def _given(model: Model) -> _Tested:
    given = model.labels.given
    return _Tested(given, _by_outcome(model, model.labels.documents[given].toarray()), model.held_out)


def _answers(model: Model) -> _Tested:
    """An answer has a fixed share of its document's probabilities, and the rest is what the graph says."""
    assert model.labels.answers is not None
    answered = np.flatnonzero(model.labels.is_answered)
    truth = _by_outcome(model, model.labels.answers[answered].toarray())
    share = model.features.recipe.answer_share
    return _Tested(answered, truth, (model.probabilities[answered] - share * truth).clip(0) / (1 - share))


def _by_outcome(model: Model, by_class: Floats) -> Mask:
    return np.pad(by_class > 0, ((0, 0), (0, len(model.outcomes) - by_class.shape[1])))


def _doubted(model: Model, tested: _Tested, may_be_doubted: Mask, top: int) -> list[Doubt]:
    if isinstance(model.task, Tags):
        return _doubted_tags(model, model.task, tested, may_be_doubted[tested.documents], top)
    return _doubted_classes(model, tested, may_be_doubted[tested.documents], top)


def _doubted_classes(model: Model, tested: _Tested, may_be_doubted: Mask, top: int) -> list[Doubt]:
    """A label is doubted if it loses to another class."""
    truth = tested.truth.argmax(axis=1)
    rivals = tested.hidden.copy()
    if NONE not in model.labels.classes:  # an untypical example of a class is no mistake
        rivals[:, -1] = 0
    own = tested.hidden[np.arange(len(truth)), truth]
    best = rivals.max(axis=1, initial=0)
    lost = np.flatnonzero((best > own) & may_be_doubted)

    doubts = []
    for row, score in heaviest(lost.tolist(), best[lost] / (best[lost] + own[lost]), top):
        document = tested.documents[row]
        label = model.outcomes[truth[row]]
        suggested = model.outcomes[rivals[row].argmax()]
        doubts.append(Doubt(model.ids[document], label, suggested, round(score, 4), model.features.texts[document]))
    return doubts


def _doubted_tags(model: Model, task: Tags, tested: _Tested, may_be_doubted: Mask, top: int) -> list[Doubt]:
    """A list is doubted if it seems to lack a tag, or to have one too many."""
    truth = tested.truth[:, :-1]
    chances = tested.hidden[:, :-1]
    # A tag's only other examples may have been hidden too.
    was_tried = tested.hidden.any(axis=1, keepdims=True) & (truth.sum(axis=0) - truth >= 2)
    disagrees = was_tried & (truth != (chances >= task.cutoffs))
    scores = np.where(truth, 1 - chances, chances) * disagrees
    disputed = scores > 0.5
    rows = np.flatnonzero(disputed.any(axis=1) & may_be_doubted)

    doubts = []
    for row, score in heaviest(rows.tolist(), scores[rows].max(axis=1, initial=0), top):
        document = tested.documents[row]
        label = list(compress(task.named, truth[row]))
        suggested = list(compress(task.named, truth[row] ^ disputed[row]))
        doubts.append(Doubt(model.ids[document], label, suggested, round(score, 4), model.features.texts[document]))
    return doubts
