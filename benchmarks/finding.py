"""How much must be read to find 95% of a rare class, from 3 of its members and in batches of 20.

python benchmarks/finding.py --corpora DIR [kitchenham]

ASReview's default model runs beside it if `asreview` is installed.
"""

from collections.abc import Callable, Iterator
from importlib.util import find_spec

import numpy as np
from draws import load, parser, seeds, tf_idf
from sklearn.svm import LinearSVC

from gssl import NONE
from gssl.features import Features
from gssl.methods.base import Labels
from gssl.review.find import likeliest_members
from gssl.trust.recall import TARGET, search

START, BATCH = 3, 20
Ranker = Callable[[np.ndarray], list[int]]  # from which documents were read, to the next batch


def rankers(features: Features, members: np.ndarray, rng: np.random.Generator) -> Iterator[tuple[str, Ranker]]:
    def ours(read: np.ndarray) -> list[int]:
        given = np.where(read, np.where(members, "sought", NONE), None).tolist()
        return likeliest_members(features, Labels.of(given, {}, features.blocks.words), "sought", BATCH)

    def peer(rows: object, score: Callable) -> Ranker:
        """Until it has an outsider, 100 random documents stand in for them."""

        def rank(read: np.ndarray) -> list[int]:
            used = read.copy()
            used[rng.choice(len(read), 100 * members[read].all())] = True
            ranked = np.argsort(-score(rows, rows[used], (members & read)[used].astype(int)))
            return ranked[~read[ranked]][:BATCH].tolist()

        return rank

    def svm(rows: object, known: object, answers: np.ndarray) -> np.ndarray:
        return LinearSVC(class_weight="balanced", random_state=0).fit(known, answers).decision_function(rows)

    yield "gssl", ours
    yield "linear SVM", peer(tf_idf(features.texts), svm)
    if find_spec("asreview"):
        import pandas
        from asreview import ActiveLearningCycle
        from asreview.models.models import get_ai_config

        cycle = ActiveLearningCycle.from_meta(get_ai_config()["value"])

        def asreview(rows: object, known: object, answers: np.ndarray) -> np.ndarray:
            cycle.fit(known, answers)
            return cycle.classifier.decision_function(rows)

        yield (
            "ASReview",
            peer(cycle.transform(pandas.DataFrame({"title": "", "abstract": list(features.texts)})), asreview),
        )


def screen(rank: Ranker, members: np.ndarray, start: np.ndarray) -> dict[str, float]:
    """To the end of the batch that reaches the recall, and of the one after which the stopping rule says so."""
    read, answers, figures = np.isin(np.arange(len(members)), start), [], {}
    while len(figures) < 4:
        read[batch := rank(read)] = True
        answers += members[batch].tolist()
        recall = members[read].sum() / members.sum()
        if recall >= TARGET:
            figures.setdefault("read for 95%", read.mean())
        if "read when told" not in figures and search(answers, members[read].sum(), read.sum(), (~read).sum()).reached:
            figures |= {"read when told": read.mean(), "recall then": recall, "told truly": recall >= TARGET}
    return figures


def main() -> None:
    options = parser(__doc__)
    options.add_argument("names", nargs="*", default=["kitchenham"], help="corpora, whose smallest class is sought")
    args = options.parse_args()
    for name in args.names:
        features, truth = load(args.corpora, name)
        classes, sizes = np.unique(truth, return_counts=True)
        members = truth == classes[sizes.argmin()]
        starts = [
            np.random.default_rng(seed).choice(np.flatnonzero(members), START, replace=False) for seed in seeds(args)
        ]
        for ranker, rank in rankers(features, members, np.random.default_rng(args.seed)):
            runs = [screen(rank, members, start) for start in starts]
            means = (f"{what} {100 * np.mean([run[what] for run in runs]):.1f}" for what in runs[0])
            print(f"{name}, {ranker}:", ", ".join(means), flush=True)


if __name__ == "__main__":
    main()
