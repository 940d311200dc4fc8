"""Why a document has its label."""

from dataclasses import dataclass

import numpy as np

from gssl.learn.default.learner import spread
from gssl.learn.default.structure import graph, terms
from gssl.learn.evidence import Evidence, Known, Scores


@dataclass(frozen=True)
class Reasons:
    winner: int
    runner_up: int
    words: list[tuple[str, float]]  # for the winner over the runner-up, heaviest first
    against: list[tuple[str, float]]  # for the runner-up over the winner
    documents: list[tuple[int, float]]  # labelled documents of the winning class


def explain(evidence: Evidence, known: Known, scores: Scores, document: int, top: int) -> Reasons:
    winner, runner_up = map(int, np.argsort(-scores.documents[document], kind="stable")[:2])
    words = evidence.derived(terms, False)
    shares = words.rows.T @ scores.documents[:, [winner, runner_up]]
    shares /= shares.sum(axis=0) + 1e-9
    odds = np.log(shares + shares.mean(axis=1, keepdims=True) / 2 + 0.1 / len(shares)) @ [1, -1]
    row = words.rows[[document]]
    weighed = sorted(zip(row.data * odds[row.indices], words.words[row.indices], strict=True), reverse=True)
    start = np.zeros(len(known.documents), np.float32)
    start[document] = 1
    influence = spread(graph(evidence), start, 0.85, 20) * (known.documents == winner) * (1 - start)
    return Reasons(
        winner,
        runner_up,
        [(evidence.blocks.words[word], float(weight)) for weight, word in weighed[:top] if weight > 0],
        [(evidence.blocks.words[word], -float(weight)) for weight, word in weighed[::-1][:top] if weight < 0],
        [(int(i), float(influence[i])) for i in np.argsort(-influence)[:top] if influence[i] > 0],
    )
