"""95% intervals from a check, for the share of right labels and for the classes' shares, and a safe cut-off."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from gssl.arrays import TINY, Floats, Mask, Places
from gssl.trust.check import CheckSample
from gssl.trust.estimate import Z_95, wilson

RISK = 0.05  # that a cut-off's promise is broken
STARTS = 1, 3, 7  # of the search for a cut-off, in multiples of the least sample that could show the precision
DIGITS = 4  # of a confidence, as it is shown


class Interval(NamedTuple):
    """An estimated share from 0 to 1, with the ends of its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1%} ({self.low:.1%} to {self.high:.1%})"


class Cutoff(NamedTuple):
    """The `confidence` from which a check shows that at least the share `precision` of the predictions is right."""

    precision: float
    confidence: float
    coverage: float  # of the documents without a given label


def least_sample(precision: float) -> int:
    """Return the number of predictions that would just show `precision`, if all of them were right.

    It is the least n with precision^n <= RISK / len(STARTS).
    """
    return int(np.ceil(np.log(RISK / len(STARTS)) / np.log(precision)))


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

    def precision(self, among: Mask) -> Interval | None:
        """Estimate the share of right predictions among the documents of the mask `among` that have no given label.

        The interval is Wilson's, at the sample's effective size. A skipped document counts as wrong for the lower end,
        as right for the upper, and by its confidence for the value. The result is None if no such document was sampled.
        """
        inside = self._inside(among)
        unlabelled = among & (self.truth < 0)
        if not (len(inside.documents) and unlabelled.any()):
            return None
        right = self._is_right[inside.documents]
        skipped = self.truth[inside.documents] < 0
        size = self._effective_size(inside)
        value, least, most = (
            np.average(np.where(skipped, if_skipped, right), weights=inside.weights)
            for if_skipped in (self.confidence[inside.documents], 0, 1)
        )
        bounds = np.array([value, wilson(least, size)[0], wilson(most, size)[1]])
        # The sample speaks for its strata, of which the labelled part is known. Of other documents nothing is.
        unchecked = unlabelled & ~inside.covered
        counts = bounds * inside.covered.sum() - np.count_nonzero(self._is_right & inside.covered)
        counts = counts.clip(0, np.count_nonzero(unlabelled & inside.covered))
        counts += [self.confidence[unchecked].sum(), 0, unchecked.sum()]
        return Interval(*(counts / unlabelled.sum()).tolist())

    def recall(self, column: int) -> Interval | None:
        """Estimate the share of the documents of the class `column` that get it as their prediction.

        The interval is Wilson's, with skipped documents counted against each end. The result is None if no answer is of
        that class.
        """
        documents, weights, _ = self.sample
        members = self.truth[documents] == column
        skipped = self.truth[documents] < 0
        found = self.guesses[documents] == column
        if not members.any():
            return None

        def bounds(counted: Mask) -> tuple[float, float, float]:
            share = float(np.average(found[counted], weights=weights[counted]))
            return share, *wilson(share, _kish(weights[counted]))

        return Interval(bounds(members)[0], bounds(members | skipped & ~found)[1], bounds(members | skipped & found)[2])

    def shares(self, among: Mask) -> list[Interval]:
        """Estimate each column's share of the documents in the mask `among`, the labelled ones included.

        This is prediction-powered inference (Angelopoulos and others, 2023). With the probabilities p, the answers y,
        and a weight t from 0 to 1 that says how far p follows y:

            share = t mean(p over all documents) + weighted mean(y - t p over the sample)
        """
        columns = self.probabilities.shape[1]
        inside = self._inside(among)
        checked = inside.covered if len(inside.documents) else np.zeros_like(among)
        unchecked = among & ~checked & (self.truth < 0)
        counts = np.array([self._total(unchecked), np.zeros(columns), np.full(columns, unchecked.sum())])
        counts += np.bincount(self.truth[among & ~checked & (self.truth >= 0)], minlength=columns)
        if checked.any():
            counts += checked.sum() * self._powered(inside)
        known = np.bincount(self.truth[among & (self.truth >= 0)], minlength=columns)
        rest = np.count_nonzero(among & (self.truth < 0))
        value, low, high = (counts - known).clip(0, rest)
        value *= rest / (value.sum() + TINY)
        found = (known + np.array([value, np.minimum(low, value), np.maximum(high, value)])) / among.sum()
        return [Interval(*column) for column in found.T.tolist()]

    def cutoff(self, precision: float) -> Cutoff | None:
        """Find the lowest confidence from which the checked strata's predictions keep `precision`, or return None.

        The promise is broken with the chance `RISK` at most. A threshold passes if Clopper and Pearson's lower bound on
        the precision above it, taken to the documents without a given label, is at least `precision`. Thresholds are
        tested from high to low, until one fails (fixed-sequence testing, as in Learn then Test). The first tests have
        few documents, and one error would end them, so the risk is split among several starts.
        """
        predicted = (self.guesses >= 0) & self.sample.covered
        documents, weights, _ = self._inside(predicted)
        thresholds = np.unique(np.floor(self.confidence[documents] * 10**DIGITS) / 10**DIGITS)[::-1]

        def total_from_each(chosen: Places | Mask, values: Floats | Mask | None = None) -> Floats:
            """Sum the `values` of the `chosen` documents, or count them, at or above each threshold."""
            first = np.searchsorted(-thresholds, -self.confidence[chosen])
            return np.cumsum(np.bincount(first, values, len(thresholds) + 1), dtype=np.float64)[:-1]

        count = total_from_each(documents)
        mass = total_from_each(documents, weights)
        size = mass**2 / total_from_each(documents, weights**2)
        right = size * total_from_each(documents, weights * self._is_right[documents]) / mass
        lower_bound = betaincinv(right + TINY, size - right + 1, RISK / len(STARTS))  # Clopper and Pearson's bound
        unlabelled = total_from_each(predicted & (self.truth < 0))
        holds = (
            lower_bound * total_from_each(predicted) - total_from_each(predicted & self._is_right)
            >= precision * unlabelled
        )
        starts = np.searchsorted(count, np.multiply(STARTS, least_sample(precision))).clip(max=len(count) - 1)
        ends = [start + np.argmin([*holds[start:], False]) - 1 for start in starts if len(count) and holds[start]]
        if not ends:
            return None
        last = max(ends)
        if not unlabelled[last]:
            return None
        return Cutoff(precision, float(thresholds[last]), float(unlabelled[last] / np.count_nonzero(self.truth < 0)))

    @cached_property
    def _is_right(self) -> Mask:
        return (self.guesses == self.truth) & (self.truth >= 0)

    def _inside(self, among: Mask) -> CheckSample:
        documents, weights, covered = self.sample
        return CheckSample(documents[among[documents]], weights[among[documents]], covered & among)

    def _effective_size(self, inside: CheckSample) -> float:
        """Drawing without replacement tells more, though for a rare event less than the usual correction has it."""
        share = min(len(inside.documents) / inside.covered.sum(), 1 - 1e-9)
        return _kish(inside.weights) * -np.log1p(-share) / share

    def _total(self, documents: Mask) -> Floats:
        found = self.probabilities.sum(axis=0, where=documents[:, None], dtype=np.float64)
        found[-1] += documents.sum() - found.sum()  # what no label reaches
        return found

    def _powered(self, inside: CheckSample) -> Floats:
        """Return the prediction-powered shares of the covered documents: value, low and high, with shape
        (3, columns).
        """
        truth = self.truth[inside.documents]
        weights = inside.weights[:, None] / inside.weights.sum()
        guessed = self.probabilities[inside.documents].astype(np.float64)
        skipped = truth[:, None] < 0
        guessed[:, -1] += 1 - guessed.sum(axis=1)
        answers = np.where(skipped, guessed, truth[:, None] == np.arange(guessed.shape[1]))
        gaps = guessed - self._total(inside.covered) / inside.covered.sum()
        # The predictions count as far as they follow the other answers. Leaving each one's own out keeps it unbiased.
        agreement, spread = (
            (gaps * part * ~skipped).sum(axis=1, keepdims=True) for part in (answers - guessed + gaps, gaps)
        )
        trust = ((agreement.sum() - agreement + 1) / (spread.sum() - spread + 1)).clip(0, 1)
        size = self._effective_size(inside)
        found = []
        for side, if_skipped in ((0, guessed), (-1, 0), (1, 1)):
            terms = np.where(skipped, if_skipped, answers) - trust * gaps
            share = (weights * terms).sum(axis=0)
            # As in Wilson's interval, the variance is that at the bound, so a class that the sample missed has one too.
            slope = Z_95**2 / (2 * size) * np.maximum(side * (1 - 2 * share.clip(0, 1)), trust.mean() / 2)
            variance = (weights * np.square(terms - share)).sum(axis=0)
            found.append(share + side * (slope + np.sqrt(Z_95**2 * variance / size + slope**2)))
        return np.array(found)


def _kish(weights: Floats) -> float:
    """Return Kish's effective sample size, sum(w)^2 / sum(w^2): so many equally weighted documents tell as much."""
    return float(weights.sum() ** 2 / np.square(weights).sum())
