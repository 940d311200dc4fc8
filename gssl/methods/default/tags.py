"""The default method where classes do not compete: each view scores every tag against its absence.

The views are a ridge regression that all tags share, one on each tag's own relevant terms, and the mean score of a
document's neighbours. A tag's log odds are their weighted sum plus an intercept, fitted to held-out labels.
"""

from collections.abc import Sequence
from concurrent.futures import Executor

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from gssl.arrays import Floats, Mask, Places, held_columns, slices
from gssl.methods.base import Scores
from gssl.methods.calibration import fit_odds
from gssl.methods.default.links import through_groups
from gssl.methods.default.problem import Problem
from gssl.methods.ridge import Part, constant_part, relevance, ridge_scores

TAGS_AT_ONCE = 64  # each has a weight for every term
STEPS = 25  # of conjugate gradients
LEAST = 1e-5  # of a probability: a row of zeros would say that no label reached the document


def tag_scores(whole: Problem, held_out: Sequence[tuple[Places, Problem]], pool: Executor) -> Scores:
    """Return each document's probability for each tag.

    `whole` has all labels, and `held_out` holds each fold's documents with the problem that hides their labels.
    """
    labels = whole.labels
    tags = len(labels.named)
    _ = whole.features.detail  # once, not in each thread
    jobs = [*held_out, (slice(None), whole)]
    *fold_views, views = pool.map(lambda job: _Regressions(job[1]).views(job[0]), jobs)

    hidden = np.concatenate([np.array([], np.intp), *(fold for fold, _ in held_out)])
    hidden_views = np.concatenate([views[:0], *fold_views])
    truth = labels.documents[hidden][:, :tags].toarray()
    weights, intercepts = fit_odds(hidden_views, truth, _prior_weights(whole), whole.recipe)
    odds = views @ weights + intercepts
    shift = _prior_shift(odds[whole.sample], whole)

    def probabilities(odds: Floats, reached: Mask) -> Floats:
        found = expit(odds + shift).clip(LEAST, 1 - LEAST) * reached[:, None]
        return np.pad(found, ((0, 0), (0, len(labels.classes) - tags))).astype(np.float32)

    was_reached = np.concatenate([whole.reached[:0], *(hiding.reached[fold] for fold, hiding in held_out)])
    while_hidden = np.zeros((len(labels.given), len(labels.classes)), np.float32)
    while_hidden[np.searchsorted(labels.given, hidden)] = probabilities(
        hidden_views @ weights + intercepts, was_reached
    )
    return Scores(probabilities(odds, whole.reached & ~whole.is_foreign), held_out=while_hidden)


class _Regressions:
    """The documents that a problem learns from, each with a target and a weight for every tag."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.features = problem.features
        self.recipe = recipe = problem.recipe
        labels = problem.labels
        tags = len(labels.named)

        # Until labels show what lacks a tag, random documents stand in, as most lack it.
        stand_in_count, stand_in_worth = recipe.stand_ins
        is_example = np.zeros_like(labels.observed)
        is_example[problem.examples.row] = True
        stand_ins = problem.sample[~is_example[problem.sample]][:stand_in_count]
        self.rows = np.concatenate([np.flatnonzero(is_example), stand_ins])

        found = problem.examples.tocsr()[self.rows].toarray()
        says_none = found[:, tags:].sum(axis=1, keepdims=True)  # by a seed word of none
        of_hints = recipe.hint_weight * np.maximum(found[:, :tags], says_none)
        of_labels = found.max(axis=1, keepdims=True)
        weights = np.where(labels.observed[self.rows, None], of_labels, of_hints).clip(max=1)
        known_to_lack = labels.observed.sum() - labels.documents.sum(axis=0)[:tags]
        fading = recipe.name_worth / (recipe.name_worth + known_to_lack)
        weights[len(self.rows) - len(stand_ins) :] = stand_in_worth / stand_in_count * fading
        self.weights = weights.astype(np.float32)
        self.targets = (found[:, :tags] > 0).astype(np.float32)

    def views(self, documents: Places | slice) -> Floats:
        """Return the (documents, tags, views) scores of these documents."""
        batches = slices(self.targets.shape[1], TAGS_AT_ONCE)
        found = np.concatenate([np.stack(self._views(tags), axis=-1)[documents] for tags in batches], axis=1)
        self.problem.on_round()
        return found

    def _views(self, tags: slice) -> list[Floats]:
        features = self.features
        recipe = self.recipe
        observed = self.problem.labels.observed
        of_words, of_topics, of_embeddings, of_constant = recipe.tag_parts
        shared_penalty, own_penalty = recipe.tag_penalties
        detail = Part(features.detail, 1)
        constant = constant_part(len(features), of_constant)
        topics = Part(features.topics, of_topics if features.meanings is None else of_embeddings)
        shared = self._regressed([detail, Part(features.topical, of_words), topics, constant], tags, shared_penalty)

        # A tag is often a matter of a few terms. The labels choose them first, and then the whole corpus does.
        known = features.detail[self.rows]
        held = held_columns(known)
        by_labels = relevance(known[:, held], self.targets[:, tags], self.weights.max(axis=1), recipe.least_relevance)
        first = (shared + self._regressed([detail, constant], tags, own_penalty, by_labels)) / 2
        members = self._with_labels(expit(sum(recipe.tag_priors) * first + recipe.tag_intercept), tags)
        weights = np.where(observed, 1, 0.3 * self.problem.mass).astype(np.float32)
        by_corpus = relevance(features.detail[:, held], members, weights, recipe.least_relevance)
        own = self._regressed([detail, constant], tags, own_penalty, by_corpus)

        # By all of a document's fellows, and by the labelled ones alone, in case the texts say little.
        links = [
            _linked(groups, members, among)
            for groups in features.groups.values()
            for among in (self.problem.reached, observed)
        ]
        return [shared, own, features.graph @ self._with_labels(first, tags), *links]

    def _regressed(
        self, parts: Sequence[Part], tags: slice, penalty: float, relevances: Floats | None = None
    ) -> Floats:
        """Return (documents, tags) scores. `relevances` are for the held columns of a first part beside a constant."""
        scales = None if relevances is None else np.pad(relevances, ((0, 1), (0, 0)), constant_values=1)
        scores = ridge_scores(parts, self.rows, self.targets[:, tags], self.weights[:, tags], penalty, STEPS, scales)
        # A few examples show only part of a tag, so the rest of it scores too low.
        examples = (self.weights * self.targets)[:, tags].sum(axis=0)
        return (1 + np.float32(self.recipe.tag_bonus) / examples.clip(1)) * scores

    def _with_labels(self, scores: Floats, tags: slice) -> Floats:
        is_given = self.problem.labels.observed[self.rows]
        scores = scores.copy()
        scores[self.rows[is_given]] = self.targets[is_given, tags]
        return scores


def _linked(groups: sparse.csr_array, members: Floats, among: Mask) -> Floats:
    """Return (documents, tags) log odds, from those of a document's fellows in a linked column that are `among`."""
    odds = []
    for has_tag in members.T:
        scores, _ = through_groups(groups, np.column_stack([has_tag, 1 - has_tag]) * among[:, None])
        odds.append(scores[:, 0] - scores[:, 1])
    return np.column_stack(odds).astype(np.float32)


def _prior_weights(problem: Problem) -> Floats:
    of_links = [problem.recipe.tag_link_prior] * 2 * len(problem.features.groups)
    return np.array([*problem.recipe.tag_priors, *of_links])


def _prior_shift(odds: Floats, problem: Problem) -> Floats:
    """Return what to add to each tag's log odds, as people label about as many of each however rare it is.

    It is Saerens's (2002) correction for a change of priors, found by iteration on the sample's `odds`, which
    have the shape (documents, tags).
    """
    labels = problem.labels
    counts = labels.documents.sum(axis=0)[: len(labels.named)]
    among_labels = logit((counts + 0.01) / (len(labels.given) + 1))
    share_of_labels = counts / problem.examples.sum(axis=0)[: len(counts)].clip(1)
    shift = np.zeros(odds.shape[1])
    for _ in range(10):
        in_corpus = logit((expit(odds + shift).sum(axis=0) + counts + 0.01) / (len(odds) + len(labels.given) + 1))
        shift = problem.recipe.tag_shift * (in_corpus - among_labels) * share_of_labels
    return shift
