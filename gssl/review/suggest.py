"""Which documents to label next: those that stand for many uncertain documents which no label is near."""

import heapq
from collections.abc import Collection

import numpy as np

from gssl.arrays import Floats, Mask, Places, held_columns, slices, unit
from gssl.features import Features
from gssl.model.model import Model
from gssl.model.results import Id, Suggestion

SAMPLE = 2000  # documents that stand for the corpus, whatever its size
LEAST_DOUBT = 0.02
LABELS_PER_POWER = 4  # with this many labels a class, a document counts in proportion to its doubt
MAX_POWER = 3
LONG_QUANTILE = 0.9  # a document longer than this share of the others gains nothing more from its length


def suggest(model: Model, top: int) -> list[Suggestion]:
    """Return the `top` documents whose labels would teach the model most, with what it predicts for them."""
    picks = worth_labelling(model, top)
    return [Suggestion(model.ids[i], *model.documents.row(i), model.features.texts[i]) for i in picks]


def worth_labelling(model: Model, top: int, asked: Collection[Id] = (), most_power: float = MAX_POWER) -> list[int]:
    """Return the places of the `top` documents to label next. None is labelled, `asked`, or drawn for a check."""
    taken = model.labels.observed.copy()
    if asked:
        taken |= [id in asked for id in model.ids]
    taken[model.labels.check.drawn] = True  # a check is answered by a person who has seen no prediction
    clarity = model.task.clarity(model.probabilities)
    return next_to_label(model.features, clarity, len(model.outcomes), taken, model.is_unfamiliar, top, most_power)


def next_to_label(
    features: Features,
    leads: Floats,
    outcomes: int,
    labelled: Mask,
    unfamiliar: Mask,
    top: int,
    most_power: float = MAX_POWER,
) -> list[int]:
    """Greedy facility location: each pick most raises sum_i weight_i * (cosine of i to its nearest labelled document).

    `leads` says how clear each document is, from 0 to 1, and a weight is its doubt to a power of `most_power` at most.
    The first pick is one of the `unfamiliar` documents, if there are any. No pick is blank, or a copy of a labelled
    one or a pick.
    """
    first_copy = features.first_copies
    lengths = np.diff(features.weighted.DF.indptr)
    is_open = (first_copy == np.arange(len(first_copy))) & (lengths > 0)
    is_open[first_copy[labelled]] = False
    if top < 1 or not is_open.any():
        return []
    rng = np.random.default_rng(0)
    # The power grows with the labels: the first should be typical, the later ones near the borders.
    power = min(most_power, labelled.sum() / outcomes / LABELS_PER_POWER)
    weights = (1 + LEAST_DOUBT - leads.astype(np.float64)) ** power
    weights[np.diff(features.graph.indptr) == 0] *= 1e-6  # its label would help no other document
    # Priority sampling (Duffield and others, 2007): take the highest priorities. To stand for the whole corpus, each
    # document taken counts for its weight, or for the highest priority left out if that is more.
    priorities = weights / (1 - rng.random(len(weights)))
    ranked = np.flatnonzero(is_open)[np.argsort(-priorities[is_open], kind="stable")]
    sample = ranked[:SAMPLE]
    rest = ranked[SAMPLE:]
    stands_for = np.maximum(weights[sample], priorities[rest[0]] if len(rest) else 0).astype(np.float32)

    vectors = _neighbourhoods(features, np.concatenate([sample, rng.permutation(np.flatnonzero(labelled))[:SAMPLE]]))
    cosines = vectors[: len(sample)] @ vectors.T
    covered = cosines[:, len(sample) :].max(axis=1, initial=0)
    # A label on a short text teaches few words.
    worth = np.sqrt(np.minimum(1, lengths[sample] / np.quantile(lengths[is_open], LONG_QUANTILE)))
    cosines = cosines[:, : len(sample)]
    np.fill_diagonal(cosines, 0)
    picks = []
    if unfamiliar[sample].any():
        picks = _cover(cosines, covered, stands_for * unfamiliar[sample], worth, np.flatnonzero(unfamiliar[sample]), 1)
    picks += _cover(cosines, covered, stands_for, worth, np.setdiff1d(np.arange(len(sample)), picks), top - len(picks))
    return [*sample[picks].tolist(), *rest[: top - len(picks)].tolist()]


def _neighbourhoods(features: Features, documents: Places) -> Floats:
    """Topic vectors averaged over two steps in the graph, which is about as far as a label carries."""
    step = features.graph[documents]
    near = held_columns(step)
    vectors = unit(step[:, near] @ (features.graph[near] @ features.topics))
    return unit(vectors - vectors.mean(axis=0) * vectors.any(axis=1, keepdims=True)).astype(np.float32)


def _cover(cosines: Floats, covered: Floats, weights: Floats, worth: Floats, among: Places, top: int) -> list[int]:
    """Pick from `among`, and raise `covered` in place by each pick. `cosines` is (sample, sample), the rest (sample,).

    Gains only fall, so only the leading one is computed again.
    """

    def gain(rows: int | Places) -> Floats:
        return np.maximum(cosines[rows] - covered, 0) @ weights * worth[rows]

    gains = [value for batch in slices(len(among), 64) for value in (-gain(among[batch])).tolist()]
    queue = sorted(zip(gains, among.tolist(), strict=True))
    picks: list[int] = []
    while queue and len(picks) < top:
        _, place = heapq.heappop(queue)
        entry = (-float(gain(place)), place)
        if queue and entry > queue[0]:
            heapq.heappush(queue, entry)
        else:
            picks.append(place)
            np.maximum(covered, cosines[place], out=covered)
            covered[place] = 1
    return picks
