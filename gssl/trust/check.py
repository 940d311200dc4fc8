"""A random sample of a corpus, drawn for a person to answer, and which of its answers can be counted."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gssl.arrays import Floats, Mask, Places
from gssl.errors import InputError
from gssl.limits import check_count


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
    covered: Mask  # (all documents,) those that it stands for


@dataclass(frozen=True, eq=False)
class Check:
    """A stratified random sample of a corpus, drawn in one or more draws for a person to label.

    It holds the documents' positions alone. Their answers are ordinary labels.
    """

    strata: tuple[Stratum, ...] = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Check) and self.to_lists() == other.to_lists()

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
        # Each stratum is sampled up to one share, so that new documents first catch up.
        starts = [sum(stratum.sizes) for stratum in strata]
        waiting = [
            start + np.flatnonzero(~labelled[each.order[start:]]) for each, start in zip(strata, starts, strict=True)
        ]
        if not sum(map(len, waiting)):
            raise InputError("Every document has a label or was drawn already, so there is nothing more to check.")
        shares = np.concatenate(
            [(places + 0.5) / len(each.order) for each, places in zip(strata, waiting, strict=True)]
        )
        owners = np.repeat(np.arange(len(strata)), list(map(len, waiting)))
        counts = np.bincount(owners[np.argsort(shares, kind="stable")[:size]], minlength=len(strata))
        taken = [
            int(places[count - 1]) + 1 - start if count else 0
            for places, count, start in zip(waiting, counts, starts, strict=True)
        ]
        return Check(tuple(Stratum(each.order, (*each.sizes, more)) for each, more in zip(strata, taken, strict=True)))

    def renumbered(self, places: Places) -> "Check":
        """Return this check for a changed corpus. `places` has each document's new position, or -1 if it is gone."""
        strata = []
        for stratum in self.strata:
            sizes = tuple(int(np.count_nonzero(places[draw] >= 0)) for draw in stratum.draws())
            order = places[stratum.order]
            strata.append(Stratum(order[order >= 0], sizes))
        return Check(tuple(strata))

    def sample(self, labelled: Mask) -> CheckSample:
        """Return the drawn documents that count, given the mask `labelled` of shape (documents,).

        Each one's weight is the size of its stratum over the number that count in it.
        """
        documents = [np.array([], np.intp)]
        weights = [np.array([])]
        covered = np.zeros(len(labelled), bool)
        for stratum in self.strata:
            counted = np.concatenate([draw[: _counted(labelled[draw])] for draw in stratum.draws()])
            covered[stratum.order] = len(counted) > 0
            documents.append(counted)
            weights.append(np.full(len(counted), len(stratum.order) / max(len(counted), 1)))
        return CheckSample(np.concatenate(documents), np.concatenate(weights), covered)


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
