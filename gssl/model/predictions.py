"""A document's label as a row of results."""

from typing import Any, Literal, NamedTuple

from gssl.labels.label import as_label, listed

Source = Literal["given", "asked", "predicted", "none"]


def source_of_prediction(is_as_asked: bool | None) -> Source:
    """Return "asked" for a prediction that is a teacher's answer, and "predicted" for any other."""
    return "asked" if is_as_asked else "predicted"


class Prediction(NamedTuple):
    """A document's single label, and where that comes from."""

    id: str
    label: str | None
    confidence: float | None
    source: Source

    @classmethod
    def of(
        cls, name: str, given: object, predicted: object, confidence: float | None, is_as_asked: bool = False
    ) -> "Prediction":
        """Make the row from a node's stored properties. A given label goes before a prediction."""
        if label := as_label(given):
            return cls(name, label[0], 1.0, "given")
        if not predicted:
            return cls(name, None, None, "none")
        return cls(name, str(predicted), confidence, source_of_prediction(is_as_asked))


class TagPrediction(NamedTuple):
    """In a corpus of tags. `confidence` is the chance that the whole list is right."""

    id: str
    label: list[str] | None  # None where no label reaches, or where the list is too unsure
    confidence: float | None
    source: Source
    tag_confidences: list[float] | None

    @classmethod
    def of(
        cls,
        name: str,
        given: object,
        predicted: Any,
        confidence: float | None,
        each: list[float] | None,
        is_as_asked: bool = False,
    ) -> "TagPrediction":
        """Make the row from a node's stored properties. `each` holds the predicted tags' own confidences."""
        if (tags := listed(as_label(given), tags=True)) is not None:
            return cls(name, tags, 1.0, "given", [1.0] * len(tags))
        if not predicted:
            return cls(name, predicted, None, "none", predicted)
        # A single label from before the corpus had tags is a list of one.
        pairs = zip(predicted, each, strict=True) if each else [(predicted, confidence)]
        tags, chances = zip(*sorted(pairs), strict=True)
        return cls(name, list(tags), confidence, source_of_prediction(is_as_asked), list(chances))


Predictions = list[Prediction | TagPrediction]  # all of one kind
