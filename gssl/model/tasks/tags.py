"""The task in which a document may have several classes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from gssl.arrays import Floats, Mask, row_sums
from gssl.features import Features
from gssl.limits import NONE
from gssl.methods.base import UNKNOWN, Labels
from gssl.model.decision import Decision
from gssl.model.imitation import imitate_tags
from gssl.model.predictions import TagPrediction
from gssl.model.predictor import Predictor
from gssl.model.results import Label
from gssl.trust.intervals import Evidence
from gssl.trust.report import Report, Splits, tag_report


def cutoffs(probabilities: Floats, least: float) -> Floats:
    """Return each tag's cut-off for the best F1 that its (documents, tags) probabilities let one expect.

    That cut-off is half of that F1 (Lipton, 2014), but here at least `least`.
    """
    found = np.empty(probabilities.shape[1], np.float32)
    for tag, column in enumerate(probabilities.T):
        hits = np.cumsum(np.sort(column)[::-1], dtype=np.float64)
        found[tag] = (hits / (column.sum() + np.arange(1, len(hits) + 1))).max(initial=0)
    return found.clip(least).round(2)


def given_tags(labels: Labels) -> Mask:
    """Return (documents, tags), which says where a document was given a tag."""
    return labels.documents[:, : len(labels.named)].astype(bool).toarray()


@dataclass(frozen=True, eq=False)
class Tags:
    """Here, each `named` tag has a probability of its own, and a last column holds the chance of having no tag.

    A label is a list of tags. It is right if it has exactly the right ones, and its confidence is the chance of that.
    A row of zeros says that no label reached the document. `least` is always the least confidence for a label, for all
    documents or for each.
    """

    named: Sequence[Label]
    cutoffs: Floats  # (tags,) the probability from which each is given

    @staticmethod
    def completed(probabilities: Floats, named: int) -> Floats:
        """Return the first `named` columns of a method's rows, and the chance of lacking all those beside them."""
        reached = row_sums(probabilities) > 0
        tags = probabilities[:, :named]
        return np.hstack([tags, reached * (1 - tags).prod(axis=1, keepdims=True)])

    def decide(self, probabilities: Floats, least: Floats | float) -> Decision:
        """Give each row the tags that reach their cut-offs, or None if it is not reached or the list is too unsure."""
        chosen, confidence = self._chosen(probabilities)
        is_sure = probabilities.any(axis=1) & (confidence.astype(np.float64) >= least)
        rows = zip(chosen.tolist(), is_sure, strict=True)
        return Decision([list(compress(self.named, row)) if sure else None for row, sure in rows], confidence)

    def decide_corpus(self, probabilities: Floats, observed: Mask, least: Floats | float) -> Decision:
        """Decide as `decide` does, but let the `observed` documents keep their tags under any least confidence."""
        return self.decide(probabilities, np.where(observed, 0, least))

    def best_guess(self, row: Floats, label: Label | None, confidence: float) -> tuple[Label | None, float | None]:
        """For a row that got no tag, return those that were too unsure together, or else the likeliest one."""
        chances = row[:-1]
        if label or not chances.any():
            return None, None
        if unsure := list(compress(self.named, chances >= self.cutoffs)):
            return unsure, round(confidence, 4)
        return [self.named[int(chances.argmax())]], round(float(chances.max()), 4)

    def tag_confidences(self, row: Floats, label: Label | None) -> list[float] | None:
        """Return the probability of each tag in the row's `label`."""
        chances = row[:-1]
        return None if label is None else [round(chance, 4) for chance in chances[chances >= self.cutoffs].tolist()]

    def prediction(self, id: str, row: Floats, label: Label | None, confidence: float | None) -> TagPrediction:
        """Return the row of results for a new text."""
        return TagPrediction.of(id, None, label, confidence, self.tag_confidences(row, label))

    def sizes(self, probabilities: Floats, observed: Mask, least: Floats | float) -> tuple[list[int], int]:
        """Count the unlabelled documents that get each tag and no tag, and those that get any tag."""
        lists = [tags for tags in compress(self.decide(probabilities, least).labels, ~observed) if tags is not None]
        sizes = Counter(tag for tags in lists for tag in tags or [NONE])
        return [sizes[tag] for tag in [*self.named, NONE]], len(lists) - sizes[NONE]

    def clarity(self, probabilities: Floats) -> Floats:
        """Return how clear each document is, from 0 to 1: the chance that its whole list is right."""
        return self._chosen(probabilities)[1]

    def are_right(self, held_out: Floats, labels: Labels) -> Mask:
        """Say for each given list whether its row of `held_out` probabilities predicts exactly that list."""
        chosen, _ = self._chosen(held_out)
        return (chosen == given_tags(labels)[labels.given]).all(axis=1) & held_out.any(axis=1)

    def imitation(self, features: Features, observed: Mask, probabilities: Floats) -> Predictor:
        """Fit a predictor that gives new texts the probabilities that like documents have here."""
        return imitate_tags(features, observed, probabilities[:, :-1], self.cutoffs)

    def evidence(self, blind: Floats, labels: Labels, least: Floats | float) -> Evidence:
        """Put the check's answers beside the `blind` probabilities, as the question whether a whole list is right."""
        chosen, confidence = self._sure_enough(blind, least)
        return _yes_or_no(labels, (chosen == given_tags(labels)).all(axis=1), confidence, chosen.sum(axis=1) > 0)

    def report(
        self,
        blind: Floats,
        labels: Labels,
        least: Floats | float,
        precision: float,
        splits: Splits,
    ) -> Report:
        """Return the check's figures, with a cut-off for that `precision`, and within each of the `splits`."""
        chosen, _ = self._sure_enough(blind, least)
        given = given_tags(labels)
        by_tag = {tag: _yes_or_no(labels, given[:, i], blind[:, i], chosen[:, i]) for i, tag in enumerate(self.named)}
        as_decided = self.evidence(blind, labels, least)
        found = tag_report(as_decided, self.evidence(blind, labels, 0), by_tag, precision, splits)
        return replace(found, tag_cutoffs=self.shown_cutoffs)

    @property
    def shown_cutoffs(self) -> dict[Label, float]:
        """The cut-offs by tag, as users see them."""
        return {tag: round(least, 2) for tag, least in zip(self.named, self.cutoffs.tolist(), strict=True)}

    def _chosen(self, probabilities: Floats) -> tuple[Mask, Floats]:
        """Return the (rows, tags) that reach their cut-offs, and each row's chance that exactly these are right."""
        chances = probabilities[:, :-1]
        chosen = chances >= self.cutoffs
        return chosen, np.where(chosen, chances, 1 - chances).prod(axis=1) * probabilities.any(axis=1)

    def _sure_enough(self, probabilities: Floats, least: Floats | float) -> tuple[Mask, Floats]:
        chosen, confidence = self._chosen(probabilities)
        return chosen & (confidence.astype(np.float64) >= least)[:, None], confidence


def _yes_or_no(labels: Labels, truth: Mask, chance: Floats, guessed: Mask) -> Evidence:
    """Pose a question about each document as two classes, of which the first is yes."""
    answers = np.where(labels.observed, ~truth, UNKNOWN)
    probabilities = np.column_stack([chance, 1 - chance])
    return Evidence(labels.check.sample(labels.observed), answers, probabilities, np.where(guessed, 0, UNKNOWN))
