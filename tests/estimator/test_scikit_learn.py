"""scikit-learn's own checks. They skip estimators of text, so each row of numbers is spelled as words."""

import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks
from sklearn.utils.validation import check_is_fitted, validate_data

from gssl import GraphClassifier, GraphOfWordsVectorizer


class Spelling:
    def spelled(self, X, reset):
        """Each number as three words of falling coarseness, so that close rows share words."""
        if not reset:
            check_is_fitted(self)
        rows = np.asarray(validate_data(self, X, reset=reset), float)
        steps = {"a": 4, "b": 1, "c": 0.5}
        return [
            " ".join(
                f"{name}{column}x{value // step % 1000:.0f}"
                for column, value in enumerate(row)
                for name, step in steps.items()
            )
            for row in rows
        ]

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = False, True
        return tags


class Classifier(Spelling, GraphClassifier):
    def fit(self, X, y=None):
        return super().fit(self.spelled(X, True), y)

    def predict_proba(self, X, *, vectors=None):
        return super().predict_proba(self.spelled(X, False), vectors=vectors)

    def predict(self, X, *, vectors=None):
        return super().predict(self.spelled(X, False), vectors=vectors)


class Vectorizer(Spelling, GraphOfWordsVectorizer):
    def fit_transform(self, X, y=None):
        return super().fit_transform(self.spelled(X, True))

    def transform(self, X):
        return super().transform(self.spelled(X, False))


EXPECTED_FAILURES = {
    Classifier: {
        "check_classifiers_regression_target": "Any value is a class, 1.5 too. Past 1,000 classes, `fit` refuses.",
        "check_supervised_y_2d": "A table of one column is taken as that column, which needs no warning.",
        "check_requires_y_none": "Seed words can stand in for y, so the message asks for labels or seed words.",
    },
    Vectorizer: {},
}


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks(
    [Classifier(lemmatizer="none"), Vectorizer()],
    expected_failed_checks=lambda estimator: EXPECTED_FAILURES[type(estimator)],
)
def test_estimator_checks(estimator, check):
    check(estimator)
