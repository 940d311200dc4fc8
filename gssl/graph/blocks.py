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
    words: list[str]  # sorted, without the two sentence markers
    DF: sparse.csr_array  # documents by words
    FF: sparse.csr_array  # a word by its successor
    sentences: NDArray[np.int64]  # (documents,) the weight of each marker's `is_in` edge
    starts: NDArray[np.int64]  # (words,) sentences that each word opens
    ends: NDArray[np.int64]  # (words,) sentences that each word closes

    @property
    def DD(self) -> sparse.csr_array:
        return sparse.eye_array(self.DF.shape[0], dtype=np.int32, format="csr")

    @property
    def has_counts(self) -> bool:
        """False once a weighting has replaced the counts in DF."""
        return np.issubdtype(self.DF.dtype, np.integer)

    def with_markers(self) -> tuple[list[str], sparse.csr_array, sparse.csr_array]:
        """The words, DF and FF of the stored graph, which has START and END before the other words."""
        m = len(self.words)
        df = sparse.hstack([sparse.csr_array(np.tile(self.sentences[:, None], 2).astype(np.int32)), self.DF], "csr")
        from_markers = sparse.csr_array(np.pad(self.starts[None, :], ((0, 1), (2, 0))).astype(np.int32))
        to_markers = sparse.csr_array(np.pad(self.ends.reshape(m, 1), ((0, 0), (1, 0))).astype(np.int32))
        ff = sparse.vstack([from_markers, sparse.hstack([to_markers, self.FF], "csr")], "csr")
        return [START, END, *self.words], df, ff

    @classmethod
    def from_markers(cls, words: list[str], df: sparse.csr_array, ff: sparse.csr_array) -> "Blocks":
        """The inverse of `with_markers`."""
        return cls(
            words=words[2:],
            DF=df[:, 2:],
            FF=ff[2:, 2:],
            sentences=df[:, [0]].toarray().ravel().astype(np.int64),
            starts=ff[[0], 2:].toarray().ravel().astype(np.int64),
            ends=ff[2:, [1]].toarray().ravel().astype(np.int64),
        )


def count(tokens: Tokens) -> Blocks:
    m = len(tokens.words)
    opens = tokens.opens_sentence
    continues = ~opens[1:]
    with ThreadPoolExecutor(1) as pool:
        by_document = pool.submit(lambda: tokens.counts)
        pairs = tally(tokens.ids[:-1][continues], tokens.ids[1:][continues], (m, m))
    return Blocks(
        words=tokens.words,
        DF=by_document.result(),
        FF=pairs,
        sentences=np.diff(np.searchsorted(np.flatnonzero(opens), tokens.offsets)),
        starts=np.bincount(tokens.ids[opens], minlength=m),
        ends=np.bincount(tokens.ids[np.roll(opens, -1)], minlength=m),
    )


def memberships(values: Sequence[Any]) -> tuple[list[Hashable], sparse.csr_array]:
    """DG for one linked column: its distinct values, sorted, and (documents, values). None is no value.

    A document may have a list of them.
    """
    lists = [value if isinstance(value, list) else [] if value is None else [value] for value in values]
    flat = list(chain.from_iterable(lists))
    groups = sorted(dict.fromkeys(flat), key=str)
    rows = np.repeat(np.arange(len(lists), dtype=np.int32), list(map(len, lists)))
    return groups, tally(rows, one_hot(flat, groups).indices, (len(lists), len(groups)))


def one_hot(values: Sequence[Hashable], columns: Sequence[Hashable]) -> sparse.csr_array:
    """(values, columns) with a 1 at each value's column, if it has one."""
    number = {value: place for place, value in enumerate(columns)}
    places = np.array([number.get(value, -1) for value in values], np.int32)
    rows = np.flatnonzero(places >= 0).astype(np.int32)
    return tally(rows, places[rows], (len(values), len(columns)))
