"""What one more label does: a correct one, a mistyped one, and the first of a subject that had none.

python benchmarks/stability.py --corpora DIR
"""

from collections.abc import Callable

import numpy as np
from cells import load_corpus
from draws import draw, learn, learn_from, macro_f1, parser, seeds

from gssl.features import Features

NEW = "a new class"


def correct(features: Features, truth: np.ndarray, per_class: int, rng: np.random.Generator) -> float:
    """The points of macro-F1 that it costs."""
    before = draw(truth, per_class, rng)
    after = before.copy()
    after[rng.choice(np.flatnonzero(~before))] = True
    scores = [macro_f1(learn_from(features, truth, known), truth, after) for known in (before, after)]
    return scores[0] - scores[1]


def mistyped(features: Features, truth: np.ndarray, per_class: int, rng: np.random.Generator) -> float:
    """The percentage of the documents that it takes."""
    known = draw(truth, per_class, rng)
    return taken(features, np.where(known, truth, None), ~known, rng)


def first(features: Features, truth: np.ndarray, per_class: int, rng: np.random.Generator) -> float:
    """The percentage of its subject that it takes."""
    subject = truth == rng.choice(np.unique(truth))
    return taken(features, np.where(draw(truth, per_class, rng) & ~subject, truth, None), subject, rng)


def taken(features: Features, given: np.ndarray, among: np.ndarray, rng: np.random.Generator) -> float:
    given[rng.choice(np.flatnonzero(among))] = NEW
    return 100 * np.mean(np.array(learn(features, given.tolist()).documents.labels, object)[among] == NEW)


TRIALS: list[tuple[Callable[..., float], list[str], list[int]]] = [
    (correct, ["agnews", "rec4", "webkb"], [1, 3, 10]),
    (mistyped, ["agnews", "sms", "sst2"], [5]),
    (first, ["agnews"], [10]),
]


def main() -> None:
    options = parser(__doc__, draws=50)
    options.add_argument("kinds", nargs="*", help="correct, mistyped or first; all by default")
    args = options.parse_args()
    print("| label | corpus, labels a class | mean | least | most |\n" + "| --- " * 5 + "|")
    for trial, names, counts in TRIALS:
        for name in names if trial.__name__ in (args.kinds or [trial.__name__]) else []:
            features, truth = load_corpus(args.corpora, name)
            for count in counts:
                found = [trial(features, truth, count, np.random.default_rng(seed)) for seed in seeds(args)]
                figures = " | ".join(f"{figure(found):z.1f}" for figure in (np.mean, min, max))
                print(f"| {trial.__name__} | {name}, {count} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
