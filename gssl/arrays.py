"""Array types, and the operations on rows that features, methods and the model share."""

import operator
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.floating]  # float32, unless a sum needs more
Mask = NDArray[np.bool_]
Places = NDArray[np.intp]  # row or column numbers
Rows: TypeAlias = Floats | sparse.csr_array

TINY = 1e-12


def row_sums(values: Floats) -> Floats:
    """Return each row's sum, with the shape (rows, 1). On short rows, a product is several times as fast as `sum`."""
    return values @ np.ones((values.shape[-1], 1), values.dtype)


def row_maxima(values: Floats) -> Floats:
    """Return each row's largest value, with the shape (rows, 1). On short rows, this is twice as fast as `max`."""
    return np.maximum.reduceat(values.ravel(), np.arange(0, values.size, values.shape[1]))[:, None]


def total(addends: Iterable[Floats]) -> Floats:
    """Return the elementwise sum of one or more arrays."""
    return reduce(np.add, addends)


def shares(values: Floats) -> Floats:
    """Return `values` with each row divided by its sum.

    A row of zeros stays so. scikit-learn's `normalize` would take a very small sum for zero.
    """
    sums = row_sums(values)
    return values / np.where(sums > 0, sums, 1)


def softmax(scores: Floats, allowed: Mask | None = None) -> Floats:
    """Return exp(scores) over each row's sum, among the columns that the mask `allowed` leaves it.

    A row without any gets zeros. All three have the shape (rows, columns).
    """
    return shares(relative_odds(scores, allowed))


def relative_odds(scores: Floats, allowed: Mask | None = None) -> Floats:
    """Return exp(scores - the row's largest), and 0 where not `allowed`: `softmax` before its rows are normalised."""
    odds = scores - row_maxima(scores)
    np.exp(np.clip(odds, -50, 0, out=odds), out=odds)
    if allowed is not None:
        odds *= allowed
    return odds


def unit(rows: Any) -> Any:
    """Scale dense or sparse `rows` to unit length, in place if they are floats, and return them.

    Zero rows stay so. scikit-learn's `normalize` takes two seconds to load.
    """
    rows = rows.tocsr() if sparse.issparse(rows) else np.asarray(rows)
    rows = rows if rows.dtype.kind == "f" else rows.astype(np.float64)
    if sparse.issparse(rows):
        squares = sparse.csr_array(
            (np.square(rows.data).astype(np.float64), rows.indices, rows.indptr), shape=rows.shape
        )
        lengths = np.sqrt(squares @ np.ones(rows.shape[1]))
        rows.data /= np.repeat(np.where(lengths > 0, lengths, 1), np.diff(rows.indptr))
    else:
        lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
        rows /= np.where(lengths < 10 * np.finfo(rows.dtype).eps, 1, lengths)[:, None]
    return rows


def slices(count: int, size: int) -> list[slice]:
    """Cut `range(count)` into slices of `size` items. The last may be shorter."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def scaled(rows: sparse.csr_array, by_column: Floats) -> sparse.csr_array:
    """Return `rows` in float32, with each column times its factor in `by_column`. The index arrays are shared."""
    data = np.multiply(rows.data, by_column.astype(np.float32)[rows.indices], dtype=np.float32)
    return sparse.csr_array((data, rows.indices, rows.indptr), shape=rows.shape)


def presence(rows: sparse.csr_array) -> sparse.csr_array:
    """Return `rows` with ones in place of its entries. The index arrays are shared."""
    return sparse.csr_array((np.ones(rows.nnz, np.float32), rows.indices, rows.indptr), shape=rows.shape)


def holders(rows: sparse.csr_array) -> Places:
    """Count the rows that have an entry in each column. The result has the shape (columns,)."""
    return np.bincount(rows.indices, minlength=rows.shape[1])


def with_rows(rows: sparse.csr_array, places: Places, others: sparse.csr_array) -> sparse.csr_array:
    """Return a copy of `rows` that has `others` at those places. The order of each row's entries stays."""
    order = np.arange(rows.shape[0])
    order[places] = rows.shape[0] + np.arange(len(places))
    return sparse.vstack([rows, others], "csr")[order]


def common_first(rows: sparse.csr_array, least: int = 1) -> sparse.csr_array:
    """Return the columns that at least `least` rows hold, the most held first.

    Products then find more in the processor's cache.
    """
    counts = holders(rows)
    rows = rows[:, np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= least)]]
    rows.sort_indices()
    return rows


def spread(graph: sparse.csr_array, start: Floats, share: float, steps: int) -> Floats:
    """Spread the scores `start` (nodes, classes) over `graph` (nodes, nodes) by a random walk with restart. Beginning
    with F = start, this is repeated `steps` times:

        F = share * graph @ F + (1 - share) * start
    """
    scores = start
    restart = start * ((1 - share) / share)
    for _ in range(steps):
        scores = graph @ scores
        scores += restart
        scores *= share
    return scores


def ridge(
    parts: Sequence[Rows], targets: Floats, weights: Floats, penalty: float, steps: int, scales: Floats | None = None
) -> list[Floats]:
    """Fit a weighted ridge regression by `steps` of conjugate gradients, and return the coefficients W. They minimise

        sum_i weights[i] |x_i W - targets[i]|^2 + penalty |W / scales|^2

    where x_i joins row i of all the `parts`. `targets` has the shape (rows, outputs), and `weights` either that or
    (rows,). W comes as one array (the part's columns, outputs) for each part. All outputs are solved at once, where
    scikit-learn takes each alone.
    """
    part_ends = np.cumsum([part.shape[1] for part in parts])[:-1]
    weights = weights[:, None] if weights.ndim == 1 else weights

    def rescaled(values: Floats) -> Floats:
        return values if scales is None else scales * values

    def weighted_transpose_times(values: Floats) -> Floats:
        return rescaled(np.vstack([part.T @ (weights * values) for part in parts]))

    def dots(left: Floats, right: Floats) -> Floats:
        return np.einsum("ij,ij->j", left, right)

    residual = weighted_transpose_times(targets)
    solution = np.zeros_like(residual)
    direction = residual.copy()
    error = dots(residual, residual)
    for _ in range(steps):
        image = weighted_transpose_times(total(map(operator.matmul, parts, np.split(rescaled(direction), part_ends))))
        image += penalty * direction
        step_length = error / (dots(direction, image) + TINY)
        solution += step_length * direction
        residual -= step_length * image
        previous = error
        error = dots(residual, residual)
        direction = residual + error / (previous + TINY) * direction
    return np.split(rescaled(solution), part_ends)


def exact_ridge(parts: Sequence[Rows], targets: Floats, weights: Floats, penalty: float) -> list[Floats]:
    """Solve the problem of `ridge` exactly in its dual form, which is faster while the rows are few.

    W = X' (X X' + diag(penalty / weights))^-1 targets
    """
    products = total([np.diag(penalty / weights.astype(np.float64)), *(dense(part @ part.T) for part in parts)])
    by_row = np.linalg.solve(products, targets).astype(np.float32)
    return [part.T @ by_row for part in parts]


def dense(rows: Rows) -> Floats:
    """Return `rows` as a dense array, without copying one that is dense already."""
    return rows.toarray() if isinstance(rows, sparse.csr_array) else rows


def held_columns(rows: Rows) -> Places:
    """Return the columns of `rows` that have an entry, or all if it is dense. A regression needs no others."""
    return np.flatnonzero(holders(rows)) if isinstance(rows, sparse.csr_array) else np.arange(rows.shape[1])


def projected(rows: Rows, columns: Places, slopes: Floats) -> Floats:
    """Return rows[:, columns] @ slopes, with the shape (rows, outputs), without copying the rows."""
    everywhere = np.zeros((rows.shape[1], slopes.shape[1]), np.float32)
    everywhere[columns] = slopes
    return rows @ everywhere
