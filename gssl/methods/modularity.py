"""How cleanly classes divide the graph of like documents."""

import numpy as np
from scipy import sparse

from gssl.arrays import TINY, Floats


def neighbour_agreement(graph: sparse.csr_array, probabilities: Floats) -> tuple[Floats, Floats]:
    """Compare the edges within the likeliest classes of (documents, classes) `probabilities` with chance.

    Returns two (classes,) arrays: the share of each class's edge weight that stays inside the class, and the share
    that would stay by chance, which is the class's part of all edge weight.
    """
    count = probabilities.shape[1]
    classes = probabilities.argmax(axis=1).astype(np.int32)
    stays = classes.take(graph.indices) == np.repeat(classes, np.diff(graph.indptr))
    inner_edges = sparse.csr_array((graph.data * stays, graph.indices, graph.indptr), shape=graph.shape)
    ones = np.ones(len(classes), np.float32)
    inner = np.bincount(classes, inner_edges @ ones, count)
    volumes = np.bincount(classes, graph @ ones, count)
    return inner / (volumes + TINY), volumes / (volumes.sum() + TINY)


def modularity(graph: sparse.csr_array, probabilities: Floats, *, as_share: bool = False) -> float:
    """Return the share of the graph's weight that lies within classes, less what chance would put there (Newman, 2006).

    With `as_share`, it is divided by the most that it could be. That is the assortativity, which runs up to 1.
    """
    inside, volumes = neighbour_agreement(graph, probabilities)
    by_chance = volumes @ volumes
    return float((inside @ volumes - by_chance) / (1 - by_chance + 1e-6 if as_share else 1))
