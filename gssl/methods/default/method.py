"""The default method's steps, in their order. Its tuned numbers are the fields of `features.recipe`.

For single labels, the steps are these. Tags take their own way, in tags.py.

1. Six views score every document for every class (views.py). A view is one base learner: a random walk on the neighbour
   graph, ridge regression on two sets of features, and EM in three ways.
2. The views are stacked, with weights that are fitted to held-out labels (stack.py).
3. If some documents may lie outside the classes' subjects, that remainder goes to no class, or to one broad class such
   as "other" (outside.py). A subject is a cluster of documents on one topic, which need not have a class.
4. The classes' sizes move toward those of any labels that look like a random sample (sizes.py).
5. The confidence is lowered for unfamiliar documents, whose subject or language has no example (unfamiliar.py), and by
   temperature scaling where no label can be held out (confidence.py).

A class's examples are its labelled documents, and the documents that stand for its seed words and its name.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from threading import Lock
from typing import NamedTuple

import numpy as np
from joblib import cpu_count

from gssl.arrays import Floats, Places, softmax
from gssl.features import Features
from gssl.methods.base import Abilities, Labels, Scores
from gssl.methods.calibration import MOST_DOUBT, with_doubt
from gssl.methods.default.confidence import guessed_accuracy, tempered
from gssl.methods.default.outside import remainder_of, with_remainder
from gssl.methods.default.problem import Problem
from gssl.methods.default.sizes import with_sizes
from gssl.methods.default.stack import stacked
from gssl.methods.default.subjects import MOST_UNNAMED
from gssl.methods.default.tags import tag_scores
from gssl.methods.default.unfamiliar import surprise, unfamiliarity
from gssl.methods.default.views import EVEN_EM, Views, views_of
from gssl.progress import stage
from gssl.threads import one_blas_thread

CELLS_AT_ONCE = 100_000_000  # documents times classes, named or not, over all threads


class Default:
    """Solves the problem with all labels, and again for each fold of the labels with that fold hidden.

    A random walk, ridge regression and EM (Nigam and others, 2000) each score every document. These views are stacked
    (Wolpert, 1992) as p = softmax(sum of weight * view), with weights that are fitted to the hidden labels.
    """

    abilities = Abilities(
        leaves_documents_out=True,
        learns_names=True,
        learns_tags=True,
        wants_embeddings=True,
        wants_shelves=True,
        ignores_word_order=True,
    )

    def scores(self, features: Features, labels: Labels) -> Scores:
        """Return each document's probabilities, and each label's while it was hidden."""
        recipe = features.recipe
        folds = labels.folds(recipe.tag_folds if labels.tags else recipe.folds)
        rounds_of_views = recipe.even_rounds + 2 * recipe.rounds
        rounds = (len(folds) + 1) * (1 if labels.tags else rounds_of_views)
        cells = len(features) * (len(labels.classes) + MOST_UNNAMED)
        threads = max(1, min(cpu_count(), CELLS_AT_ONCE // cells))
        # The threads are ours, and no result depends on their number.
        with one_blas_thread(), ThreadPoolExecutor(threads) as pool:
            # Reading these properties computes and caches them now, so that the threads do not each do it.
            _ = features.wording, features.smooth_topics, features.components, features.sample
            with stage("Propagating labels", rounds) as advance:
                on_round = _Rounds(advance, rounds)
                whole = Problem(features, labels, on_round)
                held_out = [(fold, Problem(features, labels.without(fold), on_round)) for fold in folds]
                if labels.tags:
                    return tag_scores(whole, held_out, pool)
                return _single_label_scores(whole, held_out, pool)


def _single_label_scores(problem: Problem, held_out: Sequence[tuple[Places, Problem]], pool: Executor) -> Scores:
    """Return the scores of a corpus in which a document has one class at most.

    `problem` has all the labels. `held_out` holds each fold's documents, with the problem that hides their labels. The
    row of a document in a fold is what it would be without its label, so one matrix also gives the held-out scores.
    """
    labels = problem.labels
    hidden = np.concatenate([np.array([], np.intp), *(fold for fold, _ in held_out)])
    # Reading these properties computes and caches them, before the threads need them.
    _ = problem.terms, problem.features.affordable_detail, problem.features.linked
    remainder = remainder_of(problem)
    closed_chance = 1 - remainder.chance if remainder else 1  # that the classes' subjects cover the corpus

    probabilities, even, view_agreement = _among_classes(problem, held_out, pool)
    if remainder:
        probabilities = with_remainder(problem, probabilities, remainder, held_out, pool)
    probabilities = with_sizes(problem, probabilities, hidden, even)
    accuracy = guessed_accuracy(problem, probabilities, view_agreement)
    unfamiliar = problem.is_foreign.astype(np.float32)
    if closed_chance > 0:
        unfamiliar = np.maximum(unfamiliar, closed_chance * unfamiliarity(problem, probabilities))
    if remainder and remainder.owner is not None:  # a broad class is meant to hold subjects without examples
        unfamiliar[(probabilities.argmax(axis=1) == remainder.owner) & ~problem.is_foreign] = 0
    doubt = np.where(problem.is_foreign, unfamiliar, surprise(problem) * unfamiliar)
    probabilities = with_doubt(probabilities, doubt)
    probabilities = tempered(problem, probabilities, hidden, accuracy)
    if labels.partial:
        probabilities[problem.is_foreign] *= 1 - MOST_DOUBT

    was_hidden = np.isin(labels.given, hidden)
    return Scores(probabilities, held_out=probabilities[labels.given] * was_hidden[:, None], unfamiliar=unfamiliar)


class _Stacked(NamedTuple):
    probabilities: Floats  # (documents, classes) if some class fits
    even: Floats  # those of the folds' documents under equal sizes
    view_agreement: float  # the share of the views that give a document the stack's label, on average


def _among_classes(problem: Problem, held_out: Sequence[tuple[Places, Problem]], pool: Executor) -> _Stacked:
    """Run the views with all labels and without each fold, and stack them."""
    if len(problem.labels.classes) == 1:
        only = problem.allowed.astype(np.float32)
        for fold, hiding in held_out:
            only[fold] = hiding.allowed[fold]
        return _Stacked(only, only[:0], 1)

    def views_of_fold(fold_and_problem: tuple[Places, Problem]) -> Views:
        fold, hiding = fold_and_problem
        return views_of(hiding).only(fold)

    whole = pool.submit(views_of, problem)
    hidden_views = list(pool.map(views_of_fold, held_out))
    views = whole.result()
    # The empty first part gives the shape when there is no fold.
    even = np.concatenate([views.scores[EVEN_EM, :0], *(each.scores[EVEN_EM] for each in hidden_views)])
    probabilities = stacked(problem, views, [fold for fold, _ in held_out], hidden_views)
    votes = views.only(problem.sample).scores.argmax(axis=2)
    agreement = float(np.mean(votes == probabilities[problem.sample].argmax(axis=1)))
    return _Stacked(probabilities, softmax(problem.recipe.sharpness * even) if len(even) else even, agreement)


class _Rounds:
    """Counts finished rounds from several threads. Those beyond the expected number only give a chance to cancel."""

    def __init__(self, advance: Callable[[int], None], expected: int) -> None:
        self._advance = advance
        self._left = expected
        self._turn = Lock()

    def __call__(self) -> None:
        with self._turn:
            self._advance(min(1, self._left))
            self._left = max(0, self._left - 1)
