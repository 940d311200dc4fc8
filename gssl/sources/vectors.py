"""A column of embeddings: a list of numbers in each cell, or in a format without lists, such a list as text."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from gssl.arrays import Floats
from gssl.errors import InputError, some
from gssl.sources.header import is_blank


class VectorCells:
    """Reads a column of vectors, one cell after another."""

    def __init__(self) -> None:
        self._vectors: list[Floats | None] = []
        self._width = 0

    def add(self, cell: Any) -> None:
        """Check the next row's cell, and keep its vector. An empty cell has none."""
        if is_blank([cell]) or cell == []:
            self._vectors.append(None)
            return
        vector = _as_numbers(re.findall(r"[^\s,;\[\]{}()]+", cell) if isinstance(cell, str) else cell)
        if vector is None:
            raise InputError(f"The embedding {some([cell])} is no list of numbers. Check --embedding-column.")
        self._width = self._width or len(vector)
        if len(vector) != self._width:
            raise InputError(
                f"Its embedding has {len(vector):,} numbers, and the earlier ones have {self._width:,}. "
                "All must come from one model."
            )
        self._vectors.append(vector)

    def matrix(self) -> Floats | None:
        """Return (rows, dimensions), with zeros for a row without a vector; or None if no row has one."""
        if not self._width:
            return None
        zeros = np.zeros(self._width, np.float32)
        return np.array([zeros if vector is None else vector for vector in self._vectors])


def _as_numbers(items: Sequence[Any]) -> Floats | None:
    try:
        vector = np.array(items, np.float32)
    except (TypeError, ValueError, OverflowError):
        return None
    return vector if vector.ndim == 1 and len(vector) > 1 and np.isfinite(vector).all() else None
