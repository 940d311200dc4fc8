"""Each row's nearest rows by cosine."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from gssl.arrays import TINY, Rows, slices

MIN_COSINE = 1e-4  # anything less is rounding error, which must not join unrelated documents
PAIRS_AT_ONCE = 20_000
MAX_EXACT_ROWS = 15_000  # past this, the approximate search is faster


def nearest(rows: Rows, k: int) -> sparse.csr_array:
    """Row i of the result holds the cosines to the k rows most like row i. `rows` have unit or zero length.

    Only positive cosines count, so a row may have fewer than k neighbours. No row is its own.
    """
    n = rows.shape[0]
    k = min(k, n - 1)
    if k < 1 or rows.shape[1] == 0:
        return sparse.csr_array((n, n), dtype=np.float32)
    rows = sparse.csr_array(rows, dtype=np.float32) if sparse.issparse(rows) else np.asarray(rows, np.float32)
    if n <= MAX_EXACT_ROWS:
        from gssl.features.exact import search
    else:
        from gssl.features.approximate import search
    neighbours, cosines = search(rows, k)
    kept = cosines > MIN_COSINE
    offsets = np.concatenate([[0], np.cumsum(kept.sum(axis=1))]).astype(np.int32)
    graph = sparse.csr_array((np.minimum(cosines[kept], 1), neighbours[kept].astype(np.int32), offsets), shape=(n, n))
    graph.sort_indices()
    return graph


def neighbour_graph(rows: Rows, k: int) -> sparse.csr_array:
    """D^-1/2 W D^-1/2, where W joins each row to its k nearest in both directions, and D holds W's degrees."""
    near = nearest(rows, k)
    near = near + near.T
    scale = sparse.diags_array((near.sum(axis=1) + TINY) ** -0.5)
    return sparse.csr_array(scale @ near @ scale, dtype=np.float32)


def most_alike(graph: sparse.csr_array, spaces: Sequence[Rows], k: int) -> sparse.csr_array:
    """Keep the `k` edges of each row of `graph` that have the highest mean cosine in the `spaces`, with that weight.

    Each space has a unit or zero row for each row of the graph. The weights are rounded to four digits.
    """
    rows, columns = graph.nonzero()
    cosines = np.zeros(len(rows))
    for span in slices(len(rows), PAIRS_AT_ONCE):
        cosines[span] = np.mean([(space[rows[span]] * space[columns[span]]).sum(axis=1) for space in spaces], axis=0)
    cosines = cosines.clip(max=1).round(4)
    order = np.lexsort((columns, -cosines, rows))
    ranks = np.arange(len(order)) - np.searchsorted(rows[order], rows[order])
    kept = order[(ranks < k) & (cosines[order] > 0)]
    return sparse.csr_array((cosines[kept], (rows[kept], columns[kept])), shape=graph.shape)
