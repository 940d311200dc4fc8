"""The given labels that the rest of the corpus contradicts."""

from itertools import compress

import numpy as np

from gssl.arrays import Mask
from gssl.limits import NONE
from gssl.methods.base import class_numbers
from gssl.model.model import Model
from gssl.model.results import Doubt
from gssl.model.tasks.tags import Tags, given_tags
from gssl.review.reasons import heaviest


def audit(model: Model, top: int) -> list[Doubt]:
    """Return the `top` given labels that are predicted otherwise while they are hidden, the clearest cases first."""
    # Mending only those answers to a check that the model disputes would flatter it.
    check = model.labels.check
    may_be_doubted = ~np.isin(model.labels.given, np.setdiff1d(check.drawn, check.given))
    if isinstance(model.task, Tags):
        return _doubted_tags(model, model.task, may_be_doubted, max(top, 0))
    is_alone = model.labels.has_theme_alone[model.labels.given]
    doubts = _doubted_classes(model, may_be_doubted & ~is_alone, max(top, 0))
    if model.themes:  # a theme alone is doubted only for another theme
        doubts += _doubted_classes(model.themes, may_be_doubted & is_alone, max(top, 0))
    return sorted(doubts, key=lambda doubt: -doubt.score)[: max(top, 0)]


def _doubted_classes(model: Model, may_be_doubted: Mask, top: int) -> list[Doubt]:
    """A label is doubted if it loses to another class."""
    given = model.labels.given
    truth = class_numbers(model.labels.documents)[given]
    rivals = model.held_out.copy()
    if NONE not in model.labels.classes:  # an untypical example of a class is no mistake
        rivals[:, -1] = 0
    own = model.held_out[np.arange(len(given)), truth]
    best = rivals.max(axis=1, initial=0)
    lost = np.flatnonzero((best > own) & may_be_doubted)

    doubts = []
    for row, score in heaviest(lost.tolist(), best[lost] / (best[lost] + own[lost]), top):
        document = given[row]
        label = model.outcomes[truth[row]]
        suggested = model.outcomes[rivals[row].argmax()]
        doubts.append(Doubt(model.ids[document], label, suggested, round(score, 4), model.features.texts[document]))
    return doubts


def _doubted_tags(model: Model, task: Tags, may_be_doubted: Mask, top: int) -> list[Doubt]:
    """A list is doubted if it seems to lack a tag, or to have one too many."""
    given = model.labels.given
    truth = given_tags(model.labels)[given]
    chances = model.held_out[:, :-1]
    # A tag's only other examples may have been hidden too.
    was_tried = model.held_out.any(axis=1, keepdims=True) & (truth.sum(axis=0) - truth >= 2)
    disagrees = was_tried & (truth != (chances >= task.cutoffs))
    scores = np.where(truth, 1 - chances, chances) * disagrees
    disputed = scores > 0.5
    rows = np.flatnonzero(disputed.any(axis=1) & may_be_doubted)

    doubts = []
    for row, score in heaviest(rows.tolist(), scores[rows].max(axis=1, initial=0), top):
        document = given[row]
        label = list(compress(task.named, truth[row]))
        suggested = list(compress(task.named, truth[row] ^ disputed[row]))
        doubts.append(Doubt(model.ids[document], label, suggested, round(score, 4), model.features.texts[document]))
    return doubts
