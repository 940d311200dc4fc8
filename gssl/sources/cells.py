"""A table's cells, in the few types that every format has."""

import json
import math
from collections.abc import Callable, Mapping, Set
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from gssl.sources.values import Unreadable, as_text

EMPTY = "-"

# The letters are part of the stored format. A datetime is also a date, and a bool an int, so the order matters.
_TYPES: dict[str, tuple[Any, Callable[[Any], str], Callable[[str], Any]]] = {
    "s": (str, lambda cell: as_text(str(cell), "cell"), str),
    "b": (bool, str, "True".__eq__),
    "i": (int, str, int),
    "f": (float, str, float),
    "n": (Decimal, str, Decimal),
    "t": (datetime, str, datetime.fromisoformat),
    "d": (date, str, date.fromisoformat),
    "c": (time, str, time.fromisoformat),
    "p": (timedelta, lambda cell: str(cell.total_seconds()), lambda text: timedelta(seconds=float(text))),
    "y": (bytes, bytes.hex, bytes.fromhex),
    "j": (list | dict, lambda cell: as_text(json.dumps(cell, ensure_ascii=False, default=str), "cell"), json.loads),
}
_PLAIN = {type(None), str, Unreadable, bool, int, Decimal, datetime, date, time, timedelta, bytes}


def plain_cell(cell: Any) -> Any:
    """Python's own types, with None for a missing value."""
    if type(cell) in _PLAIN:
        return cell
    if type(cell).__name__ in ("NAType", "NaTType"):  # pandas' gaps, without importing it
        return None
    if isinstance(cell, float):
        return None if math.isnan(cell) else float(cell)
    if isinstance(cell, Mapping):
        return {str(key): plain_cell(value) for key, value in cell.items()}
    if isinstance(cell, list | tuple | Set):
        return list(map(plain_cell, cell))
    for conversion in ("to_pydatetime", "to_pytimedelta"):
        if hasattr(cell, conversion):
            return getattr(cell, conversion)()
    if hasattr(cell, "tolist"):  # by its digits, or a float32's 0.1 would become 0.10000000149
        return plain_cell(float(str(cell)) if cell.shape == () and cell.dtype.kind == "f" else cell.tolist())
    return str(cell)


def spelled(cell: Any) -> tuple[str, str]:
    """The letter of a plain cell's type, and its text."""
    if cell is None or cell == "":
        return EMPTY, ""
    return next((letter, spell(cell)) for letter, (kind, spell, _) in _TYPES.items() if isinstance(cell, kind))


def typed(letter: str, text: str) -> Any:
    """The cell that is spelled so; the text itself if no cell of that type is."""
    try:
        cell = _TYPES[letter][2](text) if letter != EMPTY else None
    except (ValueError, ArithmeticError):
        return text
    return cell if cell is None or text in (spelled(cell)[1], spelled(cell)[1].removesuffix(".0")) else text
