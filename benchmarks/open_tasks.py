"""The default learner beside a linear SVM on corpora that are skewed, mostly "other", or only partly labelled.

python benchmarks/open_tasks.py --corpora DIR
python benchmarks/open_tasks.py --corpora DIR --embedding default
"""

from collections import Counter, defaultdict

import numpy as np
from draws import draw, learn, load, parser, seeds, tf_idf
from sklearn.svm import LinearSVC

from gssl import NONE
from gssl.features import Features
from gssl.features.embedding import embed
from gssl.trust.evaluation import evaluate

MOST_DOCUMENTS = 5000
RARE_SHARE = 0.03
SURE = 0.9
TASKS = {
    "as it is": ["sms", "kitchenham", "trec", "sst2"],
    "sizes fall as 1 / rank": ["agnews", "20ng-train"],
    'a fifth named, and "other"': ["20ng-train", "banking77"],
    'one at 3%, and "other"': ["agnews", "20ng-train"],
    "a quarter never labelled": ["agnews", "20ng-train", "banking77"],
    "a fifth named, `partial`": ["agnews", "20ng-train", "banking77"],
}
AS_IT_IS, FALLING, OTHER, RARE, MISSED, PARTIAL = TASKS


def reshaped(truth: np.ndarray, task: str, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The documents of a task, and their right answers. The seed also decides which class plays which part."""
    _, numbers, sizes = np.unique(truth, return_inverse=True, return_counts=True)
    classes = len(sizes)
    rank, luck = rng.permutation(classes)[numbers], rng.random(len(truth))
    named, kept = np.ones(len(truth), bool), np.ones(len(truth), bool)
    if task == FALLING:
        kept = luck < 1 / (rank + 1)
    elif task == RARE:
        named = rank == 0
        kept = ~named | (luck < RARE_SHARE / (1 - RARE_SHARE) * (~named).sum() / named.sum())
    elif task == MISSED:
        named = rank >= max(1, classes // 4)
    elif task != AS_IT_IS:
        named = rank < max(1, classes // 5)
    rows = rng.permutation(np.flatnonzero(kept))[:MOST_DOCUMENTS]
    return rows, np.where(named, truth, "other" if task in (OTHER, RARE) else NONE)[rows]


def run(features: Features, truth: np.ndarray, known: np.ndarray, partial: bool) -> dict[str, list[float]]:
    """Each figure's observations, in percent."""
    model, right = learn(features, np.where(known, truth, None).tolist(), partial=partial), truth[~known]
    found = np.array([label or NONE for label in model.documents.labels], object)[~known]
    labelled, hits = found != NONE, found == right
    sure = model.documents.confidence[~known] >= SURE
    figures = {
        "gssl": [evaluate(right.tolist(), found.tolist()).macro_f1],
        "misplaced": [(Counter(found) - Counter(right)).total() / len(right)],
        "sure": sure[labelled],
        "right if sure": hits[sure],
    }
    if len(model.labels.classes) > 1:
        rows = tf_idf(features.texts)
        guesses = LinearSVC(random_state=0).fit(rows[known], truth[known]).predict(rows[~known])
        figures["linear SVM"] = [evaluate(right.tolist(), guesses.tolist()).macro_f1]
    return {name: [100 * float(value) for value in values] for name, values in figures.items()}


def main() -> None:
    options = parser(__doc__)
    options.add_argument("names", nargs="*", help="corpora; all by default")
    options.add_argument("--embedding", help="a model for the default learner; the SVM keeps to Tf-Idf")
    args = options.parse_args()
    columns, overall = ("linear SVM", "gssl", "misplaced", "right if sure"), defaultdict(list)
    print(f"| task | corpus | {' | '.join(columns)} |\n" + "| --- " * (len(columns) + 2) + "|")
    for task, name in ((task, name) for task, names in TASKS.items() for name in names):
        if args.names and name not in args.names:
            continue
        (whole, labels), cell = load(args.corpora, name), defaultdict(list)
        for rng in map(np.random.default_rng, seeds(args)):
            rows, truth = reshaped(labels, task, rng)
            texts, known = [whole.texts[i] for i in rows], draw(truth, 50 if name == "sst2" else 10, rng)
            vectors = embed(texts, args.embedding) if args.embedding else None
            features = Features.from_texts(texts, whole.settings, vectors=vectors)
            for figure, values in run(features, truth, known & (truth != NONE), task == PARTIAL).items():
                cell[figure] += values
                overall[figure] += values
        means = (f"{np.mean(cell[column]):.1f}" if cell[column] else "" for column in columns)
        print(f"| {task} | {name} | {' | '.join(means)} |", flush=True)
    print(", ".join(f"{figure} {np.mean(values):.1f}" for figure, values in overall.items()))


if __name__ == "__main__":
    main()
