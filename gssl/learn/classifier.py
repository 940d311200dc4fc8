"""The learner as a scikit-learn estimator, with no database."""

import operator
import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from gssl.errors import InputError, NotFoundError
from gssl.learn import audit, default, embedding, suggest
from gssl.learn.columns import column, label_array, link_groups, text_column
from gssl.learn.evidence import UNKNOWN, Evidence
from gssl.learn.model import Label, Learned, decide, learn, stored_words
from gssl.learn.predictor import Predictor
from gssl.text import TextSettings


@dataclass(frozen=True)
class Explanation:
    label: Label
    runner_up: Label
    words: list[tuple[str, float]]  # for the label, heaviest first
    against: list[tuple[str, float]]  # for the runner-up
    documents: list[tuple[int, float]]  # labelled texts, by position


@dataclass(frozen=True)
class DoubtedLabel:
    document: int
    given: Label
    suggested: Label
    score: float


class GraphClassifier(ClassifierMixin, BaseEstimator):
    """Labels all texts from the few that have a label. docs/estimator.md has the details.

    Parameters
    ----------
    language, lemmatizer, preset : how texts become words.
    method : "default", "thesis", "propagation", "spreading" or "poisson".
    options : a dict of the thesis's options and of weighting options.
    seed_words : {word: label} or {label: [words]}.
    links : names of DataFrame columns, or {name: a value for each text}. Texts that share a value are related.
    embedding : an ONNX model's name or folder, a function from texts to vectors, or an array (texts, dimensions).
    min_confidence : a text predicted with less gets None.

    Attributes
    ----------
    classes_ : (classes,) the labels, sorted.
    transduction_ : (texts,) each text's given or predicted label, or None.
    label_distributions_ : (texts, classes) probabilities; zeros where no label reaches.
    confidence_ : (texts,) the largest of them.
    word_labels_ : {word: label}, surest first.
    estimate_ : the accuracy on held-out labels, or None if there are too few.
    """

    def __init__(
        self,
        *,
        language: str = "en",
        lemmatizer: str = "simplemma",
        preset: str = "default",
        method: str = "default",
        options: Mapping[str, Any] | None = None,
        seed_words: Mapping[Any, Any] | None = None,
        links: Any = None,
        embedding: Any = None,
        min_confidence: float = 0.0,
    ) -> None:
        self.language = language
        self.lemmatizer = lemmatizer
        self.preset = preset
        self.method = method
        self.options = options
        self.seed_words = seed_words
        self.links = links
        self.embedding = embedding
        self.min_confidence = min_confidence

    def fit(self, X: Any, y: Any = None) -> Self:
        """X holds texts. In y, None, NaN and "" mean no label; -1 is a class like any other."""
        evidence, labels, seed_words = self._read(X, y)
        if None not in labels and labels.count(-1) > len(labels) / 2:
            warnings.warn("Most labels are -1, which is a class here. Mark unlabelled texts with None.", stacklevel=2)
        learner = self._learner(labels, seed_words)
        learned = learner(evidence)
        self._evidence, self._learn = evidence, learner
        self._learned: Learned | None = learned
        self._predictor: Predictor | None = None  # set in a pickle, which has no `_learned`
        self.classes_ = label_array(learned.classes)
        self.transduction_ = label_array(learned.labels)
        self.label_distributions_ = learned.scores.documents
        self.confidence_ = learned.confidence
        words, word_labels = evidence.blocks.words, learned.word_labels
        surest = np.argsort(-learned.word_confidence, kind="stable").tolist()
        self.word_labels_ = {words[i]: word_labels[i] for i in surest if word_labels[i] is not None}
        self.estimate_ = learned.estimate
        return self

    def fit_predict(self, X: Any, y: Any = None) -> NDArray[Any]:
        return self.fit(X, y).transduction_

    def predict_proba(self, X: Any, *, vectors: Any = None) -> NDArray[np.float32]:
        """(texts, classes) for new texts; zeros without evidence. Pass `vectors` if `embedding` was an array."""
        check_is_fitted(self)
        texts, fitted = text_column(X), self._evidence.vectors
        if not texts:
            return np.zeros((0, len(self.classes_)), np.float32)
        if vectors is not None:
            vectors = embedding.own_vectors(vectors, len(texts))
        elif isinstance(self.embedding, str | os.PathLike) or callable(self.embedding):
            vectors = self._vectors(texts, keep=False)
        if vectors is not None and vectors.shape[1] != (width := 0 if fitted is None else fitted.shape[1]):
            raise InputError(f"These vectors have {vectors.shape[1]} dimensions, but those in `fit` had {width}.")
        return (self._predictor or self._fitted().predictor).probabilities(texts, vectors)

    def predict(self, X: Any, *, vectors: Any = None) -> NDArray[Any]:
        """Labels for new texts; None without evidence. The fitted texts' labels are in `transduction_`."""
        probabilities = self.predict_proba(X, vectors=vectors)
        return label_array(decide(probabilities, self.classes_.tolist(), self.min_confidence)[0])

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy of `predict` on the texts that have a label in y. Predicting None is a miss."""
        predicted, truth = self.predict(X).tolist(), column(y, "labels")
        has_label = np.array([label is not None for label in truth], bool)
        if len(truth) != len(predicted) or not has_label.any():
            raise InputError(f"Scoring {len(predicted)} texts takes as many labels, not all of them None.")
        weights = has_label * (1 if sample_weight is None else np.asarray(sample_weight))
        return float(np.average(list(map(operator.eq, predicted, truth)), weights=weights))

    def explain(self, document: int, top: int = 10) -> Explanation:
        """Why the fitted text at that position has its label."""
        check_is_fitted(self)
        learned = self._fitted()
        if not 0 <= document < len(learned.labels):
            raise NotFoundError(f"There is no text {document}. Positions run from 0 to {len(learned.labels) - 1}.")
        if not learned.confidence[document]:
            raise InputError(f"No label reaches text {document}, so there is nothing to explain.")
        why = default.explain(learned.evidence, learned.known, learned.scores, document, top)
        label, runner_up = learned.classes[why.winner], learned.classes[why.runner_up]
        return Explanation(label, runner_up, why.words, why.against, why.documents)

    def suggest(self, top: int = 10, *, texts: Any = None, labels: Any = None) -> list[int]:
        """Positions to label next: among the fitted texts, or among `texts`, which need no labels and no `fit`."""
        if texts is None:
            check_is_fitted(self)
            fitted = self._fitted()
            return suggest.suggest(self._evidence, fitted, fitted.known.documents != UNKNOWN, top)
        evidence, labels, seed_words = self._read(texts, labels)
        can_learn = len({*labels, *seed_words.values()} - {None}) > 1
        learned = self._learner(labels, seed_words)(evidence) if can_learn else None
        return suggest.suggest(evidence, learned, np.array([label is not None for label in labels], bool), top)

    def audit(self, top: int = 10) -> list[DoubtedLabel]:
        """The given labels that the other texts contradict, most doubtful first."""
        check_is_fitted(self)
        learned = self._fitted()
        return [
            DoubtedLabel(doubt.document, learned.labels[doubt.document], learned.classes[doubt.suggested], doubt.score)
            for doubt in audit.audit(self._evidence, learned, top)
        ]

    def _read(self, X: Any, y: Any) -> tuple[Evidence, list[Label | None], dict[str, Label]]:
        settings = TextSettings(language=self.language, lemmatizer=self.lemmatizer, preset=self.preset)
        texts = text_column(X)
        labels = [None] * len(texts) if y is None else column(y, "labels")
        if not texts:
            raise InputError("There are no texts.")
        if len(labels) != len(texts):
            raise InputError(f"There are {len(texts)} texts but {len(labels)} labels. Give None for no label.")
        groups = link_groups(self.links, X, len(texts))
        evidence = Evidence.from_texts(texts, settings, groups=groups, vectors=self._vectors(texts, keep=True))
        return evidence, labels, stored_words(self._typed_seed_words(), settings, evidence.blocks.words)

    def _typed_seed_words(self) -> dict[str, Label]:
        if not isinstance(self.seed_words, Mapping | None):
            raise InputError("Give `seed_words` as {word: label} or as {label: [words]}.")
        typed: dict[str, Label] = {}
        for key, value in (self.seed_words or {}).items():
            words, label = (value, key) if isinstance(value, list | tuple | set) else ([key], value)
            (label,) = column([label], "seed words' labels")
            for word in words:
                if typed.setdefault(word, label) != label:
                    raise InputError(f"The seed word {word!r} is given to both {typed[word]!r} and {label!r}.")
        return typed

    def _vectors(self, texts: list[str], *, keep: bool) -> NDArray[np.float32] | None:
        if self.embedding is None:
            return None
        if isinstance(self.embedding, str | os.PathLike):
            return embedding.embed(texts, os.fspath(self.embedding), keep=keep)
        return embedding.own_vectors(self.embedding(texts) if callable(self.embedding) else self.embedding, len(texts))

    def _learner(self, labels: list[Label | None], seed_words: dict[str, Label]) -> partial[Learned]:
        return partial(
            learn,
            labels=labels,
            seed_words=seed_words,
            method=self.method,
            options=dict(self.options or {}),
            min_confidence=self.min_confidence,
        )

    def _fitted(self) -> Learned:
        if self._learned is None:
            self._learned = self._learn(self._evidence)
        return self._learned

    def __getstate__(self) -> dict[str, Any]:
        """The learner's working matrices are large, and can be computed again when an explanation needs them."""
        state = dict(super().__getstate__())
        if learned := state.get("_learned"):
            state |= {"_learned": None, "_evidence": replace(self._evidence), "_predictor": learned.predictor}
        return state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
