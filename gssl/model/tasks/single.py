"""The task in which a document has one class at most."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gssl.arrays import Floats, Mask, slices
from gssl.features import Features
from gssl.limits import NONE
from gssl.methods.base import UNKNOWN, Labels, class_numbers
from gssl.model.decision import Decision, decide, telling_columns, winners, with_none
from gssl.model.imitation import imitate_classes
from gssl.model.predictions import Prediction
from gssl.model.predictor import Predictor
from gssl.model.results import Label
from gssl.trust.intervals import Evidence
from gssl.trust.report import Report, Splits, report

ROWS_AT_ONCE = 2000


@dataclass(frozen=True, eq=False)
class SingleLabels:
    """Here, probabilities have a column for each `named` class and a last one for none of them, and a row sums to 1.

    A row of zeros says that no label reached the document. `least` is always the least confidence for a label, for all
    documents or for each.
    """

    named: Sequence[Label]
    cutoffs: None = None  # only tags have them

    @staticmethod
    def completed(probabilities: Floats, named: int) -> Floats:
        """Return the first `named` columns of a method's rows, and the chance of none of these beside them."""
        return with_none(probabilities, named)

    def decide(self, probabilities: Floats, least: Floats | float) -> Decision:
        """Give each row its likeliest class, or None."""
        return decide(probabilities, self.named, least)

    def decide_corpus(self, probabilities: Floats, observed: Mask, least: Floats | float) -> Decision:
        """Decide as `decide` does, but give the `observed` documents their own labels, which may be NONE."""
        decision = self.decide(probabilities, least)
        outcomes = [*self.named, NONE]
        for document in np.flatnonzero(observed):
            decision.labels[document] = outcomes[probabilities[document].argmax()]
            decision.confidence[document] = 1
        return decision

    def best_guess(self, row: Floats, label: Label | None, confidence: float) -> tuple[Label | None, float | None]:
        """Return the likeliest class and its confidence, if the row was decided to have no `label`."""
        if label is not None or not confidence:
            return None, None
        return self.named[int(row[:-1].argmax())], round(confidence, 4)

    def tag_confidences(self, row: Floats, label: Label | None) -> None:
        """Return None, since only a list of tags has a confidence for each of its parts."""

    def prediction(self, id: str, row: Floats, label: Label | None, confidence: float | None) -> Prediction:
        """Return the row of results for a new text."""
        return Prediction(id, label, confidence, "none" if label is None else "predicted")

    def sizes(self, probabilities: Floats, observed: Mask, least: Floats | float) -> tuple[list[int], int]:
        """Count the unlabelled documents that get each class and none of them, and those that get any class."""
        found = winners(probabilities, least)[~observed]
        sizes = np.bincount(found[found >= 0], minlength=len(self.named) + 1).tolist()
        return sizes, sum(sizes[:-1])

    def clarity(self, probabilities: Floats) -> Floats:
        """Return how clear each document is, from 0 to 1: how far its likeliest class is ahead of the next."""
        leads = np.zeros(len(probabilities), np.float32)
        for span in slices(len(leads), ROWS_AT_ONCE) if self.named else []:
            second, best = np.partition(probabilities[span], -2, axis=1)[:, -2:].T
            leads[span] = best - second
        return leads

    def are_right(self, held_out: Floats, labels: Labels) -> Mask:
        """Say for each given label whether its row of `held_out` probabilities predicts it."""
        return winners(held_out) == class_numbers(labels.documents)[labels.given]

    def imitation(self, features: Features, observed: Mask, probabilities: Floats) -> Predictor:
        """Fit a predictor that gives new texts the probabilities that like documents have here."""
        return imitate_classes(features, observed, telling_columns(probabilities))

    def evidence(self, blind: Floats, labels: Labels, least: Floats | float) -> Evidence:
        """Put the check's answers beside the `blind` probabilities, which no document's own label has reached."""
        guesses = winners(blind, least)
        guesses[guesses == len(self.named)] = UNKNOWN
        truth = class_numbers(labels.documents)
        drawn = labels.check.drawn
        truth[drawn[labels.has_theme_alone[drawn]]] = UNKNOWN  # such an answer leaves the sub-theme open
        return Evidence(labels.check.sample(labels.observed), truth, blind, guesses)

    def report(
        self,
        blind: Floats,
        labels: Labels,
        least: Floats | float,
        precision: float,
        splits: Splits,
    ) -> Report:
        """Return the check's figures, with a cut-off for that `precision`, and within each of the `splits`."""
        as_decided = self.evidence(blind, labels, least)
        return report(as_decided, self.evidence(blind, labels, 0), labels.named, precision, splits)

    @property
    def shown_cutoffs(self) -> None:
        """None, since only tags have cut-offs."""
