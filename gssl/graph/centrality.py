"""Node centralities of many graphs at once, scaled as NetworkX scales them."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import rustworkx
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.sparse.linalg import eigsh


class _Graph(NamedTuple):
    """One graph, as the tail, head and weight of each of its edges, sorted by tail."""

    n_nodes: int
    tails: NDArray
    heads: NDArray
    weights: NDArray


DEGREES = ("degree", "in-degree", "out-degree", "weighted-degree")
CENTRALITIES = (*DEGREES, "closeness", "clustering", "pagerank", "eigenvector", "betweenness")
_CLUSTERING_ROWS = 2048  # two-step paths are listed for this many nodes at a time
_PAGERANK_STEPS = 100  # leaves an error of 0.85 ** 100, or 1e-7
_POWER_NODES = 200  # on a longer chain of words, rustworkx's power iteration could take minutes
_PATH_EDGES = 4_000_000  # sources times edges at a time


def centralities(
    edges: sparse.csr_array, bounds: NDArray[np.integer], centrality: str, *, directed: bool, weighted: bool
) -> NDArray[np.float64]:
    """Return each node's `centrality`, one of `CENTRALITIES`, within its own graph. The shape is (nodes,).

    `edges` is a block-diagonal matrix (nodes, nodes) without self-loops, which counts "row, then column". Graph g has
    the nodes bounds[g]:bounds[g + 1].
    """
    weighted = weighted or centrality == "weighted-degree"
    directed = directed or centrality in ("in-degree", "out-degree")
    adjacency = (edges if directed else edges + edges.T).astype(np.float64)
    if not weighted:
        adjacency.data[:] = 1
    if centrality in DEGREES:
        return _degrees(adjacency, np.diff(bounds), centrality, directed)
    if centrality == "clustering":
        return _clustering(adjacency, np.diff(bounds))
    if centrality == "closeness" and not weighted:
        return _unweighted_closeness(adjacency, bounds)
    if centrality == "pagerank":
        return _pagerank(adjacency, np.diff(bounds))
    edges = adjacency.tocoo()
    values = np.zeros(adjacency.shape[0])
    for start, stop in pairwise(np.unique(bounds)):
        own = slice(adjacency.indptr[start], adjacency.indptr[stop])
        graph = _Graph(stop - start, edges.row[own] - start, edges.col[own] - start, edges.data[own])
        values[start:stop] = _of_one_graph(graph, centrality, directed, weighted)
    return values


def _degrees(adjacency: sparse.csr_array, sizes: NDArray, centrality: str, directed: bool) -> NDArray[np.float64]:
    """Return each node's degree over the number of other nodes in its graph, and 1 for a node that is alone."""
    if centrality == "in-degree":
        degrees = adjacency.sum(axis=0)
    elif centrality == "out-degree" or not directed:
        degrees = adjacency.sum(axis=1)
    else:
        degrees = adjacency.sum(axis=0) + adjacency.sum(axis=1)
    others = np.repeat(sizes - 1, sizes)
    return np.divide(degrees, others, out=np.ones(len(others)), where=others > 0)


def _clustering(adjacency: sparse.csr_array, sizes: NDArray) -> NDArray[np.float64]:
    """Fagiolo's directed, weighted coefficient. On a symmetric matrix of ones it is the usual one."""
    if not adjacency.nnz:
        return np.zeros(adjacency.shape[0])
    graph_of_edge = np.repeat(np.repeat(np.arange(len(sizes)), sizes), np.diff(adjacency.indptr))
    heaviest = np.zeros(len(sizes))
    np.maximum.at(heaviest, graph_of_edge, adjacency.data)
    roots = adjacency.copy()
    roots.data = np.cbrt(roots.data / heaviest[graph_of_edge])
    roots = roots + roots.T
    parts = (roots[start : start + _CLUSTERING_ROWS] for start in range(0, roots.shape[0], _CLUSTERING_ROWS))
    triangles = np.concatenate([((part @ roots) * part).sum(axis=1) for part in parts])
    links = adjacency.sign()
    degrees = links.sum(axis=0) + links.sum(axis=1)
    possible = 2 * (degrees * (degrees - 1) - 2 * (links * links.T).sum(axis=1))
    return np.divide(triangles, possible, out=np.zeros(len(possible)), where=possible > 0)


def _unweighted_closeness(adjacency: sparse.csr_array, bounds: NDArray[np.integer]) -> NDArray[np.float64]:
    """Return r^2 / (d (n - 1)) for each node, which r of its graph's n nodes reach at a total distance of d.

    This is a breadth-first search in all graphs at once. A node's 64 bits say which of 64 sources have reached it.
    """
    sizes = np.diff(bounds)
    into = adjacency.T.tocsr()
    size = np.repeat(sizes, sizes)
    place = np.arange(bounds[-1]) - np.repeat(bounds[:-1], sizes)
    reached = np.zeros(len(size))
    distance = np.zeros(len(size))
    for first in range(0, sizes.max(initial=0), 64):
        nodes = np.flatnonzero((size > first) & (np.diff(into.indptr) > 0))
        edges = into[nodes]
        steps = 0
        seen = np.where(place // 64 == first // 64, np.uint64(1) << (place % 64).astype(np.uint64), np.uint64(0))
        while len(nodes):
            new = np.bitwise_or.reduceat(seen[edges.indices], edges.indptr[:-1]) & ~seen[nodes]
            if not new.any():
                break
            steps += 1
            seen[nodes] |= new
            reached[nodes] += np.bitwise_count(new)
            distance[nodes] += float(steps) * np.bitwise_count(new)
    return reached**2 / np.maximum(distance * (size - 1), 1)


def _pagerank(adjacency: sparse.csr_array, sizes: NDArray) -> NDArray[np.float64]:
    """Solves x = 1 + 0.85 P' x for all graphs at once. Scaling each graph's x to sum to 1 accounts for dead ends."""
    steps = 0.85 * adjacency.T @ sparse.diags_array(1 / adjacency.sum(axis=1).clip(1))
    ranks = np.ones(sizes.sum())
    for _ in range(_PAGERANK_STEPS):
        ranks = 1 + steps @ ranks
    graph = np.repeat(np.arange(len(sizes)), sizes)
    return ranks / np.bincount(graph, ranks)[graph]


def _of_one_graph(graph: _Graph, centrality: str, directed: bool, weighted: bool) -> Any:
    size, tails, heads, weights = graph
    if centrality == "betweenness" and weighted:
        return _weighted_betweenness(graph)
    if centrality == "eigenvector" and size > _POWER_NODES:
        return np.abs(
            eigsh(sparse.csr_array((weights, (tails, heads)), (size, size)), 1, which="LA", v0=np.ones(size))[1][:, 0]
        )
    built: Any = rustworkx.PyDiGraph() if directed else rustworkx.PyGraph()
    kept = (tails < heads) | directed
    built.add_nodes_from(range(size))
    built.add_edges_from(list(zip(tails[kept].tolist(), heads[kept].tolist(), weights[kept].tolist(), strict=True)))
    if centrality == "closeness":
        return list(rustworkx.newman_weighted_closeness_centrality(built, float).values())
    if centrality == "eigenvector":
        return list(rustworkx.eigenvector_centrality(built, float, tol=1e-11, max_iter=10**7).values())
    return list(rustworkx.betweenness_centrality(built).values())


def _weighted_betweenness(graph: _Graph) -> NDArray[np.float64]:
    """Return each node's sum, over all pairs of others, of the share of their shortest paths that pass it.

    It is divided by (n - 1) (n - 2), and an edge's length is 1 / its weight. This is the algorithm of Brandes (2001),
    which rustworkx has only without weights.
    """
    size, row, column, weights = graph
    lengths = sparse.csr_array((1 / weights, column, np.searchsorted(row, range(size + 1))), (size, size))
    totals = np.zeros(size)
    for sources in np.array_split(np.arange(size), 1 + size * len(row) // _PATH_EDGES):
        distances = dijkstra(lengths, indices=sources)
        distances[np.isinf(distances)] = np.nan
        source, edge = np.nonzero(distances.take(row, 1) + lengths.data - distances.take(column, 1) < 1e-10)
        # The edges on shortest paths, between nodes that are numbered anew for each source.
        tails = source * size + row[edge]
        heads = source * size + column[edge]
        is_source = (np.arange(size) == sources[:, None]).ravel()
        paths = _summed_along(is_source * 1.0, tails, heads)
        inverse = np.divide(1, paths, out=np.zeros(len(paths)), where=paths > 0)
        totals += (paths * (_summed_along(inverse, heads, tails) - inverse) * ~is_source).reshape(-1, size).sum(axis=0)
    return totals / max((size - 1) * (size - 2), 1)


def _summed_along(values: NDArray, tails: NDArray, heads: NDArray) -> NDArray[np.float64]:
    """For each node of a graph without cycles, the sum over all paths that end there of their first node's value."""
    total = values
    while True:
        values = np.bincount(heads, values[tails], len(total))
        if not values.any():
            return total
        total = total + values
