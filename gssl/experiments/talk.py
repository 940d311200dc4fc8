"""The talk's experiment: a linear SVM on each term weighting, with its two open ends."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import accuracy_score, f1_score
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from gssl.errors import InputError
from gssl.estimators.vectorizer import GraphOfWordsVectorizer
from gssl.experiments.ledger import ResultFiles
from gssl.experiments.task import Task
from gssl.graph.weighting import inverse_document_frequency, most_central
from gssl.progress import stage

Features = tuple[sparse.csr_matrix, sparse.csr_matrix]  # of the training and the test texts
_CENTRALITIES = ("degree", "in-degree", "out-degree", "closeness")
_TERMS = (500, 2000)


def _counts(train: list[str], test: list[str], *, idf: bool, unit: bool = False) -> Features:
    counter = CountVectorizer(analyzer=str.split, dtype=np.float64)
    train_rows = counter.fit_transform(train)
    test_rows = counter.transform(test)
    if idf:
        weights = sparse.diags(inverse_document_frequency(train_rows))
        train_rows = train_rows @ weights
        test_rows = test_rows @ weights
    return (normalize(train_rows), normalize(test_rows)) if unit else (train_rows, test_rows)


def _graphs(train: list[str], test: list[str], **options: Any) -> Features:
    vectorizer = GraphOfWordsVectorizer(analyzer=str.split, **options)
    return vectorizer.fit_transform(train), vectorizer.transform(test)


def _commonest(train: list[str], test: list[str], *, terms: int) -> Features:
    """The rival of choosing terms by centrality: those in the most documents."""
    train_rows, test_rows = _graphs(train, test)
    kept = most_central(np.bincount(train_rows.indices, minlength=train_rows.shape[1]).astype(float), terms)
    return train_rows[:, kept], test_rows[:, kept]


WEIGHTINGS: dict[str, Callable[[list[str], list[str]], Features]] = {
    "TF": partial(_counts, idf=False),
    **{f"TW, {name}": partial(_graphs, centrality=name, use_idf=False) for name in _CENTRALITIES},
    "TF-IDF": partial(_counts, idf=True),
    **{f"TW-IDF, {name}": partial(_graphs, centrality=name) for name in _CENTRALITIES},
    "TF, unit length": partial(_counts, idf=False, unit=True),
    "TF-IDF, unit length": partial(_counts, idf=True, unit=True),
    "TW, degree, unit length": partial(_graphs, use_idf=False, norm="l2"),
    "TW-IDF, degree, unit length": partial(_graphs, norm="l2"),
    "TW-IDF, degree, pivot 0.003": partial(_graphs, pivot=0.003),
    "TW-ICW, degree": partial(_graphs, use_icw=True),
    "TW-ICW, degree, unit length": partial(_graphs, use_icw=True, norm="l2"),
    **{f"TW-IDF, {terms} most central terms": partial(_graphs, max_terms=terms) for terms in _TERMS},
    **{f"TW-IDF, {terms} commonest terms": partial(_commonest, terms=terms) for terms in _TERMS},
}


def run_talk(task: Task, ledger: ResultFiles) -> None:
    """Train a linear SVM on each of the `WEIGHTINGS`, and record [macro-F1, accuracy] under ("talk", its name).

    This is the experiment of Malliaros and Skianis (2015). Texts are split on white space, as they are.
    """
    texts = np.array(task.texts, object)
    labels = np.array(task.labels, object)
    train, test = _split(task)
    missing = [name for name in WEIGHTINGS if ledger.get("talk", name) is None]
    with stage(f"Term weightings on {task.name}", len(missing)) as advance, warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # unscaled features are the talk's setting
        for name in missing:
            train_rows, test_rows = WEIGHTINGS[name](list(texts[train]), list(texts[test]))
            predicted = LinearSVC(C=1, random_state=task.seed).fit(train_rows, labels[train]).predict(test_rows)
            f1 = f1_score(labels[test], predicted, average="macro")
            accuracy = accuracy_score(labels[test], predicted)
            ledger.record({("talk", name): [100 * f1, 100 * accuracy]})
            advance(1)


def _split(task: Task) -> tuple[list[int], list[int]]:
    """The corpus's own split, or else a seeded third of each class to test on."""
    labelled = [row for row, label in enumerate(task.labels) if label is not None]
    if task.splits:
        train, test = ([row for row in labelled if task.splits[row] == part] for part in ("train", "test"))
    else:
        by_class = sorted(np.random.default_rng(task.seed).permutation(labelled), key=lambda row: str(task.labels[row]))
        test = sorted(by_class[2::3])
        train = sorted(set(labelled) - set(test))
    if not test or len({task.labels[row] for row in train}) < 2 or not any(task.texts[row].split() for row in train):
        raise InputError("The talk's experiment needs labelled test texts, and training texts of two or more classes.")
    return train, test
