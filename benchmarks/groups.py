"""How many true classes the groups of `discover` stand for, each by the majority of its typical documents.

python benchmarks/groups.py --corpora DIR [20ng-train]
"""

import time
from collections import Counter

import numpy as np
from draws import draw, load, parser, seeds
from open_tasks import MISSED, reshaped

from gssl import NONE, GraphClassifier


def classes_of(groups: list, truth: np.ndarray) -> set[str]:
    return {Counter(truth[group.ids]).most_common(1)[0][0] for group in groups}


def main() -> None:
    options = parser(__doc__)
    options.add_argument("names", nargs="*", default=["20ng-train"])
    args = options.parse_args()
    for name in args.names:
        features, truth = load(args.corpora, name)
        all_texts, classes, figures = np.array(features.texts, object), len(set(truth)), []
        for rng in map(np.random.default_rng, seeds(args)):
            order = rng.permutation(len(truth))
            texts, given = all_texts[order], np.where(draw(truth[order], 10, rng), truth[order], None)
            started = time.perf_counter()
            groups = GraphClassifier(embedding=None).discover(classes, texts=texts)
            discovered = time.perf_counter()
            GraphClassifier(embedding=None).fit(texts, given)
            ratio = (discovered - started) / (time.perf_counter() - discovered)

            rows, answers = reshaped(truth, MISSED, rng)
            given = np.where(draw(answers, 10, rng) & (answers != NONE), answers, None)
            missing = set(truth[rows][answers == NONE])
            found = classes_of(
                GraphClassifier(embedding=None).discover(10, texts=all_texts[rows], labels=given), truth[rows]
            )
            figures.append((len(classes_of(groups, truth[order])), ratio, len(found & missing), len(missing)))
        print(
            "{}: {} groups stand for {:.1f} classes, in {:.2f} times fit's time; "
            "10 groups find {:.1f} of {:.0f} missing classes".format(name, classes, *np.mean(figures, axis=0)),
            figures,
        )


if __name__ == "__main__":
    main()
