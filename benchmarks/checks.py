"""Whether a check's intervals hold the truth, and its cut-offs their promise. The true labels play the user.

python benchmarks/checks.py --corpora DIR [--size 400] [agnews sms banking77]
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np
from draws import draw, load, parser, seeds
from open_tasks import OTHER, reshaped

from gssl.features import Features
from gssl.methods.base import Labels
from gssl.model.model import Model
from gssl.model.settings import LearningSettings
from gssl.trust.check import Check
from gssl.trust.estimate import wilson

SMALL = 0.05
PRECISIONS = 0.9, 0.95


def trial(features: Features, truth: np.ndarray, size: int, rng: np.random.Generator) -> dict[str, list[float]]:
    """From 10 labels a class and one check. Every figure is judged on the labels that the user then gets."""
    known = draw(truth, 10, rng)
    check = Check().extended(size, known, rng)
    known[check.newest] = True
    labels = replace(Labels.of(np.where(known, truth, None).tolist(), {}, features.blocks.words), check=check)
    model, figures = Model.learn(features, labels, LearningSettings(), range(len(truth))), defaultdict(list)

    def rightness(learned: Model) -> np.ndarray:
        found = np.array(learned.documents.labels, object)
        return (found == truth)[~known & found.astype(bool)]

    report = model.checked
    figures["accuracy held"] = [report.accuracy.low <= rightness(model).mean() <= report.accuracy.high]
    for label, (_, _, share, *_) in report.classes.items():
        true, seen = np.mean(truth == label), np.mean(truth[check.newest] == label)
        for name in ["shares held", *["small shares held"] * int(true < SMALL)]:
            figures[name].append(share.low <= true <= share.high)
        figures["our width"].append(share.high - share.low)
        figures["Wilson's width"].append(np.ptp(wilson(seen, size)))
    for precision in PRECISIONS:
        right = rightness(replace(model, settings=LearningSettings(min_precision=precision)))
        figures[f"{precision:.0%} kept"] = [not len(right) or right.mean() >= precision]
        figures[f"{precision:.0%} covers"] = [len(right) / np.count_nonzero(~known)]
    return figures


def main() -> None:
    options = parser(__doc__, draws=200)
    options.add_argument("names", nargs="*", default=["agnews", "sms", "banking77"])
    options.add_argument("--size", type=int, default=200)
    args = options.parse_args()
    for name in args.names:
        (features, truth), figures = load(args.corpora, name), defaultdict(list)
        if name == "banking77":  # 5,000 documents, with four fifths of the classes as "other"
            rows, truth = reshaped(truth, OTHER, np.random.default_rng(args.seed))
            features = Features.from_texts([features.texts[i] for i in rows], features.settings)
        for rng in map(np.random.default_rng, seeds(args)):
            for figure, values in trial(features, truth, args.size, rng).items():
                figures[figure] += values
        print(
            f"{name}, {args.size}:",
            ", ".join(f"{figure} {100 * np.mean(v):.1f}" for figure, v in figures.items()),
            flush=True,
        )


if __name__ == "__main__":
    main()
