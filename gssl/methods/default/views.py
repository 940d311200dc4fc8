"""The views: several ways to carry the labels to all documents, each of which suits some kinds of corpus."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from gssl.arrays import Floats, Mask, Places, softmax
from gssl.methods.base import with_given
from gssl.methods.default.em import Fit, em
from gssl.methods.default.links import through_groups
from gssl.methods.default.problem import Problem
from gssl.methods.default.regression import regression
from gssl.methods.modularity import modularity

EVEN_EM = 0  # its place among the views


@dataclass(frozen=True)
class Views:
    """The views of one problem, and how far to trust each before any label is held out."""

    scores: Floats  # (views, documents, classes)
    prior_weights: Floats  # (views,)
    offsets: Floats  # (classes,) what their sizes add to the log odds
    allowed: Mask  # (documents, classes) whether anything leads from the document to the class

    def only(self, documents: Places) -> "Views":
        """Return the views of these documents alone."""
        return Views(self.scores[:, documents], self.prior_weights, self.offsets, self.allowed[documents])

    def probabilities(self, weights: Floats) -> Floats:
        """Return (documents, classes) probabilities under these weights of the views.

        The offsets were found by the views, so they fade where the views prove to be worth little.
        """
        trust = min(1, weights.sum() / self.prior_weights.sum())
        return softmax(np.tensordot(weights, self.scores, 1) + trust * self.offsets, self.allowed)


def views_of(problem: Problem) -> Views:
    """Run the walk, the regression on two sets of features, and EM in three ways.

    One regression sees topical terms, and the other the wording, which includes stop words and phrases. The `even` EM
    starts from the walk, and holds the classes to equal sizes. The `free` EM starts from the topical regression, and
    lets the classes find their sizes. The `wording` EM does the same from the wording regression.
    """
    features = problem.features
    recipe = problem.recipe
    topical = [(features.heavy_terms, 1.0), (features.smooth_topics, recipe.topic_weight)]
    detailed = [(features.affordable_detail, 1.0)]
    if features.meanings is not None:
        topical.append((features.meanings, 1.0))
        detailed.append((features.meanings, recipe.topic_weight))

    walk = problem.standardised(problem.walk(problem.examples.toarray()))
    ridge = problem.standardised(regression(problem, topical))
    wording_ridge = problem.standardised(regression(problem, detailed, weigh_terms=True))
    even = em(problem, problem.terms, walk, sizes=np.ones(walk.shape[1]), rounds=recipe.even_rounds)
    free = em(problem, features.heavy_terms, ridge)
    wording = em(problem, features.wording, wording_ridge, smooth=False)

    evenness = _evenness(problem, even, free)
    weighted = [
        (even.scores, recipe.main_weight * evenness),
        (ridge, recipe.main_weight * (1 - evenness)),
        (free.scores, recipe.minor_weight),
        (wording.scores, recipe.minor_weight),
        (walk, recipe.minor_weight),
        (wording_ridge, recipe.minor_weight),
    ]
    views = Views(
        scores=np.stack([scores for scores, _ in weighted]),
        prior_weights=np.array([weight for _, weight in weighted], np.float32),
        offsets=(1 - evenness) * np.log(free.priors),
        allowed=problem.allowed,
    )
    return _with_links(problem, views) if features.groups else views


def _evenness(problem: Problem, even: Fit, free: Fit) -> float:
    """Return the chance that the classes are of about one size, as the graph tells it.

    Forcing equal sizes on unequal classes cuts through them, so neighbours agree less under the `even` fit than
    under the `free` one.
    """
    graph = problem.features.graph
    recipe = problem.recipe
    loss = modularity(graph, free.probabilities, as_share=True) - modularity(graph, even.probabilities, as_share=True)
    return float(expit(recipe.even_odds - recipe.even_cut_cost * loss))


def _with_links(problem: Problem, views: Views) -> Views:
    """Add two views for each linked column: the classes of a document's fellows, and a regression along the links.

    The first has log odds already, so its prior weight is 1. That of the second grows with the column's homophily.
    """
    by_text = with_given(views.probabilities(views.prior_weights), problem.labels.documents)
    by_fellows = [through_groups(members, by_text) for members in problem.features.groups.values()]
    scores, linked = zip(*by_fellows, strict=True)
    ridges = []
    ridge_weights = []
    for column in problem.features.linked:
        parts = [(vectors, 1 / len(column.vectors)) for vectors in column.vectors]
        ridges.append(problem.standardised(regression(problem, parts)))
        ridge_weights.append(problem.recipe.link_weight * column.homophily**2)
    return Views(
        scores=np.concatenate([views.scores, scores, ridges], dtype=np.float32),
        prior_weights=np.concatenate([views.prior_weights, np.ones(len(scores)), ridge_weights], dtype=np.float32),
        offsets=views.offsets,
        allowed=views.allowed | np.any(linked, axis=0),
    )
