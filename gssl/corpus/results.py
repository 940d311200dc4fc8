"""What a Corpus returns."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from gssl.learn.estimate import Estimate


@dataclass(frozen=True)
class Changes:
    """What an ingest did with the rows of its source."""

    added: int
    changed: int
    unchanged: int

    def __str__(self) -> str:
        return f"{self.added:,} documents added, {self.changed:,} changed, {self.unchanged:,} unchanged."


class ClassSummary(NamedTuple):
    label: str
    given: int
    predicted: int
    words: list[str]  # the most typical first


@dataclass(frozen=True)
class Summary:
    """What a propagation did."""

    documents: int
    given: int
    predicted: int
    seed_words: int
    classes: list[ClassSummary]
    estimate: Estimate | None  # None if there are too few labels to hold any out

    @property
    def unlabelled(self) -> int:
        return self.documents - self.given - self.predicted


class Prediction(NamedTuple):
    id: str
    label: str | None
    confidence: float | None
    source: Literal["given", "predicted", "none"]

    @classmethod
    def of(cls, name: str, given: str | None, predicted: str | None, confidence: float | None) -> "Prediction":
        if given is not None:
            return cls(name, given, 1.0, "given")
        return cls(name, None, None, "none") if predicted is None else cls(name, predicted, confidence, "predicted")


class Word(NamedTuple):
    word: str
    label: str | None  # given or predicted
    confidence: float | None
    count: int  # type: ignore[assignment]  # hides tuple.count


class Suggestion(NamedTuple):
    id: str
    predicted: str | None
    confidence: float | None
    text: str


class Doubt(NamedTuple):
    id: str
    label: str
    suggested: str
    score: float
    text: str


class Example(NamedTuple):
    id: str
    label: str
    weight: float
    text: str


@dataclass(frozen=True)
class Explanation:
    id: str
    text: str
    given: str | None
    label: str
    confidence: float
    runner_up: str
    runner_up_confidence: float
    words: list[tuple[str, float]]  # for the label, heaviest first
    against: list[tuple[str, float]]  # for the runner-up
    documents: list[Example]  # the labelled documents that weighed most
