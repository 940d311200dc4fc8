"""A column of labels: what marks an unlabelled row, and which spellings are one class."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any

from gssl.checks import MAX_CLASSES
from gssl.errors import InputError, some
from gssl.progress import note
from gssl.sources.cells import spelled
from gssl.sources.values import MAX_LABEL, NOT_FOUND, as_category, as_text
from gssl.text.class_names import check_class_count, class_key, note_spellings, spellings

# How R, PostgreSQL, pandas, SQL and Python write a missing value.
MISSING = {"NA", "N/A", "n/a", "\\N", "nan", "NaN", "<NA>", "NULL", "null", "None"}


class LabelCells:
    """Cleans them one by one, and refuses at the first that makes too many classes."""

    def __init__(self, unlabelled: Collection[str] | None) -> None:
        """`unlabelled` holds what marks a row without a label, if the user has said so."""
        self.unlabelled = unlabelled
        self._marks = set(map(_mark_key, unlabelled or ()))
        self._cleaned: dict[str, str | None] = {}
        self._classes: dict[str, str] = {}
        self._types: dict[str | None, str] = {}

    def clean(self, cell: Any) -> str | None:
        if cell is None or (type(cell) is str and not cell):  # most rows
            return None
        value = _only_item(cell) if isinstance(cell, list) else cell
        spelling = NOT_FOUND if isinstance(value, str) and value == NOT_FOUND else as_text(value, "label")
        if spelling not in self._cleaned:
            label = as_category(spelling, MAX_LABEL, "label")
            self._cleaned[spelling] = label = None if _mark_key(label or "") in self._marks else label
            if label:
                self._types[label] = spelled(cell)[0]
                self._classes.setdefault(class_key(label), label)
                if len(self._classes) > MAX_CLASSES:
                    check_class_count(self._classes.values())
        return self._cleaned[spelling]

    def finish(
        self, labels: Iterable[str | None], *, look_for_marks: bool, classes: Collection[str] = ()
    ) -> dict[str | None, str | None]:
        """What each of the cleaned `labels` stands for. Known `classes` are never taken for marks."""
        counts = Counter(labels)
        marks = _marks(counts, classes) if look_for_marks and self.unlabelled is None else []
        self.unlabelled = marks or self.unlabelled
        self._types = {label: letter for label, letter in self._types.items() if label not in marks}
        found = spellings({label: count for label, count in counts.items() if label and label not in marks})
        typed = {cell: found[label] for cell, label in self._cleaned.items() if label in found}
        note_spellings({cell: name for cell, name in typed.items() if name in self._cleaned or cell.strip() != name})
        if NOT_FOUND in self._cleaned:
            note(f"Read {NOT_FOUND} as no label.")
        return {label: found.get(label or "") for label in counts}

    @property
    def type(self) -> str | None:
        """The letter of the labels' type, if there are any."""
        letters = set(self._types.values())
        return None if not letters else letters.pop() if len(letters) == 1 else "s"


def _only_item(cell: list[Any]) -> Any:
    if len(cell) > 1:
        raise InputError(f"The label {some([cell])} is a list of several. Give each document one label.")
    return cell[0] if cell else None


def _mark_key(mark: str) -> str:
    return mark.removesuffix(".0")


def _marks(counts: Counter[str | None], classes: Collection[str]) -> list[str]:
    """In a column without an empty cell, something else must stand for no label."""
    if None in counts:
        return []
    unknown, most = [label for label in counts if label and label not in classes], counts.total() / 2
    marks = sorted(MISSING.intersection(unknown))
    if (marked := sum(counts[mark] for mark in marks)) > most:
        note(f"Read {some(marks)} as no label, in {marked:,} rows. If it is a class, add --unlabelled ''.")
        return marks
    if "-1" not in classes and sum(counts[label] for label in unknown if _mark_key(label) == "-1") > most:
        raise InputError(
            "Most labels are -1, and none is empty. If -1 means no label, add --unlabelled -1. "
            "If it is a class, add --unlabelled ''."
        )
    return []
