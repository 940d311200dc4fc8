"""Which documents to label next: typical of their neighbourhood, uncertain, and unlike each other."""

import numpy as np
from numpy.typing import NDArray

from gssl.learn import default
from gssl.learn.evidence import Evidence
from gssl.learn.model import Learned

SAMPLE = 2000


def suggest(evidence: Evidence, learned: Learned | None, labelled: NDArray[np.bool_], top: int) -> list[int]:
    """Each pick is the document that adds most to the cosine between uncertain documents and their nearest label."""
    vectors = default.topic_vectors(evidence)
    taken = {evidence.texts[i] for i in np.flatnonzero(labelled)}
    first = {evidence.texts[i]: i for i in np.flatnonzero(vectors.any(axis=1))[::-1] if evidence.texts[i] not in taken}
    pool = np.random.default_rng(0).permutation(np.array(list(first.values()), int))[:SAMPLE]
    cosines = vectors[pool] @ vectors[pool].T
    covered = (vectors[pool] @ vectors[labelled].T).max(axis=1, initial=0)
    doubt = np.ones(len(pool), np.float32) if learned is None else 1.05 - learned.confidence[pool]
    picks: list[int] = []
    for _ in range(min(top, len(pool))):
        gains = (cosines - covered).clip(0) @ doubt
        gains[picks] = -1
        picks.append(int(gains.argmax()))
        covered = np.maximum(covered, cosines[picks[-1]])
    return pool[picks].tolist()
