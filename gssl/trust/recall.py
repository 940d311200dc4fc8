"""When to stop looking for a class's members, by Callaghan and Müller-Hansen's test (2020)."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gssl.errors import some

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
    skipped: int = 0  # suggestions that were passed over, each of which may be a member
    some_skipped: Sequence[str] = ()  # the ids of the first of those, in a stored corpus

    @property
    def reached(self) -> bool:
        """Whether the target recall is shown, so that the search can stop."""
        return self.recall >= TARGET

    def __str__(self) -> str:
        verdict = f"{TARGET:.0%} recall is {'reached' if self.reached else 'not shown yet'}"
        which = f", such as {some(self.some_skipped)}" if self.some_skipped else ""
        skipped = f" Skipped suggestions count as missed: label those {self.skipped:,}{which}." if self.skipped else ""
        return (
            f"{self.found:,} found after reading {self.read:,} of {self.read + self.unread:,}. {verdict}: "
            f"with {1 - RISK:.0%} confidence, that is at least {int(100 * self.recall)}% of all there are.{skipped}"
        )


def search(answers: Sequence[bool | None], found: int, read: int, unread: int, arrived: Sequence[int] = ()) -> Search:
    """Bound the recall of a search from below, by Callaghan and Müller-Hansen's hypergeometric test (2020).

    `answers` says of each suggestion, in their order, whether it is a member, with None if it has no label. `found`
    members are known after `read` documents, and `unread` ones remain. `arrived` has, for each suggestion, how many
    documents came into the corpus after it was made.

    The last n suggestions, of which k are members, are taken for a random sample of what was unread before them. They
    were in fact the likeliest, so that overrates what is left. A number m of missed members is ruled out if, for an n:

        P(X <= k) < risk, where X is hypergeometric: n drawn from unread + n, of which m + k are members

    The best of many windows is taken, so each gets the risk RISK x (n / N) / sqrt(1 + k). Among N suggestions it could
    have lain in about N / n places, and the more members it has, the more windows of like length there are. That is no
    proof, so benchmarks/promises.py measures it. A skipped suggestion and a later document count as missed members.
    """
    from scipy.stats import hypergeom  # it takes half a second to load

    reached = max((place for place, answer in enumerate(answers, 1) if answer is not None), default=0)
    answers = answers[:reached]
    labelled = [answer for answer in answers if answer is not None]
    skipped = reached - len(labelled)
    later = np.array([*arrived[:reached], *[0] * (reached + 1 - len(arrived[:reached]))])
    may_be_hit = np.array([answer is None or answer for answer in answers], bool)

    # The best windows begin just after a hit, or just after documents have arrived.
    starts = np.flatnonzero(np.append(True, may_be_hit | (np.diff(later) != 0)))[-MOST_WINDOWS:]
    lengths = reached - starts
    within = np.append(np.cumsum(may_be_hit[::-1])[::-1], 0)[starts]
    never_offered = unread - skipped
    outside = np.minimum(later[starts], never_offered)
    risk = RISK * lengths / max(reached, 1) / np.sqrt(1 + within)

    def is_ruled_out(missed: int) -> bool:
        members = np.maximum(missed - outside, 0) + within
        return bool((hypergeom.cdf(within, never_offered - outside + lengths, members, lengths) < risk).any())

    most_missed = skipped + bisect_left(range(1, never_offered + 1), True, key=is_ruled_out)
    hits = (np.flatnonzero(labelled) + 1).tolist()
    return Search(found, read, unread, found / max(found + most_missed, 1), hits, len(labelled), skipped)
