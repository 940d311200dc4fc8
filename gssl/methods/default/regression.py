"""Ridge regression from the examples alone. Unlike EM, it assumes nothing about the rest of the corpus."""

from collections.abc import Sequence

import numpy as np

from gssl.arrays import Floats, Rows, exact_ridge, held_columns, projected, ridge, total
from gssl.methods.default.problem import Problem

FEW_EXAMPLES = 500  # up to here, the exact solution is quicker than conjugate gradients
STEPS = 15  # of conjugate gradients


def regression(problem: Problem, parts: Sequence[tuple[Rows, float]]) -> Floats:
    """Return standardised (documents, classes) scores, from one regression of each class against the others.

    `parts` holds (documents, columns) matrices, each with its weight in the kernel. Every class weighs the same,
    however many examples it has.
    """
    examples = problem.examples
    counts = examples.sum(axis=0)
    weights = (examples.data * counts.mean() / counts[examples.col]).astype(np.float32)
    targets = np.full((examples.nnz, len(counts)), -1 / len(counts), np.float32)
    targets[np.arange(examples.nnz), examples.col] += 1

    constant = np.ones((len(problem.features), 1), np.float32)
    parts = [*parts, (constant, 0.1)]
    columns = [held_columns(rows[examples.row]) for rows, _ in parts]
    known = [
        rows[examples.row][:, held] * np.float32(weight**0.5)
        for (rows, weight), held in zip(parts, columns, strict=True)
    ]
    if examples.nnz <= FEW_EXAMPLES:
        slopes = exact_ridge(known, targets, weights, problem.recipe.ridge_penalty)
    else:
        slopes = ridge(known, targets, weights, problem.recipe.ridge_penalty, STEPS)
    scores = total(
        projected(rows, held, found * weight**0.5)
        for (rows, weight), held, found in zip(parts, columns, slopes, strict=True)
    )
    return problem.standardised(scores)
