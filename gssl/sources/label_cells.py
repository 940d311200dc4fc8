"""A column of labels: what marks an unlabelled row, which cells hold tags, and which spellings are one class."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from gssl.errors import InputError, some
from gssl.labels.label import Label, label_of
from gssl.labels.spelling import check_class_count, class_counts, class_key, note_spellings, respelled, spellings
from gssl.limits import MAX_CLASSES, NONE, with_none_spelled
from gssl.progress import note
from gssl.sources.cells import spelled
from gssl.sources.columns import Columns
from gssl.sources.formulas import unguarded
from gssl.sources.header import Table, is_blank
from gssl.sources.tag_cells import USUAL_SEPARATOR, likely_separator, list_layout, names_with_commas, split_tags
from gssl.sources.tag_layout import TagLayout
from gssl.sources.values import MAX_LABEL, MAX_TEXT, NOT_FOUND, Unreadable, as_category, as_text

# How R, PostgreSQL, pandas, SQL and Python write a missing value.
MISSING = {"NA", "N/A", "n/a", "\\N", "nan", "NaN", "<NA>", "NULL", "null", "None"}


class LabelCells:
    """Reads a column of labels, and refuses it at the first cell that makes too many classes.

    Call `clean` for each cell, and then `finish` once. Only the whole column shows which values mark an unlabelled row,
    and which spellings are one class.
    """

    def __init__(self, table: Table, asked: Columns, remembered: Columns, classes: Collection[str]) -> None:
        """`classes` are the corpus's. They are never taken for marks, or split."""
        self.unlabelled: Collection[str] | None = asked.unlabelled or remembered.unlabelled
        self.separator = remembered.label_separator if asked.label_separator is None else asked.label_separator
        self.tags = bool(asked.label_separator)  # whether the cells show that a document may have several labels
        self.named_marks = self.unlabelled  # without those that the cells suggest
        self.layout = TagLayout()  # of the column, once that is known
        self._in_memory = table.in_memory
        self._known = set(classes)
        self._is_delimited = bool(table.separator)
        self._marks = set(map(_mark_key, self.unlabelled or ()))
        self._cleaned: dict[str, str | None] = {}
        self._split: dict[str, list[str]] = {}
        self._whole: set[str] = set()  # those that were a cell by themselves
        self._classes: dict[str, str] = {}
        self._labels: dict[Label, Label] = {}
        self._types: dict[str | None, str] = {}

    def clean(self, cell: Any) -> Label:
        """Return the label in a cell, in the cell's own spelling."""
        if cell is None or (type(cell) is str and not cell):  # most rows
            return ()
        names = self.names(cell)
        is_list = self._in_memory and isinstance(cell, list)
        self.tags |= is_list
        return self._shared(label_of(names)) if names or is_list else ()

    def names(self, cell: Any) -> list[str]:
        """Return the names of the classes in a cell, in their order and in the cell's own spelling."""
        items = self._items(cell)
        names = [name for item in items if (name := self._name(item, cell))]
        if len(items) == 1 and items[0] is cell:
            self._whole.update(names)
        if len(self._classes) > MAX_CLASSES:
            self._check_joins()
            check_class_count(self._classes.values())
        self.tags |= len(set(map(class_key, names)) - {NONE}) > 1
        return names

    def as_written(self, cell: Any) -> Label:
        """Return the label in a cell that gssl wrote, such as a best guess. It adds no class."""
        cell = unguarded(cell) if self._is_delimited else cell
        items = self._items(cell)
        if self.separator is None and isinstance(cell, str) and items == [cell] and cell not in self._whole:
            items = split_tags(cell, USUAL_SEPARATOR, self._known, TagLayout())  # the tags were in no single cell
        names = [name for item in items if (name := as_category(item, MAX_TEXT, "best guess"))]
        return self._shared(label_of(names)) if names else ()

    def is_mark(self, cell: Any) -> bool:
        """Say whether a cell holds a value that stands for no label."""
        return isinstance(cell, str | int | float) and _mark_key(str(cell).strip()) in {NOT_FOUND, *self._marks}

    def find_marks(self, cells: Sequence[Any]) -> None:
        """Take a value such as "NA" for an empty cell, if the `cells` of several columns have it in place of any."""
        if self.unlabelled is None and not any(is_blank([cell]) for cell in cells):
            marks = _marks([(str(cell).strip(),) for cell in cells], self._known)
            self._marks.update(marks)
            self.unlabelled = marks or None

    def list_layout(self, cells: Collection[str], remembered: TagLayout) -> TagLayout:
        """Return how the column's distinct `cells` spell a list, and learn which names have a comma in them."""
        unknown = [cell for cell in cells if cell.strip() not in {*self._known, *MISSING, NONE}]
        if (self.separator or "").strip() == ",":
            self._known |= names_with_commas(unknown, self._known)
        return list_layout(unknown, self.separator, remembered)

    def finish(self, labels: Collection[Label], *, look_for_marks: bool) -> dict[Label, Label]:
        """Return what each of the cleaned `labels` stands for, now that the whole column is known."""
        marks = _marks(labels, self._known) if look_for_marks and self.unlabelled is None else []
        self.unlabelled = marks or self.unlabelled
        self._whole = self._whole.difference(marks)
        self._check_joins()
        self._types = {label: letter for label, letter in self._types.items() if label not in marks}
        kept = {label for label in set(labels) if not (len(label) == 1 and label[0] in marks)}
        names = spellings(class_counts(label for label in labels if label in kept))
        typed = {cell: names[label] for cell, label in self._cleaned.items() if label in names}
        note_spellings({cell: name for cell, name in typed.items() if name in self._cleaned or cell.strip() != name})
        if NOT_FOUND in self._cleaned:
            note(f"Read {NOT_FOUND} as no label.")
        return {label: respelled(label, names) if label in kept else () for label in set(labels)}

    @property
    def type(self) -> str | None:
        """The letter of the labels' type, as in cells.py: "s" if they have several types, and None without labels."""
        letters = set(self._types.values())
        if not letters:
            return None
        return letters.pop() if len(letters) == 1 else "s"

    def _shared(self, label: Label) -> Label:
        """Return one tuple for all equal labels, so that a million rows do not hold a million."""
        return self._labels.setdefault(label, label)

    def _items(self, cell: Any) -> list[Any]:
        if type(cell) is not str:
            return cell if isinstance(cell, list) else [cell]
        if cell not in self._split:
            self._split[cell] = self._pieces(cell)
        pieces = self._split[cell]
        return pieces if pieces != [cell] else [cell]

    def _pieces(self, cell: str) -> list[str]:
        if self.separator == "" or cell.strip() in self._known or _mark_key(cell.strip()) in self._marks:
            return [cell]
        if cell.strip() in {NOT_FOUND, *MISSING}:
            return [cell]
        return split_tags(cell, self.separator, self._known, self.layout)

    def _name(self, item: Any, cell: Any) -> str | None:
        if isinstance(item, Unreadable) and _mark_key(item) in self._marks:  # such as SPSS's #NULL!
            return None
        spelling = NOT_FOUND if isinstance(item, str) and item == NOT_FOUND else as_text(item, "label")
        if spelling not in self._cleaned:
            if len(spelling) > MAX_LABEL:
                self._check_joins(spelling)
            label = with_none_spelled(as_category(spelling, MAX_LABEL, "label"))
            if _mark_key(label or "") in self._marks:
                label = None
            self._cleaned[spelling] = label
            if label:
                self._types[label] = spelled(cell)[0]
                self._classes.setdefault(class_key(label), label)
        return self._cleaned[spelling]

    def _check_joins(self, *more: str) -> None:
        """Refuse labels that look like joined tags, unless the user has said how cells are split."""
        if self.separator is not None:
            return
        if found := likely_separator({*self._whole, *more}, self._known):
            option = f"--label-separator {found.separator!r}"
            raise InputError(
                f"Labels such as {some([found.example])} look like several tags in one cell. If they are, add "
                f"{option}. If each is one class, add --label-separator ''."
            )


def _mark_key(mark: str) -> str:
    return mark.removesuffix(".0")


def _marks(labels: Collection[Label], classes: Collection[str]) -> list[str]:
    """Return the values that stand for no label, such as "NA". Only a column without an empty cell can have any."""
    if () in labels:
        return []
    counts = Counter(label[0] for label in labels if len(label) == 1)
    unknown = [name for name in counts if name not in classes]
    most = len(labels) / 2
    marks = sorted(MISSING.intersection(unknown))
    marked = sum(counts[mark] for mark in marks)
    if marked > most:
        note(f"Read {some(marks)} as no label, in {marked:,} rows. If it is a class, add --unlabelled ''.")
        return marks
    if "-1" not in classes and sum(counts[label] for label in unknown if _mark_key(label) == "-1") > most:
        raise InputError(
            "Most labels are -1, and none is empty. If -1 means no label, add --unlabelled -1. "
            "If it is a class, add --unlabelled ''."
        )
    return []
