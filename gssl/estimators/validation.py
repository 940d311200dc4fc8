"""Cross-validation with unlabelled rows. scikit-learn's helpers take every row for labelled."""

import inspect
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from types import FrameType
from typing import Any

from sklearn import model_selection
from sklearn.metrics import get_scorer
from sklearn.preprocessing import LabelEncoder, MultiLabelBinarizer

from gssl.errors import InputError
from gssl.estimators.columns import as_classes, as_tags, column, has_tags, label_column
from gssl.limits import NONE

# These put unlabelled rows among those that are scored.
_BLIND_SPLITTERS = tuple(
    getattr(model_selection, name) for name in dir(model_selection) if name.endswith(("KFold", "ShuffleSplit"))
)


def scorer(name: str = "f1_macro") -> Callable[[Any, Any, Any], float]:
    """For `scoring=`: scikit-learn's metric of that name, over the rows that have a label.

    A text that is predicted None counts as a miss, unless its label is gssl.NONE.
    """
    if get_scorer(name)._response_method != "predict":
        raise InputError(f"{name!r} scores probabilities. Name a metric of labels, such as 'f1_macro'.")
    return partial(_score, name)


def _score(name: str, estimator: Any, X: Any, y: Any) -> float:
    metric = get_scorer(name)
    predicted, given = estimator.predict(X).tolist(), as_classes(label_column(y), estimator.classes_)
    known = [
        (true, NONE if guess is None else guess)
        for true, guess in zip(given, predicted, strict=True)
        if true is not None
    ]
    if not known:
        raise InputError("No text of this fold has a label. Shuffle the folds: cv=KFold(3, shuffle=True).")
    if has_tags([*predicted, *given]):
        return _score_tags(metric, *map(as_tags, zip(*known, strict=True)))
    numbers = {label: number for number, label in enumerate(dict.fromkeys(true for true, _ in known))}
    options = dict(metric._kwargs)
    if (takes := inspect.signature(metric._score_func).parameters).get("labels"):
        options["labels"] = list(numbers.values())
    if "pos_label" in takes and options.get("average", "binary") == "binary":
        positive = numbers.get(max(estimator.classes_), len(numbers) + 1)
        options |= {"labels": [positive], "average": "macro", "pos_label": 1}
    truth, guesses = zip(*((numbers[true], numbers.get(guess, -1)) for true, guess in known), strict=True)
    return float(metric._sign * metric._score_func(truth, guesses, **options))


def _score_tags(metric: Any, truth: list[Any], predicted: list[Any]) -> float:
    """A macro average is over the tags that have a true document."""
    present = dict.fromkeys(chain.from_iterable(truth))
    binary = MultiLabelBinarizer(classes=[*present | dict.fromkeys(chain.from_iterable(predicted)), NONE]).fit([])
    options = metric._kwargs | ({"labels": range(len(present))} if metric._kwargs.get("average") == "macro" else {})
    return float(metric._sign * metric._score_func(binary.transform(truth), binary.transform(predicted), **options))


def check_helper() -> None:
    """Refuse a helper that is about to mistake the unlabelled rows.

    Only its own variables show that: by the time of `fit`, "no label" is a number like the classes, and an error
    while scoring only becomes NaN.
    """
    for frame in _frames_of_scikit_learn():
        found = frame.f_locals
        for encoder in (value for value in found.values() if isinstance(value, LabelEncoder)):
            if None in column(getattr(encoder, "classes_", ()), "labels"):
                raise InputError(
                    f"{frame.f_code.co_name} numbers the labels, so the unlabelled rows would become a class. "
                    "For each labelled text's probabilities while its label is hidden, read `held_out_` after `fit`."
                )
        helper = found.get("self")
        scoring, cv = found.get("scoring", getattr(helper, "scoring", None)), found.get("cv", getattr(helper, "cv", 0))
        names = (
            scoring.values()
            if isinstance(scoring, dict)
            else scoring
            if isinstance(scoring, list | tuple | set)
            else [scoring]
        )
        own = [name for name in names if isinstance(name, str) or type(name).__module__.startswith("sklearn.")]
        is_blind = cv is None or isinstance(cv, (int, *_BLIND_SPLITTERS))
        if own and is_blind and "y" in found and found["y"] is not None and None in label_column(found["y"]):
            raise InputError(f"scikit-learn's scorers cannot leave out the unlabelled rows. {_use_ours(own[0])}")


def check_scorer() -> None:
    """For a prediction of None, which scikit-learn's metrics refuse without saying why."""
    if any(frame.f_code.co_name == "_score" and "y_true" in frame.f_locals for frame in _frames_of_scikit_learn()):
        raise InputError(f"Some texts are predicted None, which scikit-learn's scorers refuse. {_use_ours(None)}")


def _use_ours(name: Any) -> str:
    return f"Use scoring=gssl.scorer({name if isinstance(name, str) else 'f1_macro'!r})."


def _frames_of_scikit_learn() -> Iterator[FrameType]:
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if frame.f_globals.get("__name__", "").startswith("sklearn."):
            yield frame
