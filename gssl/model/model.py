"""The Model, which every front runs: a method's probabilities for a corpus, and the labels and figures that follow."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import compress
from typing import Any, Self

import numpy as np

from gssl.arrays import TINY, Floats, Mask
from gssl.errors import InputError
from gssl.features import Features
from gssl.limits import NONE
from gssl.methods.base import UNKNOWN, Labels
from gssl.model.decision import Decision, decide, shown, winners, with_none
from gssl.model.predictor import Predictor
from gssl.model.results import ClassSummary, Id, Label, Summary, Unfamiliar, Unlike
from gssl.model.saved import SavedModel
from gssl.model.scoring import complete_scores, lack_of_classes
from gssl.model.settings import LearningSettings, check_precision
from gssl.model.tasks import SingleLabels, Tags, Task
from gssl.model.tasks.tags import cutoffs
from gssl.model.themes import Themes, with_themes_alone
from gssl.model.typical import can_name_a_subject, subject_words, telling_terms, typical_places, typical_texts
from gssl.model.unlike import described
from gssl.model.word_scores import word_scores
from gssl.trust.check import GIVEN, looks_like_a_batch
from gssl.trust.cutoffs import SafeConfidences, safe_confidences
from gssl.trust.drift import Drift, Reference
from gssl.trust.estimate import Estimate, held_out_fact
from gssl.trust.report import USUAL_PRECISION, Report, Splits

SUMMARY_WORDS = 6
UNREACHABLE = 2.0  # as a least confidence; unlike infinity, JSON can hold it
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
    as_new: Floats | None = None  # (documents, outcomes) from a predictor that has not seen them, to test a cut-off

    @classmethod
    def learn(cls, features: Features, labels: Labels, settings: LearningSettings, ids: Sequence[Id]) -> Self:
        """Run the settings' method. They must have been applied to the features.

        With too few classes, all probabilities are zero, and the model can only suggest documents to label.
        """
        settled = settings.settled(features)
        scores = complete_scores(settings, features, labels)
        return cls(
            features,
            labels,
            settled,
            ids,
            scores.documents,
            scores.words,
            scores.held_out,
            scores.unfamiliar,
            scores.as_new,
        )

    def require_classes(self) -> Self:
        """Return the model, or refuse with the reason if it had too little to learn from."""
        if lack := lack_of_classes(self.labels, self.settings):
            raise InputError(lack)
        if self.settings.min_precision and not self.checked:
            raise InputError(
                "A least precision needs a check: draw documents at random, and label them first. If your labels "
                "are a random sample or a whole batch, run `gssl check --given` instead."
            )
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
        """The classes that no label, answer, seed word or name leads to, nor to any of their sub-themes."""
        learned = set(compress(self.labels.classes, self.labels.is_in_use | self.labels.is_divided))
        return [label for label in self.labels.named if label not in learned]

    @property
    def has_classes(self) -> bool:
        """Whether anything leads to any class."""
        return len(self.idle_classes) < len(self.labels.named)

    @cached_property
    def documents(self) -> Decision:
        """Each document's given or predicted label, with its confidence."""
        if self.labels.tags or not self.themes:
            return self._sure_classes
        return with_themes_alone(self._sure_classes, self.themes.documents)

    @cached_property
    def _sure_classes(self) -> Decision:
        return self.task.decide_corpus(self.probabilities, self.labels.observed, self.least_confidence)

    @cached_property
    def themes(self) -> "Model | None":
        """The same model on the level of the themes, or None if no class has a parent."""
        if not self.labels.parents:
            return None
        themes = Themes.of(self.labels.named, self.labels.parents)
        summed = partial(themes.summed, tags=self.labels.tags)
        return replace(
            self,
            labels=self.labels.by_theme,
            probabilities=summed(self.probabilities),
            method_words=None if self.method_words is None else themes.summed(self.method_words),
            held_out=summed(self.held_out),
            as_new=None if self.as_new is None else summed(self.as_new),
        )

    @cached_property
    def is_as_asked(self) -> Mask:
        """The documents whose predicted label is a teacher's answer, which the graph has not overruled."""
        found = np.zeros(len(self.ids), bool)
        for document in np.flatnonzero(self.labels.is_answered).tolist():
            label = self.documents.labels[document]
            found[document] = (label if self.labels.tags else [label]) == self.labels.answer_of(document)
        return found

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
        probabilities = self.probabilities
        is_alone = self.labels.has_theme_alone
        if is_alone.any():  # these documents teach their likely sub-themes, and no class beside those
            themes = Themes.of(self.labels.named, self.labels.parents)
            known_theme = probabilities[is_alone] + TINY * self._blind()[is_alone]
            probabilities = probabilities.copy()
            probabilities[is_alone] = themes.divided(known_theme, self.labels.is_divided)
        fitted = self.task.imitation(self.features, self.labels.observed & ~is_alone, probabilities)
        words, rows = self.features.words
        return replace(fitted, reference=Reference.of(words, rows[self._was_there & ~self._drift.is_unlike]))

    @property
    def saved(self) -> SavedModel:
        """The predictor with all else that labelling new texts takes."""
        function = self.settings.embedding if callable(self.settings.embedding) else None
        embedding = self.settings.embedding_model or function
        return SavedModel(
            self.predictor,
            self.labels.named,
            self.least_for_new_texts,
            embedding,
            needs_function=function is not None,
            has_cutoff=self.settings.has_cutoff,
            parents=self.labels.parents,
            least_for_themes=self.themes.least_for_new_texts if self.themes else 0,
        )

    @cached_property
    def least_confidence(self) -> Floats | float:
        """The confidence that a label needs, for all documents or for each.

        A promised precision holds only for the documents that the check stands for, so the others get no label.
        """
        if self.settings.min_precision:
            return np.maximum(self._safe.least, self.settings.min_confidence)
        if self.settings.min_confidence and self._drift.is_unlike.any():
            return np.where(self._drift.is_unlike, np.inf, self.settings.min_confidence)
        return self.settings.min_confidence

    @cached_property
    def least_for_new_texts(self) -> float:
        """The confidence that a new text's label needs.

        The predictor's confidences are not the method's, so the check finds a cut-off for them apart. Where it shows
        none, that is more than any confidence.
        """
        if not self.settings.min_precision:
            return self.settings.min_confidence
        scored = self._blind() if self.as_new is None else self.as_new
        cutoff = self._safe_for(scored).cutoff
        return max(self.settings.min_confidence, cutoff.confidence if cutoff else UNREACHABLE)

    @cached_property
    def _safe(self) -> SafeConfidences:
        return self._safe_for(self._blind())

    def _safe_for(self, blind: Floats) -> SafeConfidences:
        """Find the confidences from which these probabilities, which no own label has reached, keep the precision."""
        evidence = self.task.evidence(blind, self._checked_labels, 0)
        return safe_confidences(evidence, self.settings.min_precision)

    @cached_property
    def _was_there(self) -> Mask:
        """The documents that were there when the check was drawn, and the labelled ones; or without a check, all."""
        check = self.labels.check
        if check.is_given:
            return np.isin(np.arange(len(self.ids)), check.strata[GIVEN].order)
        covered = check.sample(self.labels.observed).covered
        return covered | self.labels.observed if covered.any() else ~covered

    @cached_property
    def _drift(self) -> Drift:
        """The documents that are unlike the checked ones.

        Given labels may be a batch of their own, so the documents beside them are compared with those first.
        """
        check = self.labels.check
        is_sample = np.isin(np.arange(len(self.ids)), check.given) if check.is_given else self._was_there
        beside = self.compared(self._was_there & ~is_sample, is_sample)
        later = self.compared(~self._was_there, self._was_there & ~beside.is_unlike)
        return Drift(beside.is_unlike | later.is_unlike, beside.new_words + later.new_words)

    def compared(self, batch: Mask, earlier: Mask) -> Drift:
        """Find the unlabelled documents of the `batch` that are unlike the `earlier` ones."""
        is_unlike = np.zeros(len(self.ids), bool)
        unlabelled = batch & ~self.labels.observed
        if not unlabelled.any():
            return Drift(is_unlike, Counter())
        words, rows = self.features.words
        is_unlike[unlabelled], new_words = Reference.of(words, rows[earlier]).compare(words, rows[unlabelled])
        return Drift(is_unlike, new_words)

    @cached_property
    def _checked_labels(self) -> Labels:
        """The labels, with a check that knows which documents it does not stand for."""
        return replace(self.labels, check=replace(self.labels.check, unlike=np.flatnonzero(self._drift.is_unlike)))

    @property
    def unlike(self) -> Unlike | None:
        """How many of the later documents are unlike the checked ones, and what they are about; or None."""
        drift = self._drift
        if self.settings.min_precision:  # those whose own answers show a cut-off are no longer in doubt
            drift = drift._replace(is_unlike=drift.is_unlike & np.isinf(self._safe.least))
        return described(drift, self.features.settings)

    @cached_property
    def checked(self) -> Report | None:
        """The check's figures, once it has an answer."""
        if not self.labels.observed[self.labels.check.drawn].any():
            return None
        precision = self.settings.min_precision or USUAL_PRECISION
        found = self.task.report(self._blind(), self._checked_labels, self.least_confidence, precision, {})
        return replace(found, themes=self.themes.checked if self.themes else None, parents=self.labels.parents)

    def report(self, precision: float | None = None, splits: Splits | None = None) -> Report:
        """Return the check's figures, with each class's words and examples, and a cut-off for that `precision`.

        `splits` has, for each column by which the shares are split, each document's value in it.
        """
        if precision is None:
            precision = self.settings.min_precision or USUAL_PRECISION
        check_precision(precision, may_be_off=False)
        found = self.task.report(self._blind(), self._checked_labels, self.least_confidence, precision, splits or {})
        divided = set(compress(self.labels.classes, self.labels.is_divided & (not self.labels.tags)))
        classes = {label: figures for label, figures in found.classes.items() if label not in divided}
        for column, (label, words) in enumerate(zip(self.outcomes, self._typical_words(), strict=True)):
            if label in classes:
                examples = typical_texts(self.features, self.probabilities[:, column])
                classes[label] = classes[label]._replace(words=words, examples=examples)
        themes = self.themes.report(precision, splits) if self.themes else None
        return replace(found, classes=classes, themes=themes, parents=self.labels.parents)

    @property
    def estimate(self) -> Estimate | None:
        """The accuracy of the predicted labels. Only a check gives one."""
        checked = self.checked
        if not (checked and checked.checked and checked.accuracy):
            return None
        return Estimate(
            *checked.accuracy, checked.checked, of_whole_lists=self.labels.tags, from_given=checked.is_given
        )

    @property
    def no_estimate(self) -> str | None:
        """What is known where there is no estimate: how many of the given labels were predicted right while hidden."""
        if self.estimate:
            return None
        # A class's only label cannot be hidden, and must not count as a miss.
        hidden = np.isin(self.labels.given, np.concatenate([[], *self.labels.folds(1)]))
        hidden &= ~self.labels.has_theme_alone[self.labels.given]
        right = self.task.are_right(self.held_out, self.labels) & hidden
        fact = held_out_fact(int(right.sum()), int(hidden.sum()), len(hidden))
        return f"{fact} Your labels look like a whole batch, which can serve as one." if self.has_whole_batch else fact

    @property
    def has_whole_batch(self) -> bool:
        """Whether the given labels look like a whole batch that does not serve as the check yet."""
        return not self.labels.check.is_given and looks_like_a_batch(self.labels.observed)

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
        decided = zip(self._sure_classes.labels, self.documents.labels, strict=True)
        alone = Counter(theme for label, theme in decided if label is None and theme is not None)
        classes += [ClassSummary(theme, 0, 0, []) for theme in alone if theme not in self.outcomes]
        classes = [row._replace(predicted=row.predicted + alone[row.label]) for row in classes]
        return Summary(
            documents=len(self.ids),
            given=len(self.labels.given),
            predicted=predicted + alone.total(),
            seed_words=self.labels.seeds.nnz,
            answers=int(self.labels.is_answered.sum()),
            classes=classes,
            estimate=self.estimate,
            no_estimate=self.no_estimate,
            none_of_these=none_of_these,
            report=self.checked,
            cutoffs=self.task.shown_cutoffs,
            unfamiliar=self.unfamiliar,
            unlike=self.unlike,
            has_whole_batch=self.has_whole_batch,
            themes=self.themes.summary().classes if self.themes else [],
            parents=self.labels.parents,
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
        return self.labels.blind(self.probabilities, self.held_out)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle can predict at once, though it lacks the features that the predictor is fitted from."""
        return vars(self) | {"predictor": self.predictor}
