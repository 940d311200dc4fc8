"""The view through a linked column: what the other documents of an author, thread or journal are about."""

import numpy as np
from scipy import sparse

from gssl.learn.default.algebra import TINY, Floats, Mask, row_sums, shares


def through_groups(members: sparse.csr_array, probabilities: Floats) -> tuple[Floats, Mask]:
    """log(r N / p + 1 - r), and where N is positive.

    N sums the probabilities of a document's fellow members, and p is the classes' sizes. r is how much more often
    fellow members agree than strangers do, so a column that says nothing of the classes scores near zero.
    """
    members = members.astype(np.float32)
    others = members @ (members.T @ probabilities) - members.sum(axis=1)[:, None] * probabilities
    others[others < 1e-4] = 0  # rounding
    sizes = shares(probabilities.sum(axis=0, keepdims=True) + 1)[0]
    paired = (row_sums(others) * row_sums(probabilities)).ravel() > 0
    own, chance = probabilities[paired], paired.sum() * (sizes @ sizes)
    with_others, with_itself = np.vdot(own, shares(others[paired])) - chance, np.vdot(own, own) - chance
    # Until there are pairs to count, the column is trusted halfway.
    trust = float(np.clip((with_others + 0.5) / (max(with_itself, 0) + 1 + TINY), 0.02, 0.9))
    scores = np.log(trust * others / sizes + (1 - trust))
    return scores - row_sums(scores) / len(sizes), others > 0
