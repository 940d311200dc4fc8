"""scikit-learn's helpers, with unlabelled rows."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.metrics import f1_score, get_scorer
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, cross_val_score, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import gssl
from gssl import GraphClassifier
from gssl.errors import InputError
from gssl.estimators.validation import warn_of_numbered_gaps

FOLDS = KFold(3, shuffle=True, random_state=0)


@pytest.mark.parametrize("gap", [None, "", np.nan])
@pytest.mark.parametrize("wrap", [lambda estimator: estimator, make_pipeline])
def test_no_label_that_a_helper_numbered_as_a_class_gets_a_warning(three, gap, wrap):
    texts, _, labels = three
    y = np.array([gap if label is None else label for label in labels], object)
    with pytest.warns(UserWarning, match="have become a class.*held_out_"):
        cross_val_predict(wrap(GraphClassifier()), texts, y, cv=FOLDS, method="predict_proba")


@pytest.mark.parametrize("y", [[0, 1, 2] * 30, [0] * 80 + [1] * 10, [0] * 5 + [1] * 80 + [2] * 5, [1, 2] + [3] * 88])
@pytest.mark.filterwarnings("error")
def test_ordinary_numbered_classes_get_no_warning(y):
    warn_of_numbered_gaps(np.array(y))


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
        lambda X, y: cross_validate(GraphClassifier(), X, y, cv=FOLDS, scoring=["f1_macro", "accuracy"])[
            "test_accuracy"
        ],
        lambda X, y: (
            GridSearchCV(GraphClassifier(), {"partial": [False]}, cv=FOLDS, scoring="f1_macro").fit(X, y).best_score_
        ),
    ],
)
def test_a_scorer_that_takes_every_row_for_labelled_gives_no_figure(three, helper):
    with pytest.warns(UserWarning) as caught:
        assert np.isnan(helper(three[0], three[2])).all()
    assert any("Scoring failed" in str(warning.message) for warning in caught)


@pytest.mark.parametrize("name", ["roc_auc", "neg_log_loss", "average_precision", "top_k_accuracy"])
def test_a_metric_of_probabilities_is_refused(name):
    with pytest.raises(InputError, match="scores probabilities"):
        gssl.scorer(name)


@pytest.mark.parametrize(
    "name", ["accuracy", "balanced_accuracy", "matthews_corrcoef", "f1_weighted", "jaccard_micro", "recall_macro"]
)
def test_with_every_row_labelled_the_scorer_is_scikit_learns(name):
    rows = np.arange(12)[:, None]
    model = KNeighborsClassifier(1).fit(rows, list("aabbccabcabc"))
    truth = list("aaabccabbabc")
    assert gssl.scorer(name)(model, rows, truth) == pytest.approx(get_scorer(name)(model, rows, truth))


def test_a_prediction_of_none_is_a_miss_and_no_class(three):
    texts, _, labels = three
    model, some, truth = (
        GraphClassifier(embedding=None).fit(texts, labels),
        [*texts[:3], "unheard", "of"],
        [*"abca", None],
    )
    assert gssl.scorer("accuracy")(model, some, truth) == 0.75
    assert gssl.scorer("f1_macro")(model, some, truth) == pytest.approx((2 / 3 + 1 + 1) / 3)
    with pytest.raises((TypeError, ValueError)):  # scikit-learn's own scorer refuses None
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
