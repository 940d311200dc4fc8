"""Keeping products of large matrices within memory."""

import numpy as np
from scipy import sparse

_ENTRIES_AT_ONCE = 8_000_000
_MOST_ROWS = 256


def row_blocks(n_rows: int, width: int) -> list[slice]:
    """Cut `n_rows` rows of `width` columns into slices that are small even when dense."""
    step = min(max(_ENTRIES_AT_ONCE // max(width, 1), 1), _MOST_ROWS)
    return [slice(start, min(start + step, n_rows)) for start in range(0, n_rows, step)]


def largest_per_row(matrix: sparse.csr_array, most: int) -> sparse.csr_array:
    """Return a copy of `matrix` that keeps only the `most` largest entries of each row."""
    sizes = np.diff(matrix.indptr)
    bounds = np.concatenate([[0], np.cumsum(np.minimum(sizes, most))]).astype(matrix.indptr.dtype)
    places = np.arange(bounds[-1]) + np.repeat(matrix.indptr[:-1] - bounds[:-1], np.diff(bounds))
    for row in np.flatnonzero(sizes > most):
        start, stop = matrix.indptr[row : row + 2]
        places[bounds[row] : bounds[row + 1]] = start + np.argpartition(-matrix.data[start:stop], most)[:most]
    return sparse.csr_array((matrix.data[places], matrix.indices[places], bounds), shape=matrix.shape)
