"""From probabilities to labels. Here a row has a column for each named class, and a last one for none of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gssl.arrays import Floats, Places, row_sums, shares
from gssl.methods.base import UNKNOWN
from gssl.model.results import Label

ROUNDING = 1e-5  # probabilities closer than this are equal
LEAST_NONE = 0.02  # of the documents; fewer are strays, which have no subject to learn


class Decision(NamedTuple):
    labels: list[Label | None]
    confidence: Floats  # of the likeliest named class, also where that gave no label

    def row(self, place: int) -> tuple[Label | None, float | None]:
        """A label with its confidence as they are shown, or two Nones."""
        label = self.labels[place]
        return label, None if label is None else round(float(self.confidence[place]), 4)


def with_none(probabilities: Floats, named: int) -> Floats:
    """From rows as in Scores: all that the first `named` columns leave goes to none, unless the row is zeros."""
    reached = row_sums(probabilities) > 0
    rest = 1 - row_sums(probabilities[:, :named])
    return np.hstack([probabilities[:, :named], rest * (reached & (rest > ROUNDING))])


def winners(probabilities: Floats, min_confidence: Floats | float = 0.0) -> Places:
    """Each row's likeliest column, or UNKNOWN if it has none, if two are tied, or if a class is too unsure."""
    best, columns = probabilities.max(axis=1, keepdims=True), probabilities.argmax(axis=1)
    alone = np.count_nonzero(probabilities > best - ROUNDING, axis=1) == 1
    sure = (best.ravel().astype(np.float64) >= min_confidence) | (columns == probabilities.shape[1] - 1)
    return np.where(alone & sure & (best.ravel() > 0), columns, UNKNOWN)


def decide(probabilities: Floats, named: Sequence[Label], min_confidence: Floats | float = 0.0) -> Decision:
    """The one place where scores become labels: each row's winner, or None if that is no named class."""
    labels = list(map([*named, None].__getitem__, winners(probabilities, min_confidence).tolist()))
    return Decision(labels, probabilities[:, :-1].max(axis=1, initial=0).clip(0, 1))


def none_tells(probabilities: Floats) -> bool:
    """Whether none wins a real share of the rows, or is the only rival of a class."""
    wins = np.count_nonzero(winners(probabilities) == probabilities.shape[1] - 1)
    return bool(probabilities.shape[1] == 2 or wins >= LEAST_NONE * len(probabilities))


def telling_columns(probabilities: Floats) -> Floats:
    return probabilities if none_tells(probabilities) else shares(probabilities[:, :-1])
