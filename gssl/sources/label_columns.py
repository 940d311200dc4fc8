"""Reading each row's label from a table's label columns, in whichever shape the table has them."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from gssl.errors import InputError, some
from gssl.labels.files import Returned
from gssl.labels.frame import CodeFrame
from gssl.labels.label import Label, label_of
from gssl.limits import NONE
from gssl.progress import note
from gssl.sources import ticks
from gssl.sources.columns import OWN_PARENT_COLUMN, Columns, LabelPlaces, Place, parsed
from gssl.sources.formulas import unguarded
from gssl.sources.header import Row, Table, folded, is_blank
from gssl.sources.label_cells import LabelCells
from gssl.sources.own_output import ResultColumns
from gssl.sources.tag_cells import Bracketed
from gssl.sources.tag_layout import TagLayout
from gssl.sources.two_levels import CodedRow, TwoLevels


def key_cell(place: Place | None, cells: Sequence[Any], table: Table) -> Any:
    """Return the id, label or link value at `place` in a row, or None if there is no such column.

    The apostrophe that keeps a spreadsheet from running a CSV cell is taken off.
    """
    cell = place.cell(cells) if place else None
    return unguarded(cell) if table.separator and isinstance(cell, str) else cell


def with_further_tags(
    first: Label, first_returned: Returned | None, label: Label, returned: Returned | None
) -> tuple[Label, Returned | None]:
    """Join two rows of one document, each as `LabelColumns.read` gave it. One row marked `given` speaks for both."""
    names = [*(first_returned.label if first_returned else first), *label]
    both = label_of(names) if names else ()
    rows = [row._replace(label=both) for row in (first_returned, returned) if row]
    return both, min(rows, key=lambda row: row.source != "given", default=None)


class LabelColumns:
    """Finds the layout of a table's labels from all of its `rows`, and then reads them one by one.

    Call `read` for each row, and then `finish` once. `results` are gssl's own columns, if the table has them. `asked`
    is what the user said of this table, and `remembered` and `frame` are the corpus's columns and classes.
    """

    def __init__(
        self,
        table: Table,
        rows: Iterable[Row],
        places: LabelPlaces,
        results: ResultColumns | None,
        asked: Columns,
        remembered: Columns,
        frame: CodeFrame,
    ) -> None:
        self.cells = LabelCells(table, asked, remembered, frame.names)
        self._table = table
        self._rows = rows
        self._results = results
        self._zeros_mean_none = True
        self._levels: TwoLevels | None = None
        self.places = places.changed(self._as_nested)

        is_remembered = places.first is not None and folded(places.first.name) == folded(remembered.label or "")
        earlier = remembered.tag_layout if is_remembered else TagLayout()
        if results and is_remembered and asked.label is None:
            self._check_none_deleted(remembered)
        if len(places.labels) > 1 or places.parent:
            self._mark_missing_values()
        if len(places.labels) > 1:
            self.layout = self._layout_of_columns(earlier, frame)
        else:
            self.layout = self._layout_of_cell(earlier)
        self.cells.layout = self.layout
        self.cells.tags |= self.layout.shape != "cell"
        if places.parent:
            repeats_theme = folded(places.parent.name) == OWN_PARENT_COLUMN
            self._levels = TwoLevels(frame, Counter(self._coded_rows()), repeats_theme=repeats_theme)

    @property
    def parents(self) -> dict[str, str]:
        """The theme of each sub-theme that is new to the corpus."""
        return self._levels.parents if self._levels else {}

    def read(self, cells: Sequence[Any]) -> tuple[Label, Returned | None]:
        """Return a row's label in the row's own spelling, and also what gssl wrote there if the row is its output."""
        if self._levels:
            label = self._levels.label(self._coded(cells))
        elif self.layout.shape == "cell":
            label = self.cells.clean(key_cell(self.places.first, cells, self._table))
        else:
            names = self._names(cells)
            label = label_of(names) if names else ()
        if not (self._results and self.places.labels):
            return label, None
        return label, self._results.returned(cells, label, self.cells.as_written)

    def finish(self, labels: Collection[Label], *, look_for_marks: bool) -> dict[Label, Label]:
        """Return what each of the `labels` that were read stands for, now that all rows are known."""
        is_one_cell = self.layout.shape == "cell" and not self._levels
        return self.cells.finish(labels, look_for_marks=look_for_marks and is_one_cell)

    def _names(self, cells: Sequence[Any]) -> list[str]:
        """Return the names in a row's label columns, in their order."""
        values = [key_cell(place, cells, self._table) for place in self.places.labels]
        if self.layout.shape == "ticks":
            values = self._ticked(values, [self.layout.tags[place.name] for place in self.places.labels])
        elif self.layout.shape == "flags":
            values = self._ticked(ticks.flags_in(values[0]) or [], [f"{place}" for place in range(self.layout.width)])
        return [name for value in values for name in self.cells.names(value)]

    def _ticked(self, values: Sequence[Any], tags: Sequence[str]) -> list[str]:
        values = list(map(self._as_tick, values))
        found = [
            tag for tag, value in zip(tags, values, strict=False) if ticks.is_yes(value, tag) and not ticks.is_no(value)
        ]
        says_none = any(folded(value) == NONE or (self._zeros_mean_none and ticks.is_no(value)) for value in values)
        return found or [NONE] * says_none

    def _as_tick(self, cell: Any) -> Any:
        """Return a cell in a form that can be counted, with None for an empty one. A zero is never empty."""
        if is_blank([cell]) or (self.cells.is_mark(cell) and not ticks.is_no(cell)):
            return None
        return cell if isinstance(cell, str | int) else str(cell).removesuffix(".0")

    def _coded(self, cells: Sequence[Any]) -> CodedRow:
        themes = self.cells.names(key_cell(self.places.parent, cells, self._table))
        guess_place = self._results.best_guess if self._results else None
        guess = self.cells.as_written(guess_place.cell(cells)) if guess_place else ()
        return CodedRow(tuple(themes), tuple(self._names(cells)), guess)

    def _coded_rows(self) -> Iterator[CodedRow]:
        for number, cells in self._rows:
            with self._table.naming_row(number):
                coded = self._coded(cells)
            yield coded

    def _column(self, place: Place) -> Iterator[Any]:
        return (key_cell(place, cells, self._table) for _, cells in self._rows)

    def _as_nested(self, place: Place) -> Place:
        """Tell a field in lists of objects from one in single objects, and refuse one that the objects lack."""
        if not place.path:
            return place
        holders = self._column(place._replace(path=place.path[:-1]))
        filled = [holder for holder in map(parsed, holders) if holder]
        objects = [item for holder in filled for item in (holder if isinstance(holder, list) else [holder])]
        is_in_list = any(isinstance(holder, list) for holder in filled)
        has_field = any(isinstance(item, dict) and place.path[-1] in item for item in objects)
        if objects and not has_field and (is_in_list or not all(isinstance(item, dict) for item in objects)):
            raise InputError(f"There is no field {place.name!r}: that column holds {some(objects[:1])}.")
        return place._replace(is_in_list=is_in_list)

    def _counted_rows(self) -> Counter[tuple[Any, ...]]:
        places = self.places.labels
        rows = ((key_cell(place, cells, self._table) for place in places) for _, cells in self._rows)
        return Counter(tuple(map(self._as_tick, row)) for row in rows)

    def _mark_missing_values(self) -> None:
        places = filter(None, [*self.places.labels, self.places.parent])
        if not self._results:
            self.cells.find_marks([key_cell(place, cells, self._table) for place in places for _, cells in self._rows])

    def _layout_of_columns(self, earlier: TagLayout, frame: CodeFrame) -> TagLayout:
        if earlier.shape == "names":
            return earlier
        self._leave_out_free_text()
        rows = self._counted_rows()
        names = [place.name for place in self.places.labels]
        as_marked = Counter[tuple[Any, ...]]()
        for row, count in rows.items():
            as_marked[tuple(None if self.cells.is_mark(cell) else cell for cell in row)] += count
        is_all_ticks = all(ticks.is_tick(cell, "") for row in rows for cell in row)
        layout = ticks.tick_layout(names, rows if is_all_ticks else as_marked, earlier, frame.names)
        if layout is None:
            return TagLayout(shape="names")
        if len(layout.tags) < len(names):
            raise InputError(f"Several columns of ticks have one name, among {some(names)}. Rename one.")
        self._settle_zeros(rows)
        return layout

    def _leave_out_free_text(self) -> None:
        """A survey's question may end in "Other (please specify)", whose cells are answers and no ticks."""
        *others, last = self.places.labels
        options = ticks.options_of([place.name for place in self.places.labels])
        if not options:
            return
        fits = [
            all(ticks.is_tick(self._as_tick(cell), option) for cell in self._column(place))
            for place, option in zip(self.places.labels, options, strict=True)
        ]
        if all(fits[:-1]) and not fits[-1] and len(others) > 1:
            note(f"The column {last.name!r} holds free text and no ticks, so it is not read as a tag.")
            self.places = replace(self.places, labels=others)

    def _layout_of_cell(self, earlier: TagLayout) -> TagLayout:
        place = self.places.first
        if place is None:
            return TagLayout()
        filled = (cell for cell in self._column(place) if not is_blank([cell]) and not self.cells.is_mark(cell))
        first = next(filled, None)
        if first is None:
            return earlier if earlier.shape in ("cell", "flags") else TagLayout()
        is_list = isinstance(first, list) or (isinstance(first, str) and (Bracketed.of(first) or ticks.flags_in(first)))
        if self.cells.separator == "" or not (is_list or self.cells.separator):  # most files, which need no more
            return TagLayout()

        distinct = {repr(cell): cell for cell in (first, *filled) if cell != []}.values()
        layout = self.cells.list_layout([cell for cell in distinct if isinstance(cell, str)], earlier)
        if not (flags := ticks.flag_layout(distinct)):
            return layout
        rows = Counter(tuple(ticks.flags_in(cell) or [None]) for cell in self._column(place))
        self._settle_zeros(rows)
        return replace(flags, opening=layout.opening, closing=layout.closing, joiner=layout.joiner)

    def _settle_zeros(self, rows: ticks.Rows) -> None:
        marks = ("",) if self._results else self.cells.named_marks
        self._zeros_mean_none = ticks.zeros_mean_none(rows, marks)

    def _check_none_deleted(self, remembered: Columns) -> None:
        """Refuse gssl's sheet without one of its label columns, since its guesses would then look corrected."""
        present = set(map(folded, self._table.names))
        needed = filter(None, [*remembered.further_labels, remembered.parent])
        if lacking := [name for name in needed if folded(name) not in present and name != OWN_PARENT_COLUMN]:
            raise InputError(
                f"This is a sheet that gssl wrote, but its label column {some(lacking)} is missing. Put it back, or "
                "name the columns that count with --label-column."
            )
