"""scikit-learn's helpers, with unlabelled rows."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline

import gssl
from gssl import GraphClassifier
from gssl.errors import InputError

FOLDS = KFold(3, shuffle=True, random_state=0)


@pytest.mark.parametrize("gap", [None, "", np.nan])
@pytest.mark.parametrize("wrap", [lambda estimator: estimator, make_pipeline])
def test_no_label_is_never_numbered_as_a_class(three, gap, wrap):
    texts, _, labels = three
    y = np.array([gap if label is None else label for label in labels], object)
    with pytest.raises(InputError, match="would become a class.*held_out_"):
        cross_val_predict(wrap(GraphClassifier()), texts, y, cv=FOLDS, method="predict_proba")


def test_the_ways_that_work(three):
    texts, truth, labels = three
    held_out = GraphClassifier().fit(texts, labels).held_out_
    assert np.isnan(held_out[12:]).all() and ["abc"[i] for i in held_out[:12].argmax(axis=1)] == truth[:12]
    assert cross_val_predict(GraphClassifier(), texts, labels, cv=FOLDS).tolist() == truth
    assert cross_val_predict(GraphClassifier(), texts, truth, cv=FOLDS, method="predict_proba").shape == (90, 3)
    assert (
        cross_val_score(GraphClassifier(), texts, labels, cv=FOLDS, scoring=gssl.scorer("f1_macro")).tolist() == [1] * 3
    )
    only_labelled = [(list(range(3, 90)), [0, 1, 2])]
    assert cross_val_score(GraphClassifier(), texts, labels, cv=only_labelled, scoring="f1_macro").tolist() == [1]


@pytest.mark.parametrize(
    "helper",
    [
        lambda X, y: cross_val_score(GraphClassifier(), X, y, cv=FOLDS, scoring="f1_macro"),
        lambda X, y: cross_validate(GraphClassifier(), X, y, cv=FOLDS, scoring=["f1_macro", "accuracy"]),
        lambda X, y: GridSearchCV(GraphClassifier(), {"partial": [False]}, cv=FOLDS, scoring="f1_macro").fit(X, y),
    ],
)
def test_a_scorer_that_would_give_nan_is_refused(three, helper):
    with pytest.raises(InputError, match=r"scoring=gssl.scorer\('f1_macro'\)"):
        helper(three[0], three[2])


def test_a_prediction_of_none_is_a_miss_and_no_class(three):
    texts, _, labels = three
    model, some, truth = (
        GraphClassifier(embedding=None).fit(texts, labels),
        [*texts[:3], "unheard", "of"],
        [*"abca", None],
    )
    assert gssl.scorer("accuracy")(model, some, truth) == 0.75
    assert gssl.scorer("f1_macro")(model, some, truth) == pytest.approx((2 / 3 + 1 + 1) / 3)
    with pytest.raises(InputError, match="predicted None.*gssl.scorer"):
        cross_val_score(
            GraphClassifier(embedding=None),
            [*texts, "unheard"],
            [*three[1], "a"],
            cv=FOLDS,
            scoring="f1_macro",
            error_score="raise",
        )


def test_a_binary_metric_scores_the_greater_class():
    truth, model = [0, 1, 1, 0, 0], DummyClassifier(strategy="constant", constant=1).fit([[0]] * 2, [0, 1])
    assert gssl.scorer("f1")(model, [[0]] * 5, truth) == f1_score(truth, [1] * 5)


@pytest.mark.parametrize("cast", [np.array, lambda labels: list(map(str, labels)), lambda labels: pd.Series(labels)])
def test_nan_among_strings_is_no_class(three, cast):
    texts, _, labels = three
    assert GraphClassifier().fit(texts, cast([label or np.nan for label in labels])).classes_.tolist() == [
        "a",
        "b",
        "c",
    ]
