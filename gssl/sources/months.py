"""A column's dates as their months, however they are spelled."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache

from gssl.errors import InputError, some

BLANK = "(blank)"

_TIME = re.compile(r"[T ,]+\d{1,2}:\d\d.*")
_ORDERS = "Y m d", "d b Y", "d B Y", "b d Y", "B d Y", "d b y", "d m Y", "m d Y", "d m y", "m d y"


def months_or_values(name: str, cells: Sequence[str]) -> list[str]:
    """Return the group of each of the `cells` in the column `name`.

    If every cell that is not blank is a date, the group is its month, as in 2026-01. Otherwise it is the cell itself. A
    blank cell gives `BLANK`. Dates that can be read with either the day or the month first are refused.
    """
    days = {cell: _TIME.sub("", cell.strip()) for cell in set(cells) if cell.strip()}
    readings = []
    for order in _ORDERS:
        months = {}
        for cell, day in days.items():
            month = _month(day, order)
            if not month:
                break
            months[cell] = month
        else:
            readings.append(months)
    if any("." in day for day in days.values()):  # with dots, the day comes first everywhere
        readings = readings[:1]
    if any(reading != readings[0] for reading in readings):
        raise InputError(
            f"The dates in {name!r}, such as {some(sorted(days), 2)}, may have the day or the month first. "
            "Load them as 2026-01-31, or in a workbook's date cells."
        )
    groups = readings[0] if readings else {cell: cell.strip() for cell in days}
    return [groups.get(cell, BLANK) for cell in cells]


@lru_cache(maxsize=1 << 14)
def _month(day: str, order: str) -> str | None:
    try:
        found = datetime.strptime(" ".join(re.split(r"[-/.,\s]+", day)), "%" + order.replace(" ", " %"))
    except ValueError:
        return None
    return f"{found.year:04}-{found.month:02}"
