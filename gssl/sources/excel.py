"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile, islice
from typing import IO, Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from gssl.errors import EmptyError, InputError, some
from gssl.sources.header import (
    HEADER_SEARCH_ROWS,
    Header,
    Row,
    SeveralSheets,
    Sought,
    Table,
    below_survey_header,
    find_header,
    folded,
    is_blank,
    note_skipped,
    numbered_names,
)
from gssl.sources.merged import with_merged_cells
from gssl.sources.uncomputed import Cells, uncomputed_formulas
from gssl.sources.values import Unreadable

_EXACT_FLOATS = 2**53


def read_excel(stream: IO[bytes], sought: Sought, sheet: str | None) -> Table:
    """Open one sheet of a workbook as a table: the one named `sheet`, or else the one with the `sought` columns."""
    try:
        with CalamineWorkbook.from_filelike(stream) as workbook:
            cells, header = _best_sheet(workbook, sought, sheet)
            sheets = [cells.name, *(name for name in workbook.sheet_names if name != cells.name)]
    except CalamineError as error:
        raise InputError(
            f"It cannot be read as a workbook ({error}). Save it again as .xlsx without a password or stray "
            "cells far from the table, or name its real format with --format."
        ) from error
    numbered = _numbered_rows(cells, uncomputed_formulas(stream, cells.name))
    names = header.names
    if sought.lacks_header(header):
        names = numbered_names(len(names))
    else:
        up_to_header = [row for _, row in islice(numbered, header.index + 1)]
        if sought.fits(names):
            note_skipped(up_to_header[:-1])
    rows = with_merged_cells((row for row in numbered if not is_blank(row[1])), cells, stream)
    table = below_survey_header(Table(names, rows, has_header=True, sheets=sheets))
    return replace(table, texts=tuple(names)) if names == numbered_names(1) else table


def _numbered_rows(sheet: CalamineSheet, formulas: Cells) -> Iterator[Row]:
    def rows() -> Iterator[Row]:
        left = sheet.start[1] if sheet.start else 0
        found = sheet.iter_rows(preserve_errors=True, empty_as_none=True) if sheet.height else iter([])
        number = 0
        for number, row in enumerate(found, 1):
            yield number, _with_formulas(list(map(_plain, row)), formulas.get(number, {}), left)
        for below in sorted(row for row in formulas if row > number):
            yield below, _with_formulas([None] * sheet.width, formulas[below], left)

    return dropwhile(lambda numbered: is_blank(numbered[1]), rows())


def _with_formulas(cells: list[Any], formulas: dict[int, str], left: int) -> list[Any]:
    for column, formula in formulas.items():
        if 0 <= column - left < len(cells):
            cells[column - left] = Unreadable(formula)
    return cells


def _plain(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < _EXACT_FLOATS:
        return int(cell)
    return Unreadable(cell.value) if isinstance(cell, CellError) else cell


def _load(workbook: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return workbook.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # in an .ods file
        return workbook.get_sheet_by_name(name, load_merged_cells=False)


def _best_sheet(workbook: CalamineWorkbook, sought: Sought, sheet: str | None) -> tuple[CalamineSheet, Header]:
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
        cells = _load(workbook, name)
        header = find_header(sought, [row for _, row in islice(_numbered_rows(cells, {}), HEADER_SEARCH_ROWS)])
        if header.names:
            found.append((cells, header))
    if not found:
        raise EmptyError("It is empty. Check the export that made it, or name a hidden sheet with --sheet.")
    fitting = [(cells, header) for cells, header in found if sought.headerless or sought.fits(header.names)]
    if len(fitting) > 1:
        raise SeveralSheets([cells.name for cells, _ in fitting])
    return max(fitting or found, key=lambda pair: pair[1].rank)
