"""Predicted labels scored against true ones."""

from collections import Counter
from collections.abc import Collection, Sequence, Sized
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gssl.errors import InputError, shown
from gssl.limits import NONE, with_none_spelled

MAX_MATRIX_CLASSES = 25  # a wider matrix fits no screen
LISTED_CONFUSIONS = 20


class ClassScore(NamedTuple):
    label: str
    precision: float
    recall: float
    f1: float
    documents: int


@dataclass(frozen=True)
class Evaluation:
    """A document left without a label counts as a miss, unless its true label is `(none)`."""

    accuracy: float
    macro_f1: float  # over the classes that have a true document
    per_class: list[ClassScore]
    classes: list[str]  # true or predicted
    confusion: NDArray[np.int64]  # (classes, classes + 1) true by predicted; the last column is "no label"

    def __str__(self) -> str:
        total, unlabelled = self.confusion.sum(), self.confusion[:, -1].sum()
        headline = f"Accuracy {self.accuracy:.1%} and macro-F1 {self.macro_f1:.1%} on {total:,} documents"
        headline += f", of which {unlabelled:,} got no label." if unlabelled else "."
        scores = _score_table("class", self.per_class)
        confusion = self._matrix() if len(self.classes) <= MAX_MATRIX_CLASSES else self._commonest_confusions()
        return f"{headline}\n\n{scores}\n\n{confusion}"

    def _matrix(self) -> str:
        header = ["", *(str(number) for number in range(1, len(self.classes) + 1)), NONE]
        rows = [
            [f"{number:>2} {shown(label)}", *map(str, counts)]
            for number, (label, counts) in enumerate(zip(self.classes, self.confusion, strict=True), 1)
        ]
        cells = [row[:-1] if NONE in self.classes else row for row in [header, *rows]]  # it has a numbered column
        return "Confusion matrix (rows are true classes, columns are predicted ones):\n" + table(cells)

    def _commonest_confusions(self) -> str:
        names, wrong = [*map(shown, self.classes), NONE], self.confusion.copy()
        np.fill_diagonal(wrong, 0)
        commonest = np.argsort(-wrong, axis=None, kind="stable")[: min(LISTED_CONFUSIONS, np.count_nonzero(wrong))]
        pairs = zip(*np.unravel_index(commonest, wrong.shape), strict=True)
        rows = [[f"{names[true]} -> {names[guess]}", str(wrong[true, guess])] for true, guess in pairs]
        return "Largest cells of the confusion matrix:\n" + table([["true -> predicted", "documents"], *rows])


@dataclass(frozen=True)
class TagEvaluation:
    """A document left without a label counts as having no tag."""

    accuracy: float  # the share of the documents with exactly the right tags
    macro_f1: float  # over the tags that have a true document
    micro_f1: float  # over all pairs of a document and a tag
    per_class: list[ClassScore]
    documents: int

    def __str__(self) -> str:
        return (
            f"Macro-F1 {self.macro_f1:.1%} and micro-F1 {self.micro_f1:.1%} on {self.documents:,} documents, of which "
            f"{self.accuracy:.1%} have exactly the right tags.\n\n{_score_table('tag', self.per_class)}"
        )


def _score_table(title: str, scores: list[ClassScore]) -> str:
    rows = [
        [shown(row.label), f"{row.precision:.1%}", f"{row.recall:.1%}", f"{row.f1:.1%}", f"{row.documents:,}"]
        for row in scores
    ]
    return table([[title, "precision", "recall", "F1", "documents"], *rows])


def evaluate_tags(truth: Sequence[Collection[Any]], predicted: Sequence[Collection[Any]]) -> TagEvaluation:
    _check_lengths(truth, predicted)
    pairs = [(set(true), set(guessed)) for true, guessed in zip(truth, predicted, strict=True)]
    real, said = (Counter(tag for pair in pairs for tag in pair[side]) for side in (0, 1))
    hits = Counter(tag for true, guessed in pairs for tag in true & guessed)
    scores = [
        ClassScore(tag, hits[tag] / max(said[tag], 1), hits[tag] / size, 2 * hits[tag] / (size + said[tag]), size)
        for tag, size in sorted(real.items(), key=str)
    ]
    return TagEvaluation(
        sum(true == guessed for true, guessed in pairs) / len(pairs),
        sum(row.f1 for row in scores) / max(len(scores), 1),
        2 * hits.total() / max(real.total() + said.total(), 1),
        scores,
        len(pairs),
    )


def _check_lengths(truth: Sized, predicted: Sized) -> None:
    if len(truth) != len(predicted):
        raise InputError(f"There are {len(truth)} true labels but {len(predicted)} predicted ones.")
    if not len(truth):
        raise InputError("There is no document to score. Give true labels for documents whose labels were predicted.")


def evaluate(truth: Sequence[str], predicted: Sequence[str | None]) -> Evaluation:
    from sklearn import metrics  # it takes a second to load

    _check_lengths(truth, predicted)
    truth = list(map(with_none_spelled, truth))
    if NONE in truth:
        predicted = [label or NONE for label in predicted]
    classes = sorted({*truth, *filter(None, predicted)})
    guesses, present = [label or "" for label in predicted], sorted(set(truth))
    scores = metrics.precision_recall_fscore_support(truth, guesses, labels=present, zero_division=0)
    per_class = list(map(ClassScore, present, *(values.tolist() for values in scores)))
    confusion = metrics.confusion_matrix(truth, guesses, labels=[*classes, ""])[:-1]
    return Evaluation(metrics.accuracy_score(truth, guesses), float(scores[2].mean()), per_class, classes, confusion)


def table(rows: list[list[str]]) -> str:
    first, *others = (max(map(len, cells)) for cells in zip(*rows, strict=True))
    return "\n".join("  ".join([row[0].ljust(first), *map(str.rjust, row[1:], others)]) for row in rows)
