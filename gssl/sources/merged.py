"""A workbook's merged cells. Each shows one value in all of its rows, but only its first row stores that."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import IO, Any, NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

from python_calamine import CalamineSheet, MergedCellsNotSupported

from gssl.sources.header import Row

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Span(NamedTuple):
    """A merged cell's first column, from 0, and the numbers of its first and last rows, from 1."""

    column: int
    first: int
    last: int


def with_merged_cells(rows: Iterable[Row], sheet: CalamineSheet, stream: IO[bytes]) -> Iterator[Row]:
    """Yield the `rows` of a `sheet` of the workbook in `stream`, with each merged cell's value in all of its rows."""
    left = sheet.start[1] if sheet.start else 0
    starting = defaultdict(list)
    for span in _spans(sheet, stream):
        starting[span.first].append(span._replace(column=span.column - left))
    above: dict[int, tuple[Any, int]] = {}  # by column, a merged cell's value and its last row
    for number, cells in rows:
        filled = list(cells)
        for column, (value, last) in above.items():
            if number <= last:
                filled[column] = value
        for span in starting.get(number, ()):
            if 0 <= span.column < len(cells):
                above[span.column] = cells[span.column], span.last
        yield number, filled


def _spans(sheet: CalamineSheet, stream: IO[bytes]) -> list[Span]:
    try:
        return [Span(column, top + 1, bottom + 1) for (top, column), (bottom, _) in sheet.merged_cell_ranges]
    except MergedCellsNotSupported:
        return list(_open_document_spans(sheet.name, stream))


def _open_document_spans(name: str, stream: IO[bytes]) -> Iterator[Span]:
    """Yield the merged cells of one sheet of an .ods file, which calamine does not list."""
    with ZipFile(stream) as package:
        content = package.read("content.xml")
    tables = ElementTree.fromstring(content).iter(f"{_TABLE}table") if b"number-rows-spanned" in content else ()
    rows = (row for table in tables if table.get(f"{_TABLE}name") == name for row in table.iter(f"{_TABLE}table-row"))
    number = 1
    for row in rows:
        column = 0
        for cell in row:
            if (height := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                yield Span(column, number, number + height - 1)
            column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        number += int(row.get(f"{_TABLE}number-rows-repeated", 1))
