"""Telling gssl's own columns in a table that comes back, so that its guesses never pass for the user's labels."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from gssl.sources.columns import Place
from gssl.sources.header import folded, is_blank
from gssl.text.class_names import class_key

RESULTS = ("confidence", "source", "best_guess")
SOURCES = ("given", "predicted", "none")
PREFIX = "gssl_"  # as often as it takes to keep clear of the user's own names


def free_name(name: str, taken: Iterable[str]) -> str:
    """With one prefix more than any of the user's columns of that name has, so that the longest is always ours."""
    return PREFIX * max((folded(own).count(PREFIX) + 1 for own in taken if _bare(own) == name), default=0) + name


class Returned(NamedTuple):
    """A row of gssl's own output."""

    label: str | None  # as it stands now
    source: str
    confidence: float | None
    written: str | None  # the label that gssl wrote, if the row tells
    tells: bool

    @property
    def is_edited(self) -> bool:
        return self.tells and class_key(self.label or "") != class_key(self.written or "")

    @property
    def own_label(self) -> str | None:
        """The label, if the row alone shows that it is the user's."""
        return self.label if self.is_edited or self.source == "given" else None


@dataclass(frozen=True)
class ResultColumns:
    confidence: Place | None
    source: Place | None
    best_guess: Place | None

    @classmethod
    def find(
        cls, names: Sequence[str], rows: Iterable[Sequence[Any]], own: Sequence[str], expected: bool
    ) -> "ResultColumns | None":
        """By their names and their values. `own` are known to be the user's.

        Where gssl's output is `expected`, it is also known after one or two of its columns were deleted.
        """
        found = cls(*(_last_named(name, names, own) for name in RESULTS))
        if not (found.source and (expected or found.confidence) or expected and found.best_guess and found.confidence):
            return None
        known = other = odd = guesses = 0
        for cells in rows:
            confidence, source, _ = found._cells(cells)
            odd += not is_blank([confidence]) and _share(confidence) is None
            known, guesses = known + (source in SOURCES), guesses + (source == "predicted")
            other += source not in ("", *SOURCES)
        if not found.source:
            return None if odd else found
        if known <= other or (not guesses and (odd or not found.confidence)):
            return None
        # Without `expected`, a column of other values shows that the sheet is the user's own.
        return found if not odd or expected or found.best_guess and odd < known / 2 else None

    @property
    def places(self) -> set[int]:
        return {place.at for place in (self.confidence, self.source, self.best_guess) if place}

    def returned(
        self, cells: Sequence[Any], label: str | None, as_label: Callable[[Any], str | None]
    ) -> Returned | None:
        """None for a row that the user added."""
        cell, source, guess = self._cells(cells)
        confidence, best_guess = _share(cell), as_label(guess)
        if source not in SOURCES:
            if confidence is None or (self.source and not source and not best_guess):
                return None
            source = "given" if confidence == 1 and not self.source else "predicted"
        tells = source == "none" or best_guess is not None
        return Returned(label, source, confidence, None if source == "none" else best_guess, tells)

    def _cells(self, cells: Sequence[Any]) -> tuple[Any, str, Any]:
        confidence, source, guess = (p and p.cell(cells) for p in (self.confidence, self.source, self.best_guess))
        return confidence, folded(source or ""), guess


def _bare(name: str) -> str:
    return folded(name).replace(" ", "_").replace(PREFIX, "")


def _last_named(name: str, names: Sequence[str], own: Sequence[str]) -> Place | None:
    found = [
        Place(column, i)
        for i, column in enumerate(names)
        if _bare(column) == name and folded(column) not in map(folded, own)
    ]
    return max(found, key=lambda place: folded(place.name).count(PREFIX), default=None)


def _share(cell: Any) -> float | None:
    """A number from 0 to 1, also as a spreadsheet saves it: 0,93 or 93%."""
    text = str(cell).strip().replace(",", ".")
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return None
    return share if 0 <= share <= 1 else None
