"""CSV and TSV."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import IO, Any

from gssl.errors import EmptyError, InputError
from gssl.sources.formulas import unguarded
from gssl.sources.header import (
    HEADER_SEARCH_ROWS,
    Sought,
    Table,
    below_survey_header,
    find_header,
    folded,
    is_blank,
    note_skipped,
    numbered_names,
)
from gssl.sources.lines import read_lines
from gssl.sources.streams import lines_of
from gssl.sources.values import MAX_ROW
from gssl.sources.widths import QUOTING_RULE, of_even_width

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\uffff"  # a noncharacter: in a file of one column, commas belong to the text
_HEADER_SEARCH_CHARACTERS = 1 << 20


def read_delimited(text: IO[str], sought: Sought, *, or_lines: bool = False) -> Table:
    """Open CSV or TSV `text` as a table.

    The separator is the one that gives a header with the most `sought` columns. With `or_lines`, a file that shows no
    columns holds a text on each line.
    """
    # The limit is the whole process's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW))
    start = text.read(_HEADER_SEARCH_CHARACTERS).lstrip("\ufeff")
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n|\Z)", start)[:HEADER_SEARCH_ROWS]
    by_spaces = re.match(r'"[^"]*"( "[^"]*")+\s*$', lines[0])  # R's write.table
    # The row that would start on each line, so that a stray quote in a title cannot hide the header.
    rows_by_separator = {
        separator: [
            next(csv.reader(lines[line:], delimiter=separator, skipinitialspace=separator != " "))
            for line in range(len(lines))
        ]
        for separator in _SEPARATORS + " " * bool(by_spaces)
    }
    headers = {separator: find_header(sought, rows) for separator, rows in rows_by_separator.items()}
    separator = max(headers, key=lambda separator: (headers[separator].rank, len(headers[separator].names)))
    header = headers[separator]
    if not header.names:
        raise EmptyError(f"It is empty, or its first {HEADER_SEARCH_ROWS} lines are. Check the export that made it.")
    is_first = all(map(is_blank, rows_by_separator[separator][: header.index]))
    if not sought.fits(header.names) or (or_lines and len(header.names) == 1 and not is_first):
        even_separator = _even_separator(text, header.index if sought.headerless is False and not or_lines else 0)
        if or_lines and not even_separator and not (header.matches and len(header.names) > 1):
            return read_lines(text)
        separator = even_separator or separator
        header = headers[separator]
    if sought.lacks_header(header):
        return _without_header(text)
    if sought.fits(header.names):
        note_skipped(rows_by_separator[separator][: header.index])

    first, *rest = lines[header.index :]
    below = list(islice(csv.reader(map(_without_escapes, rest), delimiter=separator), HEADER_SEARCH_ROWS))
    dialect = _dialect(separator if len(header.names) > 1 else _NO_SEPARATOR, first)
    from_r = _has_row_names(first, header.names, below[: 1 if first.startswith('"') else None], separator)
    rows = _rows(text, header.index, dialect, from_r)
    names = [""] * from_r + [unguarded(name) or "" for name in next(rows)[1]]
    texts = {folded(choice[0]) for choice in sought.needed}
    least_cells = next((place for place, name in enumerate(names, 1) if folded(name) in texts), 1)
    table = Table(names, of_even_width(rows, names, least_cells), "line", True, separator=separator)
    is_web_of_science = names[0] == "PT" and {"TI", "AB"} <= set(names)
    return replace(table, texts=("TI", "AB")) if is_web_of_science else below_survey_header(table)


def _dialect(separator: str, first_line: str) -> dict[str, Any]:
    return {"delimiter": separator, "skipinitialspace": f"{separator} " in first_line, "strict": True}


def _without_header(text: IO[str]) -> Table:
    separator = _even_separator(text, 0)
    dialect = _dialect(separator or _NO_SEPARATOR, "")
    names = numbered_names(max(len(row) for _, row in islice(_rows(text, 0, dialect), HEADER_SEARCH_ROWS)))
    table = Table(names, of_even_width(_rows(text, 0, dialect), names, 1), "line", True, separator=separator or ",")
    return replace(table, texts=tuple(names)) if len(names) == 1 else table


def _even_separator(text: IO[str], skipped: int) -> str | None:
    """Guess the separator without a header, or return None.

    It is one that gives all the first rows equally many cells, or else a tab if most of them have one.
    """
    widths = {}
    for separator in "\t;|,":
        rows = islice(csv.reader(lines_of(text, skipped), delimiter=separator), HEADER_SEARCH_ROWS)
        widths[separator] = found = [len(row) for row in rows if not is_blank(row)]
        if len(set(found)) == 1 and found[0] > 1 and (len(found) > 1 or separator == "\t"):
            return separator
    return "\t" if sum(width > 1 for width in widths["\t"]) > len(widths["\t"]) / 2 else None


def _has_row_names(header: str, names: list[str], rows: list[list[str]], separator: str) -> bool:
    """R writes each row's name first, and no header cell for it. It quotes the header, unless it was told not to."""
    rows = [row for row in rows if row]
    if not rows or any(len(row) != len(names) + 1 for row in rows):
        return False
    if header.strip() == separator.join(f'"{name}"' for name in names):
        return bool(rows[0][-1]) or rows[0][0] == "1" and "id" not in map(folded, names[:1])
    return separator == "\t" and all(row[0].isdecimal() for row in rows) and any(row[-1] for row in rows)


def _without_escapes(line: str) -> str:
    """R puts a backslash before a quote."""
    return line.replace('\\"', '""')


def _has_even_tabs(lines: Iterator[str]) -> bool:
    """Say whether each line is a whole row. Rows may end in one more tab than the header does."""
    tabs = next(lines).count("\t")
    return all(tabs in (line.count("\t"), line.rstrip("\r\n").count("\t", 0, -1)) or line.isspace() for line in lines)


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
    text: IO[str], skipped: int, dialect: dict[str, Any], from_r: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, each with the line it starts on."""
    # Many programs write TSV without quoting. Then quotes need not pair up, but every line is a whole row.
    one_row_a_line = dialect["delimiter"] == "\t" and _has_even_tabs(lines_of(text, skipped))
    is_quoted = '"' in next(lines_of(text, skipped))
    if one_row_a_line and not is_quoted and _is_unquoted(lines_of(text, skipped), dialect):
        dialect = {**dialect, "quoting": csv.QUOTE_NONE}
    lines = lines_of(text, skipped)
    reader = csv.reader(map(_without_escapes, lines) if from_r and is_quoted else lines, **dialect)
    line = skipped + 1
    try:
        for row in reader:
            following = skipped + reader.line_num + 1
            if following - line > 1 and (one_row_a_line or _swallows_rows(row, dialect["delimiter"], following - line)):
                raise InputError(
                    f"A quote on line {line} closes only on line {following - 1}, and takes in lines that look like "
                    f"rows. {QUOTING_RULE} If they really are one cell, save the file as Excel or JSON Lines."
                )
            if row and (row[0].strip() or not is_blank(row)):
                yield line, row
            line = following
    except csv.Error as error:
        raise InputError(
            f"The row on line {line} has a quote that is not closed, or text after a closing quote. {QUOTING_RULE}"
        ) from error


def _swallows_rows(row: list[str], separator: str, lines: int) -> bool:
    """Two stray quotes make valid CSV. They show when each line between them is a row with a like id."""
    joined = separator.join(row)
    if len(row) < 2 or joined.count(separator) < lines * (len(row) - 1):
        return False
    shapes = {(re.sub(r"\d+", "0", part.split(separator)[0]), part.count(separator)) for part in joined.splitlines()}
    return len(shapes) == 1 and "0" in shapes.pop()[0]
