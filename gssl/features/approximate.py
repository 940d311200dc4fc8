"""Approximate neighbours: a cheap search names a few candidates for each row, and their exact cosines decide."""

from collections.abc import Callable

import faiss
import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import ThreadpoolController

from gssl.arrays import Floats, Places, Rows
from gssl.features.exact import Found, in_threads, largest
from gssl.threads import one_blas_thread

Candidates = Callable[[Places], Places]  # from rows to (rows, count) other rows, padded with -1

CANDIDATES_PER_NEIGHBOUR = 3
PROBED_CELLS = 16
TRAINING_ROWS_PER_CELL = 40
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
    n = rows.shape[0]
    count = CANDIDATES_PER_NEIGHBOUR * k + 1
    neighbours = np.zeros((n, k), np.intp)
    cosines = np.zeros((n, k), np.float32)
    is_sparse = sparse.issparse(rows)
    filled = np.flatnonzero(abs(rows).sum(axis=1) if is_sparse else rows.any(axis=1))
    if len(filled) < 2:
        return neighbours, cosines
    with one_blas_thread(), ThreadpoolController().select(user_api="openmp").limit(limits=1):
        blocks, candidates_of = (_word_runs if is_sparse else _inverted_file)(rows, filled, count)

    def decide(block: Places) -> None:
        candidates = candidates_of(block)
        exact = _cosines(rows, block, candidates) * ((candidates >= 0) & (candidates != block[:, None]))
        best, cosines[block] = largest(exact, k)
        neighbours[block] = np.take_along_axis(candidates, best, axis=1)

    list(in_threads(decide, blocks))
    return neighbours, cosines


def _inverted_file(rows: Floats, filled: Places, count: int) -> tuple[list[Places], Candidates]:
    """faiss's inverted file: a row is compared with 4-bit codes of the rows in the cells nearest to it."""
    step = max(2, -(-rows.shape[1] // 128))  # dimensions that one code stands for
    parts = -(-rows.shape[1] // step)

    def padded(places: Places) -> Floats:
        return np.pad(rows[places], ((0, 0), (0, parts * step - rows.shape[1])))

    centres, cells = _cells(padded, filled)
    index = faiss.IndexIVFPQFastScan(centres, centres.d, centres.ntotal, parts, 4, faiss.METRIC_INNER_PRODUCT)
    index.by_residual = True
    index.nprobe = PROBED_CELLS
    index.pq.cp.min_points_per_centroid = 1
    index.train(padded(_sample(filled, 2048)))
    most = MAX_CELL_RATIO * len(filled) // len(cells)
    for members in _split(np.concatenate([_sample(cell, min(len(cell), most)) for cell in cells]), 64 * BLOCK_ROWS):
        index.add_with_ids(padded(members), members.astype(np.int64))

    def candidates(block: Places) -> Places:
        faiss.omp_set_num_threads(1)  # holds for this thread only
        return index.search(padded(block), count)[1]

    return _split(np.concatenate(cells), BLOCK_ROWS), candidates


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


def _cells(vectors_of: Callable[[Places], Floats], filled: Places) -> tuple[faiss.Index, list[Places]]:
    """Spherical k-means with about as many cells as a cell has rows: its centres, and each cell's rows."""
    n_cells = int(len(filled) ** 0.5)
    sample = vectors_of(_sample(filled, min(len(filled), TRAINING_ROWS_PER_CELL * n_cells)))
    means = faiss.Kmeans(sample.shape[1], n_cells, niter=8, spherical=True, seed=0, min_points_per_centroid=1)
    means.train(sample)
    cell = np.concatenate([means.assign(vectors_of(block))[1] for block in _split(filled, 64 * BLOCK_ROWS)])
    return means.index, np.split(filled[np.argsort(cell, kind="stable")], np.cumsum(np.bincount(cell))[:-1])


def _cosines(rows: Rows, block: Places, candidates: Places) -> Floats:
    if not sparse.issparse(rows):
        return (rows[candidates] @ rows[block][:, :, None])[:, :, 0]
    pairs = rows[np.repeat(block, candidates.shape[1])] * rows[candidates.ravel()]
    return pairs.sum(axis=1).reshape(candidates.shape)


def _sample(places: Places, size: int) -> Places:
    return np.random.default_rng(0).choice(places, size, replace=size > len(places))


def _split(places: Places, size: int) -> list[Places]:
    return np.split(places, range(size, len(places), size))
