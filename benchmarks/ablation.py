"""What the default learner loses without each of its parts, in points of macro-F1.

python benchmarks/ablation.py --corpora DIR
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from cells import Cell, load_corpus
from draws import Mask, learn_from, macro_f1

from gssl.learn.default import blend, learner, structure, terms, views
from gssl.learn.default.learner import Run
from gssl.learn.evidence import Evidence

CELLS = [
    Cell("rec4", 1),
    Cell("agnews", 1),
    Cell("20ng-train", 1),
    Cell("r8-words", 1),
    Cell("r8-words", 10, even=False),
    Cell("webkb", 10),
    Cell("webkb", 100),
    Cell("banking77", 10),
]
REMOVALS: dict[str, Callable[[], AbstractContextManager]] = {
    "coherence": lambda: patch.object(structure, "_coherence", lambda rows, *_: np.ones(rows.shape[1])),
    "pieces and phrases": lambda: patch.multiple(terms, SMALL_CORPUS=0, SHORT_TEXT=0),
}


def without_view(name: str, run: Run) -> Run:
    """The other views share its prior weight. Views that start from it still do."""
    prior = run.prior[[view != name for view in run.views]]
    others = {view: scores for view, scores in run.views.items() if view != name}
    return replace(run, views=others, prior=prior * run.prior.sum() / prior.sum())


def score(evidence: Evidence, truth: np.ndarray, known: Mask) -> float:
    return macro_f1(learn_from(evidence, truth, known), truth, known)


def blends(evidence: Evidence, truth: np.ndarray, known: Mask) -> Iterator[tuple[str, float]]:
    """The whole learner, and then other blends of the same runs of the views."""
    runs, compute = [], learner._runs
    with patch.object(learner, "_runs", lambda *arguments: runs.extend(compute(*arguments)) or runs):
        whole = score(evidence, truth, known)
    yield "all", whole
    changes = {name: partial(without_view, name) for name in runs[0].views}
    changes["judging class sizes"] = lambda run: replace(run, prior=blend.prior_weights(run.views, 0.5))
    changes["the bonus for few examples"] = lambda run: replace(run, offsets=0)
    for name, change in changes.items():
        with patch.object(learner, "_runs", return_value=list(map(change, runs))):
            yield name, score(evidence, truth, known)
    with patch.object(views, "MAX_CLUSTERS", 0):
        has_clusters = known.sum() == len(set(truth))
        yield "matched clusters", score(evidence, truth, known) if has_clusters else whole
    with patch.object(learner, "_runs", return_value=runs[:1]), patch.object(learner, "_folds", return_value=[]):
        yield "held-out labels", score(evidence, truth, known)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpora", type=Path, required=True)
    parser.add_argument("--draws", type=int, default=5)
    args = parser.parse_args()

    scores: dict[str, dict[Cell, float]] = defaultdict(lambda: defaultdict(float))
    for name in dict.fromkeys(cell.corpus for cell in CELLS):
        evidence, truth = load_corpus(args.corpora, name)
        tasks = [
            (cell, known) for cell in CELLS if cell.corpus == name for known in cell.draws(truth, range(args.draws))
        ]
        for cell, known in tasks:
            for part, found in blends(evidence, truth, known):
                scores[part][cell] += found / args.draws
        for part, removed in REMOVALS.items():
            fresh = replace(evidence)  # with nothing derived yet
            with removed():
                for cell, known in tasks:
                    scores[part][cell] += score(fresh, truth, known) / args.draws

    whole = scores.pop("all")
    print(f"| without | {' | '.join(map(str, CELLS))} |\n" + "| --- " * (len(CELLS) + 1) + "|")
    print(f"| nothing | {' | '.join(f'{whole[cell]:.1f}' for cell in CELLS)} |")
    for part, found in scores.items():
        print(f"| {part} | {' | '.join(f'{found[cell] - whole[cell]:+z.1f}' for cell in CELLS)} |")


if __name__ == "__main__":
    main()
