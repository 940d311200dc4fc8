"""Several tags in one cell of a table: joining them, splitting them, and noticing that a file has joined some."""

import csv
import json
import re
from ast import literal_eval
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from gssl.sources.tag_layout import TagLayout

USUAL_SEPARATOR = ";"

_RARE_IN_NAMES = ";", "|", "\n"
_COMMON_IN_NAMES = ",", "/", "+", "#"
_LEAST_MOVING = 2  # names that stand first in one label and later in another; one may be "Other"

# Lists as Python, numpy, JSON, PostgreSQL and R write them into a CSV cell.
_CLOSING = {"[": "]", "{": "}", "(": ")", "c(": ")"}
_BRACKETED = re.compile(r"(\[|\{|c?\()([^\[\]{}]*|.*['\"]\s*,?\s*)([\]})])", re.DOTALL)
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
_ALL_QUOTED = re.compile(rf"\s*(?:(?:{_QUOTED.pattern})[\s,]*)*")


@dataclass(frozen=True)
class TagStyle:
    """How a corpus writes several tags into one cell."""

    separator: str = USUAL_SEPARATOR
    classes: Collection[str] = ()
    layout: TagLayout = TagLayout()  # of the user's own cells

    def cell(self, tags: Sequence[str]) -> str:
        """Join the tags. Where that would read back as others, as `a` and `b` beside a tag `a;b`, give a JSON list."""
        layout = self.layout
        if not tags:
            return ""
        items = [repr(tag) if layout.quote == "'" else json.dumps(tag, ensure_ascii=False) for tag in tags]
        cell = layout.opening + (layout.joiner or self.separator).join(items if layout.quote else tags) + layout.closing
        if len(tags) < 2 and not layout.opening:
            return cell
        pieces = split_tags(cell, self.separator, {*self.classes, *tags}, layout)
        return cell if pieces == list(tags) else json.dumps(list(tags), ensure_ascii=False)


class Bracketed(NamedTuple):
    """A cell of text that has the brackets of a list around it."""

    opening: str
    inside: str
    closing: str

    @classmethod
    def of(cls, cell: str) -> "Bracketed | None":
        """Take the cell apart, or return None if it is no list. In round brackets, only quotes make a list."""
        found = _BRACKETED.fullmatch(cell.strip())
        if not found or _CLOSING[found[1]] != found[3]:
            return None
        parts = cls(*found.groups())
        return parts if parts.closing != ")" or parts.is_quoted else None

    @property
    def is_quoted(self) -> bool:
        """Whether each of its items stands in quotes. It is then a list in any column."""
        return bool(_ALL_QUOTED.fullmatch(self.inside))


def split_tags(cell: str, separator: str | None, classes: Collection[str], layout: TagLayout) -> list[str]:
    """Return the tags in a cell of text, which is a list in brackets, tags with a `separator` between, or one name.

    Items without quotes make a list only if the column's `layout` has brackets.
    """
    parts = Bracketed.of(cell)
    if parts and parts.is_quoted:
        with suppress(SyntaxError, ValueError):
            return list(map(literal_eval, _QUOTED.findall(parts.inside)))
    if layout.opening and (parts or not (separator and separator in cell)):
        cell = parts.inside if parts else cell
        separator = layout.joiner if layout.joiner.strip() else ","
        if '"' in cell and "\n" not in cell:  # PostgreSQL quotes only the names that need it
            return next(csv.reader([cell], delimiter=separator.strip()[0], skipinitialspace=True))
    if not separator:
        return [cell]
    return [piece.strip() for piece in split_cell(cell, separator.strip() or separator, classes)]


def split_cell(cell: str, separator: str, classes: Collection[str]) -> list[str]:
    """Split `cell` into tags at `separator`.

    One of the known `classes` stays whole, though its name holds the separator. So does a remark in round brackets.
    """
    pieces = cell.split(separator)
    found = []
    longest = 1 + max((name.count(separator) for name in classes), default=0)
    while pieces:
        lengths = range(min(longest, len(pieces)), 1, -1)
        known = (length for length in lengths if separator.join(pieces[:length]).strip() in classes)
        length = next(known, None) or _pieces_in_brackets(pieces)
        found.append(separator.join(pieces[:length]))
        del pieces[:length]
    return found


def _pieces_in_brackets(pieces: Sequence[str]) -> int:
    """Return how many of the first pieces it takes to close a bracket that the first one opens, or else 1."""
    depth = 0
    for length, piece in enumerate(pieces, 1):
        depth += piece.count("(") - piece.count(")")
        if depth <= 0:
            return length
    return 1


def names_with_commas(cells: Collection[str], classes: Collection[str]) -> set[str]:
    """Find the options of a form that have a comma in their names, such as "Broken, faulty or unsafe".

    The `cells` are the distinct ones of a column in which commas join the tags. Its options start with a capital, and
    a piece that goes on with one does not. That piece also follows the same other piece wherever it stands.
    """
    rows = [[piece for piece in split_cell(cell, ",", classes) if piece.strip()] for cell in cells]
    rows = [row for row in rows if row]
    if any(row[0].strip()[0].islower() for row in rows):
        return set()
    followers = defaultdict(set)
    leaders = defaultdict(set)
    for row in rows:
        for first, second in pairwise([*map(str.strip, row), ""]):
            followers[first].add(second)
            leaders[second].add(first)

    found: set[str] = set()
    for row in rows:
        names = [row[0]]
        for before, piece in pairwise(row):
            is_inseparable = len(followers[before.strip()]) == len(leaders[piece.strip()]) == 1
            if is_inseparable and piece.strip()[0].islower() and piece.startswith(" "):
                names[-1] += f",{piece}"
            else:
                names.append(piece)
        found.update(name.strip() for name in names if "," in name)
    return found


def list_layout(cells: Collection[str], separator: str | None, remembered: TagLayout) -> TagLayout:
    """Return how a column spells its lists of tags. `cells` are its distinct texts, without the names of classes."""
    lists = [parts for cell in cells if (parts := Bracketed.of(cell))]
    is_all_lists = len(lists) == len(cells) or remembered.opening or any(parts.is_quoted for parts in lists)
    filled = [parts for parts in lists if parts.inside.strip()]
    if filled and is_all_lists:
        longest = max(filled, key=lambda parts: len(parts.inside))
        quote = longest.inside.strip()[0] if all(parts.is_quoted for parts in filled) else ""
        insides = [_QUOTED.sub("x", parts.inside).rstrip(",") for parts in filled]
        separators = [mark for mark in (separator, ",", ";", "|") if mark and any(mark in each for each in insides)]
        joiner = _with_space(separators[0], insides) if separators else remembered.joiner or ", "
        return TagLayout(opening=longest.opening, closing=longest.closing, quote=quote, joiner=joiner)
    if separator and any(separator in cell for cell in cells):
        return TagLayout(joiner=_with_space(separator, cells))
    return remembered if remembered.shape == "cell" and not cells else TagLayout()


def _with_space(separator: str, cells: Collection[str]) -> str:
    """Return the separator with a space after it, if it has one wherever the `cells` have it."""
    is_spaced = separator.strip() and all(cell.count(separator) == cell.count(f"{separator} ") for cell in cells)
    return f"{separator} " if is_spaced else separator


class Joint(NamedTuple):
    """A separator that seems to join tags in a cell, and a label that shows it."""

    separator: str
    example: str


def likely_separator(labels: Collection[str], classes: Collection[str] = ()) -> Joint | None:
    """Return the separator by which some of the distinct `labels` seem to join others, or known `classes`; or None.

    Names hold commas and slashes for other reasons too, as in "Billing/Refund", so those need stronger signs.
    """
    for separator in (*_RARE_IN_NAMES, *_COMMON_IN_NAMES):
        split = {
            label: list(dict.fromkeys(filter(None, (piece.strip().casefold() for piece in label.split(separator)))))
            for label in sorted({*labels, *classes})
        }
        uses = Counter(piece for pieces in set(map(tuple, split.values())) for piece in pieces)
        alone = {label.strip().casefold() for label in split if separator not in label}
        several = {label: pieces for label, pieces in split.items() if len(pieces) > 1 and label not in classes}
        firsts = {pieces[0] for pieces in several.values()}
        # In a hierarchy, a name keeps to its level.
        moving = [
            label
            for label, pieces in several.items()
            if (firsts | alone).intersection(pieces[1:]) and uses[pieces[0]] > 1
        ]
        is_common = len({piece for label in moving for piece in several[label][1:]} & (firsts | alone)) >= _LEAST_MOVING
        for label, pieces in several.items():
            recurs = separator in _RARE_IN_NAMES and any(uses[piece] > 1 for piece in pieces)
            if recurs or alone.issuperset(pieces) or (is_common and label in moving):
                return Joint(separator, label)
    return None
