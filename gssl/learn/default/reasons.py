"""Why a document has its label."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from gssl.learn.default import linear, structure
from gssl.learn.default.algebra import Floats, shares, spread
from gssl.learn.evidence import UNKNOWN, Evidence, Known, Scores

T = TypeVar("T")


@dataclass(frozen=True)
class Reasons:
    winner: int
    runner_up: int
    words: list[tuple[str, float]]  # each one's log odds for the winner over the runner-up, heaviest first
    against: list[tuple[str, float]]  # the same for the runner-up over the winner
    documents: list[tuple[int, float]]  # the winner's labelled documents, with their shares of all labels' influence


def explain(evidence: Evidence, known: Known, scores: Scores, document: int, top: int) -> Reasons:
    """Works for the scores of any method. A document that no label reaches has no reasons."""
    own = scores.documents[document]
    influence = _influence(evidence, document) * (known.documents != UNKNOWN)
    winner, runner_up = map(int, np.lexsort((-_without_label(evidence, known, scores, document), -own))[:2])
    if not own.any():
        return Reasons(winner, runner_up, [], [], [])

    read = linear.lexicon(evidence, known, scores.documents, with_phrases=False)
    rivals = scores.documents[:, [winner, runner_up]]
    # Only the documents of these two classes say what tells them apart.
    rivals = shares(rivals) * (rivals.sum(axis=1, keepdims=True) >= scores.documents.max(axis=1, keepdims=True))
    model, row = linear.imitate(evidence, read, rivals).words, read.rows[[document]]
    odds = row.data * (model[row.indices, 0] - model[row.indices, 1])
    words = [read.names[i] for i in row.indices]
    influence = influence / (influence.sum() or 1) * (known.documents == winner)
    return Reasons(
        winner,
        runner_up,
        _heaviest(words, odds, top),
        _heaviest(words, -odds, top),
        _heaviest(range(len(influence)), influence, top),
    )


def _without_label(evidence: Evidence, known: Known, scores: Scores, document: int) -> Floats:
    """A given label leaves the other classes tied at zero. Its held-out scores rank them, or else its neighbours'."""
    if known.documents[document] != UNKNOWN and scores.held_out is not None:
        held_out = scores.held_out[np.count_nonzero(known.documents[:document] != UNKNOWN)]
        if held_out.any():
            return held_out
    return (structure.graph(evidence)[[document]] @ scores.documents).ravel()


def _influence(evidence: Evidence, document: int) -> Floats:
    """How much of each other document's label comes to this one, along neighbours and through shared words."""
    start = np.zeros(len(evidence.texts), np.float32)
    start[document] = 1
    rows = evidence.derived(structure.topical).rows
    ways = np.stack([spread(structure.graph(evidence), start, 0.93, 12), rows @ (start @ rows)])
    ways[:, document] = 0
    return shares(ways).sum(axis=0)


def _heaviest(items: Sequence[T], weights: Floats, top: int) -> list[tuple[T, float]]:
    return [(items[i], float(weights[i])) for i in np.argsort(-weights, kind="stable")[:top] if weights[i] > 0]
