"""The corpora that a long-lived program has open. Each keeps its cache between requests."""

from collections.abc import Callable
from functools import lru_cache, partial

from gssl.corpus.api import Corpus
from gssl.corpus.database import Database

KEPT_OPEN = 4


def corpus_pool(database: Database, patience: float) -> Callable[[str], Corpus]:
    """The function from a name to its Corpus. It keeps those used last."""
    new = partial(Corpus, driver=database, patience=patience)
    kept = lru_cache(KEPT_OPEN)(new)
    return lambda name: kept(name) if new(name).exists() else new(name)  # a mistyped name must push no corpus out
