"""The Model, which every front runs: a method's scores for a corpus, and all answers that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from gssl.arrays import Floats, Mask
from gssl.checks import NONE
from gssl.errors import InputError, NotFoundError
from gssl.features import Features
from gssl.methods.base import UNKNOWN, Labels, class_numbers
from gssl.model import reasons
from gssl.model.decision import Decision, decide, none_tells, shown, telling_columns, winners, with_none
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
    Unfamiliar,
)
from gssl.model.saved import SavedModel
from gssl.model.scoring import complete_scores, lack_of_classes
from gssl.model.settings import LearningSettings, check_precision
from gssl.model.suggest import leads, next_to_label
from gssl.model.typical import can_name_a_subject, subject_words, telling_terms, typical_places
from gssl.model.word_scores import word_scores
from gssl.trust.estimate import Estimate, held_out_fact
from gssl.trust.intervals import Cutoff, Evidence
from gssl.trust.report import USUAL_PRECISION, Report, report

SUMMARY_WORDS = 6
UNFAMILIAR_SHARE = 0.03  # of the corpus, for documents that no example is near to be worth a mention
LEAST_UNFAMILIAR = 10  # such documents


@dataclass(frozen=True, eq=False)
class Model:
    features: Features
    labels: Labels
    settings: LearningSettings
    ids: Sequence[Id]
    probabilities: Floats  # (documents, outcomes); zeros where no label reaches
    method_words: Floats | None  # (words, outcomes), if the method scores them itself
    held_out: Floats  # (given documents, outcomes)
    unfamiliarity: Floats  # (documents,) the chance of belonging to a subject that no example is near

    @classmethod
    def learn(cls, features: Features, labels: Labels, settings: LearningSettings, ids: Sequence[Id]) -> Self:
        """`settings` must have been applied to the features. With too few classes, it can only suggest."""
        return cls(features, labels, settings.settled(features), ids, *complete_scores(settings, features, labels))

    def require_classes(self) -> Self:
        if lack := lack_of_classes(self.labels, self.settings):
            raise InputError(lack)
        if self.settings.min_precision and not self.checked:
            raise InputError("A least precision needs a check: draw documents at random, and label them first.")
        return self

    @cached_property
    def idle_classes(self) -> list[Label]:
        """Those that have neither a label, nor a seed word, nor a name that leads to documents."""
        learned = set(self.labels.in_use()[0].classes)
        return [label for label in self.labels.named if label not in learned]

    @property
    def has_classes(self) -> bool:
        return len(self.idle_classes) < len(self.labels.named)

    @cached_property
    def outcomes(self) -> list[Label]:
        return [*self.labels.named, NONE]

    @property
    def shown_cutoffs(self) -> dict[Label, float] | None:
        """Only tags have them."""
        return None

    def tag_confidences(self, document: int) -> list[float] | None:
        return None

    @cached_property
    def cutoff(self) -> Cutoff | None:
        """For the settings' least precision, if the check shows one."""
        return self._evidence(0).cutoff(self.settings.min_precision) if self.settings.min_precision else None

    @cached_property
    def least_confidence(self) -> Floats | float:
        """For all documents, or for each. A promised precision holds only where the check stands for them."""
        if not self.settings.min_precision:
            return self.settings.min_confidence
        least = max(self.settings.min_confidence, self.cutoff.confidence if self.cutoff else np.inf)
        covered = self.labels.check.sample(self.labels.observed).covered
        return np.where(covered, least, np.where(self.labels.observed, 0, np.inf))

    @property
    def least_for_new_texts(self) -> float:
        """The check promises nothing of those, but its cut-off is the best there is."""
        safe = 0 if not self.settings.min_precision else self.cutoff.confidence if self.cutoff else 1
        return max(self.settings.min_confidence, safe)

    @cached_property
    def documents(self) -> Decision:
        decision = decide(self.probabilities, self.labels.named, self.least_confidence)
        for i in self.labels.given:
            decision.labels[i], decision.confidence[i] = self.outcomes[self.probabilities[i].argmax()], 1
        return decision

    def best_guess(self, document: int) -> tuple[Label | None, float | None]:
        """The likeliest class of a document that got no label, with its confidence."""
        if self.documents.labels[document] is not None or not (confidence := self.documents.confidence[document]):
            return None, None
        return self.labels.named[self.probabilities[document, :-1].argmax()], round(float(confidence), 4)

    @cached_property
    def predictor(self) -> Predictor:
        return Predictor.fit(self.features, self.labels.observed, telling_columns(self.probabilities))

    @property
    def saved(self) -> SavedModel:
        embedding = self.settings.embedding
        embedding = self.settings.embedding_model or (embedding if callable(embedding) else None)
        return SavedModel(self.predictor, self.labels.named, self.least_for_new_texts, embedding, callable(embedding))

    @property
    def estimate(self) -> Estimate | None:
        """The accuracy of the predicted labels. Only a check gives one."""
        checked = self.checked
        return Estimate(*checked.accuracy, checked.checked) if checked and checked.accuracy else None

    @property
    def no_estimate(self) -> str | None:
        """What is known where there is no estimate: how many of the given labels were predicted right while hidden."""
        if self.estimate:
            return None
        # A class's only label cannot be hidden, and must not count as a miss.
        hidden = np.isin(self.labels.given, np.concatenate([[], *self.labels.folds(1)]))
        right = self._right_while_hidden() & hidden
        return held_out_fact(int(right.sum()), int(hidden.sum()), len(hidden))

    def _right_while_hidden(self) -> Mask:
        """For each given label, whether it was also the prediction."""
        return winners(self.held_out) == class_numbers(self.labels.documents)[self.labels.given]

    @cached_property
    def is_unfamiliar(self) -> Mask:
        """The unlabelled documents of subjects that no example is near, if they are a large part of the corpus."""
        found = (self.unfamiliarity > 0.5) & ~self.labels.observed
        is_large = self.features.mass @ found >= max(LEAST_UNFAMILIAR, UNFAMILIAR_SHARE * self.features.mass.sum())
        return found & is_large

    @cached_property
    def unfamiliar(self) -> Unfamiliar | None:
        if not len(documents := np.flatnonzero(self.is_unfamiliar)):
            return None
        (words,) = telling_terms(subject_words(self.features), self.features.mass, [documents], SUMMARY_WORDS)
        return Unfamiliar(len(documents), words)

    @cached_property
    def word_probabilities(self) -> Floats:
        """(words, outcomes)"""
        if self.method_words is not None:
            return self.method_words
        return word_scores(self.features, self.labels, self.probabilities)

    @cached_property
    def word_decision(self) -> Decision:
        return decide(self.word_probabilities, self.labels.named, self.settings.min_confidence)

    def _typical_words(self) -> list[list[str]]:
        """Of each outcome: none is a class like the others here."""
        blocks, stop_words, outcomes = self.features.blocks, self.features.stop_words, len(self.outcomes)
        chances = with_none(self.word_probabilities, outcomes)
        classes = winners(chances, self.settings.min_confidence)
        is_eligible = np.array([can_name_a_subject(word, stop_words) for word in blocks.words], bool)
        classes[(classes == outcomes) | ~is_eligible] = UNKNOWN
        found = typical_places(classes, shown(chances.max(axis=1)), blocks.DF.sum(axis=0), SUMMARY_WORDS)
        return [[blocks.words[place] for place in found.get(number, ())] for number in range(outcomes)]

    def summary(self) -> Summary:
        given, (found, predicted) = [*self.labels.documents.sum(axis=0).tolist(), 0], self._predicted_sizes()
        *classes, none = map(ClassSummary, self.outcomes, given, found, self._typical_words())
        counts = len(self.ids), len(self.labels.given), predicted, self.labels.seeds.nnz
        return Summary(
            *counts,
            classes,
            self.estimate,
            self.no_estimate,
            none,
            report=self.checked,
            cutoffs=self.shown_cutoffs,
            unfamiliar=self.unfamiliar,
        )

    def _predicted_sizes(self) -> tuple[list[int], int]:
        """Of each outcome, and of all named classes together."""
        found = winners(self.probabilities, self.least_confidence)[~self.labels.observed]
        sizes = np.bincount(found[found >= 0], minlength=len(self.outcomes)).tolist()
        return sizes, sum(sizes[:-1])

    @cached_property
    def checked(self) -> Report | None:
        """The check's figures, once it has an answer."""
        if not self.labels.observed[self.labels.check.drawn].any():
            return None
        precision = self.settings.min_precision or USUAL_PRECISION
        return self._figures(precision)

    def _figures(self, precision: float, by: str | None = None, groups: Sequence[str] = ()) -> Report:
        return report(
            self._evidence(self.least_confidence), self._evidence(0), self.labels.named, precision, by, groups
        )

    def report(self, precision: float | None = None, by: str | None = None, groups: Sequence[str] = ()) -> Report:
        """With each class's words and examples. `groups` has each document's value in the column `by`."""
        precision = self.settings.min_precision or USUAL_PRECISION if precision is None else precision
        check_precision(precision, may_be_off=False)
        found, summary = self._figures(precision, by, groups), self.summary()
        classes = dict(found.classes)
        for column, row in enumerate([*summary.classes, summary.none_of_these]):
            if row.label in classes:
                examples = reasons.examples_of(self.features, self.probabilities[:, column])
                classes[row.label] = classes[row.label]._replace(words=row.words, examples=examples)
        return replace(found, classes=classes)

    def _blind(self) -> Floats:
        """Every document's probabilities as if it had no label."""
        blind = self.probabilities.copy()
        blind[self.labels.given] = self.held_out
        return blind

    def _evidence(self, least: Floats | float) -> Evidence:
        blind, observed = self._blind(), self.labels.observed
        guesses = winners(blind, least)
        guesses[guesses == len(self.labels.named)] = UNKNOWN
        return Evidence(self.labels.check.sample(observed), class_numbers(self.labels.documents), blind, guesses)

    def suggest(self, top: int) -> list[Suggestion]:
        taken = self.labels.observed.copy()
        taken[self.labels.check.drawn] = True  # a suggestion shows its prediction, which would lead the check's answer
        picks = next_to_label(self.features, self._leads(), len(self.outcomes), taken, self.is_unfamiliar, top)
        return [Suggestion(self.ids[i], *self.documents.row(i), self.features.texts[i]) for i in picks]

    def _leads(self) -> Floats:
        return leads(self.probabilities)

    def audit(self, top: int) -> list[Doubt]:
        """The given labels that lose to another class while they are hidden, most clearly first."""
        given, outcomes = self.labels.given, self.outcomes
        truth, rivals = class_numbers(self.labels.documents)[given], self.held_out.copy()
        if NONE not in self.labels.classes:  # an untypical example of a class is no mistake
            rivals[:, -1] = 0
        own, best = self.held_out[np.arange(len(given)), truth], rivals.max(axis=1, initial=0)
        # Mending only the answers that the model disputes would flatter it in the check.
        lost = np.flatnonzero((best > own) & ~np.isin(given, self.labels.check.drawn))
        return [
            Doubt(
                self.ids[i],
                outcomes[truth[row]],
                outcomes[rivals[row].argmax()],
                round(score, 4),
                self.features.texts[i],
            )
            for row, score in reasons.heaviest(lost.tolist(), best[lost] / (best[lost] + own[lost]), max(top, 0))
            for i in [given[row]]
        ]

    def explain(self, id: Id, top: int) -> Explanation:
        i, classes, texts = self._reached(id), self.outcomes, self.features.texts
        ranked = np.lexsort((-self._without_label(i), -self.probabilities[i]))
        if ranked[0] != len(classes) - 1 and not none_tells(self.probabilities):
            ranked = ranked[ranked < len(classes) - 1]  # hardly any document is none, so no word speaks for it
        winner, runner_up = np.append(ranked[self.probabilities.sum(axis=0)[ranked] > 0], len(classes) - 1)[:2]
        words, odds = reasons.word_odds(self.features, self.labels, self.probabilities, i, [winner, runner_up])
        influence = reasons.influence(self.features, self.labels, i) * (class_numbers(self.labels.documents) == winner)
        return Explanation(
            id=id,
            text=texts[i],
            body=self.features.body(i),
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

    def _reached(self, id: Id) -> int:
        if id not in self.ids:
            raise NotFoundError(f"The corpus has no document with the id {id!r}.")
        if not self.probabilities[place := self.ids.index(id)].any():
            raise InputError(f"No chain of shared words leads from {id!r} to a label, so there is nothing to explain.")
        return place

    def _without_label(self, document: int) -> Floats:
        """A given label leaves the other classes tied at zero. Its held-out scores rank them, or its neighbours'."""
        held_out = self.held_out[self.labels.given == document]
        return (held_out if held_out.any() else self.features.graph[[document]] @ self.probabilities).ravel()

    def __getstate__(self) -> dict[str, Any]:
        """A pickle can predict at once, though it lacks the features that the predictor is fitted from."""
        return vars(self) | {"predictor": self.predictor}
