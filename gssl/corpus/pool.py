"""The corpora that a long-lived program has open. Each keeps its cache between requests."""

from collections.abc import Callable
from functools import lru_cache, partial

from gssl.corpus.api import Corpus
from gssl.corpus.database import Database

KEPT_OPEN = 4


def corpus_pool(database: Database, patience: float) -> Callable[[str], Corpus]:
    """Return a function that opens a corpus by its name, and that keeps those used last with their memos."""
    new = partial(Corpus, driver=database, patience=patience)
    kept = lru_cache(KEPT_OPEN)(new)
    return lambda name: kept(name) if new(name).exists() else new(name)  # a mistyped name must push no corpus out
