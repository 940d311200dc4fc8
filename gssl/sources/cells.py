"""A table's cells, in the few types that every format has."""

import json
import math
from collections.abc import Callable, Mapping, Set
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from gssl.sources.values import Unreadable, as_text

EMPTY = "-"


class _CellType(NamedTuple):
    python_type: Any
    to_text: Callable[[Any], str]
    from_text: Callable[[str], Any]


# The letters are part of the stored format. A datetime is also a date, and a bool an int, so the order matters.
_TYPES = {
    "s": _CellType(str, lambda cell: as_text(str(cell), "cell"), str),
    "b": _CellType(bool, str, "True".__eq__),
    "i": _CellType(int, str, int),
    "f": _CellType(float, str, float),
    "n": _CellType(Decimal, str, Decimal),
    "t": _CellType(datetime, str, datetime.fromisoformat),
    "d": _CellType(date, str, date.fromisoformat),
    "c": _CellType(time, str, time.fromisoformat),
    "p": _CellType(timedelta, lambda cell: str(cell.total_seconds()), lambda text: timedelta(seconds=float(text))),
    "y": _CellType(bytes, bytes.hex, bytes.fromhex),
    "j": _CellType(
        list | dict, lambda cell: as_text(json.dumps(cell, ensure_ascii=False, default=str), "cell"), json.loads
    ),
}
_PLAIN = {type(None), str, Unreadable, bool, int, Decimal, datetime, date, time, timedelta, bytes}


def plain_cell(cell: Any) -> Any:
    """Convert a cell from numpy, pandas or Arrow to one of Python's own types. A missing value becomes None."""
    if type(cell) in _PLAIN:
        return cell
    if type(cell).__name__ in ("NAType", "NaTType"):  # pandas' gaps, without importing it
        return None
    if isinstance(cell, float):
        return None if math.isnan(cell) else float(cell)
    if isinstance(cell, Mapping):
        return {str(key): plain_cell(value) for key, value in cell.items()}
    if isinstance(cell, list | tuple | Set):
        is_vector = set(map(type, cell)) == {float} and not math.isnan(sum(cell))  # these are long, and need no change
        return list(cell) if is_vector else list(map(plain_cell, cell))
    for conversion in ("to_pydatetime", "to_pytimedelta"):
        if hasattr(cell, conversion):
            return getattr(cell, conversion)()
    if hasattr(cell, "tolist"):  # by its digits, or a float32's 0.1 would become 0.10000000149
        return plain_cell(float(str(cell)) if cell.shape == () and cell.dtype.kind == "f" else cell.tolist())
    return str(cell)


def spelled(cell: Any) -> tuple[str, str]:
    """Return the letter of a plain cell's type and the cell as text, such as ("i", "42"). `typed` reverses it."""
    if cell is None or cell == "":
        return EMPTY, ""
    return next((letter, spell(cell)) for letter, (kind, spell, _) in _TYPES.items() if isinstance(cell, kind))


def typed(letter: str, text: str) -> Any:
    """Return the cell of the type `letter` that is spelled `text`. If there is none, as for "007", return the text."""
    try:
        cell = _TYPES[letter].from_text(text) if letter != EMPTY else None
    except (ValueError, ArithmeticError):
        return text
    return cell if cell is None or text in (spelled(cell)[1], spelled(cell)[1].removesuffix(".0")) else text
