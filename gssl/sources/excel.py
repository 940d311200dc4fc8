"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, islice
from typing import IO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from gssl.errors import InputError, some
from gssl.sources.columns import (
    HEADER_SEARCH_ROWS,
    Column,
    Header,
    Table,
    find_header,
    folded,
    is_blank,
    locate,
    note_skipped,
)


def read_excel(stream: IO[bytes], columns: Sequence[Column], sheet: str | None) -> Table:
    try:
        with CalamineWorkbook.from_filelike(stream) as workbook:
            cells, header = _best_sheet(workbook, columns, sheet)
    except CalamineError as error:
        raise InputError(
            f"It cannot be read as a workbook ({error}). Save it again as .xlsx without a password or stray "
            "cells far from the table, or name its real format with --format."
        ) from error
    places = locate(columns, header.names)
    numbered = _numbered_rows(cells)
    note_skipped([row for _, row in islice(numbered, header.index + 1)][:-1])
    rows = (
        (number, [None if place is None else row[place] for place in places])
        for number, row in numbered
        if not is_blank(row)
    )
    return Table(header.names, rows)


def _numbered_rows(sheet: CalamineSheet) -> Iterator[tuple[int, Sequence[object]]]:
    rows = enumerate(sheet.iter_rows() if sheet.height else [], 1)
    return dropwhile(lambda numbered: is_blank(numbered[1]), rows)


def _best_sheet(
    workbook: CalamineWorkbook, columns: Sequence[Column], sheet: str | None
) -> tuple[CalamineSheet, Header]:
    """The one sheet that has the columns. A second that has them too is not dropped in silence."""
    sheets = [entry for entry in workbook.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
    if sheet is None:
        names = [entry.name for entry in sheets if entry.visible == SheetVisibleEnum.Visible]
    else:
        names = [entry.name for entry in sheets if folded(entry.name) == folded(sheet)]
        if not names:
            raise InputError(f"There is no sheet {sheet!r}; the sheets are: {some((s.name for s in sheets), 20)}.")
    found = []
    for name in names:
        cells = workbook.get_sheet_by_name(name)
        header = find_header(columns, [row for _, row in islice(_numbered_rows(cells), HEADER_SEARCH_ROWS)])
        if header.names:
            found.append((cells, header))
    if not found:
        raise InputError("It is empty. Check the export that made it, or name a hidden sheet with --sheet.")
    required = {folded(column.name) for column in columns if column.required}
    fitting = [(cells, header) for cells, header in found if required <= set(map(folded, header.names))]
    if len(fitting) > 1:
        raise InputError(
            f"Several sheets have these columns: {some(cells.name for cells, _ in fitting)}. Choose one with --sheet."
        )
    return max(fitting or found, key=lambda pair: pair[1].rank)
