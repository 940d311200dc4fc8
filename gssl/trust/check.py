"""A random sample of a corpus, drawn for a person to answer, and which of its answers can be counted."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from gssl.arrays import Floats, Mask, Places
from gssl.errors import InputError
from gssl.limits import check_count

GIVEN = 0  # the stratum of the given labels, where those serve as the check
LEAST_BATCH = 100  # labels
FIRST_ANSWERS = 200  # that a new stratum gets before the others get more, since its cut-off rests on those alone


class Stratum(NamedTuple):
    """The documents that were new and unlabelled at one draw."""

    order: Places  # all of them, shuffled once. Each draw takes the next ones.
    sizes: tuple[int, ...]  # how many each of the check's draws took

    def draws(self) -> list[Places]:
        """Return the documents that each of the check's draws took from this stratum."""
        return np.split(self.order, np.cumsum(self.sizes))[:-1]


class CheckSample(NamedTuple):
    """The documents that count. A skipped one has no label, and may be of any class."""

    documents: Places
    weights: Floats  # how many documents each stands for
    strata: Places  # (all documents,) the stratum whose answers stand for each, or -1 if none do
    is_given: bool  # the given labels serve as the sample of the stratum GIVEN
    is_like_given: Mask  # (all documents,) those that the user takes the given labels to stand for, later ones too

    @property
    def covered(self) -> Mask:
        """The documents that the sample stands for."""
        return self.strata >= 0


@dataclass(frozen=True, eq=False)
class Check:
    """A stratified random sample of a corpus, drawn in one or more draws for a person to label.

    It holds the documents' positions alone. Their answers are ordinary labels.
    """

    strata: tuple[Stratum, ...] = ()
    is_given: bool = False  # the first draw is the labels that the user had given, as a random sample or a whole batch
    unlike: Places = field(default_factory=lambda: np.array([], np.intp))  # the documents that those do not stand for

    @classmethod
    def of_given(cls, labelled: Mask, rng: np.random.Generator) -> "Check":
        """Return a check whose first draw is the `labelled` documents, as if they had been drawn from all of them."""
        if not labelled.any():
            raise InputError("No document has a given label, so none can serve as the check. Draw some instead.")
        order = np.concatenate([rng.permutation(np.flatnonzero(part)) for part in (labelled, ~labelled)])
        return cls((Stratum(order, (int(labelled.sum()),)),), is_given=True)

    @property
    def given(self) -> Places:
        """The documents whose given labels serve as the first draw. There are none unless `is_given`."""
        return self.strata[GIVEN].draws()[0] if self.is_given else np.array([], np.intp)

    def without_given(self) -> "Check":
        """Return the check as it would be if the given labels had never served as its first draw."""
        if not self.is_given:
            return self
        first, *later = self.strata
        strata = [Stratum(first.order[first.sizes[0] :], first.sizes), *later]
        return Check(tuple(Stratum(each.order, each.sizes[1:]) for each in strata) if len(first.sizes) > 1 else ())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Check) and (self.to_lists(), self.is_given) == (other.to_lists(), other.is_given)

    def to_lists(self) -> list[tuple[list[int], list[int]]]:
        """Return each stratum's order and sizes as plain lists, which can be compared and stored as JSON."""
        return [(stratum.order.tolist(), list(stratum.sizes)) for stratum in self.strata]

    @property
    def drawn(self) -> Places:
        """The positions of all drawn documents, draw after draw.

        Within a draw the strata are mingled, so that its first half is a sample too.
        """
        return np.concatenate([np.array([], np.intp), *self._mingled()])

    @property
    def newest(self) -> list[int]:
        """The documents of the last draw, in the order in which to answer them."""
        return [np.array([], np.intp), *self._mingled()][-1].tolist()

    def _mingled(self) -> Iterator[Places]:
        for parts in zip(*(stratum.draws() for stratum in self.strata), strict=True):
            turns = np.concatenate([(np.arange(len(part)) + 0.5) / max(len(part), 1) for part in parts])
            yield np.concatenate(parts)[np.argsort(turns, kind="stable")]

    def extended(self, size: int, labelled: Mask, rng: np.random.Generator) -> "Check":
        """Return this check with one more draw, of `size` unlabelled documents if there are as many.

        `labelled` is a mask of shape (documents,). A document that was labelled since its stratum was shuffled is drawn
        too, as answered: leaving out those that a person chose to label would bias the rest.
        """
        check_count("A check's size", size, 1)
        fresh = ~labelled
        for stratum in self.strata:
            fresh[stratum.order] = False
        draws = len(self.strata[0].sizes) if self.strata else 0
        new_stratum = Stratum(rng.permutation(np.flatnonzero(fresh)), (0,) * draws)
        strata = [*self.strata, new_stratum] if fresh.any() else list(self.strata)
        # New documents first catch up with the others' number of answers, and then all strata with one share.
        starts = [sum(stratum.sizes) for stratum in strata]
        waiting = [
            start + np.flatnonzero(~labelled[each.order[start:]]) for each, start in zip(strata, starts, strict=True)
        ]
        if not sum(map(len, waiting)):
            raise InputError("Every document has a label or was drawn already, so there is nothing more to check.")
        first = min(FIRST_ANSWERS, max(starts))
        turns = np.concatenate(
            [
                np.where(places < first, places - first, (places + 0.5) / len(each.order))
                for each, places in zip(strata, waiting, strict=True)
            ]
        )
        owners = np.repeat(np.arange(len(strata)), list(map(len, waiting)))
        counts = np.bincount(owners[np.argsort(turns, kind="stable")[:size]], minlength=len(strata))
        taken = [
            int(places[count - 1]) + 1 - start if count else 0
            for places, count, start in zip(waiting, counts, starts, strict=True)
        ]
        drawn = (Stratum(each.order, (*each.sizes, more)) for each, more in zip(strata, taken, strict=True))
        return replace(self, strata=tuple(drawn))

    def renumbered(self, places: Places) -> "Check":
        """Return this check for a changed corpus. `places` has each document's new position, or -1 if it is gone."""
        strata = []
        for stratum in self.strata:
            sizes = tuple(int(np.count_nonzero(places[draw] >= 0)) for draw in stratum.draws())
            order = places[stratum.order]
            strata.append(Stratum(order[order >= 0], sizes))
        return Check(tuple(strata), self.is_given)

    def sample(self, labelled: Mask) -> CheckSample:
        """Return the drawn documents that count, given the mask `labelled` of shape (documents,).

        Each one's weight is the size of its stratum over the number that count in it.
        """
        documents = [np.array([], np.intp)]
        weights = [np.array([])]
        strata = np.full(len(labelled), -1)
        is_like_given = np.full(len(labelled), self.is_given)
        is_like_given[self.unlike] = False
        for number, stratum in enumerate(self.strata):
            members = stratum.order
            counted = np.concatenate([draw[: _counted(labelled[draw])] for draw in stratum.draws()])
            if self.is_given and number == GIVEN:
                members = members[is_like_given[members]]
                counted = counted[is_like_given[counted]]
            if len(counted):
                strata[members] = number
                documents.append(counted)
                weights.append(np.full(len(counted), len(members) / len(counted)))
        return CheckSample(np.concatenate(documents), np.concatenate(weights), strata, self.is_given, is_like_given)


def looks_like_a_batch(labelled: Mask) -> bool:
    """Say whether the `labelled` documents are many, and nearly all in one run of rows that has few gaps."""
    places = np.flatnonzero(labelled)
    if len(places) < LEAST_BATCH:
        return False
    most = int(0.9 * len(places))
    shortest_run = (places[most - 1 :] - places[: len(places) - most + 1]).min() + 1
    return bool(most >= 0.95 * shortest_run)


def _counted(answered: Mask) -> int:
    """How many of a draw count, from its start.

    Any start of a random order is a random sample, but its answered part is not: people skip the hard ones. So skipped
    documents stay in, and widen the intervals. The start ends where more of them would cost more than they bring.
    """
    if not answered.any():
        return 0
    lengths = np.arange(1, len(answered) + 1)
    widths = np.cumsum(~answered) / lengths + 2 / np.sqrt(lengths)
    return int(np.where(answered, widths, np.inf).argmin()) + 1
