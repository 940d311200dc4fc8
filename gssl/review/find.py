"""The likeliest members of one class, for someone who must find them all. It needs no other class."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gssl.errors import NotFoundError, some
from gssl.features import Features
from gssl.methods.base import Labels
from gssl.methods.examples import examples
from gssl.methods.ridge import Part, constant_part, ridge_scores
from gssl.trust.recall import Search, search

STAND_INS = 300  # unlabelled documents, taken for outsiders, as most are
STAND_INS_WORTH = 100  # in labels, so that real outsiders take over as they come
TOPICAL = 0.35  # the weight of a subject's words, beside 1 for the words, phrases and runs of letters as written
EMBEDDED = 0.5  # and that of the embeddings
PENALTY = 3
STEPS = 40


def likeliest_members(features: Features, labels: Labels, label: Any, top: int) -> list[int]:
    """Return the `top` unlabelled documents that are likeliest to have that label.

    They are ranked by ridge regression, in which the members weigh as much as all outsiders together.
    """
    labels = _at_level_of(labels, label)
    named = labels.in_use()[0].named
    if label not in named:
        others = f"The classes are: {some(named, 20)}." if named else "There is no class yet."
        raise NotFoundError(f"Nothing has the label {label!r}, so there is nothing to start from. {others}")
    members = examples(features, labels).tocsc()[:, [labels.classes.index(label)]].toarray().ravel()
    weights = np.where(members > 0, 0, labels.observed).astype(np.float32)
    stand_ins = np.random.default_rng(0).permutation(np.flatnonzero(~labels.observed & (members == 0)))[:STAND_INS]
    weights[stand_ins] = min(1, STAND_INS_WORTH / max(len(stand_ins), 1))
    weights += members * max(weights.sum(), 1) / members.sum()
    weights *= (weights.sum() / 2 + members.sum()) / weights.sum()

    parts = [Part(features.topical, TOPICAL**0.5), Part(features.detail, 1), constant_part(len(features), 0.1**0.5)]
    if features.meanings is not None:
        parts.append(Part(features.meanings, EMBEDDED**0.5))
    known = np.flatnonzero(weights)
    targets = np.where(members[known] > 0, 1, -1).astype(np.float32)[:, None]
    scores = ridge_scores(parts, known, targets, weights[known], PENALTY, STEPS)
    ranked = np.argsort(-scores.ravel(), kind="stable")
    return ranked[~labels.observed[ranked]][: max(top, 0)].tolist()


def progress(labels: Labels, label: Any, suggested: Sequence[int]) -> Search:
    """Say how far the search for a class has come, after the `suggested` documents were offered in that order."""
    labels = _at_level_of(labels, label)
    members = labels.documents @ np.array([label == each for each in labels.classes], int) > 0
    answers = [bool(members[i]) if labels.observed[i] else None for i in dict.fromkeys(suggested)]
    return search(answers, int(members.sum()), len(labels.given), len(members) - len(labels.given))


def _at_level_of(labels: Labels, label: Any) -> Labels:
    """A search for a theme is one for any of its sub-themes."""
    return labels.by_theme if label in labels.parents.values() else labels
