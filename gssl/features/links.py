"""Each document's features, averaged along its links, as a graph network does (Gasteiger and others, 2019)."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from gssl.arrays import TINY, Floats, Rows, unit

STEPS = 10


class Linked(NamedTuple):
    """What one linked column says before any label."""

    vectors: list[Rows]  # each (documents, dimensions) in unit rows
    # How alike two linked documents are, from 0 for any two documents to 1 for the nearest neighbours.
    homophily: float


def along_links(members: sparse.csr_array, vectors: list[Floats], graph: sparse.csr_array, share: float) -> Linked:
    """Smooth the centred `vectors` by personalised PageRank, in which a step goes to a group and on to a member.

    `members` is (documents, groups), and `share` is that of a walk which moves on at each step. The first of the
    vectors measure the homophily, against the neighbours in `graph`. A document's groups come back as one more
    vector, so that two members of a group are alike even if their texts are not.
    """
    members = members.astype(np.float32)
    sizes = members.sum(axis=0)
    members = members[:, sizes > 1]
    sizes = sizes[sizes > 1]
    degrees = members.sum(axis=1)
    step = sparse.diags_array(degrees.clip(1) ** -0.5) @ members @ sparse.diags_array(sizes**-0.5)

    def smoothed(start: Floats) -> Floats:
        values = start
        for _ in range(STEPS):
            values = share * (step @ (step.T @ values)) + (1 - share) * start
        return unit(values.astype(np.float32))

    first = vectors[0]
    own_cosines = members.T @ np.square(first).sum(axis=1)
    cosines_to_fellows = (np.square(members.T @ first).sum(axis=1) - own_cosines) / (sizes - 1)
    # Over all documents, so that a column with few values counts for little.
    linked = cosines_to_fellows.sum() / (sizes.sum() + TINY) * np.mean(degrees > 0)
    nearest = np.vdot(first, graph @ first) / (graph.sum() + TINY)
    homophily = float(np.clip(linked / (nearest + TINY), 0, 1))
    memberships = unit(step.astype(np.float32))
    return Linked([*map(smoothed, vectors), memberships], homophily)
