"""Which documents each person has in their queue, so that two people are not given the same ones."""

import time
from collections.abc import Callable, Collection, Sequence
from threading import Lock

SECONDS = 180  # after a page's last sign of life; a browser wakes a hidden tab once a minute
MOST_PEOPLE = 1000


class Leases:
    """Only in memory: without one, the worst is a label that is refused since another came first."""

    def __init__(self) -> None:
        self._held: dict[tuple[str, str], tuple[float, set[str]]] = {}  # by corpus and person: until when, and the ids
        self._turn = Lock()

    def renew(self, corpus: str, person: str) -> None:
        with self._turn:
            if held := self._held.get((corpus, person)):
                self._held[corpus, person] = time.monotonic() + SECONDS, held[1]

    def deal(
        self, corpus: str, person: str, kept: Collection[str], top: int, best: Callable[[int], Sequence[str]]
    ) -> list[str]:
        """The first `top` of the `best` ids that nobody holds. They and the `kept` ones become the person's."""
        wanted = top + len(kept) + len(self._of_others(corpus, person))
        while True:
            found = [name for name in best(wanted) if name not in kept]
            with self._turn:
                taken = self._of_others(corpus, person)
                if top + len(kept) + len(taken) <= wanted:
                    # In a small corpus all may be held. Then the last in the others' queues are shared.
                    dealt = ([name for name in found if name not in taken] or found[::-1])[:top]
                    self._held[corpus, person] = time.monotonic() + SECONDS, {*kept, *dealt}
                    standing = [(key, held) for key, held in self._held.items() if held[0] > time.monotonic()]
                    self._held = dict(standing[-MOST_PEOPLE:])
                    return dealt
            wanted = top + len(kept) + len(taken)  # someone else was dealt theirs meanwhile

    def _of_others(self, corpus: str, person: str) -> set[str]:
        now = time.monotonic()
        held = list(self._held.items())
        return {
            name for key, (until, ids) in held if key[0] == corpus and key[1] != person and until > now for name in ids
        }
