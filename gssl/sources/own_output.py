"""Telling gssl's own columns in a table that comes back, so that its guesses never pass for the user's labels."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from gssl.errors import InputError
from gssl.labels.files import Returned
from gssl.labels.label import Label
from gssl.sources.columns import Place
from gssl.sources.header import folded, is_blank

RESULTS = ("confidence", "source", "best_guess")
SOURCES = ("given", "predicted", "none")
PREFIX = "gssl_"  # as often as it takes to keep clear of the user's own names


def free_name(name: str, taken: Iterable[str]) -> str:
    """Return the name under which gssl adds its column `name` to a table that has the columns `taken`.

    It has one prefix more than any of the user's columns of that name, so that the longest is always gssl's.
    """
    return PREFIX * max((folded(own).count(PREFIX) + 1 for own in taken if _bare(own) == name), default=0) + name


@dataclass(frozen=True)
class ResultColumns:
    """Where a table has the three columns that gssl adds. The user may have deleted some."""

    confidence: Place | None
    source: Place | None
    best_guess: Place | None

    @classmethod
    def find(
        cls,
        names: Sequence[str],
        rows: Iterable[Sequence[Any]],
        label: Place | None,
        own: Sequence[str],
        is_expected: bool,
    ) -> "ResultColumns | None":
        """Find gssl's columns by their `names` and by their values in `rows`, or return None if the table has none.

        `label` is the table's column of labels. The columns `own` are known to be the user's. Output `is_expected` if
        the table is meant for a stored corpus.
        """
        found = cls(*(_last_named(name, names, own) for name in RESULTS))
        if not found.places:
            return None
        seen = found._count_values(rows, label)
        has_shares = bool(found.confidence) and not seen["other confidence"]
        if found.source and seen["our source"] > seen["other source"]:
            if seen["predicted"]:
                is_mostly_shares = bool(found.best_guess) and seen["other confidence"] < seen["our source"] / 2
                return found if is_expected or is_mostly_shares or not seen["other confidence"] else None
            return found if has_shares or found.best_guess else None
        if found.best_guess and (is_expected or has_shares or seen["guess is the label"]):
            return cls(found.confidence if has_shares else None, None, found.best_guess)
        # gssl's confidence stands after all of the user's columns, such as a `source` of their own.
        is_among_own = found.source and found.confidence and found.confidence.at < found.source.at
        is_ours = has_shares and seen["unsure"] > seen["rows"] / 2 and not is_among_own
        return cls(found.confidence, None, None) if is_ours else None

    def check_enough(self, *, has_labels: bool, is_expected: bool) -> None:
        """Refuse a sheet in which gssl's guesses cannot be told from the user's labels, or that lacks the labels."""
        if not has_labels:
            raise InputError(
                "This is a sheet that gssl wrote, but its column of labels is missing. Give that column its name back, "
                "or name it with --label-column."
            )
        if not (self.source or (self.best_guess and is_expected)):
            name = next(place.name for place in (self.best_guess, self.confidence) if place)
            raise InputError(
                f"The column {name!r} looks like one that gssl wrote, but without the column 'source', gssl's guesses "
                f"cannot be told from your labels. Load the sheet with that column. If all its labels are yours, "
                f"rename or delete {name!r}."
            )

    @property
    def places(self) -> set[int]:
        """The columns' positions in the table."""
        return {place.at for place in (self.confidence, self.source, self.best_guess) if place}

    def returned(self, cells: Sequence[Any], label: Label, as_label: Callable[[Any], Label]) -> Returned | None:
        """Read a row whose label column holds `label`. Return None for a row that the user added."""
        confidence_cell, source, guess_cell = self._cells(cells)
        confidence = _share(confidence_cell)
        best_guess = as_label(guess_cell)
        if source in SOURCES:
            return Returned(label, source, confidence, best_guess)
        if best_guess:
            return Returned(label, None, confidence, best_guess)
        return Returned(label, "predicted", confidence, ()) if source and confidence is not None else None

    def _count_values(self, rows: Iterable[Sequence[Any]], label: Place | None) -> Counter[str]:
        seen = Counter[str]()
        for cells in rows:
            confidence, source, guess = self._cells(cells)
            share = _share(confidence)
            seen["rows"] += 1
            seen["unsure"] += share is not None and share < 1
            seen["other confidence"] += share is None and not is_blank([confidence])
            seen["our source"] += source in SOURCES
            seen["other source"] += source not in ("", *SOURCES)
            seen["predicted"] += source == "predicted"
            seen["guess is the label"] += label is not None and not is_blank([guess]) and guess == label.cell(cells)
        return seen

    def _cells(self, cells: Sequence[Any]) -> tuple[Any, str, Any]:
        places = (self.confidence, self.source, self.best_guess)
        confidence, source, guess = (place and place.cell(cells) for place in places)
        source = folded(source or "")
        return confidence, "predicted" if source == "asked" else source, guess  # neither is the user's label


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
