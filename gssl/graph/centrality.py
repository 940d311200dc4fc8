"""Node centralities of many graphs at once, scaled as NetworkX scales them."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

DEGREES = ("degree", "in-degree", "out-degree", "weighted-degree")
CENTRALITIES = (*DEGREES, "closeness", "clustering", "pagerank", "eigenvector", "betweenness")
_CLUSTERING_ROWS = 2048  # two-step paths are listed for this many nodes at a time


def centralities(
    edges: sparse.csr_array, bounds: NDArray[np.integer], centrality: str, *, directed: bool, weighted: bool
) -> NDArray[np.float64]:
    """Graph g has the nodes bounds[g]:bounds[g + 1]. `edges` counts "row, then column", and has no self-loops."""
    weighted = weighted or centrality == "weighted-degree"
    directed = directed or centrality in ("in-degree", "out-degree")
    adjacency = (edges if directed else edges + edges.T).astype(np.float64)
    if not weighted:
        adjacency.data[:] = 1
    if centrality in DEGREES:
        return _degrees(adjacency, np.diff(bounds), centrality, directed)
    if centrality == "clustering":
        return _clustering(adjacency, np.diff(bounds))
    return _one_by_one(adjacency, bounds, centrality, directed, weighted)


def _degrees(adjacency: sparse.csr_array, sizes: NDArray, centrality: str, directed: bool) -> NDArray[np.float64]:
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


def _one_by_one(
    adjacency: sparse.csr_array, bounds: NDArray[np.integer], centrality: str, directed: bool, weighted: bool
) -> NDArray[np.float64]:
    import igraph

    measure = {"closeness": _closeness, "pagerank": _pagerank, "eigenvector": _eigenvector, "betweenness": _betweenness}
    listed = (adjacency if directed else sparse.triu(adjacency, format="csr")).tocoo()
    ends = np.column_stack(listed.coords)
    values = np.zeros(adjacency.shape[0])
    for (start, stop), (first, last) in zip(
        pairwise(bounds), pairwise(np.searchsorted(ends[:, 0], bounds)), strict=True
    ):
        if stop > start:
            graph = igraph.Graph(n=int(stop - start), edges=(ends[first:last] - start).tolist(), directed=directed)
            values[start:stop] = measure[centrality](
                graph, listed.data[first:last] if weighted and last > first else None
            )
    return values


def _lengths(weights: NDArray | None) -> list[float] | None:
    """Words that meet often are close."""
    return None if weights is None else (1 / weights).tolist()


def _closeness(graph: Any, weights: NDArray | None) -> NDArray:
    among_reached = np.nan_to_num(graph.closeness(mode="in", weights=_lengths(weights)))
    if graph.is_connected():
        return among_reached
    reached = np.array(graph.neighborhood_size(order=graph.vcount(), mode="in", mindist=1))
    return among_reached * reached / (graph.vcount() - 1)


def _pagerank(graph: Any, weights: NDArray | None) -> NDArray:
    return np.array(graph.pagerank(weights=None if weights is None else weights.tolist()))


def _eigenvector(graph: Any, weights: NDArray | None) -> NDArray:
    """Only the largest component has one; a document's graph has no other."""
    values = np.zeros(graph.vcount())
    nodes = max(graph.connected_components(), key=len)
    graph.es["weight"] = 1 if weights is None else weights.tolist()
    values[nodes] = graph.subgraph(nodes).eigenvector_centrality(weights="weight") if len(nodes) > 2 else 1
    return values / np.linalg.norm(values)


def _betweenness(graph: Any, weights: NDArray | None) -> NDArray:
    pairs = (graph.vcount() - 1) * (graph.vcount() - 2) / (1 if graph.is_directed() else 2)
    return np.array(graph.betweenness(weights=_lengths(weights))) / max(pairs, 1)
