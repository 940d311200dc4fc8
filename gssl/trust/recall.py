"""When to stop looking for a class's members, by Callaghan and Müller-Hansen's test (2020)."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

TARGET = 0.95
RISK = 0.05
MOST_WINDOWS = 200


class Search(NamedTuple):
    """How far the search for one class's members has come, and the recall that it is shown to have."""

    found: int  # all of the class's given labels
    read: int  # all given labels
    unread: int
    recall: float  # at least, at the RISK
    hits: list[int]  # after how many suggestions each suggested member was found
    suggested: int  # that were read

    @property
    def reached(self) -> bool:
        """Whether the target recall is shown, so that the search can stop."""
        return self.recall >= TARGET

    def __str__(self) -> str:
        verdict = f"{TARGET:.0%} recall is {'reached' if self.reached else 'not shown yet'}"
        return (
            f"{self.found:,} found after reading {self.read:,} of {self.read + self.unread:,}. {verdict}: "
            f"with {1 - RISK:.0%} confidence, that is at least {int(100 * self.recall)}% of all there are."
        )


def search(is_member: Sequence[bool], found: int, read: int, unread: int) -> Search:
    """Bound the recall of a search from below, by Callaghan and Müller-Hansen's hypergeometric test (2020).

    `is_member` holds the answers to the suggestions, in their order. `found` members are known after `read` documents,
    and `unread` ones remain. The last n answers, of which k are members, are taken for a random sample of what was
    unread before them. They were in fact the likeliest, so that overrates what is left. A number m of missed members is
    ruled out if, for some n:

        P(X <= k) < RISK, where X is hypergeometric: n drawn from unread + n, of which m + k are members

    The recall is then at least found / (found + the largest m that is not ruled out).
    """
    from scipy.stats import hypergeom  # it takes half a second to load

    hits = np.flatnonzero(is_member) + 1
    starts = np.append(0, hits)[-MOST_WINDOWS:]  # the best stretches begin just after a hit
    lengths = len(is_member) - starts
    within = len(hits) - np.searchsorted(hits, starts, "right")

    def is_ruled_out(missed: int) -> bool:
        return bool((hypergeom.cdf(within, unread + lengths, missed + within, lengths) < RISK).any())

    most_missed = bisect_left(range(1, unread + 1), True, key=is_ruled_out)
    return Search(found, read, unread, found / max(found + most_missed, 1), hits.tolist(), len(is_member))
