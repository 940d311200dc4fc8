"""95% intervals from a check, for the share of right labels and for the classes' shares."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gssl.arrays import TINY, Floats, Mask, Places
from gssl.trust.check import GIVEN, CheckSample
from gssl.trust.estimate import Z_95, wilson


class Interval(NamedTuple):
    """An estimated share from 0 to 1, with the ends of its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1%} ({self.low:.1%} to {self.high:.1%})"


@dataclass(frozen=True)
class Evidence:
    """A check's sample, with the labels and predictions of all documents, from which the intervals are computed.

    A column is a class, and the last one none of them. No row of `probabilities` knows its own document's label.
    """

    sample: CheckSample
    truth: Places  # each document's given column, or -1
    probabilities: Floats  # (documents, columns); zeros where no label reaches
    guesses: Places  # each one's predicted column, or -1; never the last

    @cached_property
    def confidence(self) -> Floats:
        """Each document's largest probability of a class, with the shape (documents,)."""
        return self.probabilities[:, :-1].max(axis=1, initial=0).astype(np.float64)

    @cached_property
    def is_right(self) -> Mask:
        """The labelled documents whose predictions are their labels."""
        return (self.guesses == self.truth) & (self.truth >= 0)

    @cached_property
    def targets(self) -> Mask:
        """The documents whose predictions are judged: those without a given label.

        Where a whole batch is labelled and nothing else has come yet, its documents stand in for the next batch.
        """
        is_unlabelled = self.truth < 0
        return self.sample.covered if self.sample.is_given and not is_unlabelled.any() else is_unlabelled

    def precision(self, among: Mask) -> Interval | None:
        """Estimate the share of right predictions among the `targets` that are in the mask `among`.

        Each stratum has Wilson's interval from its own answers. A skipped document counts as wrong for the lower end,
        as right for the upper, and by its confidence for the value. Of documents that no answer stands for, nothing is
        known. The result is None if no such document was sampled.
        """
        targets = among & self.targets
        sample = self.sample
        strata = np.where(sample.is_like_given & ~sample.covered, GIVEN, sample.strata)
        unchecked = targets.copy()
        counts = []
        for answers, members in self._by_stratum(among, strata):
            skipped = self.truth[answers] < 0
            value, least, most = (
                np.where(skipped, if_skipped, self.is_right[answers]).mean()
                for if_skipped in (self.confidence[answers], 0, 1)
            )
            known = members & ~targets
            is_for_next_batch = (self.truth >= 0).all()
            size = len(answers) if is_for_next_batch else _effective_size(len(answers), members.sum())
            half_step = 0.5 / size  # the continuity correction, without which a few answers say too much
            low, _ = wilson(max(least - half_step, 0), size)
            _, high = wilson(min(most + half_step, 1), size)
            bounds = np.array([value, least, low, most, high])
            right = bounds * members.sum() - np.count_nonzero(self.is_right & known)
            counts.append(right.clip(0, np.count_nonzero(members & targets)))
            unchecked &= ~members
        if not (counts and targets.any()):
            return None
        total = _summed(np.array(counts)) + [self.confidence[unchecked].sum(), 0, unchecked.sum()]
        return Interval(*(total / targets.sum()).tolist())

    def recall(self, column: int) -> Interval | None:
        """Estimate the share of the documents of the class `column` that get it as their prediction.

        The interval is Wilson's, with skipped documents counted against each end. The result is None if no answer is of
        that class.
        """
        documents = self.sample.documents
        weights = self.sample.weights
        members = self.truth[documents] == column
        skipped = self.truth[documents] < 0
        found = self.guesses[documents] == column
        if not members.any():
            return None

        def bounds(counted: Mask) -> tuple[float, float, float]:
            share = float(np.average(found[counted], weights=weights[counted]))
            # A stratum with few answers may hold members, even if none of those answers is one.
            size = min(_kish(weights[counted]), _kish(weights) * weights[counted].sum() / weights.sum())
            return share, *wilson(share, size)

        return Interval(bounds(members)[0], bounds(members | skipped & ~found)[1], bounds(members | skipped & found)[2])

    def shares(self, among: Mask) -> list[Interval]:
        """Estimate each column's share of the documents in the mask `among`, the labelled ones included.

        This is prediction-powered inference (Angelopoulos and others, 2023). With the probabilities p, the answers y,
        and a weight t from 0 to 1 that says how far p follows y:

            share = t mean(p over all documents) + mean(y - t p over the sample)

        Each stratum is estimated from its own answers.
        """
        columns = self.probabilities.shape[1]
        checked = np.zeros_like(among)
        by_stratum = [np.zeros((5, columns))]
        for answers, members in self._by_stratum(among, self.sample.strata):
            checked |= members
            is_open = self.truth[members] < 0
            given = np.bincount(self.truth[members][~is_open], minlength=columns)
            by_stratum.append((members.sum() * self._powered(answers, members) - given).clip(0, is_open.sum()))
        unchecked = among & ~checked & (self.truth < 0)
        counts = np.array([self._total(unchecked), np.zeros(columns), np.full(columns, unchecked.sum())])
        counts += _summed(np.array(by_stratum))
        known = np.bincount(self.truth[among & (self.truth >= 0)], minlength=columns)
        rest = np.count_nonzero(among & (self.truth < 0))
        value, low, high = counts.clip(0, rest)
        value *= rest / (value.sum() + TINY)
        found = (known + np.array([value, np.minimum(low, value), np.maximum(high, value)])) / among.sum()
        return [Interval(*column) for column in found.T.tolist()]

    def _by_stratum(self, among: Mask, strata: Places) -> Iterator[tuple[Places, Mask]]:
        """Yield, for each stratum with a sampled document `among` these, those sampled ones and all its members."""
        sampled = self.sample.documents[among[self.sample.documents]]
        for number in np.unique(strata[sampled]):
            yield sampled[strata[sampled] == number], among & (strata == number)

    def _total(self, documents: Mask) -> Floats:
        found = self.probabilities.sum(axis=0, where=documents[:, None], dtype=np.float64)
        found[-1] += documents.sum() - found.sum()  # what no label reaches
        return found

    def _powered(self, sampled: Places, members: Mask) -> Floats:
        """Return the prediction-powered shares of one stratum's `members`, as the five rows that `_summed` takes."""
        truth = self.truth[sampled]
        guessed = self.probabilities[sampled].astype(np.float64)
        skipped = truth[:, None] < 0
        guessed[:, -1] += 1 - guessed.sum(axis=1)
        answers = np.where(skipped, guessed, truth[:, None] == np.arange(guessed.shape[1]))
        gaps = guessed - self._total(members) / members.sum()
        # The predictions count as far as they follow the other answers. Leaving each one's own out keeps it unbiased.
        agreement, spread = (
            (gaps * part * ~skipped).sum(axis=1, keepdims=True) for part in (answers - guessed + gaps, gaps)
        )
        trust = ((agreement.sum() - agreement + 1) / (spread.sum() - spread + 1)).clip(0, 1)
        size = _effective_size(len(sampled), members.sum())
        found = [(answers - trust * gaps).mean(axis=0)]
        for side, if_skipped in ((-1, 0), (1, 1)):
            terms = np.where(skipped, if_skipped, answers) - trust * gaps
            share = terms.mean(axis=0)
            # As in Wilson's interval, the variance is that at the bound. What lies between may be members of a class
            # that the sample missed, or sure predictions that are wrong, each of which moves its term by the trust.
            slope = Z_95**2 / (2 * size) * np.maximum(side * (1 - 2 * share.clip(0, 1)), trust.mean())
            found += [share, share + side * (slope + np.sqrt(Z_95**2 * terms.var(axis=0) / size + slope**2))]
        return np.array(found)


def _summed(strata: Floats) -> Floats:
    """Add up independent strata's counts, and return their value, low and high, in rows.

    Each stratum has five: its value, that with the skipped counted against it and the lower end from there, and the
    same two upward. What is skipped adds up, and the margins of chance add as squares (Zou and Donner's MOVER).
    """
    value, least, low, most, high = np.moveaxis(strata, 1, 0)
    below = np.sqrt(np.square(least - low).sum(axis=0))
    above = np.sqrt(np.square(high - most).sum(axis=0))
    return np.array([value.sum(axis=0), least.sum(axis=0) - below, most.sum(axis=0) + above])


def _effective_size(sampled: int, members: int) -> float:
    """Drawing without replacement tells more, though for a rare event less than the usual correction has it."""
    share = min(sampled / members, 1 - 1e-9)
    return float(sampled * -np.log1p(-share) / share)


def _kish(weights: Floats) -> float:
    """Return Kish's effective sample size, sum(w)^2 / sum(w^2): so many equally weighted documents tell as much."""
    return float(weights.sum() ** 2 / np.square(weights).sum())
