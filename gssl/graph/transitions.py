"""How likely one word is to come with the next."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from gssl.graph.blocks import Blocks

MARKERS = 2  # $Start$ and $End$


class Pair(NamedTuple):
    first: str
    second: str
    probability: float
    occurrences: int


def transitions(blocks: Blocks, normalise: str) -> sparse.csr_array:
    """The count of "a then b" over all that enters b (the stored `norm_weight`) or leaves a. Markers come first."""
    counts = blocks.with_markers()[2].astype(np.float64)
    totals = counts.sum(axis=0)[counts.indices] if normalise == "incoming" else counts.sum(axis=1)[counts.tocoo().row]
    counts.data /= totals
    return counts


def likely_pairs(blocks: Blocks, least: float = 0.9, least_count: int = 5, normalise: str = "incoming") -> list[Pair]:
    """Successive words whose transition has at least this probability, the most frequent first."""
    steps = transitions(blocks, normalise)[MARKERS:, MARKERS:].sorted_indices().tocoo()
    counts = blocks.FF.sorted_indices().data
    pairs = [
        Pair(blocks.words[steps.row[i]], blocks.words[steps.col[i]], float(steps.data[i]), int(counts[i]))
        for i in np.flatnonzero((steps.data >= least) & (counts >= least_count))
    ]
    return sorted(pairs, key=lambda pair: -pair.occurrences)
