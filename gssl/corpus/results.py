"""What a Corpus returns, beside the Model's own results."""

from typing import NamedTuple

from gssl.store.nodes import as_label
from gssl.store.search import Source


class Changes(NamedTuple):
    """What an ingest did with the rows of its source."""

    added: int
    changed: int
    unchanged: int

    def __str__(self) -> str:
        return f"{self.added:,} documents added, {self.changed:,} changed, {self.unchanged:,} unchanged."


class Prediction(NamedTuple):
    id: str
    label: str | None
    confidence: float | None
    source: Source

    @classmethod
    def of(cls, name: str, given: object, predicted: str | None, confidence: float | None) -> "Prediction":
        if (label := as_label(given)) is not None:
            return cls(name, label, 1.0, "given")
        return cls(name, None, None, "none") if predicted is None else cls(name, predicted, confidence, "predicted")
