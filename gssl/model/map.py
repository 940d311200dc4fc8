"""A map of a corpus, on which like documents lie together."""

from typing import NamedTuple

import numpy as np

from gssl.arrays import Floats, Places, unit
from gssl.features import Features
from gssl.model.discover import shuffled
from gssl.threads import one_blas_thread

POINTS = 1500  # more would hide each other, and take long
PERPLEXITY = 30
STEPS = 400


class Layout(NamedTuple):
    documents: Places
    positions: Floats  # (those documents, 2) from 0 to 1


def lay_out(features: Features) -> Layout:
    """By t-SNE, for a sample of the documents that share a word with another."""
    from sklearn.manifold import TSNE  # it takes two seconds to load

    order = shuffled(len(features))
    chosen = np.sort(order[np.count_nonzero(features.topics, axis=1)[order] > 0][:POINTS])
    if len(chosen) < 3:
        return Layout(chosen, np.full((len(chosen), 2), 0.5) + 0.2 * np.arange(len(chosen))[:, None])
    points = unit(features.smooth_topics[chosen] + features.topics[chosen])
    points += np.random.default_rng(0).normal(0, 0.002, points.shape)  # so that copies lie side by side
    perplexity = min(PERPLEXITY, len(chosen) / 3)
    with one_blas_thread():
        positions = TSNE(perplexity=perplexity, max_iter=STEPS, angle=0.8, random_state=0).fit_transform(points)
    return Layout(chosen, (positions - positions.min(axis=0)) / (np.ptp(positions, axis=0) + 1e-9))
