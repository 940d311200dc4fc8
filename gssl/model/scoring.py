"""Running any method on any labels, and supplying the scores that it leaves out."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gssl.arrays import Floats
from gssl.errors import some
from gssl.features import Features
from gssl.limits import NONE
from gssl.methods.base import Labels, Method, Scores, with_given
from gssl.methods.wrappers.answers import WithAnswers
from gssl.methods.wrappers.copies import CopiesAgree
from gssl.methods.wrappers.cross_fitted import CrossFitted
from gssl.methods.wrappers.held_out import WithHeldOut
from gssl.methods.wrappers.shelved import Shelved
from gssl.methods.wrappers.subsampled import Predict, Subsampled
from gssl.methods.wrappers.two_levels import WithThemes
from gssl.model.decision import with_none
from gssl.model.merged import in_subjects
from gssl.model.names import with_hints
from gssl.model.settings import LearningSettings
from gssl.model.tasks import SingleLabels, Tags
from gssl.model.telling import with_stop_word_evidence
from gssl.model.themes import Themes


class Completed(NamedTuple):
    """The parts of Scores, with the given labels certain, and with a last column for none of the classes."""

    documents: Floats
    words: Floats | None
    held_out: Floats
    unfamiliar: Floats
    as_new: Floats | None


def complete_scores(settings: LearningSettings, features: Features, labels: Labels) -> Completed:
    """Run the settings' method inside its wrappers. Where there is nothing to learn yet, all scores are zeros."""
    is_merged = any(len(wordings) > 1 for wordings in labels.declared.values())
    if is_merged and settings.abilities.learns_names and not labels.tags:
        # Each name of a merged class is learned as a class of its own, and their probabilities are then added up.
        subjects, summing = in_subjects(labels)
        found = complete_scores(settings, features, with_hints(subjects, features, settings))
        as_new = None if found.as_new is None else found.as_new @ summing
        return found._replace(documents=found.documents @ summing, held_out=found.held_out @ summing, as_new=as_new)

    # The wrappers are added from the inside out.
    method: Method = Subsampled(WithHeldOut(settings.make_method()), _imitation)
    if settings.abilities.wants_shelves:
        method = Shelved(method)
    method = _OnClassesInUse(method, settings)
    if not lack_of_classes(labels, settings):
        tests_new_texts = labels.check.is_given or settings.min_precision
        method = CopiesAgree(CrossFitted(WithAnswers(WithThemes(method)), _imitation if tests_new_texts else None))
    scores = method.scores(features, labels)
    assert scores.held_out is not None

    named = len(labels.named)
    complete = Tags.completed if labels.tags else SingleLabels.completed
    themes = Themes.of(labels.named, labels.parents) if labels.parents and not labels.tags else None

    def completed(probabilities: Floats) -> Floats:
        rows = complete(probabilities, named)
        return themes.agreeing(themes.divided(rows, labels.is_divided)) if themes else rows

    documents = scores.documents
    if not lack_of_classes(labels, settings):
        documents = with_given(documents, labels.documents)
    return Completed(
        documents=completed(documents),
        words=None if scores.words is None else with_given(with_none(scores.words, named), labels.words),
        held_out=completed(scores.held_out),
        unfamiliar=np.zeros(len(features), np.float32) if scores.unfamiliar is None else scores.unfamiliar,
        as_new=None if scores.as_new is None else completed(scores.as_new),
    )


@dataclass(frozen=True)
class _OnClassesInUse:
    """Hides from the method the classes that nothing leads to, and labels by stop words what it did not reach."""

    method: Method
    settings: LearningSettings

    def scores(self, features: Features, labels: Labels) -> Scores:
        width = len(labels.classes)
        if lack_of_classes(labels, self.settings):
            nothing = np.zeros((len(features), width), np.float32)
            return Scores(nothing, held_out=nothing[labels.given])

        used, numbers = labels.in_use()
        used = replace(used, partial=self.settings.partial or len(used.named) == 1)
        scores = self.method.scores(features, used)
        assert scores.held_out is not None
        documents = with_given(scores.documents, used.documents)
        if not labels.tags:
            outcomes = with_stop_word_evidence(features, used.observed, with_none(documents, len(used.named)))
            documents = outcomes[:, : len(used.classes)]

        columns = numbers.tolist()
        words = None if scores.words is None else widened(scores.words, columns, width)
        held_out = widened(scores.held_out, columns, width)
        return Scores(widened(documents, columns, width), words, held_out, scores.unfamiliar)


def _imitation(features: Features, labels: Labels, probabilities: Floats) -> Predict:
    """Fit a predictor to a sample's probabilities, and return the function that applies it to other documents."""
    classes = len(labels.classes)
    task = Tags(labels.classes, np.zeros(classes, np.float32)) if labels.tags else SingleLabels(labels.classes)
    predictor = task.imitation(features, labels.observed, task.completed(probabilities, classes))
    return lambda others: predictor.probabilities(others.bodies, others.vectors)[:, :classes]


def lack_of_classes(labels: Labels, settings: LearningSettings) -> str | None:
    """Return a message that says why the method cannot learn from these labels, or None if it can."""
    abilities = settings.abilities
    if labels.tags and not abilities.learns_tags:
        return f"The method {settings.method!r} gives a document one class. For tags, choose the method 'default'."
    declared = labels.declared
    labels, _ = labels.in_use()
    if declared and not labels.named:
        cause = (
            "No text holds a telling word of the names" if abilities.learns_names else "This method cannot use names"
        )
        return (
            f"{cause} ({some(declared)}). Describe the classes in words that the texts use, or label a few documents."
        )
    if not labels.named:
        found = f"Every label is {NONE}" if labels.classes else "Nothing has a label"
        return f"{found}. Label at least one document for each class, give seed words, or name the classes."
    if len(labels.classes) == 1 and not abilities.leaves_documents_out:
        return f"Every label is {labels.classes[0]!r}, and the method {settings.method!r} needs two or more classes."
    return None


def columns_in_use(labels: Labels) -> list[int]:
    """Return the columns of the classes that something leads to, and that for none of the classes."""
    used, numbers = labels.in_use()
    return [*numbers[: len(used.named)].tolist(), len(labels.named)]


def widened(part: Floats, columns: list[int], width: int) -> Floats:
    """Return rows of that `width` which have the `part` in these columns, and zeros elsewhere."""
    if len(columns) == width:
        return part
    whole = np.zeros((len(part), width), np.float32)
    whole[:, columns] = part
    return whole
