"""A table from a DataFrame, a list of texts or a list of mappings."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

from gssl.errors import InputError
from gssl.sources.cells import plain_cell
from gssl.sources.columns import Columns, find
from gssl.sources.header import Row, Table, folded
from gssl.sources.records import read_records


def python_table(data: Any, asked: Columns, remembered: Columns, labels: Any, ids: Any) -> Table:
    """Return a DataFrame, a list of texts or a list of mappings as a table.

    `labels` and `ids`, unless None, go by position and replace the data's own. Without ids, even a blank text keeps its
    row.
    """
    if hasattr(data, "columns"):
        table = _from_frame(data)
        length = len(data)
    else:
        items = _as_list(data, "The documents")
        has_fields = any(isinstance(item, Mapping) for item in items[:1])
        records = items if has_fields else ({"text": item} for item in items)
        table = read_records(enumerate(records), "item", keep_empty=True)
        length = len(items)
    for values, name, what in [
        (ids, asked.id or remembered.id, "id"),
        (labels, asked.label or remembered.label, "label"),
    ]:
        if values is not None:
            given = _as_list(values, f"The {what}s")
            if len(given) != length:
                raise InputError(f"There are {length:,} documents but {len(given):,} {what}s. Give one for each.")
            table = replace(table, rows=_with_column(table.rows, table.names, name or what, given))
    return replace(table, in_memory=True)


def _as_list(values: Any, what: str) -> list[Any]:
    if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise InputError(f"{what} must be in a list or another sequence, not a {type(values).__name__}.")
    return list(values)


def _from_frame(frame: Any) -> Table:
    index_name = getattr(getattr(frame, "index", None), "name", None)
    if index_name is not None and folded(index_name) not in map(folded, frame.columns):
        frame = frame.reset_index()
    names = list(frame.columns)
    values = [frame.iloc[:, i] if hasattr(frame, "iloc") else frame[name] for i, name in enumerate(names)]
    return Table(
        list(map(str, names)), enumerate(list(map(plain_cell, row)) for row in zip(*values, strict=True)), "item"
    )


def _with_column(rows: Iterator[Row], names: list[str], name: str, values: Sequence[object]) -> Iterator[Row]:
    index = None
    for number, cells in rows:
        if index is None:  # only now are the first record's names known
            place = find(name, names)
            index = place.at if place else len(names)
            names[index : index + 1] = names[index : index + 1] or [name]
        row = [*cells, *[None] * (len(names) - len(cells))]
        row[index] = plain_cell(values[number])
        yield number, row
