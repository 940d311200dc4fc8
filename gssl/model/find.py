"""The likeliest members of one class, for someone who must find them all. It needs no other class."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gssl.arrays import held_columns, projected, ridge, total
from gssl.errors import NotFoundError, some
from gssl.features import Features
from gssl.methods.base import Labels
from gssl.methods.default.evidence import examples
from gssl.trust.recall import Search, search

STAND_INS = 300  # unlabelled documents, taken for outsiders, as most are
STAND_INS_WORTH = 100  # in labels, so that real outsiders take over as they come
TOPICAL, EMBEDDED = 0.35, 0.5  # the weights of X and V, beside 1 for the detail
PENALTY = 3
STEPS = 40


def likeliest_members(features: Features, labels: Labels, label: Any, top: int) -> list[int]:
    """By ridge regression, in which the members weigh as much as all outsiders together."""
    if label not in (named := labels.in_use()[0].named):
        others = f"The classes are: {some(named, 20)}." if named else "There is no class yet."
        raise NotFoundError(f"Nothing has the label {label!r}, so there is nothing to start from. {others}")
    members = examples(features, labels).tocsc()[:, [labels.classes.index(label)]].toarray().ravel()
    weights = np.where(members > 0, 0, labels.observed).astype(np.float32)
    stand_ins = np.random.default_rng(0).permutation(np.flatnonzero(~labels.observed & (members == 0)))[:STAND_INS]
    weights[stand_ins] = min(1, STAND_INS_WORTH / max(len(stand_ins), 1))
    weights += members * max(weights.sum(), 1) / members.sum()
    used = np.flatnonzero(weights)
    weights *= (weights.sum() / 2 + members.sum()) / weights.sum()

    parts: list[tuple[Any, float]] = [
        (features.topical, TOPICAL),
        (features.detail, 1),
        (np.ones((len(features), 1), np.float32), 0.1),
    ]
    parts += [(features.meanings, EMBEDDED)] if features.meanings is not None else []
    columns = [held_columns(rows[used]) for rows, _ in parts]
    known = [rows[used][:, held] * np.float32(weight**0.5) for (rows, weight), held in zip(parts, columns, strict=True)]
    targets = np.where(members[used] > 0, 1, -1).astype(np.float32)[:, None]
    found = ridge(known, targets, weights[used], PENALTY, STEPS)
    scores = (
        projected(rows, held, slopes * weight**0.5)
        for (rows, weight), held, slopes in zip(parts, columns, found, strict=True)
    )
    ranked = np.argsort(-total(scores).ravel(), kind="stable")
    return ranked[~labels.observed[ranked]][: max(top, 0)].tolist()


def progress(labels: Labels, label: Any, suggested: Sequence[int]) -> Search:
    """`suggested` are the documents that were offered as its likeliest members, in their order."""
    members = labels.documents @ np.array([label == each for each in labels.classes], int) > 0
    answers = [bool(members[i]) for i in dict.fromkeys(suggested) if labels.observed[i]]
    return search(answers, int(members.sum()), len(labels.given), len(members) - len(labels.given))
