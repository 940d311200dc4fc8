"""The default learner beside a linear SVM and label spreading; then seed words, and labels for new texts.

python benchmarks/accuracy.py --corpora DIR
python benchmarks/accuracy.py --corpora DIR --embedding default agnews 20ng-train banking77
"""

import warnings
from dataclasses import replace

import numpy as np
from cells import Cell, load_corpus
from draws import Mask, learn, learn_from, macro_f1, parser, seeds, tf_idf
from scipy import sparse
from sklearn.semi_supervised import LabelSpreading
from sklearn.svm import LinearSVC

from gssl.features import Features
from gssl.features.embedding import embed
from gssl.features.neighbours import nearest
from gssl.model.decision import decide, with_none
from gssl.model.model import Model
from gssl.trust.evaluation import evaluate

CELLS = [
    *(Cell(corpus, k) for corpus in ("rec4", "agnews", "20ng-train") for k in (1, 10, 100)),
    *(Cell("r8-words", k) for k in (1, 10)),
    *(Cell("r8-words", k, even=False) for k in (10, 100)),
    *(Cell("webkb", k) for k in (10, 100)),
    Cell("webkb", 10, even=False),
    *(Cell(corpus, k) for corpus in ("banking77", "patients", "app-reviews") for k in (1, 10)),
]
SEED_WORDS = ("market stock profit", "software internet space", "game team season", "government minister war")


def calibration_error(probabilities: np.ndarray, classes: list[str], truth: np.ndarray) -> float:
    """The mean gap between confidence and accuracy, in ten bins of confidence."""
    labels, confidence = decide(probabilities, classes)
    gaps = confidence - (np.array(labels, object) == truth)
    return np.abs(np.bincount((confidence * 10).astype(int).clip(max=9), gaps)).sum() / np.count_nonzero(confidence)


def peers(rows: sparse.csr_array, graph: sparse.csr_array, truth: np.ndarray, known: Mask) -> list[float]:
    """Spreading gets a cosine graph, as its own Euclidean one makes short texts everyone's neighbours."""
    classes, codes = np.unique(truth, return_inverse=True)
    svm = LinearSVC(random_state=0).fit(rows[known], codes[known]).predict(rows)
    spreading = LabelSpreading(kernel=lambda *_: sparse.csr_matrix(graph + graph.T), alpha=0.8, max_iter=100)
    spread = spreading.fit(graph, np.where(known, codes, -1)).transduction_
    return [100 * evaluate(truth[~known].tolist(), classes[found][~known].tolist()).macro_f1 for found in (svm, spread)]


def ours(model: Model, truth: np.ndarray, known: Mask) -> list[float]:
    error = calibration_error(model.probabilities[~known], model.labels.classes, truth[~known])
    return [macro_f1(model, truth, known), error]


def seed_words_alone(features: Features, truth: np.ndarray) -> list[float]:
    """On agnews, whose classes in alphabetical order are those of SEED_WORDS."""
    words = {word: label for label, some in zip(np.unique(truth), SEED_WORDS, strict=True) for word in some.split()}
    return ours(learn(features, [None] * len(truth), seed_words=words), truth, np.zeros(len(truth), bool))


def new_texts(model: Model, later: Features, truth: np.ndarray) -> list[float]:
    probabilities = with_none(
        model.predictor.probabilities(model.predictor.reading.bodies(later.texts)), len(model.labels.classes)
    )
    score = evaluate(truth.tolist(), decide(probabilities, model.labels.classes)[0]).macro_f1
    return [100 * score, calibration_error(probabilities, model.labels.classes, truth)]


def show(name: object, scores: list[float]) -> None:
    *f1, error = scores
    cells = [*[""] * (3 - len(f1)), *(f"{score:.1f}" for score in f1), f"{error:.3f}"]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("names", nargs="*", help="corpora; all by default")
    options.add_argument("--embedding", help="a model for the default learner; the peers keep to Tf-Idf")
    args = options.parse_args()
    warnings.filterwarnings("ignore", "The number of unique classes")  # one label a class is meant

    print("| corpus, labels a class | linear SVM | label spreading | gssl | calibration error |\n" + "| --- " * 5 + "|")
    means = []
    for name in args.names or dict.fromkeys(cell.corpus for cell in CELLS):
        features, truth = load_corpus(args.corpora, name)
        features = replace(features, vectors=embed(features.bodies, args.embedding) if args.embedding else None)
        rows = tf_idf(features.texts)
        graph = nearest(rows, 15)
        for cell in (cell for cell in CELLS if cell.corpus == name):
            runs = [(known, learn_from(features, truth, known)) for known in cell.draws(truth, seeds(args))]
            means.append(
                np.mean([peers(rows, graph, truth, known) + ours(run, truth, known) for known, run in runs], 0)
            )
            show(cell, means[-1])
            if cell == Cell("20ng-train", 10) and not args.embedding:
                later = load_corpus(args.corpora, "20ng-test")
                show("then `predict` on 20ng-test", np.mean([new_texts(run, *later) for _, run in runs], axis=0))
        if name == "agnews":
            show("agnews, 3 seed words a class and no label", seed_words_alone(features, truth))
    show(f"mean of the {len(means)} cells", np.mean(means, axis=0))


if __name__ == "__main__":
    main()
