"""Approximate neighbours: each row is compared only with those that a cheap search finds near it.

It needs only NumPy and SciPy. On macOS, a library with an OpenMP runtime of its own, such as faiss, crashes beside
scikit-learn's.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from gssl.arrays import Floats, Places, Rows
from gssl.features.exact import Found, in_threads, largest
from gssl.threads import one_blas_thread

Candidates = Callable[[Places], Places]  # from rows to (rows, count) other rows, padded with -1

CANDIDATES_PER_NEIGHBOUR = 3
PROBED_CELLS = 12
TRAINING_ROWS_PER_CELL = 40
KMEANS_ROUNDS = 8
MAX_CELL_RATIO = 8  # to the mean cell; without it, copies of one text would make the search quadratic
RUN_LENGTH = 128
SKETCH_DIMENSIONS = 48
SKETCH_ROWS = 20_000
BLOCK_ROWS = 512
BLOCK_ENTRIES = 2**14


def search(rows: Rows, k: int) -> Found:
    """Return about the `k` nearest rows of each row, and their cosines.

    Blocks are fixed and each runs on one thread, so the result is the same on any number of cores.
    """
    neighbours = np.zeros((rows.shape[0], k), np.intp)
    cosines = np.zeros((rows.shape[0], k), np.float32)
    is_sparse = sparse.issparse(rows)
    filled = np.flatnonzero(abs(rows).sum(axis=1) if is_sparse else rows.any(axis=1))
    if len(filled) > 1:
        with one_blas_thread():
            (_search_by_words if is_sparse else _search_by_cells)(rows, filled, neighbours, cosines)
    return neighbours, cosines


def _search_by_cells(rows: Floats, filled: Places, neighbours: Places, cosines: Floats) -> None:
    """Fill in `neighbours` and `cosines` by an inverted file: a row is compared with those of its nearest cells.

    The work goes cell by cell, so that it is one product of matrices for all the rows that look there.
    """
    k = neighbours.shape[1]
    centres, cells = _cells(lambda places: rows[places], filled)
    probes = min(PROBED_CELLS, len(centres))
    blocks = _split(filled, 8 * BLOCK_ROWS)
    probed = np.concatenate(list(in_threads(lambda block: largest(rows[block] @ centres.T, probes)[0], blocks))).ravel()
    lookers = np.split(filled[np.argsort(probed, kind="stable") // probes], np.cumsum(np.bincount(probed))[:-1])
    most = MAX_CELL_RATIO * len(filled) // len(cells)

    def look(task: tuple[Places, Places]) -> tuple[Places, Places, Floats]:
        block, members = task
        found = rows[block] @ rows[members].T
        own = np.searchsorted(members, block).clip(max=len(members) - 1)
        is_member = members[own] == block
        found[is_member, own[is_member]] = 0
        best, values = largest(found, min(k, len(members)))
        return block, members[best], values

    tasks = []
    for cell, looking in zip(cells, lookers, strict=False):
        members = cell if len(cell) <= most else np.sort(_sample(cell, most))
        tasks += [(block, members) for block in _split(looking, 4 * BLOCK_ROWS) if len(block) and len(members)]
    for block, found, values in in_threads(look, tasks):
        is_better = values.max(axis=1) > cosines[block].min(axis=1)
        improved = block[is_better]
        best, cosines[improved] = largest(np.hstack([cosines[improved], values[is_better]]), k)
        neighbours[improved] = np.take_along_axis(np.hstack([neighbours[improved], found[is_better]]), best, axis=1)


def _search_by_words(rows: sparse.csr_array, filled: Places, neighbours: Places, cosines: Floats) -> None:
    """Fill in `neighbours` and `cosines` from a few candidates for each row, whose exact cosines decide."""
    k = neighbours.shape[1]
    blocks, candidates_of = _word_runs(rows, filled, CANDIDATES_PER_NEIGHBOUR * k + 1)

    def decide(block: Places) -> None:
        candidates = candidates_of(block)
        pairs = rows[np.repeat(block, candidates.shape[1])] * rows[candidates.ravel()]
        exact = pairs.sum(axis=1).reshape(candidates.shape) * ((candidates >= 0) & (candidates != block[:, None]))
        best, cosines[block] = largest(exact, k)
        neighbours[block] = np.take_along_axis(candidates, best, axis=1)

    list(in_threads(decide, blocks))


def _word_runs(rows: sparse.csr_array, filled: Places, count: int) -> tuple[list[Places], Candidates]:
    """Sort the rows by topic, and cut each word's list of rows into runs. A row's candidates share a run with it.

    A rare word is one run, so it joins rows wherever they are. A common word joins those of like topic.
    """
    sample = rows[_sample(filled, min(len(filled), SKETCH_ROWS))]
    axes = randomized_svd(sample, min(SKETCH_DIMENSIONS, *sample.shape), n_iter=1, random_state=0)[2].T.copy()
    order = np.concatenate(_cells(lambda places: normalize(rows[places] @ axes), filled)[1])
    by_word = rows[order].tocsc()
    sizes = np.diff(by_word.indptr)
    runs = -(-sizes // RUN_LENGTH)
    word = np.repeat(np.arange(len(sizes)), runs)
    run = np.arange(len(word)) - (np.cumsum(runs) - runs)[word]
    starts = np.append(by_word.indptr[word] + run * sizes[word] // runs[word], by_word.nnz).astype(by_word.indptr.dtype)
    members = sparse.csr_array((by_word.data, by_word.indices, starts), shape=(len(word), len(order)))
    runs_of = members.T.tocsr()
    place = np.zeros(rows.shape[0], np.intp)
    place[order] = np.arange(len(order))

    def candidates(block: Places) -> Places:
        shared = runs_of[place[block]] @ members  # a lower bound on each cosine
        lengths = np.diff(shared.indptr)
        packed = np.zeros((len(block), max(count, lengths.max())), np.float32)
        packed[np.arange(packed.shape[1]) < lengths[:, None]] = shared.data
        best, bounds = largest(packed, count)
        return np.where(bounds > 0, order[shared.indices.take(best + shared.indptr[:-1, None], mode="clip")], -1)

    # Rows of like length go together, so that little of `packed` is padding.
    entries = np.diff(runs_of.indptr)
    by_length = np.argsort(np.log2(entries).astype(int), kind="stable")
    block_numbers = np.cumsum(np.maximum(entries[by_length], BLOCK_ENTRIES // BLOCK_ROWS // 2)) // BLOCK_ENTRIES
    return np.split(order[by_length], np.flatnonzero(np.diff(block_numbers)) + 1), candidates


def _cells(vectors_of: Callable[[Places], Floats], filled: Places) -> tuple[Floats, list[Places]]:
    """Spherical k-means with about as many cells as a cell has rows: its centres, and each cell's rows in order."""
    count = int(len(filled) ** 0.5)
    sample = vectors_of(_sample(filled, min(len(filled), TRAINING_ROWS_PER_CELL * count)))
    centres = sample[:count]
    for _ in range(KMEANS_ROUNDS):
        nearest = np.concatenate([(block @ centres.T).argmax(axis=1) for block in _split(sample, 8 * BLOCK_ROWS)])
        members = sparse.csr_array((np.ones(len(sample), np.float32), (nearest, np.arange(len(sample)))))
        centres = normalize((members @ sample)[np.unique(nearest)])
    blocks = _split(filled, 8 * BLOCK_ROWS)
    cell = np.concatenate([(vectors_of(block) @ centres.T).argmax(axis=1) for block in blocks])
    return centres, np.split(filled[np.argsort(cell, kind="stable")], np.cumsum(np.bincount(cell))[:-1])


def _sample(places: Places, size: int) -> Places:
    return np.random.default_rng(0).choice(places, size, replace=size > len(places))


def _split(items: Any, size: int) -> list[Any]:
    return np.split(items, range(size, len(items), size))
