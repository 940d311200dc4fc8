"""A second opinion on where partial classes end: how like a class's examples each document is.

EM gives all classes one size. That suits a few examples in a large corpus, but not a chatbot's traffic, in which one
class may be half of the messages. A kernel regression assumes no sizes, though it needs more examples.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import logit

from gssl.arrays import TINY, Floats, Mask, Places, dense, held_columns, projected, row_sums, slices, softmax
from gssl.methods.default.problem import Problem
from gssl.methods.default.regression import balanced

MOST_EXAMPLES = 2000  # the time grows with their cube
ROWS_AT_ONCE = 5000
UNLIKE_SHARE = 0.1  # of the documents, the least like any class, which show the score of a document without one


class _Scores(NamedTuple):
    documents: Floats  # (documents, classes); a labelled document's are those without its own label
    usual: float | None  # the median best score of an example while it is left out, if any can be


def with_likeness(problem: Problem, probabilities: Floats, classes: Places, owner: int | None) -> Floats:
    """Average the log odds of the `classes`, and of lying outside them, with those from the regression.

    `owner` is the column for lying outside, if there is one. The border lies halfway between the scores of held-out
    examples and those of the least like documents. The earlier probabilities count by the square of their correlation
    with the scores, so they give way where EM has found other borders than the examples show.
    """
    scores = _regression(problem, classes)
    inside = row_sums(probabilities[:, classes]).ravel()
    is_judged = problem.reached & (inside > 0)
    sample = problem.sample[is_judged[problem.sample]]
    if scores.usual is None or len(sample) < 2:
        return probabilities
    best = scores.documents[sample].max(axis=1)
    border = (scores.usual + np.quantile(best, UNLIKE_SHARE)) / 2
    trust = _squared_correlation(best, logit(inside[sample].clip(1e-6, 1 - 1e-6)))

    earlier = np.column_stack([probabilities[:, classes], (1 - inside).clip(1e-6)])
    by_likeness = np.column_stack([scores.documents, np.full(len(inside), border, np.float32)])
    log_odds = (trust * np.log(earlier + 1e-9) + problem.recipe.likeness_slope * by_likeness) / (trust + 1)
    both = softmax(log_odds, earlier > 0)
    result = np.zeros_like(probabilities)
    result[:, classes] = both[:, :-1]
    if owner is not None:
        result[:, owner] = both[:, -1]
    return np.where(is_judged[:, None], result, probabilities)


def _regression(problem: Problem, classes: Places) -> _Scores:
    """Fit kernel ridge regression from the examples to 1 for their own class and 0 for the others.

    The kernel is the cosine of the terms, plus the squared positive cosine of the topics or embeddings. It has no
    constant, so a document that is like no example scores about 0 for every class.
    """
    examples = problem.examples
    chosen = np.random.default_rng(0).permutation(examples.nnz)[:MOST_EXAMPLES]
    rows = examples.row[chosen]
    labels = examples.col[chosen]
    weights = balanced(examples.data[chosen], labels)
    targets = (labels[:, None] == classes).astype(np.float32)

    topics = problem.features.topics
    detail = problem.features.affordable_detail
    known = detail[rows]
    held = held_columns(known)
    terms = known[:, held]

    def topic_kernel(documents: Places | slice) -> Floats:
        return np.square((topics[documents] @ topics[rows].T).clip(0))

    kernel = dense(terms @ terms.T) + topic_kernel(rows)
    inverse = np.linalg.inv(kernel + np.diag(problem.recipe.ridge_penalty / weights.astype(np.float64)))
    by_example = (inverse @ targets).astype(np.float32)
    scores = projected(detail, held, terms.T @ by_example)
    for span in slices(len(scores), ROWS_AT_ONCE):
        scores[span] += topic_kernel(span) @ by_example

    left_out = targets - by_example / inverse.diagonal()[:, None]  # the closed form of leaving one out
    is_labelled = problem.labels.observed[rows]
    scores[rows[is_labelled]] = left_out[is_labelled]
    has_fellows: Mask = targets.any(axis=1) & (np.bincount(labels)[labels] > 1)
    return _Scores(scores, float(np.median(left_out[has_fellows].max(axis=1))) if has_fellows.any() else None)


def _squared_correlation(first: Floats, second: Floats) -> float:
    """Return 0 if the two go against each other, and 1 if either is constant, so that nothing contradicts the other."""
    spread = first.std() * second.std()
    covariance = np.mean((first - first.mean()) * (second - second.mean()))
    return float(max(0, covariance / spread) ** 2) if spread > np.sqrt(TINY) else 1
