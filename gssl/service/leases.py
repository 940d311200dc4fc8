"""Which documents each person has in their queue, so that two people are not given the same ones."""

import time
from collections.abc import Callable, Collection, Sequence
from threading import Lock
from typing import NamedTuple

SECONDS = 180  # after a page's last sign of life; a browser wakes a hidden tab once a minute
MOST_PEOPLE = 1000


class _Lease(NamedTuple):
    until: float  # by `time.monotonic`
    ids: set[str]


class Leases:
    """The documents that each person holds for a while.

    They are kept only in memory: without a lease, the worst is a label that is refused since another came first.
    """

    def __init__(self) -> None:
        self._held: dict[tuple[str, str], _Lease] = {}  # by corpus and person
        self._turn = Lock()

    def renew(self, corpus: str, person: str) -> None:
        """Extend the lease that `person` has in `corpus`, if there is one."""
        with self._turn:
            if held := self._held.get((corpus, person)):
                self._held[corpus, person] = _Lease(time.monotonic() + SECONDS, held.ids)

    def deal(
        self, corpus: str, person: str, kept: Collection[str], top: int, best: Callable[[int], Sequence[str]]
    ) -> list[str]:
        """Return the `top` best documents that nobody else holds, and lease them to `person` along with the `kept`
        ones.

        `best(n)` gives the ids of the n best documents.
        """
        wanted = top + len(kept) + len(self._of_others(corpus, person))
        while True:
            found = [name for name in best(wanted) if name not in kept]
            with self._turn:
                taken = self._of_others(corpus, person)
                if top + len(kept) + len(taken) <= wanted:
                    # In a small corpus all may be held. Then the last in the others' queues are shared.
                    dealt = ([name for name in found if name not in taken] or found[::-1])[:top]
                    self._held[corpus, person] = _Lease(time.monotonic() + SECONDS, {*kept, *dealt})
                    standing = [(key, held) for key, held in self._held.items() if held.until > time.monotonic()]
                    self._held = dict(standing[-MOST_PEOPLE:])
                    return dealt
            wanted = top + len(kept) + len(taken)  # someone else was dealt theirs meanwhile

    def _of_others(self, corpus: str, person: str) -> set[str]:
        now = time.monotonic()
        taken: set[str] = set()
        for (its_corpus, holder), lease in list(self._held.items()):
            if its_corpus == corpus and holder != person and lease.until > now:
                taken |= lease.ids
        return taken
