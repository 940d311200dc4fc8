"""Which documents lie in the tight part of some class. The others belong to a broad class, or to none."""

import numpy as np
from scipy import sparse
from scipy.special import logit

from gssl.arrays import TINY, Floats, Places, row_sums, shares, softmax, spread, unit
from gssl.methods.default.ranks import GRID, membership, places, share_places
from gssl.methods.default.run import Run

SEEDING_SAMPLE = 2500


def core_scores(run: Run, ranks: Floats, cores: Floats) -> Floats:
    """(documents, 1) high in the classes' cores, whose sizes are `cores`. `ranks` are those by likeness.

    Unnamed subjects take part in the word rounds, so that the classes cannot spread over them.
    """
    recipe, classes = run.recipe, len(cores)
    cores = cores * min(1, recipe.most_cores / cores.sum())
    unnamed = int(np.clip(round((1 - cores.sum()) / cores.mean()), 1, recipe.most_unnamed))
    sizes = np.append(cores, np.full(unnamed, (1 - cores.sum()) / unnamed))
    named = membership(recipe.steepness).astype(np.float32)[share_places(cores), places(ranks)]
    rest = _unnamed_subjects(run, named, unnamed) * (1 - row_sums(named)).clip(0)
    probabilities = shares(np.hstack([named, rest]))
    for _ in range(recipe.open_rounds):
        run.on_round()
        scores = run.even_round(run.anchored(probabilities, recipe.open_anchor))
        probabilities = run.evened(scores, sizes, recipe.open_pull)
    odds = np.log((row_sums(probabilities[:, :classes]) + TINY) / (row_sums(probabilities[:, classes:]) + TINY))
    by_rank = np.log(row_sums(np.exp(2 * (logit(cores).astype(np.float32) - ranks))))
    return spread(run.features.graph, run.z_scores(odds) + recipe.by_rank * run.z_scores(by_rank), *recipe.core_walk)


def _unnamed_subjects(run: Run, named: Floats, count: int) -> Floats:
    """(documents, count) soft clusters of the documents that the classes leave, by k-means beside fixed centres."""
    topics, rng = run.features.smooth_topics, np.random.default_rng(0)
    sample = run.features.sample[:SEEDING_SAMPLE]
    points, centres = topics[sample], unit(run.anchored(named, run.recipe.open_anchor).T @ topics)
    nearest = taken = (points @ centres.T).max(axis=1)
    found = []
    for _ in range(count):  # greedy k-means++
        distances = np.square(1.001 - nearest, dtype=np.float64)
        candidates = rng.choice(len(points), 12, p=distances / distances.sum())
        cosines = np.maximum(points[candidates] @ points.T, nearest)
        best = cosines.sum(axis=1).argmax()
        nearest = cosines[best]
        found.append(points[candidates[best]])
    free = np.array(found)
    for _ in range(5):
        cosines = points @ free.T
        won = (cosines == cosines.max(axis=1, keepdims=True)) & (cosines > taken[:, None])
        free = unit(won.T.astype(np.float32) @ points + 0.1 * free)
    return softmax(topics @ (10 * free.T))


def sweep_cuts(graph: sparse.csr_array, ranks: Places) -> Floats:
    """(ranks,) the normalised cut between the documents up to each rank and the rest: 0 is clean, and 1 is chance."""
    rows, columns = np.repeat(ranks, np.diff(graph.indptr)), ranks[graph.indices]
    volume = np.cumsum(np.bincount(rows, graph.data, len(GRID)))
    within = np.cumsum(np.bincount(np.maximum(rows, columns), graph.data, len(GRID)))
    chance = volume * (volume[-1] - volume) / (volume[-1] + TINY)
    return (volume - within + 1) / (chance + 1)
