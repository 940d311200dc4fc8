"""CSV rows with too few or too many cells: read if only empty ones differ, and refused if cells may have moved."""

from collections.abc import Iterator

from gssl.errors import InputError, some
from gssl.progress import note
from gssl.sources.header import Row, is_blank

QUOTING_RULE = 'A cell with a separator, quote or line break goes in quotes, with its own quotes doubled ("").'


def of_even_width(rows: Iterator[tuple[int, list[str]]], names: list[str], least: int) -> Iterator[Row]:
    """Yield the numbered `rows`, cut to the width of the header `names`, and refuse one whose cells may have moved.

    A row may leave out its last empty cells, but none of its first `least`. A line break outside quotes makes short
    rows too. Then the second one does not start as the others do, with an id or a date. Where rows start with neither,
    a file must leave out its last empty cells either always or never.
    """
    named_width = max(place for place, name in enumerate(names, 1) if name.strip())
    first_cell_shapes: set[tuple[bool, int]] = set()
    width = None
    first_short_row = None
    has_empty_end = False
    for line, row in _without_headings(rows, named_width, least):
        if len(row) > 1 and row[-1] == names[-1] and [row[0].lstrip("\ufeff"), *row[1:]] == names:
            continue  # the header again, in files joined end to end
        if len(first_cell_shapes) < 2 and not (
            len(row) < named_width and first_cell_shapes and _is_keyed(first_cell_shapes)
        ):
            first_cell_shapes.add(_shape(row[0]))
        if len(row) < named_width:
            first_short_row = first_short_row or (line, row)
            if is_blank(row[least - 1 : least]) or (
                _is_keyed(first_cell_shapes) and _shape(row[0]) not in first_cell_shapes
            ):
                raise _ragged(line, row, len(names), len(names))
        else:
            # The header or the rows may end in spare separators, but all rows alike: else a cell may have shifted.
            width = width or len(row)
            if (len(row) != width and max(len(row), width) > len(names)) or not is_blank(row[len(names) :]):
                raise _ragged(line, row, len(names), width)
            has_empty_end = has_empty_end or not row[-1]
        if first_short_row and has_empty_end and not _is_keyed(first_cell_shapes):
            raise _ragged(*first_short_row, len(names), len(names))
        yield line, row[: len(names)]


def _without_headings(rows: Iterator[tuple[int, list[str]]], width: int, text: int) -> Iterator[tuple[int, list[str]]]:
    """Yield the rows without the headings of sections, such as "not screened yet", and tell the user of those.

    A heading is words in a cell of its own, after a whole row that starts with an id. It might also be the rest of that
    row's last cell, so that cell must hold one word at most, and must not be the `text`.
    """
    before: list[str] = []
    for line, row in rows:
        follows_whole_row = len(before) >= width > text and " " not in before[width - 1].strip()
        if len(row) == 1 and follows_whole_row and _shape(before[0]) == (True, 0) and not _shape(row[0])[0]:
            note(f"Skipped the heading on line {line}: {some(row)}.")
            before = []
            continue
        before = row
        yield line, row


def _shape(cell: str) -> tuple[bool, int]:
    """Return whether the start of `cell` has a digit, and how many spaces it has."""
    return any(map(str.isdigit, cell[:40])), cell.strip()[:40].count(" ")


def _is_keyed(starts: set[tuple[bool, int]]) -> bool:
    """Say whether all rows start with a cell of one shape, and that of an id or a date."""
    return len(starts) == 1 and next(iter(starts)) in ((True, 0), (True, 1), (True, 2))


def _ragged(line: int, row: list[str], in_header: int, in_first_row: int) -> InputError:
    expected = f"the header has {in_header}" if len(row) != in_header else f"the rows before it have {in_first_row}"
    return InputError(
        f"The row on line {line} has {len(row)} cell{'s' * (len(row) > 1)} ({some(row)}), but {expected}. "
        f"An empty cell needs its separator too. {QUOTING_RULE}"
    )
