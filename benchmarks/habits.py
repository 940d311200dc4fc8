"""The default learner beside a linear SVM, on labels that were chosen as people choose them.

python benchmarks/habits.py --corpora DIR
"""

from collections.abc import Callable

import numpy as np
from draws import Mask, draw, learn_from, load, macro_f1, parser, seeds, tf_idf
from open_tasks import AS_IT_IS, reshaped
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.naive_bayes import ComplementNB
from sklearn.svm import LinearSVC

from gssl.arrays import presence
from gssl.features import Features
from gssl.review.suggest import suggest
from gssl.trust.evaluation import evaluate

CORPORA = ["agnews", "20ng-train", "banking77", "r8-words", "patients", "app-reviews", "injuries", "cora"]
PER_CLASS = 10
BULK = 40
ROUNDS = 4

Habit = Callable[[Features, np.ndarray, np.random.Generator], Mask]


def at_random(features: Features, truth: np.ndarray, rng: np.random.Generator) -> Mask:
    """Any members of each class."""
    return draw(truth, PER_CLASS, rng)


def clear(features: Features, truth: np.ndarray, rng: np.random.Generator) -> Mask:
    """Members from the quarter of each class that a classifier with all labels is surest of."""
    classes, numbers = np.unique(truth, return_inverse=True)
    chances = cross_val_predict(ComplementNB(), tf_idf(features.texts), numbers, cv=KFold(3), method="predict_proba")
    clarity = chances[np.arange(len(truth)), numbers]
    least = np.array([np.quantile(clarity[numbers == number], 0.75) for number in range(len(classes))])
    return _some_of_each(truth, clarity >= least[numbers], PER_CLASS, rng)


def keyword_hits(features: Features, truth: np.ndarray, rng: np.random.Generator) -> Mask:
    """Members that hold one of their class's three most telling words. Nobody searches for "other"."""
    return _some_of_each(truth, _hits(features, truth, rng) | (truth == "other"), PER_CLASS, rng)


def bulk_of_hits(features: Features, truth: np.ndarray, rng: np.random.Generator) -> Mask:
    """Any members of each class, and then many hits of one class's keyword."""
    hits = _hits(features, truth, rng) & (truth == rng.choice(np.unique(truth)))
    return at_random(features, truth, rng) | _some_of_each(truth, hits, BULK, rng)


def first_rows(features: Features, truth: np.ndarray, rng: np.random.Generator) -> Mask:
    """A run of rows from the top of the sheet, in which a small class may be missing."""
    return np.arange(len(truth)) < PER_CLASS * len(set(truth))


def suggested(features: Features, truth: np.ndarray, rng: np.random.Generator) -> Mask:
    """Two of each class, and then what `suggest` asks for, in rounds."""
    known = draw(truth, 2, rng)
    for _ in range(ROUNDS):
        asked = suggest(learn_from(features, truth, known), (PER_CLASS - 2) * len(set(truth)) // ROUNDS)
        known[[row.id for row in asked]] = True
    return known


def corrections(features: Features, truth: np.ndarray, rng: np.random.Generator) -> Mask:
    """Two of each class, and then only documents whose predictions are wrong, in rounds."""
    known = draw(truth, 2, rng)
    for _ in range(ROUNDS):
        predicted = np.array(learn_from(features, truth, known).documents.labels, object)
        mistakes = rng.permutation(np.flatnonzero(predicted != truth))
        known[mistakes[: (PER_CLASS - 2) * len(set(truth)) // ROUNDS]] = True
    return known


HABITS: dict[str, Habit] = {
    "at random": at_random,
    "clear examples": clear,
    "a keyword's hits": keyword_hits,
    "at random, and a bulk of hits": bulk_of_hits,
    "the first rows": first_rows,
    "suggested": suggested,
    "corrections": corrections,
}


def _hits(features: Features, truth: np.ndarray, rng: np.random.Generator) -> Mask:
    """Mark the documents that hold their own class's keyword."""
    has_word = presence(features.words.rows[:, ~features.is_stop_word]).tocsc()
    found = np.zeros(len(truth), bool)
    for label in np.unique(truth):
        members = truth == label
        precision_times_count = np.square(members @ has_word) / has_word.sum(axis=0).clip(1)
        keyword = rng.choice(np.argsort(-precision_times_count, kind="stable")[:3])
        found |= members & (has_word[:, [keyword]].toarray().ravel() > 0)
    return found


def _some_of_each(truth: np.ndarray, eligible: Mask, count: int, rng: np.random.Generator) -> Mask:
    """Choose up to `count` eligible documents of each class, and at most half of the class."""
    known = np.zeros(len(truth), bool)
    for label in np.unique(truth):
        members = truth == label
        known[rng.permutation(np.flatnonzero(members & eligible))[: min(count, max(1, members.sum() // 2))]] = True
    return known


def shaped_corpus(whole: Features, labels: np.ndarray, task: str, seed: int) -> tuple[Features, np.ndarray]:
    """Return the features and the right answers of a shuffled sample of a corpus, in a shape of open_tasks.py."""
    rows, truth = reshaped(labels, task, np.random.default_rng(seed))
    return Features.from_texts([whole.texts[i] for i in rows], whole.settings), truth


def measure(features: Features, truth: np.ndarray, known: Mask) -> tuple[float, float]:
    """Return the macro-F1 of the SVM and of gssl."""
    rows = tf_idf(features.texts)
    guesses = LinearSVC(random_state=0).fit(rows[known], truth[known]).predict(rows[~known])
    svm = 100 * evaluate(truth[~known].tolist(), guesses.tolist()).macro_f1
    return svm, macro_f1(learn_from(features, truth, known), truth, known)


def main() -> None:
    options = parser(__doc__, draws=3)
    options.add_argument("names", nargs="*", default=CORPORA)
    args = options.parse_args()
    print(f"| corpus | {' | '.join(HABITS)} |\n" + "| --- " * (len(HABITS) + 1) + "|")
    for name in args.names:
        corpus = load(args.corpora, name)
        found = []
        for seed in seeds(args):
            features, truth = shaped_corpus(*corpus, AS_IT_IS, seed)
            chosen = [habit(features, truth, np.random.default_rng(seed)) for habit in HABITS.values()]
            found.append([measure(features, truth, known) for known in chosen])
        cells = [f"{ours:.1f} ({svm:.1f})" for svm, ours in np.mean(found, axis=0)]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
