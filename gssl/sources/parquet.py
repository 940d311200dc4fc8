"""Parquet: a file, or a folder of parts."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import pyarrow
from pyarrow.parquet import ParquetFile

from gssl.errors import InputError
from gssl.sources.cells import plain_cell
from gssl.sources.header import Row, Table, is_blank

_BATCH_ROWS = 2048


def read_parquet(stream: IO[bytes]) -> Table:
    """Open a Parquet file as a table, whose rows are read a batch at a time."""
    with _refusing_damage():
        file = ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        return _table(file.schema_arrow, file.iter_batches(_BATCH_ROWS, use_threads=False))


def read_parts(folder: Path, parts: list[Path]) -> Table:
    """Open the Parquet `parts` in `folder` as one table, as Spark, Dask and pandas write them.

    A subfolder such as `queue=billing` adds that column.
    """
    from pyarrow import dataset

    with _refusing_damage():
        paths = list(map(str, parts))
        options = {"partitioning": "hive", "partition_base_dir": str(folder)}
        found = dataset.dataset(paths, **options)
        # A part in which a column is empty does not know its type.
        schemas = [found.schema, *(part.physical_schema for part in found.get_fragments())]
        schema = pyarrow.unify_schemas(schemas, promote_options="permissive")
        batches = dataset.dataset(paths, schema, **options).to_batches(batch_size=_BATCH_ROWS, use_threads=False)
        return _table(schema, batches)


def _table(schema: Any, batches: Iterable[Any]) -> Table:
    def rows() -> Iterator[Row]:
        before = 0
        with _refusing_damage():
            for batch in batches:
                columns = [map(plain_cell, _in_microseconds(column).to_pylist()) for column in batch.columns]
                numbered = enumerate(zip(*columns, strict=True), before + 1)
                yield from (row for row in numbered if not is_blank(row[1]))
                before += len(batch)

    return Table(schema.names, rows(), types=schema.types)


def _in_microseconds(column: Any) -> Any:
    """Cut nanoseconds off a column's times, since Python's own types cannot hold them."""
    return column.cast(_without_nanoseconds(column.type), safe=False) if "[ns" in str(column.type) else column


def _without_nanoseconds(kind: Any) -> Any:
    types = pyarrow.types
    if types.is_struct(kind):
        return pyarrow.struct([field.with_type(_without_nanoseconds(field.type)) for field in kind])
    if types.is_list(kind) or types.is_large_list(kind):
        return pyarrow.large_list(_without_nanoseconds(kind.value_type))
    if getattr(kind, "unit", None) != "ns":
        return kind
    if types.is_timestamp(kind):
        return pyarrow.timestamp("us", kind.tz)
    return pyarrow.duration("us") if types.is_duration(kind) else pyarrow.time64("us")


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (pyarrow.ArrowException, OSError, OverflowError, ValueError) as error:
        raise InputError(f"It cannot be read as Parquet ({error}). Export it again.") from error
