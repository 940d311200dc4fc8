"""The counts that the graph stores, as sparse blocks."""

from collections.abc import Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gssl.graph.tokens import Tokens, tally

START = "$Start$"
END = "$End$"


@dataclass(frozen=True)
class Blocks:
    """A corpus's graph as sparse matrices of counts, named as in the thesis (Widmann 2017).

    D stands for documents and F for features, which are words. The thesis's weight matrix is [[DD, DF], [DF', FF]]. The
    sentence markers are kept apart, in `sentences`, `starts` and `ends`.
    """

    words: list[str]  # sorted, without the two sentence markers
    DF: sparse.csr_array  # documents by words
    FF: sparse.csr_array  # a word by its successor
    sentences: NDArray[np.int64]  # (documents,) the weight of each marker's `is_in` edge
    starts: NDArray[np.int64]  # (words,) sentences that each word opens
    ends: NDArray[np.int64]  # (words,) sentences that each word closes

    @property
    def DD(self) -> sparse.csr_array:
        """The block of documents by documents, which is the identity matrix."""
        return sparse.eye_array(self.DF.shape[0], dtype=np.int32, format="csr")

    @property
    def has_counts(self) -> bool:
        """Whether DF holds counts, which it no longer does once a weighting has replaced them."""
        return np.issubdtype(self.DF.dtype, np.integer)

    @property
    def probabilities(self) -> sparse.csr_array:
        """The chance of each word's successors, as `followed_by` stores it. What a row lacks to 1 ends a sentence."""
        uses = self.FF.sum(axis=1) + self.ends
        chances = self.FF.data / np.repeat(uses, np.diff(self.FF.indptr))
        return sparse.csr_array((chances, self.FF.indices, self.FF.indptr), shape=self.FF.shape)

    def with_markers(self) -> tuple[list[str], sparse.csr_array, sparse.csr_array]:
        """Return the words, DF and FF as the stored graph has them, with `START` and `END` before the other words."""
        n_words = len(self.words)
        df = sparse.hstack([sparse.csr_array(np.tile(self.sentences[:, None], 2).astype(np.int32)), self.DF], "csr")
        from_markers = sparse.csr_array(np.pad(self.starts[None, :], ((0, 1), (2, 0))).astype(np.int32))
        to_markers = sparse.csr_array(np.pad(self.ends.reshape(n_words, 1), ((0, 0), (1, 0))).astype(np.int32))
        ff = sparse.vstack([from_markers, sparse.hstack([to_markers, self.FF], "csr")], "csr")
        return [START, END, *self.words], df, ff

    @classmethod
    def from_markers(cls, words: list[str], df: sparse.csr_array, ff: sparse.csr_array) -> "Blocks":
        """Return the blocks of a graph whose first two `words` are `START` and `END`. This reverses `with_markers`."""
        return cls(
            words=words[2:],
            DF=df[:, 2:],
            FF=ff[2:, 2:],
            sentences=df[:, [0]].toarray().ravel().astype(np.int64),
            starts=ff[[0], 2:].toarray().ravel().astype(np.int64),
            ends=ff[2:, [1]].toarray().ravel().astype(np.int64),
        )


def count(tokens: Tokens) -> Blocks:
    """Count each word in each document, and each pair of successive words within a sentence."""
    n_words = len(tokens.words)
    opens = tokens.opens_sentence
    continues = ~opens[1:]
    with ThreadPoolExecutor(1) as pool:
        by_document = pool.submit(lambda: tokens.counts)
        pairs = tally(tokens.ids[:-1][continues], tokens.ids[1:][continues], (n_words, n_words))
    return Blocks(
        words=tokens.words,
        DF=by_document.result(),
        FF=pairs,
        sentences=np.diff(np.searchsorted(np.flatnonzero(opens), tokens.offsets)),
        starts=np.bincount(tokens.ids[opens], minlength=n_words),
        ends=np.bincount(tokens.ids[np.roll(opens, -1)], minlength=n_words),
    )


def memberships(values: Sequence[Any]) -> tuple[list[Hashable], sparse.csr_array]:
    """Return the groups of one linked column, which are its distinct values, sorted, and who is in each.

    `values` has one value, a list of them or None for each document. The matrix has the shape (documents, groups).
    """
    lists = list(map(_as_list, values))
    flat = list(chain.from_iterable(lists))
    groups = sorted(dict.fromkeys(flat), key=str)
    rows = np.repeat(np.arange(len(lists), dtype=np.int32), list(map(len, lists)))
    return groups, tally(rows, one_hot(flat, groups).indices, (len(lists), len(groups)))


def _as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def one_hot(values: Sequence[Hashable], columns: Sequence[Hashable]) -> sparse.csr_array:
    """Return a sparse matrix (values, columns) with a 1 in each value's column.

    A value without one has an empty row.
    """
    number = {value: place for place, value in enumerate(columns)}
    places = np.array([number.get(value, -1) for value in values], np.int32)
    rows = np.flatnonzero(places >= 0).astype(np.int32)
    return tally(rows, places[rows], (len(values), len(columns)))
