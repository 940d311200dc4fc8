"""Coding next month's batch from last quarter's labels, at 95% precision, with and without foreign rows in it.

python benchmarks/batches.py --corpora DIR [--draws 20]

The windows are evenly spaced. Each has 2,400 coded injury reports and the next 800. In a mixed batch, a third of those
are patients' comments. The batch is labelled both ways: beside the coded rows, as by `gssl run`, and by the model
alone, as by `predict`.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from draws import parser, seeds

from gssl import GraphClassifier, sources
from gssl.progress import Listener, listening
from gssl.trust.check import Check

CODED = 2400
BATCH = 800
FOREIGN = BATCH // 3
PRECISION = 0.95


def fitted(texts: list[str], labels: list[Any], batch: list[str], embedding: str) -> GraphClassifier:
    """Learn from the coded texts and the batch, with the given labels as the check."""
    given = [*labels, *[None] * len(batch)]
    check = Check.of_given(np.arange(len(given)) < len(labels), np.random.default_rng(0))
    return GraphClassifier(min_precision=PRECISION, embedding=embedding).fit([*texts, *batch], given, check=check)


def stored(texts: list[str], labels: list[Any], embedding: str, batch: list[str]) -> np.ndarray:
    return fitted(texts, labels, batch, embedding).transduction_[len(texts) :]


def with_flag(label: Callable[[list[str]], np.ndarray], batch: list[str]) -> tuple[np.ndarray, bool]:
    """Return the batch's labels, and whether a note called it unlike."""
    with listening(listener := Listener()):
        found = label(batch)
    return found, any("unlike" in message for message in listener.notes)


def main() -> None:
    options = parser(__doc__, draws=20)
    options.add_argument("--embedding", default="default", help="the model that `auto` takes here, but with a cache")
    args = options.parse_args()
    injuries = sources.read(args.corpora / "injuries.jsonl.gz")
    all_texts = list(injuries.texts)
    comments = list(sources.read(args.corpora / "patients.jsonl.gz").texts)
    figures: dict[str, list[list[float]]] = defaultdict(list)
    starts = np.linspace(0, len(all_texts) - CODED - BATCH, args.draws).astype(int).tolist()
    for start, rng in zip(starts, map(np.random.default_rng, seeds(args)), strict=True):
        texts = all_texts[start : start + CODED]
        labels = injuries.single_labels[start : start + CODED]
        batch = all_texts[start + CODED : start + CODED + BATCH]
        truth = np.array(injuries.single_labels[start + CODED : start + CODED + BATCH], object)
        is_foreign = rng.permutation(BATCH) < FOREIGN
        mixed = [
            comments[rng.integers(len(comments))] if swap else text
            for text, swap in zip(batch, is_foreign, strict=True)
        ]

        ways = {
            "run": partial(stored, texts, labels, args.embedding),
            "predict": fitted(texts, labels, [], args.embedding).predict,
        }
        for way, label in ways.items():
            found, is_flagged = with_flag(label, batch)
            is_coded = found.astype(bool)
            precision = (found == truth)[is_coded].mean() if is_coded.any() else 1
            found, is_mixed_flagged = with_flag(label, mixed)
            row = [is_coded.mean(), precision, is_flagged, is_mixed_flagged, found[is_foreign].astype(bool).mean()]
            figures[way].append(row)
            print(way, start, np.round(row, 3), flush=True)

    print(
        "\n| way | coded | right | precision kept | flagged | mixed, flagged | foreign rows labelled, mean and most |"
    )
    print("| --- " * 7 + "|")
    for way, rows in figures.items():
        coded, right, flagged, mixed_flagged, foreign = np.array(rows).T
        print(
            f"| `{way}` | {coded.mean():.1%} | {right.mean():.1%} | {np.sum(right >= PRECISION)} of {len(rows)} "
            f"| {flagged.sum():.0f} | {mixed_flagged.sum():.0f} | {foreign.mean():.1%}, {foreign.max():.1%} |"
        )


if __name__ == "__main__":
    main()
