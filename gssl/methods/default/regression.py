"""Ridge regression from the examples alone. Unlike EM, it assumes nothing about the rest of the corpus."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from gssl.arrays import Floats, Places, Rows, held_columns, holders, presence
from gssl.methods.default.problem import Problem
from gssl.methods.ridge import Part, constant_part, correlation, ridge_scores

FEW_EXAMPLES = 500  # up to here, the exact solution is quicker than conjugate gradients
STEPS = 15  # of conjugate gradients


def regression(problem: Problem, parts: Sequence[tuple[Rows, float]], *, weigh_terms: bool = False) -> Floats:
    """Return (documents, classes) scores, from one regression of each class against the others.

    `parts` holds (documents, columns) matrices, each with its weight in the kernel. Every class weighs the same,
    however many examples it has. With `weigh_terms`, the first part's terms count by their relevance to the classes.

    The scores are X W, where X joins the parts and a constant column, and W minimises

        sum over the examples i of weight_i |x_i W - (one-hot class of i - 1 / classes)|^2 + ridge_penalty |W|^2
    """
    examples = problem.examples
    classes = examples.shape[1]
    targets = np.full((examples.nnz, classes), -1 / classes, np.float32)
    targets[np.arange(examples.nnz), examples.col] += 1

    scaled_parts = [Part(rows, weight**0.5) for rows, weight in parts]
    if weigh_terms:
        terms, scale = scaled_parts[0]
        known = terms[examples.row]
        relevances = _relevance(known[:, held_columns(known)], examples, problem.recipe.least_relevance)
        scaled_parts[0] = Part(terms, np.float32(scale) * relevances)
    scaled_parts.append(constant_part(len(problem.features), 0.1**0.5))

    weights = balanced(examples.data, examples.col)
    steps = None if examples.nnz <= FEW_EXAMPLES else STEPS
    return ridge_scores(scaled_parts, examples.row, targets, weights, problem.recipe.ridge_penalty, steps)


def balanced(weights: Floats, classes: Places) -> Floats:
    """Scale the `weights` of examples of these `classes`, so that every class that has one weighs the same."""
    class_weights = np.bincount(classes, weights)
    return (weights * class_weights[class_weights > 0].mean() / class_weights[classes]).astype(np.float32)


def _relevance(rows: sparse.csr_array, examples: sparse.coo_array, least: float) -> Floats:
    """Return a scale for each term: `least` plus its highest correlation with a class, among the examples' `rows`.

    A class that is no topic, such as a part of the body, often hangs on a few terms. These scales let a regression
    find them among many that say nothing. Under them, a row has length 1 on average.
    """
    size = examples.nnz
    members = sparse.csr_array((np.ones(size, np.float32), (np.arange(size), examples.col)), (size, examples.shape[1]))
    both = (presence(rows).T @ members).tocoo()
    with_term = holders(rows).astype(np.float64)[both.row]
    in_class = members.sum(axis=0).astype(np.float64)[both.col]
    scales = np.zeros(rows.shape[1])
    np.maximum.at(scales, both.row, correlation(both.data, with_term, in_class, size))
    scales += least
    return (scales / np.sqrt(rows.power(2).sum(axis=0) @ np.square(scales) / size + 1e-12)).astype(np.float32)
