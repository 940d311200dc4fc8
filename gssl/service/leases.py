"""Which documents each person has in their queue, so that two people are not given the same ones."""

import time
from collections.abc import Collection, Sequence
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

    def of_others(self, corpus: str, person: str) -> set[str]:
        """Return the ids of the documents of `corpus` that anyone but `person` holds."""
        with self._turn:
            return self._of_others(corpus, person)

    def deal(self, corpus: str, person: str, kept: Collection[str], top: int, ranked: Sequence[str]) -> list[str]:
        """Return the first `top` of the `ranked` ids that nobody holds, and lease them to `person`.

        The person's earlier lease ends, but for the `kept` ids. If others hold all the rest, as they may in a small
        corpus, the last of theirs are shared.
        """
        candidates = [name for name in ranked if name not in kept]
        with self._turn:
            taken = self._of_others(corpus, person)
            free = [name for name in candidates if name not in taken]
            dealt = (free or candidates[::-1])[:top]
            now = time.monotonic()
            self._held[corpus, person] = _Lease(now + SECONDS, {*kept, *dealt})
            running = [(key, lease) for key, lease in self._held.items() if lease.until > now]
            self._held = dict(running[-MOST_PEOPLE:])
        return dealt

    def _of_others(self, corpus: str, person: str) -> set[str]:
        now = time.monotonic()
        taken: set[str] = set()
        for (its_corpus, holder), lease in list(self._held.items()):
            if its_corpus == corpus and holder != person and lease.until > now:
                taken |= lease.ids
        return taken
