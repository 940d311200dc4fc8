"""CSV rows with too few or too many cells: read if only empty ones differ, and refused if cells may have moved."""

from collections.abc import Iterator

from gssl.errors import InputError, some
from gssl.sources.header import Row, is_blank

QUOTING_RULE = 'A cell with a separator, quote or line break goes in quotes, with its own quotes doubled ("").'


def of_even_width(rows: Iterator[tuple[int, list[str]]], names: list[str], least: int) -> Iterator[Row]:
    """A row may leave out its last empty cells, but none of its first `least`.

    A line break outside quotes makes short rows too. Then the second one does not start as the others do, with an id or
    a date. Where rows start with neither, a file must leave out its last empty cells either always or never.
    """
    named = max(place for place, name in enumerate(names, 1) if name.strip())
    starts: set[tuple[bool, int]] = set()
    width = None
    short = None
    has_empty_end = False
    for line, row in rows:
        if len(row) > 1 and row[-1] == names[-1] and [row[0].lstrip("\ufeff"), *row[1:]] == names:
            continue  # the header again, in files joined end to end
        if len(starts) < 2 and not (len(row) < named and starts and _is_keyed(starts)):
            starts.add(_shape(row[0]))
        if len(row) < named:
            short = short or (line, row)
            if is_blank(row[least - 1 : least]) or (_is_keyed(starts) and _shape(row[0]) not in starts):
                raise _ragged(line, row, len(names), len(names))
        else:
            # The header or the rows may end in spare separators, but all rows alike: else a cell may have shifted.
            width = width or len(row)
            if (len(row) != width and max(len(row), width) > len(names)) or not is_blank(row[len(names) :]):
                raise _ragged(line, row, len(names), width)
            has_empty_end = has_empty_end or not row[-1]
        if short and has_empty_end and not _is_keyed(starts):
            raise _ragged(*short, len(names), len(names))
        yield line, row[: len(names)]


def _shape(cell: str) -> tuple[bool, int]:
    return any(map(str.isdigit, cell[:40])), cell.strip()[:40].count(" ")


def _is_keyed(starts: set[tuple[bool, int]]) -> bool:
    return len(starts) == 1 and next(iter(starts)) in ((True, 0), (True, 1), (True, 2))


def _ragged(line: int, row: list[str], in_header: int, in_first_row: int) -> InputError:
    expected = f"the header has {in_header}" if len(row) != in_header else f"the rows before it have {in_first_row}"
    return InputError(
        f"The row on line {line} has {len(row)} cell{'s' * (len(row) > 1)} ({some(row)}), but {expected}. "
        f"An empty cell needs its separator too. {QUOTING_RULE}"
    )
