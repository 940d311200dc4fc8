"""The graph that labels move over: W itself, the cosines of its rows, or an RBF kernel of either."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gssl.methods.thesis.matrix import WeightMatrix
from gssl.methods.thesis.options import ThesisOptions
from gssl.methods.thesis.pruning import largest_per_row, row_blocks
from gssl.progress import stage

# The sparse form finds a row's neighbours through its heaviest entries, and each column's heaviest.
NEIGHBOURS = 192
MOST_PAIRS = 16_000_000  # a large graph has fewer neighbours a row, down to FEWEST_NEIGHBOURS
FEWEST_NEIGHBOURS = 16
ENTRIES_PER_ROW = 48
ENTRIES_PER_COLUMN = 400
_SMALLEST_EXPONENT = -85.0  # float32 ends at exp(-87)
_HEADROOM = 1e30  # columns are scaled up to this, so that their small entries survive in float32


@dataclass(frozen=True)
class Kernel:
    """A matrix K (nodes, nodes) of similarities, known by its diagonal and its products, since it may be too large to
    hold.
    """

    from_others: Callable[[NDArray[np.float64]], NDArray[np.float64]]  # columns -> (K without its diagonal) @ columns
    diagonal: NDArray[np.float64]

    @cached_property
    def degrees(self) -> NDArray[np.float64]:
        """The sum of each row of K without its diagonal, with the shape (nodes,)."""
        return self.from_others(np.ones((len(self.diagonal), 1))).ravel()


def exact_gigabytes(n_documents: int, n_words: int, options: ThesisOptions) -> float:
    """Return the memory that the exact form needs: the dense kernel in float32, and FF where that can be dense.

    Under "cos", FF is held twice, for its rows of unit length.
    """
    kernel = (n_documents + n_words) ** 2 if "rbf" in options.steps else 0
    copies_of_ff = 2 if "cos" in options.steps else 1
    if options.ff in ("none", "transitions"):
        copies_of_ff = 0
    return 4 * (kernel + copies_of_ff * n_words**2) / 1e9


def build_kernel(matrix: WeightMatrix, steps: frozenset[str], gamma: float, *, exact: bool) -> Kernel:
    """Return the kernel of the weight `matrix` W under the modulations in `steps` (Widmann 2017).

    "cos" replaces W by the cosines of its rows. "rbf" then gives, for the rows w of the result:

        K[i, j] = exp(-gamma |w[i] - w[j]|^2)

    Without "rbf", K is that result itself. Unless `exact`, the RBF kernel is approximated by its sparse form.
    """
    cosine = "cos" in steps
    if cosine:
        matrix = matrix.unit_rows()
    if "rbf" not in steps:
        return _plain(matrix, cosine)
    if exact:
        return _exact_rbf(_inner_products(matrix, cosine), gamma)
    return _sparse_rbf(_largest_products(matrix.entries) if cosine else matrix.entries, gamma)


def _plain(matrix: WeightMatrix, cosine: bool) -> Kernel:
    """W, or W W' applied one factor at a time."""
    diagonal = matrix.squared_norms() if cosine else matrix.diagonal()
    first = matrix.transposed().times if cosine else np.asarray
    return Kernel(lambda columns: _beyond_rounding(matrix.times(first(columns)), diagonal[:, None] * columns), diagonal)


def _beyond_rounding(total: NDArray[np.float64], own: NDArray[np.float64]) -> NDArray[np.float64]:
    """total - own, and zero where all that is left is rounding."""
    total -= own
    total[total < 1e-6 * own] = 0
    return total


def _inner_products(matrix: WeightMatrix, twice: bool) -> NDArray[np.float32]:
    """G = W W', or G G. One triangle is computed and mirrored, and G G overwrites G."""
    n_nodes = len(matrix)
    products = np.empty((n_nodes, n_nodes), np.float32)
    blocks = row_blocks(n_nodes, n_nodes)

    def fill(columns_of: Callable[[slice], NDArray[np.float32]]) -> None:
        with stage("Building the kernel", len(blocks)) as advance:
            for block in blocks:
                products[block, : block.stop] = matrix.times(np.ascontiguousarray(columns_of(block)), block.stop).T
                advance(1)
        for block in blocks:
            products[: block.start, block] = products[block, : block.start].T

    fill(lambda block: matrix.rows(block).T)
    if twice:
        transposed = matrix.transposed()
        fill(lambda block: transposed.times(np.ascontiguousarray(products[block].T)))
    return products


def _exact_rbf(products: NDArray[np.float32], gamma: float) -> Kernel:
    """Turn the rows' inner `products` into their RBF kernel, in place.

    K itself would underflow float32, so it is stored as K[i, j] / (s[i] s[j]), where s[i]^2 is row i's largest entry.
    """
    n_nodes = len(products)
    norms = gamma * products.diagonal()
    log_scales = np.empty(n_nodes, np.float32)
    np.fill_diagonal(products, -np.inf)
    blocks = row_blocks(n_nodes, 32 * n_nodes)  # small enough to stay in the processor's cache
    for block in blocks:
        rows = products[block]
        rows *= 2 * gamma
        rows -= norms
        log_scales[block] = (rows.max(axis=1) - norms[block]) / 2
    for block in blocks:
        rows = products[block]
        rows -= (norms + log_scales)[block, None]
        rows -= log_scales
        rows[rows < _SMALLEST_EXPONENT] = -np.inf
        np.exp(rows, out=rows)
    scales = np.exp(log_scales.astype(np.float64))[:, None]

    def from_others(columns: NDArray[np.float64]) -> NDArray[np.float64]:
        scaled = scales * columns
        units = np.maximum(scaled.max(axis=0), 1e-250) / _HEADROOM
        scaled /= units
        return (products @ scaled.astype(np.float32)) * units * scales

    return Kernel(from_others, np.ones(n_nodes))


def _sparse_rbf(rows: sparse.csr_array, gamma: float) -> Kernel:
    """K[i, j] = a[i] a[j] exp(x), with a[i] = exp(-gamma |w[i]|^2) and x = 2 gamma w[i].w[j].

    Of exp(x) = 1 + x + rest, the first two terms factor through W and are exact for every pair.
    The rest is small unless x is large, and is kept for each row's neighbours only.
    """
    rest = _largest_products(rows)
    rows = rows.astype(np.float64)
    norms = gamma * rows.power(2).sum(axis=1)
    rest = sparse.vstack([_rest(rest[block], block.start, norms, gamma) for block in row_blocks(len(norms), 1)], "csr")
    rest = rest.maximum(rest.T)
    transposed = rows.T.tocsr()
    a = np.exp(-norms)[:, None]

    def from_others(columns: NDArray[np.float64]) -> NDArray[np.float64]:
        scaled = a * columns
        total = scaled.sum(axis=0) + 2 * gamma * (rows @ (transposed @ scaled))
        return a * _beyond_rounding(total, (1 + 2 * norms[:, None]) * scaled) + rest @ columns

    return Kernel(from_others, np.ones(len(a)))


def _rest(products: sparse.csr_array, first_row: int, norms: NDArray[np.float64], gamma: float) -> sparse.csr_array:
    """a[i] a[j] (exp(x) - 1 - x) off the diagonal, for some rows' inner products."""
    i = first_row + products.tocoo().row
    j = products.indices
    x = 2 * gamma * products.data.astype(np.float64)
    log_pair = -norms[i] - norms[j]
    products.data = np.maximum(np.exp(np.minimum(log_pair + x, 0)) - np.exp(log_pair) * (1 + x), 0) * (i != j)
    return products


def _largest_products(rows: sparse.csr_array) -> sparse.csr_array:
    """Each row's largest inner products, from below, in time linear in the rows."""
    queries = largest_per_row(rows, ENTRIES_PER_ROW)
    index = largest_per_row(rows.T.tocsr(), ENTRIES_PER_COLUMN)
    most = min(max(MOST_PAIRS // rows.shape[0], FEWEST_NEIGHBOURS), NEIGHBOURS)
    parts = []
    with stage("Finding neighbours", rows.shape[0]) as advance:
        for block in row_blocks(rows.shape[0], ENTRIES_PER_ROW * ENTRIES_PER_COLUMN):
            parts.append(largest_per_row(queries[block] @ index, most))
            advance(block.stop - block.start)
    return sparse.vstack(parts, "csr")
