"""The Model, which every front runs: a method's probabilities for a corpus, and the labels and figures that follow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from gssl.arrays import Floats, Mask
from gssl.errors import InputError
from gssl.features import Features
from gssl.limits import NONE
from gssl.methods.base import UNKNOWN, Labels
from gssl.model.decision import Decision, decide, shown, winners, with_none
from gssl.model.predictor import Predictor
from gssl.model.results import ClassSummary, Id, Label, Summary, Unfamiliar
from gssl.model.saved import SavedModel
from gssl.model.scoring import complete_scores, lack_of_classes
from gssl.model.settings import LearningSettings, check_precision
from gssl.model.tasks import SingleLabels, Tags, Task
from gssl.model.tasks.tags import cutoffs
from gssl.model.typical import can_name_a_subject, subject_words, telling_terms, typical_places, typical_texts
from gssl.model.word_scores import word_scores
from gssl.trust.estimate import Estimate, held_out_fact
from gssl.trust.intervals import Cutoff
from gssl.trust.report import USUAL_PRECISION, Report

SUMMARY_WORDS = 6
UNFAMILIAR_SHARE = 0.03  # of the corpus, for documents that no example is near to be worth a mention
LEAST_UNFAMILIAR = 10  # such documents


@dataclass(frozen=True, eq=False)
class Model:
    """What was learned from one set of labels. Its `outcomes` are the named classes, and then none of them."""

    features: Features
    labels: Labels
    settings: LearningSettings
    ids: Sequence[Id]
    probabilities: Floats  # (documents, outcomes); zeros where no label reaches
    method_words: Floats | None  # (words, outcomes), if the method scores them itself
    held_out: Floats  # (given documents, outcomes) each one's probabilities while its label was hidden
    unfamiliarity: Floats  # (documents,) the chance of belonging to a subject that no example is near

    @classmethod
    def learn(cls, features: Features, labels: Labels, settings: LearningSettings, ids: Sequence[Id]) -> Self:
        """Run the settings' method. They must have been applied to the features.

        With too few classes, all probabilities are zero, and the model can only suggest documents to label.
        """
        settled = settings.settled(features)
        scores = complete_scores(settings, features, labels)
        return cls(features, labels, settled, ids, scores.documents, scores.words, scores.held_out, scores.unfamiliar)

    def require_classes(self) -> Self:
        """Return the model, or refuse with the reason if it had too little to learn from."""
        if lack := lack_of_classes(self.labels, self.settings):
            raise InputError(lack)
        if self.settings.min_precision and not self.checked:
            raise InputError("A least precision needs a check: draw documents at random, and label them first.")
        return self

    @cached_property
    def task(self) -> Task:
        """How its probabilities become labels: one class for each document, or a list of tags."""
        if not self.labels.tags:
            return SingleLabels(self.labels.named)
        unlabelled = self.probabilities[~self.labels.observed]
        rows = unlabelled if unlabelled.any() else self.held_out
        return Tags(self.labels.named, cutoffs(rows[:, :-1], self.features.recipe.least_cutoff))

    @cached_property
    def outcomes(self) -> list[Label]:
        """What the columns of the probabilities stand for."""
        return [*self.labels.named, NONE]

    @cached_property
    def idle_classes(self) -> list[Label]:
        """The classes that have neither a label, nor a seed word, nor a name that leads to documents."""
        learned = set(self.labels.in_use()[0].classes)
        return [label for label in self.labels.named if label not in learned]

    @property
    def has_classes(self) -> bool:
        """Whether anything leads to any class."""
        return len(self.idle_classes) < len(self.labels.named)

    @cached_property
    def documents(self) -> Decision:
        """Each document's given or predicted label, with its confidence."""
        return self.task.decide_corpus(self.probabilities, self.labels.observed, self.least_confidence)

    def best_guess(self, document: int) -> tuple[Label | None, float | None]:
        """Return the likeliest label of a document that got none, with its confidence; or else two Nones."""
        labels, confidence = self.documents
        return self.task.best_guess(self.probabilities[document], labels[document], float(confidence[document]))

    def tag_confidences(self, document: int) -> list[float] | None:
        """Return the probability of each of a document's tags, or None if it has no list of them."""
        return self.task.tag_confidences(self.probabilities[document], self.documents.labels[document])

    @cached_property
    def word_probabilities(self) -> Floats:
        """The (words, outcomes) probabilities."""
        if self.method_words is not None:
            return self.method_words
        return word_scores(self.features, self.labels, self.probabilities)

    @cached_property
    def word_decision(self) -> Decision:
        """Each word's label, with its confidence. A word has one class at most, also among tags."""
        return decide(self.word_probabilities, self.labels.named, self.settings.min_confidence)

    @cached_property
    def predictor(self) -> Predictor:
        """A small linear model that imitates these probabilities, and so labels new texts."""
        return self.task.imitation(self.features, self.labels.observed, self.probabilities)

    @property
    def saved(self) -> SavedModel:
        """The predictor with all else that labelling new texts takes."""
        function = self.settings.embedding if callable(self.settings.embedding) else None
        embedding = self.settings.embedding_model or function
        return SavedModel(self.predictor, self.labels.named, self.least_for_new_texts, embedding, function is not None)

    @cached_property
    def cutoff(self) -> Cutoff | None:
        """The confidence from which the check shows the settings' least precision, if there is one."""
        if not self.settings.min_precision:
            return None
        return self.task.evidence(self._blind(), self.labels, 0).cutoff(self.settings.min_precision)

    @cached_property
    def least_confidence(self) -> Floats | float:
        """The confidence that a label needs, for all documents or for each.

        A promised precision holds only for the documents that the check stands for, so the others get no label.
        """
        if not self.settings.min_precision:
            return self.settings.min_confidence
        least = max(self.settings.min_confidence, self.cutoff.confidence if self.cutoff else np.inf)
        covered = self.labels.check.sample(self.labels.observed).covered
        return np.where(covered, least, np.where(self.labels.observed, 0, np.inf))

    @property
    def least_for_new_texts(self) -> float:
        """The confidence that a new text's label needs. The check promises nothing there, but its cut-off is used."""
        if not self.settings.min_precision:
            return self.settings.min_confidence
        return max(self.settings.min_confidence, self.cutoff.confidence if self.cutoff else 1)

    @cached_property
    def checked(self) -> Report | None:
        """The check's figures, once it has an answer."""
        if not self.labels.observed[self.labels.check.drawn].any():
            return None
        precision = self.settings.min_precision or USUAL_PRECISION
        return self.task.report(self._blind(), self.labels, self.least_confidence, precision, None, ())

    def report(self, precision: float | None = None, by: str | None = None, groups: Sequence[str] = ()) -> Report:
        """Return the check's figures, with each class's words and examples, and a cut-off for that `precision`.

        `groups` has each document's value in the column `by`, by which the shares are split.
        """
        if precision is None:
            precision = self.settings.min_precision or USUAL_PRECISION
        check_precision(precision, may_be_off=False)
        found = self.task.report(self._blind(), self.labels, self.least_confidence, precision, by, groups)
        classes = dict(found.classes)
        for column, (label, words) in enumerate(zip(self.outcomes, self._typical_words(), strict=True)):
            if label in classes:
                examples = typical_texts(self.features, self.probabilities[:, column])
                classes[label] = classes[label]._replace(words=words, examples=examples)
        return replace(found, classes=classes)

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
        right = self.task.are_right(self.held_out, self.labels) & hidden
        return held_out_fact(int(right.sum()), int(hidden.sum()), len(hidden))

    @cached_property
    def is_unfamiliar(self) -> Mask:
        """The unlabelled documents of subjects that no example is near, if they are a large part of the corpus."""
        found = (self.unfamiliarity > 0.5) & ~self.labels.observed
        is_large = self.features.mass @ found >= max(LEAST_UNFAMILIAR, UNFAMILIAR_SHARE * self.features.mass.sum())
        return found & is_large

    @cached_property
    def unfamiliar(self) -> Unfamiliar | None:
        """How many documents are unfamiliar, and what they are about; or None if they are few."""
        documents = np.flatnonzero(self.is_unfamiliar)
        if not len(documents):
            return None
        (words,) = telling_terms(subject_words(self.features), self.features.mass, [documents], SUMMARY_WORDS)
        return Unfamiliar(len(documents), words)

    def summary(self) -> Summary:
        """Return the counts, the classes' typical words, and what is known of the accuracy."""
        given = [*self.labels.documents.sum(axis=0).tolist(), 0]
        sizes, predicted = self.task.sizes(self.probabilities, self.labels.observed, self.least_confidence)
        *classes, none_of_these = map(ClassSummary, self.outcomes, given, sizes, self._typical_words())
        return Summary(
            documents=len(self.ids),
            given=len(self.labels.given),
            predicted=predicted,
            seed_words=self.labels.seeds.nnz,
            classes=classes,
            estimate=self.estimate,
            no_estimate=self.no_estimate,
            none_of_these=none_of_these,
            report=self.checked,
            cutoffs=self.task.shown_cutoffs,
            unfamiliar=self.unfamiliar,
        )

    def _typical_words(self) -> list[list[str]]:
        """Return those of each outcome. None of these is a class like the others here."""
        blocks = self.features.blocks
        outcomes = len(self.outcomes)
        chances = with_none(self.word_probabilities, outcomes)
        classes = winners(chances, self.settings.min_confidence)
        is_eligible = np.array([can_name_a_subject(word, self.features.stop_words) for word in blocks.words], bool)
        classes[(classes == outcomes) | ~is_eligible] = UNKNOWN
        found = typical_places(classes, shown(chances.max(axis=1)), blocks.DF.sum(axis=0), SUMMARY_WORDS)
        return [[blocks.words[place] for place in found.get(number, ())] for number in range(outcomes)]

    def _blind(self) -> Floats:
        """Return every document's probabilities as if it had no label."""
        blind = self.probabilities.copy()
        blind[self.labels.given] = self.held_out
        return blind

    def __getstate__(self) -> dict[str, Any]:
        """A pickle can predict at once, though it lacks the features that the predictor is fitted from."""
        return vars(self) | {"predictor": self.predictor}
