"""Accuracy from a teacher's answers for 5% of the documents, beside that teacher on all of them.

python benchmarks/teachers.py --corpora DIR

The teacher is a stand-in: a linear SVM, whose errors are systematic as a language model's are. Each run starts from
the classes' names and no label, and is scored on all documents. `random` asks about random documents in one round.
"""

from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
from draws import draw, load, parser, seeds, tf_idf
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.svm import LinearSVC

from gssl.labels.spelling import class_words
from gssl.methods.base import Labels
from gssl.model.model import Model
from gssl.model.names import with_hints
from gssl.model.settings import LearningSettings
from gssl.review.ask import Asking

SHARE = 0.05
TAUGHT_WITH = {"agnews": 90, "20ng-train": 200, "banking77": 45}  # documents of each class, for 70 to 80% accuracy


def stand_in(texts: list[str], truth: np.ndarray, per_class: int, rng: np.random.Generator) -> np.ndarray:
    """Return an SVM's label for every text. One of its training texts is labelled by an SVM that has not seen it."""
    rows = tf_idf(texts)
    known = draw(truth, per_class, rng)
    said = LinearSVC().fit(rows[known], truth[known]).predict(rows)
    said[known] = cross_val_predict(LinearSVC(), rows[known], truth[known], cv=KFold(10, shuffle=True, random_state=0))
    return said


def from_names(folder: Path, name: str) -> tuple[Model, np.ndarray]:
    """Return the model that the classes' names alone give under the defaults, and the true labels."""
    features, truth = load(folder, name)
    settings = LearningSettings()
    features = settings.applied_to(features, auto_keeps=True, tell=lambda why: None)
    declared = {label: (class_words(label, None),) for label in np.unique(truth)}
    labels = with_hints(Labels.of([None] * len(truth), {}, features.blocks.words, declared), features, settings)
    return Model.learn(features, labels, settings, range(len(truth))), truth


def with_answers(start: Model, answers: Mapping[int, str]) -> Model:
    return Model.learn(start.features, start.labels.with_answers(answers), start.settings, start.ids)


def taught(start: Model, teacher: Callable, budget: int) -> tuple[Model, int]:
    """Return the model after asking, and the number of texts that were asked about."""
    answers: dict[int, str] = {}
    asking = Asking(
        teacher, {}, lambda place, _, answer: answers.update({place: answer}), lambda: with_answers(start, answers)
    )
    return asking.run(start, budget)[0], len(answers)


def accuracy(found: list | np.ndarray, truth: np.ndarray) -> float:
    return 100 * float(np.mean(np.array(found, object) == truth))


def trial(start: Model, truth: np.ndarray, per_class: int, seed: int) -> list[float]:
    rng = np.random.default_rng(seed)
    texts = list(start.features.texts)
    said = stand_in(texts, truth, per_class, rng)
    by_text = dict(zip(texts, said, strict=True))
    budget = round(SHARE * len(texts))
    chosen, calls = taught(start, lambda asked, _: [by_text[text] for text in asked], budget)
    random = with_answers(start, {place: said[place] for place in rng.permutation(len(texts))[:budget].tolist()})
    scores = [accuracy(found, truth) for found in (said, chosen.documents.labels, random.documents.labels)]
    return [*scores, 100 * calls / len(texts)]


def main() -> None:
    args = parser(__doc__, draws=3).parse_args()
    print("corpus | names alone | the teacher | gssl | random | % asked")
    for name, per_class in TAUGHT_WITH.items():
        start, truth = from_names(args.corpora, name)
        means = np.mean([trial(start, truth, per_class, seed) for seed in seeds(args)], axis=0)
        figures = [accuracy(start.documents.labels, truth), *means]
        print(" | ".join([name, *(f"{figure:.1f}" for figure in figures)]), flush=True)


if __name__ == "__main__":
    main()
