"""One list of suggestions for all the people who ask at about the same time."""

import time
from collections.abc import Callable
from functools import lru_cache
from threading import Lock

from gssl.corpus import Corpus
from gssl.corpus.browsing.overview import stamp
from gssl.errors import GsslError
from gssl.model.results import Suggestion

SPARE = 400  # suggestions beyond those asked for, which is enough for the queues of 25 more people
FRESH_SECONDS = 5  # an edit in Neo4j Browser changes no stamp, so no list is used for longer
KEPT_LISTS = 32


class SharedSuggestions:
    """The suggestions for one corpus, or with `find` the likeliest members of one of its classes.

    Callers take turns by holding `turn`. Whatever was read while one of them waited is as good as its own read, so a
    crowd costs one call of `Corpus.suggest`, and shares its error if it fails.
    """

    def __init__(self, open_corpus: Callable[[str], Corpus], name: str, find: str | None) -> None:
        self.turn = Lock()
        self._open_corpus = open_corpus
        self._name = name
        self._find = find
        self._suggestions: list[Suggestion] = []
        self._depth = 0  # how many were asked for; a small corpus has fewer
        self._stamp = ""  # of the corpus, just before they were computed
        # These three times are by `time.monotonic`.
        self._computed_at = 0.0
        self._stamp_read_at = 0.0
        self._failed_at = 0.0
        self._error: GsslError | None = None

    def at_least(self, count: int, asked_at: float) -> list[Suggestion]:
        """Return `count` or more suggestions that know of all the labels which gssl had stored by `asked_at`."""
        if self._error and self._failed_at > asked_at:
            raise self._error
        if count > self._depth or self._stamp_read_at < asked_at:
            try:
                self._renew(count)
            except GsslError as error:
                self._error = error
                self._failed_at = time.monotonic()
                raise
        return self._suggestions

    def _renew(self, count: int) -> None:
        now = time.monotonic()
        corpus = self._open_corpus(self._name)
        current = stamp(corpus.peek())
        if current != self._stamp or count > self._depth or now > self._computed_at + FRESH_SECONDS:
            self._suggestions = corpus.suggest(count + SPARE, find=self._find, offered=False)
            self._depth = count + SPARE
            self._stamp = current
            self._computed_at = time.monotonic()
        self._stamp_read_at = now


def shared_suggestions(open_corpus: Callable[[str], Corpus]) -> Callable[[str, str | None], SharedSuggestions]:
    """Return a function that gives everyone the same object for a corpus's name and a class to find."""
    kept = lru_cache(KEPT_LISTS)(lambda name, find: SharedSuggestions(open_corpus, name, find))
    making = Lock()  # lru_cache alone may call its function twice at once

    def shared(name: str, find: str | None) -> SharedSuggestions:
        with making:
            return kept(name, find)

    return shared
