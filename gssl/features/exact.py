"""The exact search for neighbours, and the two tools that the approximate one shares with it."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

import numpy as np
from joblib import cpu_count
from scipy import sparse

from gssl.arrays import Floats, Places, Rows, holders
from gssl.progress import stage
from gssl.threads import one_blas_thread

T = TypeVar("T")
R = TypeVar("R")
Found = tuple[Places, Floats]  # both (rows, k): the neighbours, and their cosines

BLOCK_CELLS = 2**20  # cosines that one thread holds at a time
DENSE_SHARE = 0.1  # a column filled in more of the rows than this is faster to multiply as a dense one
MAX_THREADS = 8


def search(rows: Rows, k: int) -> Found:
    """Return the `k` nearest rows of each row, and their cosines, by comparing all pairs."""
    n = rows.shape[0]
    cosines_of = _sparse_products(rows) if sparse.issparse(rows) else lambda block: rows[block] @ rows.T
    size = max(32, BLOCK_CELLS // n)

    def search_from(start: int) -> Found:
        cosines = cosines_of(slice(start, start + size))
        np.fill_diagonal(cosines[:, start:], 0)
        return largest(cosines, k)

    found = list(in_threads(search_from, range(0, n, size)))
    return np.concatenate([part[0] for part in found]), np.concatenate([part[1] for part in found])


def _sparse_products(rows: sparse.csr_array) -> Callable[[slice], Floats]:
    """The function from a block of rows to its products with all rows."""
    is_common = holders(rows) > DENSE_SHARE * rows.shape[0]
    common = rows[:, is_common].toarray()
    rare = rows[:, ~is_common]
    by_word = rare.T.tocsr()

    def products(block: slice) -> Floats:
        # Join the document lists of a row's words into one row, whose repeated entries `toarray` adds up.
        # That is faster than a sparse product.
        queries = rare[block]
        lists = by_word[queries.indices]
        lists.data *= np.repeat(queries.data, np.diff(lists.indptr))
        shape = (queries.shape[0], rows.shape[0])
        cosines = sparse.csr_array((lists.data, lists.indices, lists.indptr[queries.indptr]), shape=shape).toarray()
        cosines += common[block] @ common.T
        return cosines

    return products


def largest(values: Floats, k: int) -> Found:
    """Return the columns and the values of each row's `k` largest entries, in no order."""
    height, width = values.shape
    depth = int(np.sqrt(width / k) / 1.5)
    if depth < 3:
        places = np.argpartition(values, -k, axis=1)[:, -k:]
        return places, np.take_along_axis(values, places, axis=1)
    # The k largest lie in the k groups of columns with the largest maxima, and maxima cost far less than partitions.
    groups = width // depth
    maxima = values[:, : groups * depth].reshape(height, depth, groups).max(axis=1)
    best = np.argpartition(maxima, -k, axis=1)[:, -k:]
    members = (best[:, None, :] + groups * np.arange(depth)[:, None]).reshape(height, -1)
    places = np.hstack([members, np.tile(np.arange(groups * depth, width), (height, 1))])
    candidates = values.ravel().take(places + width * np.arange(height)[:, None])
    chosen = np.argpartition(candidates, -k, axis=1)[:, -k:]
    return np.take_along_axis(places, chosen, axis=1), np.take_along_axis(candidates, chosen, axis=1)


def in_threads(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map` over the cores. One BLAS thread each makes the results independent of their number."""
    items = list(items)
    if len(items) == 1:
        yield work(items[0])
        return
    threads = min(cpu_count(), MAX_THREADS)
    waiting = iter(items)
    with stage("Finding neighbours", len(items)) as advance, one_blas_thread(), ThreadPoolExecutor(threads) as pool:
        while batch := list(islice(waiting, 16 * threads)):  # in batches, so that cancelling does not wait for all
            yield from pool.map(work, batch)
            advance(len(batch))
