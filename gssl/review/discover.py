"""The subjects that no class accounts for: groups of like documents, with their words and typical members."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from gssl.arrays import Floats, Mask, Places, softmax, spread, unit
from gssl.features import Features
from gssl.features.map import shuffled
from gssl.methods.base import Labels
from gssl.methods.modularity import modularity
from gssl.methods.naive_bayes import by_shared_words
from gssl.model.results import Group, Id
from gssl.model.scoring import complete_scores
from gssl.model.settings import LearningSettings
from gssl.model.typical import subject_words, telling_terms
from gssl.recipe import Recipe
from gssl.text.markup import without_addresses
from gssl.threads import one_blas_thread
from gssl.trust.check import Check

SAMPLE = 20_000  # documents that stand for the rest
COUNTS = 2, 3, 4, 6, 8, 12, 16, 20, 25, 30  # of groups, to choose from
LEAST_SIZE = 3
LEAST_AXES = 12
LEAST_TOPICS = 48  # and two for each group that is asked for; more only cost time
STARTS = 5  # of k-means
ROUNDS = 30  # of each start
WORD_ROUNDS = 3  # of EM
WORDS = 8  # that are shown for a group
TYPICAL = 10  # documents that are shown for it


class Discovery(NamedTuple):
    """The groups that were found, and which documents are in each."""

    groups: list[Group]
    numbers: Places  # each document's group, or 0: it is in none, or was not in the sample


def discover(features: Features, labels: Labels, ids: Sequence[Id], top: int | None) -> Discovery:
    """Return at most `top` groups, largest first. Without `top`, the number is that which best divides the graph."""
    texts = features.texts
    among = _unaccounted(features, labels)
    numbers = np.zeros(len(texts), np.intp)
    order = shuffled(len(texts))
    chosen = np.sort(order[among[order]][:SAMPLE])
    if len(chosen) < LEAST_SIZE or (top is not None and top < 1):
        return Discovery([], numbers)
    part = Features.from_texts(
        [without_addresses(features.body(i)) for i in chosen.tolist()],  # they would name no group
        features.settings,
        reads_whole_texts=True,
        vectors=None if features.vectors is None else features.vectors[chosen],
        recipe=Recipe(topics=min(Recipe.topics, max(LEAST_TOPICS, 2 * top))) if top else Recipe(),
    )
    if not (candidates := subject_words(part, least_pair_documents=LEAST_SIZE)).names:
        return Discovery([], numbers)
    most = max(1, int(part.mass.sum()) // LEAST_SIZE)
    if top is None:
        trials = [_k_means(part, count, starts=1) for count in COUNTS if count <= most] or [_k_means(part, 1, 1)]
        top = max(trials, key=lambda members: modularity(part.graph, members.toarray())).shape[1]
    members = _sharpened(part, _k_means(part, min(top, most), STARTS))
    groups = []
    telling = telling_terms(candidates, part.mass, _places(members), WORDS)
    found = zip(_places(members), telling, _typical(part, members), strict=True)
    for number, (places, words, typical) in enumerate(sorted(found, key=lambda each: -len(each[0])), 1):
        if len(places) >= LEAST_SIZE:
            numbers[chosen[places]] = number
            shown = chosen[typical].tolist()
            size = round(len(places) * np.count_nonzero(among) / len(chosen))
            groups.append(Group(number, size, words, [ids[i] for i in shown], [texts[i] for i in shown]))
    return Discovery(groups, numbers)


def _unaccounted(features: Features, labels: Labels) -> Mask:
    """To ask what is missing is to say that the classes are partial. A check's documents wait for its own question."""
    is_left = ~labels.observed
    is_left[labels.check.drawn] = False
    if labels.named:
        without_check = replace(labels, check=Check())
        probabilities = complete_scores(LearningSettings(partial=True), features, without_check).documents
        is_left &= probabilities[:, -1] >= probabilities.max(axis=1)
    return is_left


def _k_means(features: Features, count: int, starts: int) -> sparse.csr_array:
    """(documents, groups) by the topics. A document that shares no word is in none."""
    from sklearn.cluster import KMeans  # it takes two seconds to load

    points = unit(features.smooth_topics + features.topics)
    # That many groups differ in no more directions. The others hold what divides a subject.
    points = unit(points @ np.linalg.eigh(points.T @ points)[1][:, -max(count, LEAST_AXES) :])
    filled = np.flatnonzero(points.any(axis=1))
    nearest = np.zeros(len(filled), int)
    if len(filled):
        distinct = len(np.unique((points[filled] @ np.random.default_rng(0).random(points.shape[1])).round(3)))
        means = KMeans(min(count, distinct), n_init=starts, max_iter=ROUNDS, random_state=0)
        with one_blas_thread():
            nearest = means.fit_predict(points[filled], sample_weight=features.mass[filled])
    return sparse.csr_array((np.ones(len(filled), np.float32), (filled, nearest)), shape=(len(points), count))


def _sharpened(features: Features, members: sparse.csr_array) -> sparse.csr_array:
    """Run rounds of naive Bayes EM on the groups, since words tell close subjects apart better than topics do."""
    filled = np.flatnonzero(members.sum(axis=1))
    used = members.sum(axis=0) > 0
    chances = members[:, used].toarray()
    through_words = by_shared_words(features.heavy_terms)
    for _ in range(WORD_ROUNDS if used.sum() > 1 else 0):
        scores = through_words(chances * features.mass[:, None])
        scores = spread(features.graph, scores - scores.mean(axis=1, keepdims=True), share=0.5, steps=1)
        chances = softmax(features.recipe.sharpness * scores / (scores.std() + 1e-6) + 1e-3 * chances)
    nearest = chances[filled].argmax(axis=1) if len(filled) else filled
    return sparse.csr_array((np.ones(len(filled), np.float32), (filled, nearest)), shape=members.shape)


def _places(members: sparse.csr_array) -> list[Places]:
    by_group = members.tocsc()
    return np.split(by_group.indices, by_group.indptr[1:-1])


def _typical(features: Features, members: sparse.csr_array) -> list[Places]:
    """Return each group's members that are nearest to its centre, without copies."""
    centres: Floats = unit(members.T @ (features.mass[:, None] * features.smooth_topics))
    found = []
    for centre, places in zip(centres, _places(members), strict=True):
        closeness = (features.smooth_topics[places] + features.topics[places]) @ centre
        nearest = places[np.argsort(-closeness, kind="stable")]
        _, firsts = np.unique(features.first_copies[nearest], return_index=True)
        found.append(nearest[np.sort(firsts)[:TYPICAL]])
    return found
