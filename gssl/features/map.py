"""A map of a corpus, on which like documents lie together."""

from typing import NamedTuple

import numpy as np

from gssl.arrays import Floats, Places, unit
from gssl.threads import one_blas_thread

POINTS = 1500  # more would hide each other, and take long
PERPLEXITY = 30
STEPS = 400


class Map(NamedTuple):
    """The documents that are drawn, and where."""

    documents: Places
    positions: Floats  # (those documents, 2) from 0 to 1


def shuffled(documents: int) -> Places:
    """Return one random order for all samples of a corpus, so that the map's lies within that of the groups."""
    return np.random.default_rng(0).permutation(documents)


def lay_out(topics: Floats, smooth_topics: Floats) -> Map:
    """Place a sample of the documents that share a word with another, by t-SNE on their topics."""
    from sklearn.manifold import TSNE  # it takes two seconds to load

    order = shuffled(len(topics))
    chosen = np.sort(order[np.count_nonzero(topics, axis=1)[order] > 0][:POINTS])
    if len(chosen) < 3:
        return Map(chosen, np.full((len(chosen), 2), 0.5) + 0.2 * np.arange(len(chosen))[:, None])
    points = unit(smooth_topics[chosen] + topics[chosen])
    points += np.random.default_rng(0).normal(0, 0.002, points.shape)  # so that copies lie side by side
    perplexity = min(PERPLEXITY, len(chosen) / 3)
    with one_blas_thread():
        positions = TSNE(perplexity=perplexity, max_iter=STEPS, angle=0.8, random_state=0).fit_transform(points)
    return Map(chosen, (positions - positions.min(axis=0)) / (np.ptp(positions, axis=0) + 1e-9))
