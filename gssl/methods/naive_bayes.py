"""Multinomial naive Bayes, with each class's terms smoothed toward their mean over the classes.

With W the (terms, classes) counts, each column divided by its sum, a term's weight for a class is
log(W + half of W's row mean + 0.1 / terms). A document's score is the sum of its terms' weights.

This is the model within the EM of Nigam and others (2000), but for the smoothing.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from gssl.arrays import TINY, Floats, row_sums


def log_shares(counts: Floats) -> Floats:
    """Return the (terms, classes) weights for these (terms, classes) counts."""
    class_totals = np.ones(len(counts), np.float32) @ counts
    return _logs(_smoothed(counts, class_totals))


def by_shared_words(rows: sparse.csr_array) -> Callable[[Floats], Floats]:
    """Return the function from (documents, classes) memberships to the documents' scores, for these rows of terms.

    It gives rows @ log_shares(rows.T @ memberships). The smoothing is linear, so it is done on the memberships, which
    are fewer than the counts.
    """
    lengths = rows.sum(axis=1)
    return lambda memberships: rows @ _logs(rows.T @ _smoothed(memberships, lengths @ memberships))


def _smoothed(values: Floats, totals: Floats) -> Floats:
    values = values / (totals + TINY)
    values += row_sums(values) * (0.5 / len(totals))
    return values


def _logs(term_shares: Floats) -> Floats:
    term_shares += 0.1 / max(len(term_shares), 1)
    return np.log(term_shares, out=term_shares)
