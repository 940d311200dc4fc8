"""Ridge regression from the examples alone. Unlike EM, it assumes nothing about the rest of the corpus."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from gssl.arrays import Floats, Rows, exact_ridge, held_columns, holders, presence, projected, ridge, scaled, total
from gssl.methods.default.problem import Problem

FEW_EXAMPLES = 500  # up to here, the exact solution is quicker than conjugate gradients
STEPS = 15  # of conjugate gradients


def regression(problem: Problem, parts: Sequence[tuple[Rows, float]], *, weigh_terms: bool = False) -> Floats:
    """Return (documents, classes) scores, from one regression of each class against the others.

    `parts` holds (documents, columns) matrices, each with its weight in the kernel. Every class weighs the same,
    however many examples it has. With `weigh_terms`, the first part's terms count by their relevance to the classes.
    """
    examples = problem.examples
    counts = examples.sum(axis=0)
    weights = (examples.data * counts.mean() / counts[examples.col]).astype(np.float32)
    targets = np.full((examples.nnz, len(counts)), -1 / len(counts), np.float32)
    targets[np.arange(examples.nnz), examples.col] += 1

    constant = np.ones((len(problem.features), 1), np.float32)
    parts = [*parts, (constant, 0.1)]
    columns = [held_columns(rows[examples.row]) for rows, _ in parts]
    known = [rows[examples.row][:, held] for (rows, _), held in zip(parts, columns, strict=True)]
    scales = [np.full(len(held), weight**0.5, np.float32) for (_, weight), held in zip(parts, columns, strict=True)]
    if weigh_terms:
        scales[0] *= _relevance(known[0], examples, problem.recipe.least_relevance)
    known = [
        scaled(rows, scale) if sparse.issparse(rows) else rows * scale
        for rows, scale in zip(known, scales, strict=True)
    ]
    if examples.nnz <= FEW_EXAMPLES:
        slopes = exact_ridge(known, targets, weights, problem.recipe.ridge_penalty)
    else:
        slopes = ridge(known, targets, weights, problem.recipe.ridge_penalty, STEPS)
    return total(
        projected(rows, held, found * scale[:, None])
        for (rows, _), held, found, scale in zip(parts, columns, slopes, scales, strict=True)
    )


def _relevance(rows: sparse.csr_array, examples: sparse.coo_array, least: float) -> Floats:
    """Return a scale for each term: `least` plus its highest correlation with a class, among the examples' `rows`.

    A class that is no topic, such as a part of the body, often hangs on a few terms. These scales let a regression
    find them among many that say nothing. Under them, a row has length 1 on average.
    """
    size = examples.nnz
    members = sparse.csr_array((np.ones(size, np.float32), (np.arange(size), examples.col)), (size, examples.shape[1]))
    both = (presence(rows).T @ members).tocoo()
    terms = holders(rows).astype(np.float64)[both.row]
    classes = members.sum(axis=0).astype(np.float64)[both.col]
    spreads = np.sqrt(terms * (size - terms + 1) * classes * (size - classes) + 1e-6)
    scales = np.zeros(rows.shape[1])
    np.maximum.at(scales, both.row, (both.data * size - terms * classes) / spreads)
    scales += least
    return (scales / np.sqrt(rows.power(2).sum(axis=0) @ np.square(scales) / size + 1e-12)).astype(np.float32)
