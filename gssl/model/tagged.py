"""The Model's answers where a document may have several classes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from gssl.arrays import Floats, Mask
from gssl.checks import NONE
from gssl.features import Features
from gssl.methods.base import UNKNOWN, Labels
from gssl.methods.default.tags import cutoffs
from gssl.model import reasons
from gssl.model.decision import Decision, chosen_tags, confidences_of, decide_tags
from gssl.model.model import Model
from gssl.model.predictor import Predictor
from gssl.model.results import Doubt, Example, Explanation, Id, Label, TagReasons
from gssl.model.settings import LearningSettings
from gssl.trust.intervals import Evidence
from gssl.trust.report import Report, tag_report


def learn(features: Features, labels: Labels, settings: LearningSettings, ids: Sequence[Id]) -> Model:
    return (TagModel if labels.tags else Model).learn(features, labels, settings, ids)


@dataclass(frozen=True, eq=False)
class TagModel(Model):
    """A label is a list of tags. It is right if it has exactly the right ones, and its confidence is that chance."""

    @cached_property
    def cutoffs(self) -> Floats:
        """(tags,) the probability from which each is given."""
        rest = self.probabilities[~self.labels.observed]
        return cutoffs((rest if rest.any() else self.held_out)[:, :-1], self.features.recipe.least_cutoff)

    @cached_property
    def documents(self) -> Decision:
        return decide_tags(
            self.probabilities,
            self.labels.named,
            self.cutoffs,
            np.where(self.labels.observed, 0, self.least_confidence),
        )

    def tag_confidences(self, document: int) -> list[float] | None:
        return confidences_of(self.documents.labels[document], self.probabilities[document, :-1], self.cutoffs)

    def best_guess(self, document: int) -> tuple[Label | None, float | None]:
        """For a document without tags: those that were too unsure together, or else the likeliest one."""
        row, named = self.probabilities[document, :-1], self.labels.named
        if self.documents.labels[document] or not row.any():
            return None, None
        if unsure := list(compress(named, row >= self.cutoffs)):
            return unsure, round(float(self.documents.confidence[document]), 4)
        return [named[row.argmax()]], round(float(row.max()), 4)

    @cached_property
    def predictor(self) -> Predictor:
        return Predictor.of_tags(self.features, self.labels.observed, self.probabilities[:, :-1], self.cutoffs)

    def _right_while_hidden(self) -> Mask:
        chosen, _ = chosen_tags(self.held_out, self.cutoffs)
        return (chosen == self._given[self.labels.given]).all(axis=1) & self.held_out.any(axis=1)

    @property
    def shown_cutoffs(self) -> dict[Label, float]:
        return {tag: round(least, 2) for tag, least in zip(self.labels.named, self.cutoffs.tolist(), strict=True)}

    def _predicted_sizes(self) -> tuple[list[int], int]:
        lists = [tags for tags in compress(self.documents.labels, ~self.labels.observed) if tags is not None]
        sizes = Counter(tag for tags in lists for tag in tags or [NONE])
        return [sizes[label] for label in self.outcomes], len(lists) - sizes[NONE]

    @cached_property
    def _given(self) -> Mask:
        """(documents, tags)"""
        return self.labels.documents[:, : len(self.labels.named)].astype(bool).toarray()

    def _guessed(self, least: Floats | float) -> tuple[Mask, Floats]:
        """Every document's tags and confidence as if it had no label."""
        chosen, confidence = chosen_tags(self._blind(), self.cutoffs)
        return chosen & (confidence.astype(np.float64) >= least)[:, None], confidence

    def _evidence(self, least: Floats | float) -> Evidence:
        chosen, confidence = self._guessed(least)
        return self._yes_or_no((chosen == self._given).all(axis=1), confidence, chosen.sum(axis=1) > 0)

    def _yes_or_no(self, truth: Mask, chance: Floats, guessed: Mask) -> Evidence:
        observed = self.labels.observed
        columns, guesses = np.where(observed, ~truth, UNKNOWN), np.where(guessed, 0, UNKNOWN)
        return Evidence(self.labels.check.sample(observed), columns, np.column_stack([chance, 1 - chance]), guesses)

    def _figures(self, precision: float, by: str | None = None, groups: Sequence[str] = ()) -> Report:
        chosen, blind = self._guessed(self.least_confidence)[0], self._blind()
        by_tag = {
            tag: self._yes_or_no(self._given[:, i], blind[:, i], chosen[:, i])
            for i, tag in enumerate(self.labels.named)
        }
        found = tag_report(self._evidence(self.least_confidence), self._evidence(0), by_tag, precision, by, groups)
        return replace(found, tag_cutoffs=self.shown_cutoffs)

    def _leads(self) -> Floats:
        return self.documents.confidence

    def audit(self, top: int) -> list[Doubt]:
        """The given lists that lack a tag, or have one too many, while they are hidden; most clearly first."""
        given, named = self.labels.given, self.labels.named
        truth, chances = self._given[given], self.held_out[:, :-1]
        # A tag's only other examples may have been hidden too.
        tried = self.held_out.any(axis=1, keepdims=True) & (truth.sum(axis=0) - truth >= 2)
        doubts = np.where(truth, 1 - chances, chances) * (tried & (truth != (chances >= self.cutoffs)))
        disputed = doubts > 0.5
        rows = np.flatnonzero(disputed.any(axis=1) & ~np.isin(given, self.labels.check.drawn))
        return [
            Doubt(
                self.ids[given[row]],
                list(compress(named, truth[row])),
                list(compress(named, truth[row] ^ disputed[row])),
                round(score, 4),
                self.features.texts[given[row]],
            )
            for row, score in reasons.heaviest(rows.tolist(), doubts[rows].max(axis=1, initial=0), max(top, 0))
        ]

    def explain(self, id: Id, top: int) -> Explanation:
        i, named, texts = self._reached(id), self.labels.named, self.features.texts
        chances, cutoffs = self.probabilities[i, :-1], self.shown_cutoffs
        ranked = np.lexsort((-self._without_label(i)[:-1], -chances)).tolist()
        chosen = [tag for tag in ranked if chances[tag] >= self.cutoffs[tag]]
        shown = chosen + [tag for tag in ranked if tag not in chosen and named[tag] not in self.idle_classes][:1]
        odds = reasons.tag_odds(self.features, self.labels, self.probabilities, i, shown)

        def heaviest(some: list[dict[str, float]]) -> list[tuple[str, float]]:
            weights = {word: max(each.get(word, 0) for each in some) for one in some for word in one}
            return reasons.heaviest(list(weights), np.array(list(weights.values())), top)

        tags = [
            TagReasons(named[tag], round(float(chances[tag]), 4), cutoffs[named[tag]], tag in chosen, heaviest([words]))
            for tag, words in zip(shown, odds, strict=True)
        ]
        agrees = self._given[:, chosen].any(axis=1) if chosen else ~self._given.any(axis=1)
        influence, label = (
            reasons.influence(self.features, self.labels, i) * agrees,
            [named[tag] for tag in sorted(chosen)],
        )
        return Explanation(
            id=id,
            text=texts[i],
            body=self.features.body(i),
            given=label if self.labels.observed[i] else None,
            label=label,
            confidence=round(float(self.documents.confidence[i]), 4),
            runner_up=NONE if tags[-1].chosen else tags[-1].tag,
            runner_up_confidence=0 if tags[-1].chosen else tags[-1].confidence,
            words=heaviest(odds[: len(chosen)]),
            against=heaviest(odds[len(chosen) :]),
            documents=[
                Example(self.ids[j], self.documents.labels[j], weight, texts[j])
                for j, weight in reasons.heaviest(range(len(texts)), influence, top)
            ],
            tags=tags,
        )
