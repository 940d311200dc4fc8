"""The default method where classes do not compete: each view scores every tag against its absence."""

from collections.abc import Sequence
from concurrent.futures import Executor

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, logit

from gssl.arrays import Floats, Mask, Places, Rows, held_columns, projected, ridge, slices, total
from gssl.methods.base import Scores
from gssl.methods.default.evidence import relevance, through_groups
from gssl.methods.default.problem import Problem
from gssl.recipe import Recipe

TAGS_AT_ONCE = 64  # each has a weight for every term
STEPS = 25
LEAST = 1e-5  # of a probability: a row of zeros would say that no label reached the document


def tag_scores(problems: Sequence[Problem], folds: Sequence[Places], pool: Executor) -> Scores:
    """There is a problem for each fold, with its labels hidden, and a last one with all labels."""
    whole, tags = problems[-1], len(problems[-1].labels.named)
    labels, hidden = whole.labels, np.concatenate([np.array([], np.intp), *folds])
    _ = whole.features.detail  # once, not in each thread
    *parts, views = pool.map(lambda problem, rows: _Regressions(problem).views(rows), problems, [*folds, slice(None)])
    hidden_views, truth = np.concatenate([views[:0], *parts]), labels.documents[hidden][:, :tags].toarray()
    weights, intercepts = fit_odds(hidden_views, truth, _prior(whole), whole.recipe)
    odds = views @ weights + intercepts
    shift = _shift(odds[whole.sample], whole)

    def probabilities(odds: Floats, reached: Mask) -> Floats:
        found = expit(odds + shift).clip(LEAST, 1 - LEAST) * reached[:, None]
        return np.pad(found, ((0, 0), (0, len(labels.classes) - tags))).astype(np.float32)

    held_out = np.zeros((len(labels.given), len(labels.classes)), np.float32)
    reached = np.concatenate(
        [whole.reached[:0], *(problem.reached[fold] for problem, fold in zip(problems, folds, strict=False))]
    )
    held_out[np.searchsorted(labels.given, hidden)] = probabilities(hidden_views @ weights + intercepts, reached)
    return Scores(probabilities(odds, whole.reached & ~whole.is_foreign), held_out=held_out)


def cutoffs(probabilities: Floats, least: float) -> Floats:
    """(tags,) for the best F1 that the probabilities let one expect, which is at half of that F1 (Lipton, 2014)."""
    found = np.empty(probabilities.shape[1], np.float32)
    for tag, column in enumerate(probabilities.T):
        hits = np.cumsum(np.sort(column)[::-1], dtype=np.float64)
        found[tag] = (hits / (column.sum() + np.arange(1, len(hits) + 1))).max(initial=0)
    return found.clip(least).round(2)


class _Regressions:
    """The documents that a problem learns from, each with a target and a weight for every tag."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.features, self.recipe = problem, problem.features, problem.recipe
        (count, worth), observed, tags = self.recipe.stand_ins, problem.labels.observed, len(problem.labels.named)
        examples, is_example = problem.examples.tocsr(), np.zeros_like(observed)
        is_example[problem.examples.row] = True
        # Until labels show what lacks a tag, random documents stand in, as most lack it.
        stand_ins = problem.sample[~is_example[problem.sample]][:count]
        self.rows = np.concatenate([np.flatnonzero(is_example), stand_ins])
        found, is_given = examples[self.rows].toarray(), observed[self.rows, None]
        absent = found[:, tags:].sum(axis=1, keepdims=True)  # a seed word of none
        weights = np.where(is_given, 1, self.recipe.hint_weight * np.maximum(found[:, :tags], absent)).clip(max=1)
        lacking = observed.sum() - problem.labels.documents.sum(axis=0)[:tags]
        weights[len(self.rows) - len(stand_ins) :] = (
            worth / count * (self.recipe.name_worth / (self.recipe.name_worth + lacking))
        )
        self.targets, self.weights = (found[:, :tags] > 0).astype(np.float32), weights.astype(np.float32)

    def views(self, documents: Places | slice) -> Floats:
        """(documents, tags, views)"""
        batches = slices(self.targets.shape[1], TAGS_AT_ONCE)
        found = np.concatenate([np.stack(self._views(tags), axis=-1)[documents] for tags in batches], axis=1)
        self.problem.on_round()
        return found

    def _views(self, tags: slice) -> list[Floats]:
        features, recipe, targets = self.features, self.recipe, self.targets[:, tags]
        topical, topics, embedded, constant = map(np.float32, recipe.tag_parts)
        ones = np.ones((len(features), 1), np.float32)
        vectors = features.topics, topics if features.meanings is None else embedded
        parts = [(features.detail, np.float32(1)), (features.topical, topical), vectors, (ones, constant)]
        shared = self._regressed(parts, tags, recipe.tag_penalties[0])

        # A tag is often a matter of a few terms. The labels choose them first, and then the whole corpus does.
        held = held_columns(known := features.detail[self.rows])
        by_labels = relevance(known[:, held], targets, self.weights.max(axis=1), recipe.least_relevance)
        first = (shared + self._regressed([parts[0], parts[-1]], tags, recipe.tag_penalties[1], by_labels)) / 2
        members = self._with_labels(expit(sum(recipe.tag_priors) * first + recipe.tag_intercept), tags)
        weights = np.where(self.problem.labels.observed, 1, 0.3 * self.problem.mass).astype(np.float32)
        by_corpus = relevance(features.detail[:, held], members, weights, recipe.least_relevance)
        own = self._regressed([parts[0], parts[-1]], tags, recipe.tag_penalties[1], by_corpus)
        # By all of a document's fellows, and by the labelled ones alone, in case the texts say little.
        links = [
            _linked(groups, members, among)
            for groups in features.groups.values()
            for among in (self.problem.reached, self.problem.labels.observed)
        ]
        return [shared, own, features.graph @ self._with_labels(first, tags), *links]

    def _regressed(
        self, parts: Sequence[tuple[Rows, np.float32]], tags: slice, penalty: float, scales: Floats | None = None
    ) -> Floats:
        """`scales` are for the held columns of the first part, beside a constant."""
        known = [rows[self.rows] for rows, _ in parts]
        held = list(map(held_columns, known))
        known = [rows[:, columns] * weight for rows, columns, (_, weight) in zip(known, held, parts, strict=True)]
        scales = None if scales is None else np.pad(scales, ((0, 1), (0, 0)), constant_values=1)
        found = ridge(known, self.targets[:, tags], self.weights[:, tags], penalty, STEPS, scales)
        # A few examples show only part of a tag, so the rest of it scores too low.
        examples = (self.weights * self.targets)[:, tags].sum(axis=0)
        return (1 + np.float32(self.recipe.tag_bonus) / examples.clip(1)) * total(
            projected(rows, columns, weight * slopes)
            for (rows, weight), columns, slopes in zip(parts, held, found, strict=True)
        )

    def _with_labels(self, scores: Floats, tags: slice) -> Floats:
        given, scores = self.problem.labels.observed[self.rows], scores.copy()
        scores[self.rows[given]] = self.targets[given, tags]
        return scores


def _linked(groups: sparse.csr_array, members: Floats, among: Mask) -> Floats:
    """(documents, tags) log odds, from a document's fellows in a linked column."""
    pairs = (through_groups(groups, np.column_stack([column, 1 - column]) * among[:, None])[0] for column in members.T)
    return np.column_stack([pair[:, 0] - pair[:, 1] for pair in pairs]).astype(np.float32)


def _prior(problem: Problem) -> Floats:
    return np.array([*problem.recipe.tag_priors, *[problem.recipe.tag_link_prior] * 2 * len(problem.features.groups)])


def fit_odds(views: Floats, truth: Floats, prior: Floats, recipe: Recipe) -> tuple[Floats, Floats]:
    """The views' weights, which all tags share, and each tag's intercept, by logistic regression on held-out labels."""
    shared = np.append(prior, recipe.tag_intercept)
    start = np.append(shared, np.zeros(truth.shape[1]))
    pulls = np.append(np.full(len(shared), recipe.tag_pull), np.full(truth.shape[1], 0.5 / recipe.tag_spread**2))

    def loss(values: Floats) -> tuple[float, Floats]:
        odds = views @ values[: len(prior)] + values[len(prior)] + values[len(shared) :]
        errors, gaps = expit(odds) - truth, values - start
        slope = np.concatenate([np.tensordot(errors, views, 2), [errors.sum()], errors.sum(axis=0)])
        return (np.logaddexp(0, odds) - truth * odds).sum() + pulls @ gaps**2, slope + 2 * pulls * gaps

    bounds = [(0, None)] * len(prior) + [(None, None)] * (1 + truth.shape[1])
    found = minimize(loss, start, jac=True, bounds=bounds, options={"maxiter": 100}).x.astype(np.float32)
    return found[: len(prior)], found[len(prior)] + found[len(shared) :]


def _shift(odds: Floats, problem: Problem) -> Floats:
    """(tags,) People label about as many of each tag, however rare it is. This corrects for it (Saerens, 2002)."""
    labels = problem.labels
    counts, shift = labels.documents.sum(axis=0)[: len(labels.named)], np.zeros(odds.shape[1])
    among_labels = logit((counts + 0.01) / (len(labels.given) + 1))
    of_labels = counts / problem.examples.sum(axis=0)[: len(counts)].clip(1)
    for _ in range(10):
        in_corpus = logit((expit(odds + shift).sum(axis=0) + counts + 0.01) / (len(odds) + len(labels.given) + 1))
        shift = problem.recipe.tag_shift * (in_corpus - among_labels) * of_labels
    return shift
