"""Several tags in one cell of a table: joining them, splitting them, and noticing that a file has joined some."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

USUAL_SEPARATOR = ";"

_RARE_IN_NAMES = ";", "|", "\n"
_COMMON_IN_NAMES = ",", "/", "+"
_LEAST_MOVING = 2  # names that stand first in one label and later in another; one may be "Other"


@dataclass(frozen=True)
class TagStyle:
    """How a corpus writes several tags into one cell."""

    separator: str = USUAL_SEPARATOR
    classes: Collection[str] = ()

    def cell(self, tags: Sequence[str]) -> str:
        """Join the tags. Where that would read back as others, as `a` and `b` beside a tag `a;b`, give a JSON list."""
        cell = self.separator.join(tags)
        if len(tags) < 2:
            return cell
        pieces = split_cell(cell, self.separator, {*self.classes, *tags})
        return cell if pieces == list(tags) else json.dumps(list(tags), ensure_ascii=False)


def split_cell(cell: str, separator: str, classes: Collection[str]) -> list[str]:
    """Split `cell` into tags at `separator`. One of the known `classes` stays whole, though its name holds that."""
    pieces = cell.split(separator)
    found = []
    longest = 1 + max((name.count(separator) for name in classes), default=0)
    while pieces:
        lengths = range(min(longest, len(pieces)), 1, -1)
        length = next((n for n in lengths if separator.join(pieces[:n]).strip() in classes), 1)
        found.append(separator.join(pieces[:length]))
        del pieces[:length]
    return found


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
