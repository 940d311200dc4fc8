"""CSV and TSV."""

import csv
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from operator import itemgetter
from typing import IO, Any

from gssl.errors import InputError, some
from gssl.sources.columns import HEADER_SEARCH_ROWS, Column, Table, find_header, is_blank, locate, note_skipped
from gssl.sources.formulas import unguarded
from gssl.sources.values import MAX_ROW

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\uffff"  # a noncharacter: in a file of one column, commas belong to the text
_HEADER_SEARCH_CHARACTERS = 1 << 20
_QUOTING_RULE = 'A cell with a separator, quote or line break goes in quotes, with its own quotes doubled ("").'


def read_delimited(text: IO[str], columns: Sequence[Column]) -> Table:
    # The limit is the whole process's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW))
    start = text.read(_HEADER_SEARCH_CHARACTERS).lstrip("\ufeff")
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n|\Z)", start)[:HEADER_SEARCH_ROWS]
    # The row that would start on each line, so that a stray quote in a title cannot hide the header.
    splits = {
        separator: [
            next(csv.reader(lines[line:], delimiter=separator, skipinitialspace=True)) for line in range(len(lines))
        ]
        for separator in _SEPARATORS
    }
    headers = {separator: find_header(columns, rows) for separator, rows in splits.items()}
    separator = max(headers, key=lambda separator: (headers[separator].rank, len(headers[separator].names)))
    header = headers[separator]
    if not header.names:
        raise InputError(f"It is empty, or its first {HEADER_SEARCH_ROWS} lines are. Check the export that made it.")
    locate(columns, header.names)
    note_skipped(splits[separator][: header.index])

    dialect: dict[str, Any] = {
        "delimiter": separator if len(header.names) > 1 else _NO_SEPARATOR,
        "skipinitialspace": f"{separator} " in lines[header.index],
        "strict": True,
    }
    # Many programs write TSV without quoting. Then quotes need not pair up, but every line is a whole row.
    one_row_a_line = dialect["delimiter"] == "\t" and _has_even_tabs(_lines(text, header.index))
    if one_row_a_line and '"' not in lines[header.index] and _is_unquoted(_lines(text, header.index), dialect):
        dialect["quoting"] = csv.QUOTE_NONE
    rows = _rows(text, header.index, dialect, one_row_a_line)
    names = next(rows)[1]
    return Table(names, _wanted_cells(rows, names, columns), "line")


def _lines(text: IO[str], skipped: int) -> Iterator[str]:
    text.seek(0)
    lines = islice(iter(partial(text.readline, MAX_ROW + 1), ""), skipped, None)
    for line in chain([next(lines).lstrip("\ufeff")], lines):
        if len(line) > MAX_ROW:
            raise InputError(f"A line is longer than the limit of {MAX_ROW:,} characters. Split that document.")
        yield line


def _has_even_tabs(lines: Iterator[str]) -> bool:
    tabs = next(lines).count("\t")
    return all(line.count("\t") == tabs or line.isspace() for line in lines)


def _is_unquoted(lines: Iterator[str], dialect: dict[str, Any]) -> bool:
    """Whether its quotes cannot be quoting. One left open on the last line may be a file cut short instead."""
    reader = csv.reader(lines, **dialect)
    lines_read = 0
    try:
        for _ in reader:
            lines_read = reader.line_num
    except csv.Error as error:
        return not ("end of data" in str(error) and reader.line_num == lines_read + 1)
    return False


def _rows(
    text: IO[str], skipped: int, dialect: dict[str, Any], one_row_a_line: bool
) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, each with the line it starts on."""
    reader = csv.reader(_lines(text, skipped), **dialect)
    line = skipped + 1
    try:
        for row in reader:
            following = skipped + reader.line_num + 1
            if following - line > 1 and (one_row_a_line or _swallows_rows(row, dialect["delimiter"], following - line)):
                raise InputError(
                    f"A quote on line {line} closes only on line {following - 1}, and takes in lines that look like "
                    f"rows. {_QUOTING_RULE} If they really are one cell, save the file as Excel or JSON Lines."
                )
            if row and (row[0].strip() or not is_blank(row)):
                yield line, row
            line = following
    except csv.Error as error:
        raise InputError(
            f"The row on line {line} has a quote that is not closed, or text after a closing quote. {_QUOTING_RULE}"
        ) from error


def _swallows_rows(row: list[str], separator: str, lines: int) -> bool:
    """Two stray quotes make valid CSV. They show when each line between them is a row with a like id."""
    joined = separator.join(row)
    if len(row) < 2 or joined.count(separator) < lines * (len(row) - 1):
        return False
    shapes = {(re.sub(r"\d+", "0", part.split(separator)[0]), part.count(separator)) for part in joined.splitlines()}
    return len(shapes) == 1 and "0" in shapes.pop()[0]


def _wanted_cells(
    rows: Iterator[tuple[int, list[str]]], names: list[str], columns: Sequence[Column]
) -> Iterator[tuple[int, Sequence[object]]]:
    pick = itemgetter(*(-1 if place is None else place for place in locate(columns, names)))
    keys = [number for number, column in enumerate(columns) if not column.is_text]
    named = max(place for place, name in enumerate(names, 1) if name.strip())
    width = None
    for line, row in rows:
        if len(row) > 1 and row[-1] == names[-1] and [row[0].lstrip("\ufeff"), *row[1:]] == names:
            continue  # the header again, in files joined end to end
        # The header or the rows may end in spare separators, but all rows alike: else a cell may have shifted.
        if width is None:
            width = len(row) if len(row) >= named else len(names)
        if len(row) != width or (width > len(names) and not is_blank(row[len(names) :])):
            raise _ragged(line, row, len(names), width)
        row.append("")  # the cell of an absent column
        cells = list(pick(row))
        for key in keys:
            if "'" in cells[key]:
                cells[key] = unguarded(cells[key])
        yield line, cells


def _ragged(line: int, row: list[str], in_header: int, in_first_row: int) -> InputError:
    expected = f"the header has {in_header}" if len(row) != in_header else f"the rows before it have {in_first_row}"
    return InputError(
        f"The row on line {line} has {len(row)} cell{'s' * (len(row) > 1)} ({some(row)}), but {expected}. "
        f"An empty cell needs its separator too. {_QUOTING_RULE}"
    )
