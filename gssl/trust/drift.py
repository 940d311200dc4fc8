"""Finding the rows of a new batch that are unlike the documents which were checked.

A batch differs if several words are far commoner in it than chance allows. The rows with those words then start a
naive Bayes model of the unlike part, and a few rounds of EM (Nigam and others, 2000) find the rest of that part.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import bdtrc, expit, logit

from gssl.arrays import Floats, Mask, presence

RISK = 0.05  # that chance alone makes any word of a window seem new
RISE = 2  # a new word is shown to be more than this many times as common as it was
LEAST_WORDS = 2  # a month's name is one new word, and a subject brings several
LEAST_SHARE = 0.03  # of the rows that have a new word, beyond those that would have had one anyway
LEAST_USES = 3  # of a word, for it to be tested
WINDOW = 1000  # rows that are compared at once, so that a large input does not hide a part of it
KEPT_WORDS = 30_000
ROUNDS = 3
LEAST_PRIOR = 300  # words drawn from the reference, which smooth the unlike part's own
TELLING_LENGTH = 20  # words; those of one text are not independent, so a longer text counts as this long
LEAST_CHANCE = 0.3  # of belonging to the unlike part; a wrong label costs more than a row that a person must read


class Drift(NamedTuple):
    """The rows of a batch that are unlike the reference."""

    is_unlike: Mask  # (rows,)
    new_words: Counter[str]  # how many rows have each word that has become far commoner


@dataclass(frozen=True, eq=False)
class Reference:
    """In how many of the checked documents each word occurs. It holds no text, and no word of a single document."""

    words: list[str]
    counts: list[int]
    documents: int
    uses: int  # the sum of the counts, with those of the words that are not kept
    rare_count: int  # the most that any of those words has

    @classmethod
    def of(cls, words: Sequence[str], rows: sparse.csr_array) -> "Reference":
        """Count the (documents, words) `rows`."""
        counts = np.bincount(rows.indices, minlength=len(words))
        commonest = np.argsort(-counts, kind="stable")
        kept = commonest[:KEPT_WORDS][counts[commonest[:KEPT_WORDS]] > 1]
        rare_count = int(counts[commonest[len(kept) :]].max(initial=1))
        return cls([words[i] for i in kept], counts[kept].tolist(), rows.shape[0], int(counts.sum()), rare_count)

    def as_json(self) -> list[Any]:
        """Return the fields as a plain list, in the order that the constructor takes."""
        return [self.words, self.counts, self.documents, self.uses, self.rare_count]

    def compare(self, words: Sequence[str], rows: sparse.csr_array) -> Drift:
        """Find the unlike ones among the (rows, words) `rows` of a batch, which are in their order of arrival."""
        size = rows.shape[0]
        is_unlike = np.zeros(size, bool)
        new_words = Counter[str]()
        if size < LEAST_USES or not self.uses:
            return Drift(is_unlike, new_words)
        counts = np.array([self._count_of.get(word, self.rare_count) for word in words], np.float64)
        # Dates and serial numbers are new in every batch.
        may_be_new = np.array([not any(map(str.isdigit, word)) for word in words], bool)
        for window in np.array_split(np.arange(size), -(-size // WINDOW)):
            used = np.unique(rows[window].indices)
            has = presence(rows[window][:, used])
            is_new = may_be_new[used] & self._has_risen(has, counts[used])
            has_new_word = has @ is_new > 0
            excess = has_new_word.mean() - min(counts[used][is_new].sum() / self.documents, 1 / RISE)
            if is_new.sum() >= LEAST_WORDS and excess >= LEAST_SHARE:
                chances = _chances_of_being_unlike(has, counts[used] / self.uses, has_new_word)
                is_unlike[window] = has_new_word | (chances > LEAST_CHANCE)
                holders = has.sum(axis=0)[is_new].astype(int).tolist()
                new_words.update(dict(zip((words[i] for i in used[is_new]), holders, strict=True)))
        return Drift(is_unlike, new_words)

    @cached_property
    def _count_of(self) -> dict[str, int]:
        return dict(zip(self.words, self.counts, strict=True))

    def _has_risen(self, has: sparse.csr_array, counts: Floats) -> Mask:
        """Test each word of a window of m rows against its count among the n documents, with Bonferroni's correction.

        If the word is just `RISE` times as common, each of its uses falls in the window with the chance
        RISE m / (RISE m + n), so their number is binomial.
        """
        uses = has.sum(axis=0).astype(int)
        is_tested = uses >= LEAST_USES
        weight = RISE * has.shape[0]
        p_values = bdtrc(uses - 1, uses + counts.astype(int), weight / (weight + self.documents))
        return is_tested & (p_values * is_tested.sum() < RISK)


def _chances_of_being_unlike(has: sparse.csr_array, usual: Floats, seeds: Mask) -> Floats:
    """Fit a mixture of two word distributions to the (rows, words) `has`: the `usual` one, and one of unlike rows.

    The second starts from the `seeds`. Each row is judged by it without the row's own words, so that a row with rare
    words does not vouch for itself.
    """
    rows, columns = has.nonzero()
    lengths = np.diff(has.indptr)
    chances = seeds.astype(np.float64)
    for _ in range(ROUNDS):
        total = chances @ lengths
        prior = max(LEAST_PRIOR, total / 2)
        others = np.maximum((chances @ has)[columns] - chances[rows], 0)
        ratios = (others / usual[columns] + prior) / (total - (chances * lengths)[rows] + prior)
        log_odds = np.bincount(rows, np.log(ratios), len(seeds)) * np.minimum(1, TELLING_LENGTH / lengths.clip(1))
        chances = expit(log_odds + logit(np.clip(chances.mean(), 0.01, 0.9)))
    return chances
