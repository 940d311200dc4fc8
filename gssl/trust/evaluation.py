"""Predicted labels scored against true ones."""

from collections.abc import Collection, Sequence, Sized
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gssl.errors import InputError, shown
from gssl.limits import NONE, with_none_spelled

MAX_MATRIX_CLASSES = 25  # a wider matrix fits no screen
LISTED_CONFUSIONS = 20


class ClassScore(NamedTuple):
    """The precision, recall and F1 of one class or tag, and the number of `documents` that truly have it."""

    label: str
    precision: float
    recall: float
    f1: float
    documents: int


@dataclass(frozen=True)
class Evaluation:
    """How well predicted labels agree with true ones. It prints as a report.

    A document left without a label counts as a miss, unless its true label is `(none)`. With tags, it counts as
    having no tag.
    """

    accuracy: float  # the share of the documents with the right label, or with exactly the right tags
    macro_f1: float  # the mean F1 of the classes that have a true document
    micro_f1: float  # the F1 over all pairs of a document and a class
    per_class: list[ClassScore]  # for the classes that have a true document
    documents: int
    classes: list[str]  # true or predicted
    # (classes, classes + 1) true by predicted; the last column is "no label". None for tags, which have no such matrix.
    confusion: NDArray[np.int64] | None

    def __str__(self) -> str:
        if self.confusion is None:
            return (
                f"Macro-F1 {self.macro_f1:.1%} and micro-F1 {self.micro_f1:.1%} on {self.documents:,} documents, of "
                f"which {self.accuracy:.1%} have exactly the right tags.\n\n{_score_table('tag', self.per_class)}"
            )
        unlabelled = self.confusion[:, -1].sum()
        headline = f"Accuracy {self.accuracy:.1%} and macro-F1 {self.macro_f1:.1%} on {self.documents:,} documents"
        headline += f", of which {unlabelled:,} got no label." if unlabelled else "."
        scores = _score_table("class", self.per_class)
        describe = _confusion_matrix if len(self.classes) <= MAX_MATRIX_CLASSES else _commonest_confusions
        return f"{headline}\n\n{scores}\n\n{describe(self.classes, self.confusion)}"


def _confusion_matrix(classes: list[str], confusion: NDArray[np.int64]) -> str:
    header = ["", *(str(number) for number in range(1, len(classes) + 1)), NONE]
    rows = [
        [f"{number:>2} {shown(label)}", *map(str, counts)]
        for number, (label, counts) in enumerate(zip(classes, confusion, strict=True), 1)
    ]
    cells = [row[:-1] if NONE in classes else row for row in [header, *rows]]  # it has a numbered column
    return "Confusion matrix (rows are true classes, columns are predicted ones):\n" + table(cells)


def _commonest_confusions(classes: list[str], confusion: NDArray[np.int64]) -> str:
    names = [*map(shown, classes), NONE]
    wrong = confusion.copy()
    np.fill_diagonal(wrong, 0)
    commonest = np.argsort(-wrong, axis=None, kind="stable")[: min(LISTED_CONFUSIONS, np.count_nonzero(wrong))]
    pairs = zip(*np.unravel_index(commonest, wrong.shape), strict=True)
    rows = [[f"{names[true]} -> {names[guess]}", str(wrong[true, guess])] for true, guess in pairs]
    return "Largest cells of the confusion matrix:\n" + table([["true -> predicted", "documents"], *rows])


def _score_table(title: str, scores: list[ClassScore]) -> str:
    rows = [
        [shown(row.label), f"{row.precision:.1%}", f"{row.recall:.1%}", f"{row.f1:.1%}", f"{row.documents:,}"]
        for row in scores
    ]
    return table([[title, "precision", "recall", "F1", "documents"], *rows])


def evaluate_tags(truth: Sequence[Collection[Any]], predicted: Sequence[Collection[Any]]) -> Evaluation:
    """Score the `predicted` tags of each document against its true ones. Both have one collection a document."""
    from sklearn import metrics  # it takes a second to load
    from sklearn.preprocessing import MultiLabelBinarizer

    _check_lengths(truth, predicted)
    tags = sorted(set().union(*truth, *predicted), key=str)
    # Two empty columns are added, since scikit-learn takes a matrix for one of tags only if it has several.
    binarizer = MultiLabelBinarizer(classes=[*tags, object(), object()], sparse_output=True).fit([])
    true_matrix = binarizer.transform(truth)
    predicted_matrix = binarizer.transform(predicted)
    scores = metrics.precision_recall_fscore_support(true_matrix, predicted_matrix, average=None, zero_division=0)
    per_class = [
        ClassScore(tag, float(precision), float(recall), float(f1), int(size))
        for tag, precision, recall, f1, size in zip(tags, *scores, strict=False)
        if size
    ]
    return Evaluation(
        accuracy=float(metrics.accuracy_score(true_matrix, predicted_matrix)),
        macro_f1=fmean(row.f1 for row in per_class) if per_class else 0.0,
        micro_f1=float(metrics.f1_score(true_matrix, predicted_matrix, average="micro", zero_division=0)),
        per_class=per_class,
        documents=len(truth),
        classes=tags,
        confusion=None,
    )


def _check_lengths(truth: Sized, predicted: Sized) -> None:
    if len(truth) != len(predicted):
        raise InputError(f"There are {len(truth)} true labels but {len(predicted)} predicted ones.")
    if not len(truth):
        raise InputError("There is no document to score. Give true labels for documents whose labels were predicted.")


def evaluate(truth: Sequence[str], predicted: Sequence[str | None]) -> Evaluation:
    """Score one `predicted` label a document against its true one. None stands for a document that got no label."""
    from sklearn import metrics  # it takes a second to load

    _check_lengths(truth, predicted)
    truth = list(map(with_none_spelled, truth))
    if NONE in truth:
        predicted = [label or NONE for label in predicted]
    classes = sorted({*truth, *filter(None, predicted)})
    guesses = [label or "" for label in predicted]
    true_classes = sorted(set(truth))
    scores = metrics.precision_recall_fscore_support(truth, guesses, labels=true_classes, average=None, zero_division=0)
    precisions, recalls, f1s, sizes = scores
    return Evaluation(
        accuracy=metrics.accuracy_score(truth, guesses),
        macro_f1=float(f1s.mean()),
        micro_f1=float(metrics.f1_score(truth, guesses, labels=classes, average="micro", zero_division=0)),
        per_class=list(
            map(ClassScore, true_classes, precisions.tolist(), recalls.tolist(), f1s.tolist(), sizes.tolist())
        ),
        documents=len(truth),
        classes=classes,
        confusion=metrics.confusion_matrix(truth, guesses, labels=[*classes, ""])[:-1],
    )


def table(rows: list[list[str]]) -> str:
    """Lay out `rows` of cells as lines of text, with the first column aligned left and the others right."""
    first_width, *other_widths = (max(map(len, cells)) for cells in zip(*rows, strict=True))
    return "\n".join("  ".join([row[0].ljust(first_width), *map(str.rjust, row[1:], other_widths)]) for row in rows)
