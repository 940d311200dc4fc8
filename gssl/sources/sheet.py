"""The user's own table, and giving it back with the labels filled in."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from gssl.sources.cells import typed
from gssl.sources.columns import Layout, Place
from gssl.sources.own_output import RESULTS, free_name
from gssl.sources.tables import write_table
from gssl.sources.writers import Style


class Result(NamedTuple):
    """What gssl says of a row. An unsure one has no label, but still a best guess and its confidence."""

    label: str | None
    confidence: float | None
    source: str
    best_guess: str | None


@dataclass(frozen=True)
class Sheet:
    names: list[str]
    rows: Iterable[Sequence[Any]]  # one for each document, of plain cells
    layout: Layout
    label_type: str = "s"
    separator: str | None = None
    types: Sequence[Any] = field(default_factory=tuple)

    def write(self, results: Iterable[Result], out: str | Path | TextIO | None) -> None:
        names, label = list(self.names), self.layout.label
        if label is None:
            label = Place(free_name("label", names), len(names))
            names.append(label.name)
        header = [*names, *(free_name(name, names) for name in RESULTS)]
        style = Style(for_excel=True, separator=self.separator, types=self.types)
        # In a flat format, a list would come back as a string that looks like the user's correction.
        as_list = self.label_type == "j" and bool(
            {".json", ".jsonl", ".parquet"} & set(Path(str(out).lower()).suffixes)
        )
        write_table(header, self._filled(results, label, len(names), as_list), out, style)

    def _filled(self, results: Iterable[Result], place: Place, width: int, as_list: bool) -> Iterator[list[Any]]:
        for cells, (label, confidence, source, best_guess) in zip(self.rows, results, strict=True):
            row = [*cells, *[None] * (width - len(cells))]
            value = [*filter(None, [label])] if as_list else self._typed(label)
            row[place.at] = _with(row[place.at], place.path, value)
            yield [*row, confidence, source, self._typed(best_guess)]

    def _typed(self, label: str | None) -> Any:
        return label if label is None or self.label_type == "j" else typed(self.label_type, label)


def _with(cell: Any, path: Sequence[str], value: Any) -> Any:
    if not path:
        return value
    fields = cell if isinstance(cell, dict) else {}
    return {**fields, path[0]: _with(fields.get(path[0]), path[1:], value)}
