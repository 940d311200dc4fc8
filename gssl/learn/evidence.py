"""What every learner is given, and what it returns."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gssl.graph import Blocks, Tokens, count, tokenize
from gssl.text import TextSettings

T = TypeVar("T")
UNKNOWN = -1


@dataclass(eq=False)
class Evidence:
    """A corpus without its labels. Keep one between runs, and all that is derived from it is kept too."""

    blocks: Blocks
    settings: TextSettings
    texts: Sequence[str]
    groups: Mapping[str, sparse.csr_array] = field(default_factory=dict)  # per linked column, documents by groups
    vectors: NDArray[np.float32] | None = None  # (documents, dimensions) sentence embeddings
    _tokens: Tokens | None = None
    _derived: dict[Hashable, Any] = field(default_factory=dict, init=False)

    @classmethod
    def from_texts(cls, texts: Sequence[str], settings: TextSettings, **more: Any) -> "Evidence":
        tokens = tokenize(texts, settings)
        return cls(count(tokens), settings, texts, _tokens=tokens, **more)

    @property
    def tokens(self) -> Tokens:
        """The order of words, which the blocks lack. A text edited in Neo4j can give it other words than theirs."""
        if self._tokens is None:
            self._tokens = tokenize(self.texts, self.settings)
        return self._tokens

    def derived(self, build: Callable[..., T], *options: Hashable) -> T:
        """`build(self, *options)`, computed once."""
        key = (build, *options)
        if key not in self._derived:
            self._derived[key] = build(self, *options)
        return self._derived[key]


@dataclass(frozen=True)
class Known:
    """The given labels as class numbers, UNKNOWN where there is none."""

    n_classes: int
    documents: NDArray[np.int64]  # (documents,)
    words: NDArray[np.int64]  # (words,) seed words, in the order of Blocks.words


@dataclass(frozen=True)
class Scores:
    """Class probabilities. A row of zeros means that no label reaches that document or word."""

    documents: NDArray[np.float32]  # (documents, classes)
    words: NDArray[np.float32]  # (words, classes)
    # (known documents, classes), in document order: each one's probabilities with its own label hidden.
    # A row of zeros where that label could not be held out; None if the method holds none out.
    held_out: NDArray[np.float32] | None = None
    # Whatever else the method keeps in memory to explain these scores.
    trace: Any = None
