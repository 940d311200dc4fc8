"""A table in each format, with the cells' types where it has them, and users' text kept as text."""

import codecs
import csv
import gzip
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import partial
from itertools import chain, count, islice, zip_longest
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import IO, Any, NamedTuple, cast

from gssl.errors import InputError
from gssl.sources.cells import plain_cell
from gssl.sources.formulas import guarded
from gssl.sources.values import as_text

EXCEL_ROWS = 1_048_576
EXCEL_CELL = 32_767
_EXCEL_DIGITS = 15
_EXCEL_WIDTH = 60  # characters
# Excel writes a control character as _x0001_. Text that looks like one such code is kept, but not two that overlap.
_OVERLAPPING_CODES = re.compile(r"_x[0-9a-fA-F]{4}(?:_x[0-9a-fA-F]{4}_|[\x00-\x08\x0b-\x1f\ufffe\uffff])")
_EXCEL_DATES = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}

Rows = Iterable[Sequence[Any]]


class Style(NamedTuple):
    """What a written table takes over from the user's own, so that it opens as theirs did."""

    for_excel: bool = False  # which takes CSV for UTF-8 only after a byte-order mark
    separator: str | None = None  # that of the user's own CSV: where it is a semicolon, their Excel expects one
    types: Sequence[Any] = ()  # Parquet's, of the first columns


PLAIN = Style()


def _plain(cell: Any) -> Any:
    cell = plain_cell(cell)
    if isinstance(cell, str):
        return as_text(str(cell), "text")
    return str(cell) if isinstance(cell, float) and math.isinf(cell) else cell


def _flat(cell: Any) -> Any:
    cell = _plain(cell)
    if isinstance(cell, list | dict):
        return _as_json(cell)
    return str(cell) if isinstance(cell, bytes) else cell


def _as_json(value: Any) -> str:
    return as_text(json.dumps(value, ensure_ascii=False, default=str), "text")


def _distinct(header: Sequence[str]) -> list[str]:
    """For formats in which a column is known by its name alone."""
    names: dict[str, None] = {}
    for name in header:
        numbered = (f"{name}.{number}" for number in count(1))
        others = (other for other in numbered if other not in header and other not in names)
        names[next(others) if name in names else name] = None
    return list(names)


def write_lines(header: Sequence[str], rows: Rows, write: Callable[[str], object], separator: str) -> None:
    """Pass a table to `write` as lines of CSV, with any cell that a spreadsheet would run as a formula guarded."""
    # csv quotes a carriage return only if its own line end has one, so that end is swapped for \n afterwards.
    writer = csv.writer(SimpleNamespace(write=lambda line: write(line[:-2] + "\n")), delimiter=separator)
    for row in chain([header], rows):
        writer.writerow([guarded(cell) if isinstance(cell, str) else cell for cell in map(_flat, row)])


def write_delimited(header: Sequence[str], rows: Rows, file: IO[bytes], style: Style, separator: str = "") -> None:
    """Write a table to `file` as CSV in UTF-8. Without a `separator`, it is a comma, or the `style`'s semicolon."""
    text = codecs.getwriter("utf-8-sig" if style.for_excel else "utf-8")(file)
    write_lines(header, rows, text.write, separator or (";" if style.separator == ";" else ","))


def _write_json_lines(header: Sequence[str], rows: Rows, file: IO[bytes], _: Style) -> None:
    file.writelines(record + b"\n" for record in _records(header, rows))


def _write_json_array(header: Sequence[str], rows: Rows, file: IO[bytes], _: Style) -> None:
    file.write(b"[")
    file.writelines((b",\n" if number else b"\n") + record for number, record in enumerate(_records(header, rows)))
    file.write(b"\n]\n")


def _records(header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    names = _distinct(header)
    return (_as_json(dict(zip(names, map(_plain, row), strict=True))).encode() for row in rows)


def _write_excel(header: Sequence[str], rows: Rows, file: IO[bytes], _: Style) -> None:
    from xlsxwriter import Workbook

    rows = [header, *islice(rows, EXCEL_ROWS)]
    if len(rows) > EXCEL_ROWS:
        raise InputError(f"An Excel sheet holds {EXCEL_ROWS:,} rows at most. Write .csv or .parquet instead.")
    options = {"constant_memory": True, "use_zip64": True}
    with TemporaryDirectory() as scratch, Workbook(file, {**options, "tmpdir": scratch}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.freeze_panes(1, 0)
        for place, cells in enumerate(zip(*rows[:100], strict=False)):  # too narrow, a date would show as ####
            sheet.set_column(place, place, min(2 + max(len(str(cell or "")) for cell in cells), _EXCEL_WIDTH))
        text_format = workbook.add_format({"num_format": "@"})  # it stays text when someone edits the cell
        date_formats = {kind: workbook.add_format({"num_format": shown}) for kind, shown in _EXCEL_DATES.items()}
        for number, row in enumerate(rows):
            for place, cell in enumerate(map(_flat, row)):
                if _is_excel_number(cell):
                    sheet.write(number, place, cell)
                elif (
                    type(cell) in date_formats
                    and not getattr(cell, "tzinfo", None)
                    and getattr(cell, "year", 1900) >= 1900
                ):
                    sheet.write_datetime(number, place, cell, date_formats[type(cell)])
                elif cell is not None and cell != "":
                    _check_excel_text(str(cell), number, header[place])
                    sheet.write_string(number, place, str(cell), text_format)


def _is_excel_number(cell: Any) -> bool:
    """A longer one would lose digits."""
    if isinstance(cell, Decimal):
        return cell.is_finite() and len(cell.normalize().as_tuple().digits) <= _EXCEL_DIGITS
    return isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < 10**_EXCEL_DIGITS)


def _check_excel_text(text: str, row: int, column: str) -> None:
    if len(text.encode("utf-16-le")) // 2 > EXCEL_CELL:
        fault = f"is longer than the {EXCEL_CELL:,} characters of an Excel cell"
    elif found := _OVERLAPPING_CODES.search(text):
        fault = f"holds {found[0]!r}, which Excel would read as another character"
    else:
        return
    raise InputError(f"The {column} in row {row + 1} {fault}. Write .csv or .jsonl instead.")


def _write_parquet(header: Sequence[str], rows: Rows, file: IO[bytes], style: Style) -> None:
    import pyarrow
    from pyarrow import parquet

    def column(cells: Sequence[Any], own_type: Any) -> Any:
        for kind in (own_type, None):
            with suppress(pyarrow.ArrowException, OverflowError):  # values of several types
                array = pyarrow.array(cells, kind)
                if "struct<>" not in str(array.type):  # which Parquet cannot hold
                    return array.cast(pyarrow.string()) if pyarrow.types.is_null(array.type) else array
        return pyarrow.array([None if cell is None else str(_flat(cell)) for cell in cells])

    columns = list(zip(*(map(_plain, row) for row in rows), strict=True)) or [()] * len(header)
    arrays = [column(cells, kind) for cells, kind in zip_longest(columns, style.types)]
    parquet.write_table(pyarrow.table(arrays, names=_distinct(header)), file)


Writer = Callable[[Sequence[str], Rows, IO[bytes], Style], None]


def _write_gzipped(write: Writer, header: Sequence[str], rows: Rows, file: IO[bytes], style: Style) -> None:
    with gzip.GzipFile("", "wb", 6, file) as zipped:
        write(header, rows, cast(IO[bytes], zipped), style)


_TEXT_WRITERS: dict[str, Writer] = {
    ".csv": write_delimited,
    ".tsv": partial(write_delimited, separator="\t"),
    ".jsonl": _write_json_lines,
    ".json": _write_json_array,
}
WRITERS: dict[str, Writer] = {
    **_TEXT_WRITERS,
    ".xlsx": _write_excel,
    ".parquet": _write_parquet,
    **{f"{suffix}.gz": partial(_write_gzipped, write) for suffix, write in _TEXT_WRITERS.items()},
}
