"""Ridge regression (Hoerl and Kennard, 1970) from a few documents to all, on several kinds of features at once.

It finds the W that minimises sum_i weight_i |x_i W - target_i|^2 + penalty |W|^2, where x_i joins a document's rows of
all the parts, each times its scale.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from gssl.arrays import TINY, Floats, Places, Rows, exact_ridge, held_columns, presence, projected, ridge, scaled, total


class Part(NamedTuple):
    """One kind of features."""

    rows: Rows  # (documents, columns)
    scale: Floats | float  # for all its columns, or (held columns,) for each that the known documents hold


def constant_part(documents: int, scale: float) -> Part:
    """Return the part that gives the regression an intercept."""
    return Part(np.ones((documents, 1), np.float32), scale)


def ridge_scores(
    parts: Sequence[Part],
    known: Places,
    targets: Floats,
    weights: Floats,
    penalty: float,
    steps: int | None,
    term_scales: Floats | None = None,
) -> Floats:
    """Fit the (known, outputs) `targets` of the `known` documents, and return (documents, outputs) scores for all.

    `weights` has one value for each known document, or one for each of its targets. The fit takes that many `steps` of
    conjugate gradients, or is exact for None. `term_scales` is (all held columns, outputs), and lets each output use
    the columns more or less freely.
    """
    columns = [held_columns(part.rows[known]) for part in parts]
    scales = [np.full(len(held), part.scale, np.float32) for part, held in zip(parts, columns, strict=True)]
    inputs = []
    for part, held, scale in zip(parts, columns, scales, strict=True):
        rows = part.rows[known][:, held]
        inputs.append(scaled(rows, scale) if sparse.issparse(rows) else rows * scale)

    if steps is None:
        slopes = exact_ridge(inputs, targets, weights, penalty)
    else:
        slopes = ridge(inputs, targets, weights, penalty, steps, term_scales)
    return total(
        projected(part.rows, held, found * scale[:, None])
        for part, held, found, scale in zip(parts, columns, slopes, scales, strict=True)
    )


def correlation(both: Floats, with_term: Floats, in_class: Floats, size: float) -> Floats:
    """Return the correlation between having a term and being in a class, from counts among `size` documents."""
    spread = np.sqrt(with_term * (size - with_term + 1) * in_class * (size - in_class).clip(0) + 1e-6)
    return (both * size - with_term * in_class) / spread


def relevance(rows: sparse.csr_array, members: Floats, weights: Floats, least: float) -> Floats:
    """Return (terms, tags) scales: `least` plus the term's correlation with the tag, where that is positive.

    `rows` is (documents, terms), `members` is (documents, tags), and `weights` says how much each document counts.
    Under these scales, a row has length 1 on average.
    """
    has_term = presence(rows)
    size = weights.sum()
    both = has_term.T @ (weights[:, None] * members)
    scales = correlation(both, (weights @ has_term)[:, None], weights @ members, size).clip(0) + least
    mean_square = (weights @ rows.power(2)) @ np.square(scales) / (size + TINY)
    return (scales / np.sqrt(mean_square + TINY)).astype(np.float32)
