"""Parquet."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import repeat
from typing import IO

import pyarrow
from pyarrow.parquet import ParquetFile

from gssl.errors import InputError
from gssl.sources.columns import Column, Table, is_blank, locate

_BATCH_ROWS = 2048


def read_parquet(stream: IO[bytes], columns: Sequence[Column]) -> Table:
    with _refusing_damage():
        file = ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        names = file.schema_arrow.names
    places = locate(columns, names)

    def rows() -> Iterator[tuple[int, Sequence[object]]]:
        before = 0
        with _refusing_damage():
            for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
                values = [repeat(None) if place is None else batch.column(place).to_pylist() for place in places]
                for row, cells in enumerate(zip(*values, strict=False)):
                    if not (is_blank(cells) and is_blank(column[row].as_py() for column in batch.columns)):
                        yield before + row + 1, cells
                before += len(batch)

    return Table(names, rows())


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (pyarrow.ArrowException, OSError, OverflowError, ValueError) as error:
        raise InputError(f"It cannot be read as Parquet ({error}). Export it again.") from error
