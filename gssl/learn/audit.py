"""Given labels that the rest of the graph contradicts."""

from dataclasses import dataclass

import numpy as np

from gssl.learn.evidence import UNKNOWN, Evidence
from gssl.learn.model import Learned


@dataclass(frozen=True)
class Doubt:
    document: int
    suggested: int  # a class number
    score: float  # from 0.5 to 1


def audit(evidence: Evidence, learned: Learned, top: int) -> list[Doubt]:
    """The labels that lose to another class when hidden, by p(other) / (p(other) + p(given)), largest first."""
    held_out = learned.scores.held_out
    if held_out is None:
        return []
    documents = np.flatnonzero(learned.known.documents != UNKNOWN)
    given, best = held_out[np.arange(len(documents)), learned.known.documents[documents]], held_out.max(axis=1)
    lost = np.flatnonzero(best > given)
    scores = best[lost] / (best[lost] + given[lost].astype(np.float64))
    order = np.argsort(-scores, kind="stable")[: max(top, 0)]
    return [
        Doubt(int(documents[row]), int(held_out[row].argmax()), float(score))
        for row, score in zip(lost[order], scores[order], strict=True)
    ]
