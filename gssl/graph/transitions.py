"""How likely one word is to come with the next."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from gssl.graph.blocks import Blocks

MARKERS = 2  # $Start$ and $End$


class Pair(NamedTuple):
    """Two successive words, with the probability of that transition and how often it occurs."""

    first: str
    second: str
    probability: float
    occurrences: int


def transitions(blocks: Blocks, normalise: str) -> sparse.csr_array:
    """Return the probability of each transition "a then b", as a sparse matrix of words by their successors.

    It is the count of "a then b" over all that enters b if `normalise` is "incoming" (the stored `norm_weight`), and
    else over all that leaves a. The two markers come before the words.
    """
    counts = blocks.with_markers()[2].astype(np.float64)
    totals = counts.sum(axis=0)[counts.indices] if normalise == "incoming" else counts.sum(axis=1)[counts.tocoo().row]
    counts.data /= totals
    return counts


def likely_pairs(blocks: Blocks, least: float = 0.9, least_count: int = 5, normalise: str = "incoming") -> list[Pair]:
    """Return the pairs of words that have a probability of `least` or more, the most frequent first.

    Those that occur fewer than `least_count` times are left out. `normalise` is as in `transitions`.
    """
    steps = transitions(blocks, normalise)[MARKERS:, MARKERS:].sorted_indices().tocoo()
    counts = blocks.FF.sorted_indices().data
    pairs = [
        Pair(blocks.words[steps.row[i]], blocks.words[steps.col[i]], float(steps.data[i]), int(counts[i]))
        for i in np.flatnonzero((steps.data >= least) & (counts >= least_count))
    ]
    return sorted(pairs, key=lambda pair: -pair.occurrences)
