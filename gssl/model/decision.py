"""From probabilities to labels. Here a row has a column for each named class, and a last one for none of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gssl.arrays import Floats, Places, row_maxima, row_sums, shares
from gssl.methods.base import UNKNOWN
from gssl.model.results import Label

ROUNDING = 1e-5  # what a sum of probabilities may be off by
TIE = 1e-6  # probabilities closer than this are equal
LEAST_NONE = 0.02  # of the documents; fewer are strays, which have no subject to learn


class Decision(NamedTuple):
    """The labels of some documents or words, with their confidences."""

    labels: list[Label | None]  # with tags, each label is a list of them
    confidence: Floats  # of the likeliest named class, also where that gave no label; with tags, of the whole list

    def row(self, place: int) -> tuple[Label | None, float | None]:
        """Return one row's label with its rounded confidence, or two Nones if it has no label."""
        label = self.labels[place]
        return label, None if label is None else round(float(self.confidence[place]), 4)

    def rows(self) -> list[tuple[Label | None, float | None]]:
        """Return each label with its confidence as they are shown, or two Nones."""
        pairs = zip(self.labels, shown(self.confidence).tolist(), strict=True)
        return [(label, None if label is None else confidence) for label, confidence in pairs]


def shown(confidence: Floats) -> Floats:
    """Round confidences to the four digits that users see and that are stored."""
    return confidence.astype(np.float64).round(4)


def with_none(probabilities: Floats, named: int) -> Floats:
    """Return the first `named` columns of `probabilities`, and a last one for "none of these".

    That gets all that the named classes leave of 1. A row of zeros, which no label has reached, stays zeros.
    """
    reached = row_sums(probabilities) > 0
    rest = 1 - row_sums(probabilities[:, :named])
    return np.hstack([probabilities[:, :named], rest * (reached & (rest > ROUNDING))])


def winners(probabilities: Floats, min_confidence: Floats | float = 0.0) -> Places:
    """Return each row's likeliest column, or UNKNOWN if it has none, if two are tied, or if a class is too unsure."""
    best = row_maxima(probabilities)
    columns = probabilities.argmax(axis=1)
    alone = np.count_nonzero(probabilities > best - TIE, axis=1) == 1
    sure = (best.ravel().astype(np.float64) >= min_confidence) | (columns == probabilities.shape[1] - 1)
    return np.where(alone & sure & (best.ravel() > 0), columns, UNKNOWN)


def decide(probabilities: Floats, named: Sequence[Label], min_confidence: Floats | float = 0.0) -> Decision:
    """Give each row its likeliest class, or None if "none of these" wins, or if no class is sure enough."""
    labels = list(map([*named, None].__getitem__, winners(probabilities, min_confidence).tolist()))
    return Decision(labels, probabilities[:, :-1].max(axis=1, initial=0).clip(0, 1))


def none_tells(probabilities: Floats) -> bool:
    """Say whether "none of these" is worth showing: it wins a real share of the rows, or there is one class."""
    wins = np.count_nonzero(winners(probabilities) == probabilities.shape[1] - 1)
    return bool(probabilities.shape[1] == 2 or wins >= LEAST_NONE * len(probabilities))


def telling_columns(probabilities: Floats) -> Floats:
    """Return the probabilities without the column for none, if too few rows are none for that to be learned."""
    return probabilities if none_tells(probabilities) else shares(probabilities[:, :-1])
