"""The classes' shares within each value of a column, and for dates, which of them moved from month to month."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from gssl.arrays import Mask
from gssl.trust.intervals import Evidence, Interval

MOST_GROUPS = 24
OTHER_GROUPS = "(all others)"
LEAST_MEMBERS = 10  # in two months; fewer could hardly show a move, and testing them would hide the others'
FALSE_MARKS = 0.05  # the expected share of the marked moves that are chance

_MONTH = re.compile(r"\d{4}-\d\d")
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")

Members = Mapping[Any, tuple[Mask, Mask]]  # by class, the documents that were given it, and those predicted to have it


class Move(NamedTuple):
    """A class whose share differs from that of the month before by more than chance."""

    before: float
    now: float
    counted: str  # "labels" if all documents of both months have a given one, and else "predictions"

    def __str__(self) -> str:
        direction = "up" if self.now > self.before else "down"
        return f"moved {direction}, from {self.before:.1%} to {self.now:.1%} of the {self.counted}"


class GroupShares(NamedTuple):
    """The classes' shares among the documents with one value in a column. They are None if none was checked."""

    documents: int
    checked: int
    shares: dict[Any, Interval] | None
    moved: dict[Any, Move]


def split(
    evidence: Evidence, values: Sequence[str], shares_of: Callable[[Mask], dict[Any, Interval]], members: Members
) -> dict[str, GroupShares]:
    """Return the shares within the commonest of the documents' `values`, or within the latest months, in order."""
    sizes = Counter(values)
    months = sorted(filter(_MONTH.fullmatch, sizes))
    are_months = is_by_month(sizes)
    if are_months:
        names = [*months[-MOST_GROUPS:], *sizes.keys() - months]
    else:
        names = sorted((name for name, _ in sizes.most_common(MOST_GROUPS)), key=_natural_order)
    place = {name: number for number, name in enumerate(names)}
    numbers = np.array([place.get(value, len(names)) for value in values])
    groups = {name: numbers == number for number, name in enumerate([*names, OTHER_GROUPS])}
    has_label = evidence.truth >= 0
    moves = _moves({name: groups[name] for name in months[-MOST_GROUPS:]}, has_label, members) if are_months else {}

    sampled = evidence.sample.documents
    found = {}
    for name, group in groups.items():
        if group.any():
            checked = int(np.count_nonzero(group[sampled] & has_label[sampled]))
            shares = shares_of(group) if checked else None
            found[name] = GroupShares(int(group.sum()), checked, shares, moves.get(name, {}))
    return found


def is_by_month(values: Collection[str]) -> bool:
    """Say whether the distinct `values` of a column are months. Some documents may lack a date."""
    others = [value for value in values if not _MONTH.fullmatch(value) and value != OTHER_GROUPS]
    return len(others) <= 1 and len(others) < len(values)


def _natural_order(name: str) -> tuple[Any, ...]:
    """Numbers come first, by their values. In other names, a run of digits counts as a number: week 2, week 10."""
    if _NUMBER.fullmatch(name):
        return 0, float(name)
    parts = re.split(r"(\d+)", name.casefold())
    return 1, [float(part) if place % 2 else part for place, part in enumerate(parts)], name


def _moves(months: Mapping[str, Mask], has_label: Mask, members: Members) -> dict[str, dict[Any, Move]]:
    """Test each class in each month against the month before, by Fisher's test with Benjamini and Hochberg's rule.

    Predictions are biased, but alike in both months, so they move only if the texts do.
    """
    from scipy.stats import false_discovery_control, hypergeom  # it takes half a second to load

    tested = []
    p_values = []
    for (_, earlier), (name, later) in pairwise(months.items()):
        is_labelled = bool(has_label[earlier | later].all())
        for label, (given, predicted) in members.items():
            counted = given if is_labelled else predicted
            before = np.count_nonzero(counted & earlier)
            now = np.count_nonzero(counted & later)
            if before + now >= LEAST_MEMBERS:
                urn = earlier.sum() + later.sum(), before + now, later.sum()
                p_values.append(min(1.0, 2 * min(hypergeom.cdf(now, *urn), hypergeom.sf(now - 1, *urn))))
                shares = float(before / earlier.sum()), float(now / later.sum())
                tested.append((name, label, Move(*shares, "labels" if is_labelled else "predictions")))
    if not tested:
        return {}
    found: dict[str, dict[Any, Move]] = {}
    adjusted = np.atleast_1d(false_discovery_control(p_values))
    for (name, label, move), p_value in zip(tested, adjusted, strict=True):
        if p_value <= FALSE_MARKS:
            found.setdefault(name, {})[label] = move
    return found
