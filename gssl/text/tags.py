"""Several labels of one document. Between a file and the graph they travel as one string, as a single label does."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from gssl.checks import NONE

JOINT = "\x1f"  # ASCII's unit separator, which no stored name holds
USUAL_SEPARATOR = ";"

_RARE_IN_NAMES = ";", "|", "\n"
_COMMON_IN_NAMES = ",", "/", "+"
_LEAST_MOVING = 2  # names that stand first in one label and later in another; one may be "Other"


def joined(tags: Iterable[str]) -> str:
    """One tag is an ordinary label, and no tag is NONE."""
    return JOINT.join(sorted({tag for tag in tags if tag != NONE})) or NONE


def parts(label: str | None) -> list[str]:
    """The classes in a label, of which NONE is one."""
    return label.split(JOINT) if label else []


def listed(label: str | None, tags: bool = False) -> Any:
    """As users get it: a list in a corpus of `tags`, and wherever it has several."""
    if label is None or not (tags or JOINT in label):
        return label
    return [] if label == NONE else parts(label)


def as_label(value: object) -> str | None:
    """From the graph, where one that was typed in Browser may be a number, or blank."""
    if isinstance(value, list):
        return joined(filter(None, map(as_label, value)))
    if isinstance(value, bool):
        return str(value).lower()
    return None if value is None else str(value).strip() or None


def renamed(label: str | None, old: str, new: str | None) -> str | None:
    """Without a `new` name, `old` is taken out. A label that held nothing else goes with it."""
    if label is None or old not in parts(label):
        return label
    rest = [new if name == old else name for name in parts(label)]
    return joined(filter(None, rest)) if any(rest) else None


def split_cell(cell: str, separator: str, classes: Collection[str]) -> list[str]:
    """A known class stays whole, though its name holds the separator."""
    pieces, found = cell.split(separator), []
    longest = 1 + max((name.count(separator) for name in classes), default=0)
    while pieces:
        lengths = range(min(longest, len(pieces)), 1, -1)
        length = next((n for n in lengths if separator.join(pieces[:n]).strip() in classes), 1)
        found.append(separator.join(pieces[:length]))
        del pieces[:length]
    return found


class Joint(NamedTuple):
    separator: str
    example: str


def likely_separator(labels: Collection[str], classes: Collection[str] = ()) -> Joint | None:
    """If some of the distinct `labels` look like others, or like known `classes`, joined.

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
