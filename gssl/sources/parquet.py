"""Parquet."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import IO

import pyarrow
from pyarrow.parquet import ParquetFile

from gssl.errors import InputError
from gssl.sources.columns import Column, Table, is_blank, locate

_BATCH_ROWS = 2048


def read_parquet(stream: IO[bytes], columns: Sequence[Column]) -> Table:
    names: list[str] = []

    def rows() -> Iterator[tuple[int, Sequence[object]]]:
        try:
            file = ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            names.extend(file.schema_arrow.names)
            wanted = [None if place is None else names[place] for place in locate(columns, names)]
            number = 0
            for batch in file.iter_batches(_BATCH_ROWS, columns=list({*wanted} - {None}), use_threads=False):
                values = [repeat(None) if name is None else batch[name].to_pylist() for name in wanted]
                for cells in zip(*values, strict=False):
                    number += 1
                    if not is_blank(cells):
                        yield number, cells
        except (pyarrow.ArrowException, OSError, UnicodeDecodeError) as error:
            raise InputError(f"It cannot be read as Parquet ({error}). Export it again.") from error

    return Table(names, rows())
