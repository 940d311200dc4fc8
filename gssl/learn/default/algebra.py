"""The few operations on score matrices that every part of the learner uses."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.floating]  # float32, but for sums that need more
Mask = NDArray[np.bool_]
Rows: TypeAlias = Floats | sparse.csr_array

TINY = 1e-12


def row_sums(values: Floats) -> Floats:
    """As a column. A product is several times as fast as `sum` over short rows."""
    return values @ np.ones((values.shape[1], 1), values.dtype)


def total(addends: Iterable[Floats]) -> Floats:
    return reduce(np.add, addends)


def shares(values: Floats) -> Floats:
    """Rows that sum to one, or stay zero."""
    return values / np.maximum(row_sums(values), 1e-30)


def softmax(scores: Floats, allowed: Mask | None = None) -> Floats:
    """Each row's probabilities among its allowed classes; zeros if it has none."""
    odds = scores - scores.max(axis=1, keepdims=True)
    np.exp(np.maximum(odds, -50, out=odds), out=odds)
    if allowed is not None:
        odds *= allowed
    return shares(odds)


def standardized(scores: Floats, mass: Floats) -> Floats:
    """Rows centred, and the whole scaled to unit deviation over documents of the given mass."""
    scores = scores - row_sums(scores) / scores.shape[1]
    variance = (mass @ np.square(scores)).mean() / (mass.sum() + TINY)
    scores /= np.sqrt(variance) + 1e-6
    return scores


def unit(rows: Floats, *, in_place: bool = False) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None] + TINY
    return np.divide(rows, lengths, out=rows if in_place else None)


def scaled(rows: sparse.csr_array, by_column: Floats, *, to_unit: bool = False) -> sparse.csr_array:
    """Each column times its factor; then, with `to_unit`, each row at unit length. Shares the index arrays."""
    data = np.multiply(rows.data, by_column.astype(np.float32)[rows.indices], dtype=np.float32)
    if to_unit:
        squares = sparse.csr_array((data * data, rows.indices, rows.indptr), shape=rows.shape)
        data /= np.repeat(np.sqrt(squares @ np.ones(rows.shape[1], np.float32)) + TINY, np.diff(rows.indptr))
    return sparse.csr_array((data, rows.indices, rows.indptr), shape=rows.shape)


def presence(rows: sparse.csr_array) -> sparse.csr_array:
    """Ones in place of the entries. Shares the index arrays."""
    return sparse.csr_array((np.ones(rows.nnz, np.float32), rows.indices, rows.indptr), shape=rows.shape)


def holders(rows: sparse.csr_array) -> NDArray[np.intp]:
    """How many rows have each column."""
    return np.bincount(rows.indices, minlength=rows.shape[1])


def spread(graph: sparse.csr_array, start: Floats, share: float, steps: int) -> Floats:
    """Repeats F = share S F + (1 - share) start."""
    scores, restart = start, start * ((1 - share) / share)
    for _ in range(steps):
        scores = graph @ scores
        scores += restart
        scores *= share
    return scores


def log_shares(counts: Floats) -> Floats:
    """From terms by classes, log(W + half W's row mean + 0.1 / terms), where W's columns sum to 1."""
    terms, classes = counts.shape
    counts = counts / (np.ones(terms, np.float32) @ counts + TINY)
    counts += row_sums(counts) * (0.5 / classes) + 0.1 / max(terms, 1)
    return np.log(counts, out=counts)


def ridge(parts: Sequence[Rows], targets: Floats, weights: Floats, penalty: float, steps: int) -> list[Floats]:
    """W that minimises sum_i weight_i |x_i W - y_i|^2 + penalty |W|^2, where x_i joins row i of all the parts.

    By conjugate gradients, so the time is linear in the rows. Returns each part's rows of W.
    """
    edges, weights = np.cumsum([part.shape[1] for part in parts])[:-1], weights[:, None]

    def gathered(values: Floats) -> Floats:
        return np.vstack([part.T @ (weights * values) for part in parts])

    def dots(left: Floats, right: Floats) -> Floats:
        return np.einsum("ij,ij->j", left, right)

    residual = gathered(targets)
    solution, direction, error = np.zeros_like(residual), residual.copy(), dots(residual, residual)
    for _ in range(steps):
        image = gathered(total(part @ rows for part, rows in zip(parts, np.split(direction, edges), strict=True)))
        image += penalty * direction
        length = error / (dots(direction, image) + TINY)
        solution += length * direction
        residual -= length * image
        previous, error = error, dots(residual, residual)
        direction = residual + error / (previous + TINY) * direction
    return np.split(solution, edges)
