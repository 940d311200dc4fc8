"""Cross-validation with unlabelled rows. scikit-learn's helpers take every row for labelled."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import metrics
from sklearn.base import BaseEstimator
from sklearn.preprocessing import MultiLabelBinarizer

from gssl.errors import InputError
from gssl.estimators.columns import as_classes, as_tags, has_tags, label_column
from gssl.limits import NONE

# The metrics that are computed class by class. A scorer's name is one of these and an average, as in "f1_macro".
_PER_CLASS_METRICS = {
    "f1": metrics.f1_score,
    "jaccard": metrics.jaccard_score,
    "precision": metrics.precision_score,
    "recall": metrics.recall_score,
}
_NO_TRUE_CLASS = -1  # the number of a predicted label that no scored row has
_SUSPECT_SHARE = 2 / 3  # of the rows: a numbered class that holds more may stand for "no label"


def scorer(name: str = "f1_macro") -> Callable[[Any, Any, Any], float]:
    """Return a function for `scoring=` that computes scikit-learn's metric `name` over the rows that have a label.

    A text that is predicted None counts as a miss, unless its label is gssl.NONE. A metric of probabilities, such
    as "roc_auc", is refused with an `InputError`.
    """
    try:
        _apply_scorer(name, [1, 2], [1, 2])
    except AttributeError as error:  # the scorer asked for `predict_proba` or `decision_function`
        raise InputError(f"{name!r} scores probabilities. Name a metric of labels, such as 'f1_macro'.") from error
    return partial(_score, name)


def warn_of_numbered_gaps(y: Any) -> None:
    """Warn if the labels `y` look as if a helper had numbered them, and "no label" with them.

    `cross_val_predict(method="predict_proba")` numbers the labels from 0 before it calls `fit`. An empty string then
    becomes the first class, and None or NaN the last. An estimator cannot tell those from real classes, so this only
    warns, and only where the first or last of three or more classes holds most of the rows.
    """
    if not isinstance(y, np.ndarray) or y.ndim != 1 or y.dtype.kind != "i":
        return
    classes, sizes = np.unique(y, return_counts=True)
    if len(classes) < 3 or not np.array_equal(classes, np.arange(len(classes))):
        return
    largest = sizes.argmax()
    if largest in (0, len(classes) - 1) and sizes[largest] > _SUSPECT_SHARE * len(y):
        warnings.warn(
            f"Most labels are {largest}, which is a class here. If a helper such as cross_val_predict numbered the "
            "labels, the unlabelled rows have become a class. For each labelled text's probabilities while its label "
            "is hidden, read `held_out_` after `fit`.",
            stacklevel=3,
        )


class _Echo(BaseEstimator):
    """An estimator that predicts its input, by which a scorer can be given predictions that are already made."""

    def predict(self, predictions: Any) -> NDArray[Any]:
        """Return `predictions` as an array."""
        return np.asarray(predictions)


def _apply_scorer(name: str, truth: Any, predicted: Any) -> float:
    return float(metrics.get_scorer(name)(_Echo(), predicted, truth))


def _score(name: str, estimator: Any, X: Any, y: Any) -> float:
    """Predict all of `X`, and score the rows that have a label in `y`."""
    predicted = estimator.predict(X).tolist()
    given = as_classes(label_column(y), estimator.classes_)
    pairs = [(true, guess) for true, guess in zip(given, predicted, strict=True) if true is not None]
    if not pairs:
        raise InputError("No text of this fold has a label. Shuffle the folds: cv=KFold(3, shuffle=True).")
    truth = [true for true, _ in pairs]
    guesses = [NONE if guess is None else guess for _, guess in pairs]
    if has_tags([*predicted, *given]):
        return _score_tags(name, as_tags(truth), as_tags(guesses))
    return _score_single_labels(name, truth, guesses, estimator.classes_)


def _score_single_labels(name: str, truth: Sequence[Any], predicted: Sequence[Any], classes: Any) -> float:
    """Score one label a row. Averages are over the true classes, and a binary metric is of the greater of `classes`."""
    numbers = {label: number for number, label in enumerate(dict.fromkeys(truth))}
    true_numbers = [numbers[label] for label in truth]
    predicted_numbers = [numbers.get(label, _NO_TRUE_CLASS) for label in predicted]
    metric, _, average = name.partition("_")
    if metric not in _PER_CLASS_METRICS:
        return _apply_scorer(name, true_numbers, predicted_numbers)
    scored = list(numbers.values()) if average else [numbers.get(max(classes), len(numbers))]
    return float(_PER_CLASS_METRICS[metric](true_numbers, predicted_numbers, labels=scored, average=average or "macro"))


def _score_tags(name: str, truth: list[Any], predicted: list[Any]) -> float:
    """Score a list of tags a row. A macro average is over the tags that have a true document."""
    true_tags = dict.fromkeys(chain.from_iterable(truth))
    all_tags = true_tags | dict.fromkeys(chain.from_iterable(predicted))
    # The column for NONE stays empty. Without it, scikit-learn would take a single tag for two classes.
    binarizer = MultiLabelBinarizer(classes=[*all_tags, NONE]).fit([])
    true_matrix = binarizer.transform(truth)
    predicted_matrix = binarizer.transform(predicted)
    metric, _, average = name.partition("_")
    if metric not in _PER_CLASS_METRICS or average != "macro":
        return _apply_scorer(name, true_matrix, predicted_matrix)
    return float(
        _PER_CLASS_METRICS[metric](true_matrix, predicted_matrix, labels=range(len(true_tags)), average="macro")
    )
