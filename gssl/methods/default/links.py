"""What a document's fellows in a linked column, such as those of its author or thread, say of its class."""

import numpy as np
from scipy import sparse

from gssl.arrays import TINY, Floats, Mask, row_sums, shares


def through_groups(members: sparse.csr_array, probabilities: Floats) -> tuple[Floats, Mask]:
    """Return the (documents, classes) scores log(r N / p + 1 - r), and where N > 0.

    `members` is (documents, groups). N sums the `probabilities` of a document's fellow members, and p is the classes'
    sizes. r is how much more often members agree than strangers, so a useless column scores near 0.
    """
    members = members.astype(np.float32)
    fellows = members @ (members.T @ probabilities) - members.sum(axis=1)[:, None] * probabilities
    fellows[fellows < 1e-4] = 0  # rounding
    sizes = shares(probabilities.sum(axis=0, keepdims=True) + 1)[0]

    has_fellows = (row_sums(fellows) * row_sums(probabilities)).ravel() > 0
    own = probabilities[has_fellows]
    by_chance = has_fellows.sum() * (sizes @ sizes)
    with_fellows = np.vdot(own, shares(fellows[has_fellows])) - by_chance
    with_itself = np.vdot(own, own) - by_chance
    # Until there are pairs to count, the column is trusted halfway.
    trust = float(np.clip((with_fellows + 0.5) / (max(with_itself, 0) + 1 + TINY), 0.02, 0.9))

    scores = np.log(trust * fellows / sizes + (1 - trust))
    return scores - row_sums(scores) / len(sizes), fellows > 0
