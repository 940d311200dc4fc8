"""Finding the wanted columns among a table's, and its header among its first rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from unicodedata import normalize

from gssl.errors import InputError, some
from gssl.progress import note

HEADER_SEARCH_ROWS = 50


@dataclass(frozen=True)
class Column:
    name: str
    required: bool
    remedy: str  # what to do when it is required and missing
    is_text: bool = False


@dataclass(frozen=True)
class Table:
    """What every reader gives: each row's number, and its cells in the order of the wanted columns."""

    names: list[str]  # of all its columns; for records, of those met so far
    rows: Iterator[tuple[int, Sequence[object]]]
    unit: str = "row"  # what the numbers count


def folded(name: object) -> str:
    return " ".join(normalize("NFC", str(name).replace("\ufeff", "")).casefold().split())


def is_blank(cells: Iterable[object]) -> bool:
    for cell in cells:  # noqa: SIM110 - this runs for every row, and all() over a generator is slower
        if cell is not None and (not isinstance(cell, str) or cell.strip()):
            return False
    return True


def find(column: Column, names: Sequence[object]) -> int | None:
    """The column's place, whatever the case and spaces of its name. Among several, only an exact name decides."""
    wanted = folded(column.name)
    places = [place for place, name in enumerate(names) if folded(name) == wanted]
    if len(places) > 1:
        exact = [place for place in places if names[place] == column.name]
        if len(exact) != 1:
            raise InputError(f"Several columns have one name: {some(names[place] for place in places)}. Rename one.")
        return exact[0]
    return places[0] if places else None


def locate(columns: Sequence[Column], names: Sequence[object]) -> list[int | None]:
    places = [find(column, names) for column in columns]
    for column, place in zip(columns, places, strict=True):
        if place is None and column.required:
            present = some((name for name in names if not is_blank([name])), 20) or "none"
            raise InputError(f"There is no column {column.name!r}; the columns are: {present}. {column.remedy}")
    return places


@dataclass(frozen=True)
class Header:
    index: int  # among the rows that were searched
    names: list[str]
    matches: int  # how many of the wanted columns it has

    @property
    def rank(self) -> tuple[int, int]:
        return self.matches, sum(not is_blank([name]) for name in self.names)


def find_header(columns: Sequence[Column], rows: Sequence[Sequence[object]]) -> Header:
    """The first row that names the most wanted columns; failing that, the first of the fullest rows."""
    wanted = {folded(column.name) for column in columns}
    best = Header(0, [], 0)
    fullest = 0
    for index, row in enumerate(rows):
        names = [_as_name(cell) for cell in row]
        header = Header(index, names, len(wanted & {folded(name[:1000]) for name in names}))
        filled = header.rank[1]
        # One match in the midst of a table is a value, such as "text" in a column of channels.
        if header.matches == 1 and fullest >= max(filled, 2) and not is_blank(rows[index - 1]):
            continue
        if header.matches > best.matches or (not best.matches and filled > fullest):
            best = header
        fullest = max(fullest, filled)
    return best


def note_skipped(rows: Sequence[Sequence[object]]) -> None:
    if titles := [next(cell for cell in row if not is_blank([cell])) for row in rows if not is_blank(row)]:
        note(f"Skipped the rows above the header: {some(titles, 3)}.")


def _as_name(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
