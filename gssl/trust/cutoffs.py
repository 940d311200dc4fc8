"""The confidence from which predictions are shown to keep a precision, stratum by stratum.

A check is a random sample that a person has labelled. A stratum is one of the groups of documents that it samples
apart, such as those that arrived after its first draw.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gssl.arrays import Floats, Mask, Places
from gssl.trust.check import GIVEN
from gssl.trust.intervals import Evidence

RISK = 0.05  # that a cut-off's promise is broken
STARTS = 1, 3, 7  # of the search for a cut-off, in multiples of the least sample that could show the precision
DIGITS = 4  # of a confidence, as it is shown
MOST_THRESHOLDS = 300
TO_COME = 10  # times the given labels: the documents to come, over all of which those must show the precision
MORE_ANSWERS = 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32  # times those so far: the sizes that advice considers


class Cutoff(NamedTuple):
    """The `confidence` from which a check shows that at least the share `precision` of the predictions is right."""

    precision: float
    confidence: float  # the highest of the strata's
    coverage: float  # of the documents without a given label


class SafeConfidences(NamedTuple):
    """What a check shows of one precision."""

    least: Floats  # (documents,) the confidence from which each one's prediction is safe; infinite if none is
    cutoff: Cutoff | None
    waiting: int  # documents without a label, in the checked strata that have no cut-off
    more_needed: int | None  # about so many more answers would show one for them; None if none would


def least_sample(precision: float) -> int:
    """Return the number of predictions that would just show `precision` in a large corpus, if all were right.

    It is the least n with precision^n <= RISK / len(STARTS).
    """
    return int(np.ceil(np.log(RISK / len(STARTS)) / np.log(precision)))


def safe_confidences(evidence: Evidence, precision: float) -> SafeConfidences:
    """Find each stratum's cut-off for `precision`, from its own answers alone.

    If the given labels serve as the check, their cut-off also holds for the later documents that are like them, unless
    those have answers that show a cut-off of their own, or that speak against this one.
    """
    sample = evidence.sample
    least = np.full(len(evidence.truth), np.inf)
    found = []
    waiting = 0
    more_needed = []
    inherited = None
    for number in np.unique(sample.strata[sample.documents]).tolist():
        members = sample.strata == number
        is_given = sample.is_given and number == GIVEN
        counts = _Counts.of(evidence, members, is_given)
        threshold = counts.lowest_safe(precision)
        if is_given and threshold is not None:
            inherited = threshold
            least[sample.is_like_given] = threshold
        if threshold is not None:
            least[members] = threshold
            found.append(threshold)
        elif inherited is None or counts.speak_against(inherited, precision):
            least[members] = np.inf
            waiting += int(np.count_nonzero(members & evidence.targets))
            more_needed.append(counts.more_needed(precision))
    is_safe = evidence.targets & (evidence.guesses >= 0) & (evidence.confidence >= least)
    cutoff = Cutoff(precision, max(found), float(is_safe.sum() / evidence.targets.sum())) if is_safe.any() else None
    return SafeConfidences(least, cutoff, waiting, sum(filter(None, more_needed)) or None)


def _thresholds(confidences: Floats) -> Floats:
    """Return the confidences to test, from high to low: each as it is shown, or every so many if they are too many."""
    distinct = np.unique(np.floor(confidences * 10**DIGITS) / 10**DIGITS)
    step = max(math.ceil(len(distinct) / MOST_THRESHOLDS), 1)
    return distinct[::step][::-1]


@dataclass(frozen=True)
class _Counts:
    """The predictions of one stratum at or above each threshold. The arrays go by falling threshold."""

    thresholds: Floats
    sampled: Places
    sampled_wrong: Places  # a skipped document counts as wrong
    skipped: Places
    labelled: Places  # in the sample or not
    labelled_wrong: Places
    unlabelled: Places
    answers: int  # in the whole sample, with or without a prediction

    @classmethod
    def of(cls, evidence: Evidence, members: Mask, is_given: bool) -> "_Counts":
        is_sampled = np.zeros_like(members)
        is_sampled[evidence.sample.documents] = True
        predicted = members & (evidence.guesses >= 0)
        sampled = predicted & is_sampled
        thresholds = _thresholds(evidence.confidence[sampled])

        def count(chosen: Mask) -> Places:
            """Count the `chosen` documents at or above each threshold."""
            first = np.searchsorted(-thresholds, -evidence.confidence[chosen])
            return np.cumsum(np.bincount(first, minlength=len(thresholds) + 1))[:-1]

        has_label = evidence.truth >= 0
        unlabelled = count(predicted & ~has_label)
        if is_given:
            unlabelled = np.maximum(unlabelled, TO_COME * count(sampled))
        return cls(
            thresholds=thresholds,
            sampled=count(sampled),
            sampled_wrong=count(sampled & ~evidence.is_right),
            skipped=count(sampled & ~has_label),
            labelled=count(predicted & has_label),
            labelled_wrong=count(predicted & has_label & ~evidence.is_right),
            unlabelled=unlabelled,
            answers=int(np.count_nonzero(members & is_sampled)),
        )

    def lowest_safe(self, precision: float) -> float | None:
        """Return the lowest threshold from which the unlabelled documents are shown to keep `precision`, or None.

        Thresholds get the hypergeometric test from high to low, until one fails (fixed-sequence testing, as in Learn
        then Test). The first tests have few documents, and one error would end them, so the risk is split among
        several starts.
        """
        if not len(self.thresholds):
            return None
        holds = self._holds(precision)
        sizes_at_starts = np.multiply(STARTS, least_sample(precision))
        starts = np.searchsorted(self.sampled, sizes_at_starts).clip(max=len(holds) - 1)
        failures = np.append(np.flatnonzero(~holds), len(holds))
        # From a start that holds, the search goes on to the threshold before the next failure.
        ends = [failures[failures > start][0] - 1 for start in starts if holds[start]]
        if not ends or not self.unlabelled[max(ends)]:
            return None
        return float(self.thresholds[max(ends)])

    def speak_against(self, threshold: float, precision: float) -> bool:
        """Say whether the answers from that threshold up have more errors than `precision` allows, beyond chance."""
        from scipy.stats import binom

        above = np.count_nonzero(self.thresholds >= threshold)
        if not above:
            return False
        answers = self.sampled[above - 1] - self.skipped[above - 1]
        errors = self.sampled_wrong[above - 1] - self.skipped[above - 1]
        return bool(binom.sf(errors - 1, answers, 1 - precision) < RISK)

    def more_needed(self, precision: float) -> int | None:
        """Guess how many more answers would show `precision`, if they went on as so far. None means that none would."""
        answered = self.sampled - self.skipped
        error_rates = (self.sampled_wrong - self.skipped + 0.5) / (answered + 1)
        # A few sure predictions are always right by chance.
        is_hopeful = (error_rates < 1 - precision) & (answered >= min(20, self.answers / 2))
        # Half a standard error lower, or a rate just under the limit would ask for thousands on the word of a few.
        error_rates = (error_rates - np.sqrt(error_rates / answered.clip(1)) / 2).clip(0)
        for factor in MORE_ANSWERS:
            if factor * self.answers >= self.unlabelled.max(initial=0):
                break
            added = np.minimum(factor * self.sampled, self.unlabelled).astype(int)
            added_wrong = np.round(error_rates * added).astype(int)
            then = replace(
                self,
                sampled=self.sampled + added,
                sampled_wrong=self.sampled_wrong + added_wrong,
                labelled=self.labelled + added,
                labelled_wrong=self.labelled_wrong + added_wrong,
                unlabelled=self.unlabelled - added,
            )
            # One error fails the first start, and then the second must be reached.
            start = least_sample(precision) * np.where(then.sampled_wrong == 0, STARTS[0], STARTS[1])
            if (is_hopeful & (then.sampled >= start) & (then.unlabelled > 0) & then._holds(precision)).any():
                more = max(factor * self.answers, 10)
                return int(float(f"{more:.2g}"))  # to two digits, since it is a guess
        return None

    def _holds(self, precision: float) -> Mask:
        """Say for each threshold whether so few errors would hardly be sampled, were the unlabelled just too wrong."""
        from scipy.stats import hypergeom  # it takes half a second to load

        too_many = np.floor((1 - precision) * self.unlabelled + 1e-9).astype(int) + 1
        total = self.labelled + self.unlabelled
        p_values = hypergeom.cdf(self.sampled_wrong, total, self.labelled_wrong + too_many, self.sampled)
        return (self.unlabelled == 0) | (p_values <= RISK / len(STARTS))
