"""Time, peak memory and accuracy of `fit` with 50 and with 1,000 classes, beside a linear SVM.

python benchmarks/classes.py [--documents 40000]

Each generated document has five of its class's 20 own words among 15 of 1,000 common ones. Each class has 4 labels.
"""

import argparse
import sys
import time

import numpy as np
from draws import tf_idf
from measuring import python
from sklearn.svm import LinearSVC

from gssl import GraphClassifier

OWN, COMMON, PER_CLASS = 20, 1000, 4


def generate(documents: int, classes: int) -> tuple[list[str], np.ndarray]:
    rng, truth = np.random.default_rng(100), np.arange(documents) % classes
    own = truth[:, None] * OWN + rng.random((documents, OWN)).argsort(axis=1)[:, :5]
    numbers = rng.permuted(np.hstack([COMMON + own, rng.integers(COMMON, size=(documents, 15))]), axis=1)
    return [" ".join(f"w{number}" for number in row) for row in numbers.tolist()], truth


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=40_000)
    parser.add_argument("--fit", type=int, help="only fit this many classes, as each measured process does")
    args = parser.parse_args()
    if args.fit:
        (texts, truth), known = generate(args.documents, args.fit), PER_CLASS * args.fit
        started = time.perf_counter()
        found = GraphClassifier(embedding=None).fit_predict(
            texts, [*truth[:known].tolist(), *[None] * (len(texts) - known)]
        )
        accuracy = np.mean((found == truth)[known:])
        print(f"fit {time.perf_counter() - started:.1f} s, accuracy {accuracy:.1%}", file=sys.stderr)
        return
    costs = []
    for classes in (50, 1000):
        costs.append(cost := python(__file__, "--documents", args.documents, "--fit", classes))
        (texts, truth), known = generate(args.documents, classes), PER_CLASS * classes
        words = tf_idf(texts)
        svm = LinearSVC(random_state=0).fit(words[:known], truth[:known]).score(words[known:], truth[known:])
        print(
            f"{classes} classes: {cost.seconds:.1f} s, {cost.peak_bytes / 1e9:.2f} GB; the SVM's accuracy {svm:.1%}",
            flush=True,
        )
    few, many = costs
    print(f"ratios: time {many.seconds / few.seconds:.2f}, memory {many.peak_bytes / few.peak_bytes:.2f}")


if __name__ == "__main__":
    main()
