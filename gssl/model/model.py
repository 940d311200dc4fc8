"""The Model, which every front runs: a method's scores for a corpus, and all answers that follow from them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from gssl.arrays import Floats
from gssl.errors import InputError, NotFoundError
from gssl.features import Features
from gssl.methods.base import Labels, class_numbers
from gssl.model import reasons
from gssl.model.predictor import Predictor
from gssl.model.results import (
    ClassSummary,
    Doubt,
    Example,
    Explanation,
    Id,
    Label,
    Suggestion,
    Summary,
    Word,
    typical_words,
)
from gssl.model.scoring import complete_scores
from gssl.model.settings import LearningSettings
from gssl.model.suggest import next_to_label
from gssl.model.telling import with_stop_word_evidence
from gssl.text import stop_words
from gssl.trust.estimate import Estimate, estimate

SUMMARY_WORDS = 6


class Decision(NamedTuple):
    labels: list[Label | None]
    confidence: Floats  # of the likeliest class, also where that was not sure enough

    def row(self, place: int) -> tuple[Label | None, float | None]:
        """A label with its confidence as they are shown, or two Nones."""
        label = self.labels[place]
        return label, None if label is None else round(float(self.confidence[place]), 4)


def decide(probabilities: Floats, classes: Sequence[Label], min_confidence: float = 0.0) -> Decision:
    """The one place where scores become labels: each row's likeliest class, or None if it has none or is unsure."""
    confidence = probabilities.max(axis=1, initial=0).clip(0, 1)
    sure = (confidence > 0) & (confidence.astype(np.float64) >= min_confidence)
    choices = np.where(sure, probabilities.argmax(axis=1) if sure.any() else 0, len(classes))
    return Decision(list(map([*classes, None].__getitem__, choices.tolist())), confidence)


@dataclass(frozen=True, eq=False)
class Model:
    features: Features
    labels: Labels
    settings: LearningSettings
    ids: Sequence[Id]
    probabilities: Floats  # (documents, classes); see Scores
    word_probabilities: Floats  # (words, classes)
    held_out: Floats  # (given documents, classes)

    @classmethod
    def learn(cls, features: Features, labels: Labels, settings: LearningSettings, ids: Sequence[Id]) -> Self:
        """`settings` must have been applied to the features. With fewer than two classes, it can only suggest."""
        documents, words, held_out = complete_scores(settings.make_method(), features, labels)
        documents = with_stop_word_evidence(features, labels.observed, documents)
        return cls(features, labels, settings.pinned(), ids, documents, words, held_out)

    def require_classes(self) -> Self:
        if len(classes := self.labels.classes) < 2:
            found = f"Every label is {classes[0]!r}, which makes one class" if classes else "Nothing has a label"
            advice = "Label at least one document, or give a seed word, for each of two or more classes."
            raise InputError(f"{found}. {advice}")
        return self

    @cached_property
    def documents(self) -> Decision:
        return decide(self.probabilities, self.labels.classes, self.settings.min_confidence)

    @cached_property
    def predictor(self) -> Predictor:
        return Predictor.fit(self.features, self.labels.observed, self.probabilities)

    @property
    def estimate(self) -> Estimate | None:
        truth, sizes = class_numbers(self.labels.documents)[self.labels.given], self.probabilities.sum(0, np.float64)
        return estimate(self.held_out, truth, sizes, self.settings.min_confidence)

    @cached_property
    def words(self) -> list[Word]:
        decision = decide(self.word_probabilities, self.labels.classes, self.settings.min_confidence)
        counts = self.features.blocks.DF.sum(axis=0).tolist()
        return [Word(word, *decision.row(i), counts[i]) for i, word in enumerate(self.features.blocks.words)]

    def summary(self) -> Summary:
        typical = typical_words(self.words, stop_words(self.features.settings), SUMMARY_WORDS)
        sizes, given = Counter(self.documents.labels), self.labels.documents.sum(axis=0).tolist()
        classes = [
            ClassSummary(label, count, sizes[label] - count, [row.word for row in typical.get(label, ())])
            for label, count in zip(self.labels.classes, given, strict=True)
        ]
        predicted = sum(row.predicted for row in classes)
        return Summary(len(self.ids), sum(given), predicted, self.labels.seeds.nnz, classes, self.estimate)

    def suggest(self, top: int) -> list[Suggestion]:
        picks = next_to_label(self.features, self.probabilities, self.labels.observed, top)
        return [Suggestion(self.ids[i], *self.documents.row(i), self.features.texts[i]) for i in picks]

    def audit(self, top: int) -> list[Doubt]:
        """The given labels that lose to another class while they are hidden, most clearly first."""
        given, rivals = self.labels.given, decide(self.held_out, self.labels.classes)
        own = (self.labels.documents[given] * self.held_out).sum(axis=1)
        lost = np.flatnonzero(rivals.confidence > own)
        scores = rivals.confidence[lost] / (rivals.confidence[lost] + own[lost])
        return [
            Doubt(self.ids[i], self.documents.labels[i], rivals.labels[row], round(score, 4), self.features.texts[i])
            for row, score in reasons.heaviest(lost.tolist(), scores, max(top, 0))
            for i in [given[row]]
        ]

    def explain(self, id: Id, top: int) -> Explanation:
        if id not in self.ids:
            raise NotFoundError(f"The corpus has no document with the id {id!r}.")
        i, classes, texts = self.ids.index(id), self.labels.classes, self.features.texts
        if not self.probabilities[i].any():
            raise InputError(f"No chain of shared words leads from {id!r} to a label, so there is nothing to explain.")
        winner, runner_up = np.lexsort((-self._without_label(i), -self.probabilities[i]))[:2]
        words, odds = reasons.word_odds(self.features, self.labels, self.probabilities, i, [winner, runner_up])
        influence = reasons.influence(self.features, self.labels, i) * (class_numbers(self.labels.documents) == winner)
        return Explanation(
            id=id,
            text=texts[i],
            given=classes[winner] if self.labels.observed[i] else None,
            label=classes[winner],
            confidence=round(float(self.probabilities[i, winner]), 4),
            runner_up=classes[runner_up],
            runner_up_confidence=round(float(self.probabilities[i, runner_up]), 4),
            words=reasons.heaviest(words, odds, top),
            against=reasons.heaviest(words, -odds, top),
            documents=[
                Example(self.ids[j], classes[winner], weight, texts[j])
                for j, weight in reasons.heaviest(range(len(texts)), influence, top)
            ],
        )

    def _without_label(self, document: int) -> Floats:
        """A given label leaves the other classes tied at zero. Its held-out scores rank them, or its neighbours'."""
        held_out = self.held_out[self.labels.given == document]
        return (held_out if held_out.any() else self.features.graph[[document]] @ self.probabilities).ravel()

    def __getstate__(self) -> dict[str, Any]:
        """A pickle can predict at once, though it lacks the features that the predictor is fitted from."""
        return vars(self) | {"predictor": self.predictor}
