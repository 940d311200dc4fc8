"""From probabilities to labels. Here a row has a column for each named class, and a last one for none of them."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from gssl.arrays import Floats, Mask, Places, row_maxima, row_sums, shares
from gssl.methods.base import UNKNOWN
from gssl.model.results import Label

ROUNDING = 1e-5  # what a sum of probabilities may be off by
TIE = 1e-6  # probabilities closer than this are equal
LEAST_NONE = 0.02  # of the documents; fewer are strays, which have no subject to learn


class Decision(NamedTuple):
    labels: list[Label | None]  # with tags, each label is a list of them
    confidence: Floats  # of the likeliest named class, also where that gave no label; with tags, of the whole list

    def row(self, place: int) -> tuple[Label | None, float | None]:
        """A label with its confidence as they are shown, or two Nones."""
        label = self.labels[place]
        return label, None if label is None else round(float(self.confidence[place]), 4)

    def rows(self) -> list[tuple[Label | None, float | None]]:
        """`row` of each."""
        pairs = zip(self.labels, shown(self.confidence).tolist(), strict=True)
        return [(label, None if label is None else confidence) for label, confidence in pairs]


def shown(confidence: Floats) -> Floats:
    return confidence.astype(np.float64).round(4)


def with_none(probabilities: Floats, named: int) -> Floats:
    """From rows as in Scores: all that the first `named` columns leave goes to none, unless the row is zeros."""
    reached = row_sums(probabilities) > 0
    rest = 1 - row_sums(probabilities[:, :named])
    return np.hstack([probabilities[:, :named], rest * (reached & (rest > ROUNDING))])


def with_no_tag(probabilities: Floats, tags: int) -> Floats:
    """The same for tags: none is the chance that the document lacks each of them."""
    reached = row_sums(probabilities) > 0
    return np.hstack([probabilities[:, :tags], reached * (1 - probabilities[:, :tags]).prod(axis=1, keepdims=True)])


def chosen_tags(probabilities: Floats, cutoffs: Floats) -> tuple[Mask, Floats]:
    """(rows, tags) those that reach their cut-offs, and each row's chance that exactly these are right."""
    chances, reached = probabilities[:, :-1], probabilities.any(axis=1)
    chosen = chances >= cutoffs
    return chosen, np.where(chosen, chances, 1 - chances).prod(axis=1) * reached


def decide_tags(
    probabilities: Floats, named: Sequence[Label], cutoffs: Floats, least: Floats | float = 0.0
) -> Decision:
    """None where no label reaches, or where the list as a whole is less sure than `least`."""
    chosen, confidence = chosen_tags(probabilities, cutoffs)
    sure = probabilities.any(axis=1) & (confidence.astype(np.float64) >= least)
    return Decision(
        [list(compress(named, row)) if ok else None for row, ok in zip(chosen.tolist(), sure, strict=True)], confidence
    )


def confidences_of(tags: list[Label] | None, chances: Floats, cutoffs: Floats) -> list[float] | None:
    """Of each of the `tags` that a row was given."""
    return None if tags is None else [round(chance, 4) for chance in chances[chances >= cutoffs].tolist()]


def winners(probabilities: Floats, min_confidence: Floats | float = 0.0) -> Places:
    """Each row's likeliest column, or UNKNOWN if it has none, if two are tied, or if a class is too unsure."""
    best, columns = row_maxima(probabilities), probabilities.argmax(axis=1)
    alone = np.count_nonzero(probabilities > best - TIE, axis=1) == 1
    sure = (best.ravel().astype(np.float64) >= min_confidence) | (columns == probabilities.shape[1] - 1)
    return np.where(alone & sure & (best.ravel() > 0), columns, UNKNOWN)


def decide(probabilities: Floats, named: Sequence[Label], min_confidence: Floats | float = 0.0) -> Decision:
    """Each row's winner, or None if that is no named class."""
    labels = list(map([*named, None].__getitem__, winners(probabilities, min_confidence).tolist()))
    return Decision(labels, probabilities[:, :-1].max(axis=1, initial=0).clip(0, 1))


def decide_new(probabilities: Floats, named: Sequence[Label], cutoffs: Floats | None, least: float) -> Decision:
    """From a predictor's rows. Tags have `cutoffs`."""
    if cutoffs is None:
        return decide(with_none(probabilities, len(named)), named, least)
    return decide_tags(with_no_tag(probabilities, len(named)), named, cutoffs, least)


def none_tells(probabilities: Floats) -> bool:
    """Whether none wins a real share of the rows, or is the only rival of a class."""
    wins = np.count_nonzero(winners(probabilities) == probabilities.shape[1] - 1)
    return bool(probabilities.shape[1] == 2 or wins >= LEAST_NONE * len(probabilities))


def telling_columns(probabilities: Floats) -> Floats:
    return probabilities if none_tells(probabilities) else shares(probabilities[:, :-1])
