"""What every reader gives, and finding a table's header among its first rows."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, islice, pairwise
from typing import Any
from unicodedata import normalize

from gssl.errors import InputError, some
from gssl.progress import note

HEADER_SEARCH_ROWS = 50
OPTION = " - "  # between a survey's question and one of its options, in the name of a column

Row = tuple[int, Sequence[Any]]  # its number in the source, and its cells


@dataclass(frozen=True)
class Table:
    """What every reader returns: the columns' `names`, and the numbered `rows`, which can be read once."""

    names: list[str]  # for records, those met so far; a row may then be shorter
    rows: Iterator[Row]
    unit: str = "row"  # what the numbers count
    has_header: bool = False  # the names were read from a row, which may have been no header
    texts: tuple[str, ...] = ("text",)  # the columns that hold the text, unless the user names others
    separator: str | None = None  # of CSV and TSV
    types: Sequence[Any] = ()  # Parquet's, of each column
    sheets: Sequence[str] = ()  # of a workbook: the one that was read, and then the others
    in_memory: bool = False  # its lists are meant as lists; in a file, they may be the format's way to hold one label
    questions: Sequence[str] = ()  # columns that each hold labels, of which the user must choose
    survey_header: Mapping[str, tuple[str, str]] = field(
        default_factory=dict
    )  # each column's cells, if it has two rows

    @contextmanager
    def naming_row(self, number: int) -> Iterator[None]:
        """Start the message of any `InputError` from the block with the row's `number`, as in "Line 7: ..."."""
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.unit.capitalize()} {number}: {error}") from None


@dataclass(frozen=True)
class Sought:
    """The columns by which a reader knows the header."""

    needed: Sequence[Sequence[str]]  # a table fits if it has all the names of one of these
    optional: Sequence[str] = ()
    headerless: bool | None = False  # None: if no header fits

    @property
    def names(self) -> set[str]:
        """All the needed and optional names, in the form that `folded` gives."""
        return set(map(folded, chain(self.optional, *self.needed))) - {""}

    def fits(self, names: Iterable[object]) -> bool:
        """Say whether a header with these `names` has all the columns of one of the needed choices."""
        present = set(map(folded, names))
        present |= {name.partition(OPTION)[0] for name in present}
        return any(present.issuperset(map(folded, choice)) for choice in self.needed)

    def lacks_header(self, header: "Header") -> bool:
        """Say whether the table is to be read as having no header, given the best `header` that was found."""
        return not self.fits(header.names) if self.headerless is None else self.headerless


class SeveralSheets(InputError):
    """More than one sheet of a workbook has the sought columns. `names` lists those sheets."""

    def __init__(self, names: list[str]) -> None:
        super().__init__(f"Several sheets have these columns: {some(names)}. Choose one with --sheet.")
        self.names = names


def folded(name: object) -> str:
    """Return a column's name in the form in which names are compared: NFC, case-folded, with single spaces."""
    return " ".join(normalize("NFC", str(name).replace("\ufeff", "")).casefold().split())


def is_blank(cells: Iterable[object]) -> bool:
    """Say whether every one of the `cells` is None or holds only white space."""
    for cell in cells:  # noqa: SIM110 - this runs for every row, and all() over a generator is slower
        if cell is not None and (not isinstance(cell, str) or cell.strip()):
            return False
    return True


def numbered_names(count: int) -> list[str]:
    """Return "column 1", "column 2" and so on, the names of the `count` columns of a table without a header."""
    return [f"column {number}" for number in range(1, count + 1)]


@dataclass(frozen=True)
class Header:
    """A row that may be a table's header, with what speaks for it."""

    index: int  # among the rows that were searched
    names: list[str]
    matches: int  # how many of the sought columns it has

    @property
    def rank(self) -> tuple[int, int]:
        """A key by which the likelier header is greater: its sought columns first, and then its filled cells."""
        return self.matches, sum(not is_blank([name]) for name in self.names)


def find_header(sought: Sought, rows: Sequence[Sequence[object]]) -> Header:
    """Return the first of `rows` that names the most `sought` columns, or failing that the first of the fullest."""
    wanted = sought.names
    best = Header(0, [], 0)
    fullest = 0
    for index, row in enumerate(rows):
        names = ["" if cell is None else str(cell) for cell in row]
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
    """Tell the user of the `rows` above the header, such as a title, unless they are all blank."""
    if titles := [next(cell for cell in row if not is_blank([cell])) for row in rows if not is_blank(row)]:
        note(f"Skipped the rows above the header: {some(titles, 3)}.")


def below_survey_header(table: Table) -> Table:
    """Return the table without the rest of a survey's header.

    Qualtrics and SurveyMonkey go on with theirs for a row or two: the questions, and their own codes. A question with
    tick boxes has its name above the first of several columns, and an option below each. Such a column is named after
    both, as in "Topics - Price".
    """
    has_options = any(name.strip() and not following.strip() for name, following in pairwise(table.names))
    first = list(islice(table.rows, int(has_options)))
    rows = _without_header_rows(table.names, chain(first, table.rows))
    if not (first and _is_survey_header(table.names, first[0][1])):
        return replace(table, rows=rows)

    tops = [name.strip() for name in table.names]
    options = [str(cell or "").strip() for cell in first[0][1]]
    options += [""] * (len(tops) - len(options))
    goes_on = [bool(option) and not top for top, option in zip(tops, options, strict=False)]
    names = list(table.names)
    question = ""
    for place, top in enumerate(tops):
        question = top or question
        if any(goes_on[place : place + 2]) and options[place]:
            names[place] = question + OPTION + options[place]
    two_rows = {name: (top, option) for name, top, option in zip(names, table.names, options, strict=False)}
    return replace(table, names=names, rows=rows, survey_header=two_rows if any(goes_on) else {})


def _is_survey_header(names: Sequence[str], cells: Sequence[Any]) -> bool:
    return any(
        re.match(r'\{"importid":|open-ended response$', folded(cell[:100]))
        or (name, cell) == ("ResponseId", "Response ID")
        for name, cell in zip(names, map(str, cells), strict=False)
    )


def _without_header_rows(names: Sequence[str], rows: Iterator[Row]) -> Iterator[Row]:
    first = list(islice(rows, 2))
    count = max((number for number, (_, cells) in enumerate(first, 1) if _is_survey_header(names, cells)), default=0)
    if count:
        note(f"Skipped the survey's {('second header row', 'second and third header rows')[count - 1]}.")
    yield from first[count:]
    yield from rows


def headerless_advice(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> str | None:
    """Return the command-line options that read a table without a header, if it seems to have none.

    That is so if `names`, the row that was taken for the header, looks like the `rows` below it. Otherwise return None.
    """
    columns = [[str(row[i] or "") for row in [names, *rows] if i < len(row)] for i in range(len(names))]

    def is_value(first: str, *below: str) -> bool:
        is_sentence = (len(first.split()) > 3 or len(first.encode(errors="replace")) > 40) and first[-1] not in "?:"
        return bool(first.strip()) and (is_sentence or first in below or not re.search(r"[^\W\d]", first))

    if not any(is_value(*column) for column in columns):
        return None
    text = max(range(len(columns)), key=lambda i: sum(map(len, columns[i])))
    classes = [i for i, column in enumerate(columns) if i != text and len(set(column)) < len(column)]
    label = min(classes, key=lambda i: len(set(columns[i])), default=None)
    return f"--no-header --text-column {text + 1}" + ("" if label is None else f" --label-column {label + 1}")
