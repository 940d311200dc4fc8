"""Which documents to label next: those that stand for many uncertain documents which no label is near."""

import heapq

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import normalize

from gssl.learn import default
from gssl.learn.evidence import Evidence
from gssl.learn.model import Learned

Floats = NDArray[np.float32]
Places = NDArray[np.intp]

SAMPLE = 2000  # documents that stand for the corpus, whatever its size
LEAST_DOUBT = 0.02
LABELS_PER_POWER = 4  # with this many labels a class, a document counts in proportion to its doubt
MAX_POWER = 3
LONG_QUANTILE = 0.9  # a document longer than this share of the others gains nothing more from its length


def suggest(evidence: Evidence, learned: Learned | None, labelled: NDArray[np.bool_], top: int) -> list[int]:
    """Greedy facility location: each pick most raises sum_i weight_i * (cosine of i to its nearest labelled document).

    `learned` is None while there are fewer than two classes. No pick is blank, or has the same words as a labelled
    document or another pick.
    """
    first_copy, lengths = evidence.derived(_first_copies), np.diff(evidence.blocks.DF.indptr)
    is_open = (first_copy == np.arange(len(first_copy))) & (lengths > 0)
    is_open[first_copy[labelled]] = False
    if top < 1 or not is_open.any():
        return []
    rng = np.random.default_rng(0)
    weights = _weights(learned, labelled) if learned else np.ones(len(labelled))
    weights[np.diff(default.graph(evidence).indptr) == 0] *= 1e-6  # its label would help no other document
    # Priority sampling: those drawn stand for all if each weighs at least the first priority left out.
    priorities = weights / (1 - rng.random(len(weights)))
    ranked = np.flatnonzero(is_open)[np.argsort(-priorities[is_open], kind="stable")]
    sample, rest = ranked[:SAMPLE], ranked[SAMPLE:]
    stands_for = np.maximum(weights[sample], priorities[rest[0]] if len(rest) else 0).astype(np.float32)

    vectors = _neighbourhoods(evidence, np.concatenate([sample, rng.permutation(np.flatnonzero(labelled))[:SAMPLE]]))
    cosines = vectors[: len(sample)] @ vectors.T
    covered = cosines[:, len(sample) :].max(axis=1, initial=0)
    # A label on a short text teaches few words.
    worth = np.sqrt(np.minimum(1, lengths[sample] / np.quantile(lengths[is_open], LONG_QUANTILE)))
    picks = _cover(cosines[:, : len(sample)], covered, stands_for, worth, top)
    return [*sample[picks].tolist(), *rest[: top - len(picks)].tolist()]


def _first_copies(evidence: Evidence) -> Places:
    """For each document, the first with the same word counts."""
    counts = evidence.blocks.DF.sorted_indices()
    _, first, copy_of = np.unique(counts @ np.random.default_rng(0).random(counts.shape[1]), True, True)
    return first[copy_of]


def _weights(learned: Learned, labelled: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Doubt, to a power that grows with the labels: the first should be typical, the later ones near the borders."""
    probabilities = learned.scores.documents
    doubt = np.empty(len(probabilities))
    for start in range(0, len(doubt), SAMPLE):
        second, best = np.partition(probabilities[start : start + SAMPLE], -2, axis=1)[:, -2:].T
        doubt[start : start + SAMPLE] = 1 + LEAST_DOUBT - (best - second)
    return doubt ** min(MAX_POWER, labelled.sum() / len(learned.classes) / LABELS_PER_POWER)


def _neighbourhoods(evidence: Evidence, documents: Places) -> Floats:
    """Topic vectors averaged over two steps in the graph, which is about as far as a label carries."""
    graph = default.graph(evidence)
    step = graph[documents]
    near = np.unique(step.indices)
    vectors = normalize(step[:, near] @ (graph[near] @ default.topic_vectors(evidence)))
    return normalize(vectors - vectors.mean(axis=0) * vectors.any(axis=1, keepdims=True)).astype(np.float32)


def _cover(cosines: Floats, covered: Floats, weights: Floats, worth: Floats, top: int) -> list[int]:
    """A pick's gain only falls as others are made, so an old gain is computed again only when it leads."""
    np.fill_diagonal(cosines, 0)
    queue = [(-np.inf, place) for place in range(len(cosines))]
    picks: list[int] = []
    while queue and len(picks) < top:
        _, place = heapq.heappop(queue)
        entry = (-float(np.maximum(cosines[place] - covered, 0) @ weights * worth[place]), place)
        if queue and entry > queue[0]:
            heapq.heappush(queue, entry)
        else:
            picks.append(place)
            covered = np.maximum(covered, cosines[place])
            covered[place] = 1
    return picks
