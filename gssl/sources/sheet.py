"""The user's own table, and giving it back with the labels filled in."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from gssl.labels.frame import NO_CLASSES, CodeFrame
from gssl.labels.label import Label
from gssl.sources.columns import ColumnLayout, Columns
from gssl.sources.filling import Filling
from gssl.sources.own_output import RESULTS, free_name
from gssl.sources.tables import holds_lists, write_table
from gssl.sources.tag_cells import TagStyle
from gssl.sources.tag_layout import TagLayout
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
    tag_layout: TagLayout
    columns: Columns  # for the type of its labels, its separator, and a survey's header
    types: Sequence[Any] = field(default_factory=tuple)

    def write(
        self,
        results: Iterable[Result],
        out: str | Path | TextIO | None,
        tags: TagStyle | None = None,
        frame: CodeFrame = NO_CLASSES,
    ) -> None:
        """Write the table with a result for each row.

        A corpus that has `tags` says how to join them, and its `frame` has the theme of each sub-theme.
        """
        results = list(results)
        filling = Filling(
            self.names,
            self.layout.labels,
            self.tag_layout,
            self.columns.label_type,
            used={name for result in results for name in result.label},
            frame=frame,
            tags=tags,
            holds_lists=holds_lists(out),
        )
        header = [*filling.names, *(free_name(name, filling.names) for name in RESULTS)]
        rows: Iterable[Sequence[Any]] = self._filled(results, filling)
        two_rows = self.columns.survey_header
        if not holds_lists(out) and any(name in two_rows for name in header):
            questions, options = zip(*(two_rows.get(name, (name, "")) for name in header), strict=True)
            header = list(questions)
            rows = chain([options], rows)
        write_table(header, rows, out, Style(for_excel=True, separator=self.columns.separator, types=self.types))

    def _filled(self, results: Iterable[Result], filling: Filling) -> Iterator[list[Any]]:
        for cells, (label, confidence, source, best_guess) in zip(self.rows, results, strict=True):
            for row in filling.rows(cells, label):
                yield [*row, confidence, source, filling.guess_cell(best_guess)]
