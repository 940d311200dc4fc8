"""The views. Each returns (documents, classes) scores, centred in each row and scaled to unit deviation."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from gssl.arrays import (
    TINY,
    Floats,
    Rows,
    exact_ridge,
    held_columns,
    projected,
    relative_odds,
    ridge,
    shares,
    softmax,
    total,
    unit,
)
from gssl.methods.base import with_given
from gssl.methods.default.blend import Blend, View, prior_mix
from gssl.methods.default.evidence import by_shared_words, through_groups
from gssl.methods.default.run import Run
from gssl.methods.default.sizes import Sizes

CLUSTER_SAMPLE = 10_000
FEW_EXAMPLES = 500


class Unsized(NamedTuple):
    """The views that need no sizes of classes."""

    topic_ridge: Floats
    word_ridge: Floats
    wording_ridge: Floats
    free_rounds: Floats

    @classmethod
    def of(cls, run: Run) -> "Unsized":
        gist, wording = run.features.gist, run.features.wording
        topic_ridge = ridge_view(run, [gist, run.features.smooth_topics])
        return cls(topic_ridge, ridge_view(run, [gist]), ridge_view(run, [wording]), free_rounds(run, topic_ridge))


def blend_of(run: Run, sizes: Sizes, unsized: Unsized) -> Blend:
    features, recipe = run.features, run.recipe
    cores = sizes.typical(sizes.cores) ** sizes.worth.max()  # nearly equal, while labels are few
    topic_ridge, word_ridge, wording_ridge, free = unsized
    both_ridge = wording_ridge if features.meanings is None else ridge_view(run, [features.wording, features.meanings])
    even = even_rounds(run, run.standardised(run.start() + matched_clusters(run)), cores)
    views = [
        View("walk", run.standardised(run.visits.copy()), recipe.walk_prior),
        View("topic ridge", topic_ridge, recipe.topic_ridge_prior),
        View("word ridge", word_ridge, recipe.word_ridge_prior),
        View("wording ridge", wording_ridge, recipe.wording_ridge_prior),
        View("even rounds", even, recipe.even_rounds_prior),
        View("free rounds", free, recipe.free_rounds_prior),
        View("wording rounds", wording_rounds(run, both_ridge, cores), recipe.wording_rounds_prior),
    ]
    if features.meanings is not None:
        centroids = run.centroids(features.meanings, run.anchored(run.evened(even, cores), 0.1))
        views.append(View("embedding ridge", ridge_view(run, [features.meanings]), recipe.embedding_ridge_prior))
        views.append(View("embedding centroids", centroids, recipe.embedding_centroids_prior))
    bonus = (recipe.rarity_bonus * (1 - sizes.doubt) / np.maximum(run.examples.sum(axis=0), 1)).astype(np.float32)
    blend = Blend(views, run.allowed, sizes.offsets(recipe), bonus, prior_mix(features.graph, even, free, recipe))
    return with_links(run, blend) if features.groups else blend


def with_links(run: Run, blend: Blend) -> Blend:
    by_text = with_given(blend.probabilities(blend.prior), run.labels.documents)
    views, allowed = list(blend.views), blend.allowed
    for column, members in run.features.groups.items():
        scores, linked = through_groups(members, by_text)
        views.append(View(f"link {column}", scores, run.recipe.link_prior))
        allowed = allowed | linked
    return replace(blend, views=views, allowed=allowed)


def ridge_view(run: Run, parts: Sequence[Rows]) -> Floats:
    """Ridge regression from the examples alone. Classes weigh the same, and each gets a direction of length 1."""
    targets, sizes = run.examples, run.examples.sum(axis=0)
    weights = (targets.data * sizes.mean() / sizes[targets.col]).astype(np.float32)
    wanted = np.full((targets.nnz, len(sizes)), -1 / len(sizes), np.float32)
    wanted[np.arange(targets.nnz), targets.col] += 1
    rows = [part[targets.row] for part in parts]
    used = list(map(held_columns, rows))
    rows = [part[:, columns] for part, columns in zip(rows, used, strict=True)]
    constant = np.full((targets.nnz, 1), 0.3, np.float32)
    problem = [*rows, constant], wanted, weights, run.recipe.ridge_penalty * len(parts)
    *found, intercept = exact_ridge(*problem) if targets.nnz <= FEW_EXAMPLES else ridge(*problem, steps=15)
    scores = total([constant[0] * intercept, *map(projected, parts, used, found)])
    lengths = np.sqrt(sum(np.square(part).sum(axis=0) for part in [*found, intercept]) + TINY)
    return run.standardised(scores / lengths)


def matched_clusters(run: Run) -> Floats | float:
    """Clusters found without labels, matched one to one with the classes.

    A class's only example can be untypical and lead it astray. The match corrects that by elimination. It fades
    with more examples, and with more classes, which clusters match less well.
    """
    sizes, topics = run.examples.sum(axis=0), run.features.smooth_topics
    weight = float(expit((run.recipe.most_clusters - len(sizes)) / 2) / max(1, sizes.mean()))
    if weight < 0.03:
        return 0
    sample = topics[np.random.default_rng(0).permutation(np.flatnonzero(run.reached))[:CLUSTER_SAMPLE]]
    axes = np.linalg.eigh(sample.T @ sample)[1][:, -2 * len(sizes) :]
    points = np.unique(unit(sample @ axes).round(3), axis=0)
    if len(points) < 10 * len(sizes):
        return 0
    from sklearn.cluster import KMeans  # it takes two seconds to load

    centres = KMeans(len(sizes), n_init=4, random_state=0).fit(points).cluster_centers_
    scores = run.standardised(topics @ unit(centres @ axes.T).T)
    for _ in range(3):
        scores = run.even_round(run.evened(scores, np.ones(len(sizes))) * run.mass[:, None])
    stray = run.recipe.match_stray
    fits = np.log((1 - stray) * softmax(run.recipe.match_sharpness * scores) + stray / len(sizes))
    match = softmax(run.examples.tocsc().T @ fits)
    for _ in range(50):  # Sinkhorn's steps: where two matches are about as good, each counts in part
        match = shares(match / (match.sum(axis=0) + TINY))
    return weight * scores @ match.T


def even_rounds(run: Run, scores: Floats, sizes: Floats) -> Floats:
    """Word rounds that pull the classes toward the given sizes."""
    for _ in range(run.recipe.rounds[0]):
        run.on_round()
        scores = run.even_round(run.anchored(run.evened(scores, sizes), run.recipe.anchors[0]))
    return scores


def free_rounds(run: Run, scores: Floats) -> Floats:
    """Word rounds in which the classes find their own sizes."""
    recipe = run.recipe
    bias: Floats = np.zeros(scores.shape[1], np.float32)
    for _ in range(recipe.rounds[1]):
        run.on_round()
        odds = relative_odds(recipe.sharpness * scores, run.allowed)
        for _ in range(2):
            probabilities = shares(odds * np.exp(bias))
            bias = recipe.size_power * np.log(run.mass @ probabilities + 1)
        masses = run.anchored(probabilities, recipe.anchors[1])
        scores = run.topic_round(masses, run.features.meanings, recipe.embedding_weight)
    return run.standardised(recipe.sharpness * scores + bias)


def wording_rounds(run: Run, scores: Floats, sizes: Floats) -> Floats:
    """Word rounds on the wording, held close to the examples, for classes that are not subjects."""
    through_wording = by_shared_words(run.features.wording)
    for _ in range(run.recipe.rounds[2]):
        run.on_round()
        masses = run.anchored(run.evened(4 / 3 * scores, sizes, run.recipe.wording_pull), run.recipe.anchors[2])
        scores = run.standardised(through_wording(masses))
        if run.features.meanings is not None:
            by_meaning = run.centroids(run.features.meanings, masses)
            scores = run.standardised(scores + run.recipe.wording_embedding_weight * by_meaning)
    return scores
