"""The user's own table, and giving it back with the labels filled in."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from gssl.labels.label import Label
from gssl.sources.cells import typed
from gssl.sources.columns import ColumnLayout, Place
from gssl.sources.own_output import RESULTS, free_name
from gssl.sources.tables import holds_lists, write_table
from gssl.sources.tag_cells import TagStyle
from gssl.sources.writers import Style


class Result(NamedTuple):
    """What gssl says of a row. An unsure one has no label, but still a best guess and its confidence."""

    label: Label
    confidence: float | None
    source: str
    best_guess: Label


@dataclass(frozen=True)
class Sheet:
    """The user's table with all of its columns, kept so that it can be written back with the labels filled in."""

    names: list[str]
    rows: Iterable[Sequence[Any]]  # one for each document, of plain cells
    layout: ColumnLayout
    label_type: str = "s"
    separator: str | None = None
    types: Sequence[Any] = field(default_factory=tuple)

    def write(self, results: Iterable[Result], out: str | Path | TextIO | None, tags: TagStyle | None = None) -> None:
        """Write the table with a result for each row. A corpus that has `tags` says how to join them."""
        names = list(self.names)
        label = self.layout.label
        if label is None:
            label = Place(free_name("label", names), len(names))
            names.append(label.name)
        header = [*names, *(free_name(name, names) for name in RESULTS)]
        style = Style(for_excel=True, separator=self.separator, types=self.types)
        as_list = (self.label_type == "j" or bool(tags and not self.layout.label)) and holds_lists(out)
        write_table(header, self._filled(results, label, len(names), as_list, tags), out, style)

    def _filled(
        self, results: Iterable[Result], place: Place, width: int, as_list: bool, tags: TagStyle | None
    ) -> Iterator[list[Any]]:
        def cell(label: Label, as_list: bool) -> Any:
            if as_list:
                return list(label)
            if not label:
                return None
            if tags or len(label) > 1:
                return (tags or TagStyle()).cell(label)
            return label[0] if self.label_type == "j" else typed(self.label_type, label[0])

        for cells, (label, confidence, source, best_guess) in zip(self.rows, results, strict=True):
            row = [*cells, *[None] * (width - len(cells))]
            row[place.at] = _with(row[place.at], place.path, cell(label, as_list))
            yield [*row, confidence, source, cell(best_guess, as_list and bool(tags))]


def _with(cell: Any, path: Sequence[str], value: Any) -> Any:
    if not path:
        return value
    fields = cell if isinstance(cell, dict) else {}
    return {**fields, path[0]: _with(fields.get(path[0]), path[1:], value)}
