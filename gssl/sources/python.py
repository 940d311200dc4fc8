"""A table from a DataFrame, a list of texts or a list of mappings."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

from gssl.errors import InputError
from gssl.sources.columns import Column, Table, folded, locate
from gssl.sources.records import read_records


def python_table(data: Any, columns: Sequence[Column], labels: Any, ids: Any) -> Table:
    """`labels` and `ids` go by position, in place of the data's own. Without ids, even a blank text keeps its row."""
    if hasattr(data, "columns"):
        table, length = _from_frame(data, columns), len(data)
    else:
        items = _as_list(data, "The documents")
        has_fields = any(isinstance(item, Mapping) for item in items[:1])
        records = items if has_fields else ({"text": item} for item in items)
        table, length = read_records(enumerate(records), columns, "item", keep_empty=True), len(items)
    for place, (values, what) in enumerate([(ids, "ids"), (labels, "labels")]):
        if values is not None:
            given = _as_list(values, f"The {what}")
            if len(given) != length:
                raise InputError(f"There are {length:,} documents but {len(given):,} {what}. Give one for each.")
            table.names.append(columns[place].name)
            table = replace(table, rows=_with_column(table.rows, place, given))
    return table


def _as_list(values: Any, what: str) -> list[Any]:
    if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise InputError(f"{what} must be in a list or another sequence, not a {type(values).__name__}.")
    return list(values)


def _from_frame(frame: Any, columns: Sequence[Column]) -> Table:
    index_name = getattr(getattr(frame, "index", None), "name", None)
    if index_name is not None and folded(index_name) not in map(folded, frame.columns):
        frame = frame.reset_index()
    names = list(frame.columns)
    values = [[None] * len(frame) if place is None else frame[names[place]] for place in locate(columns, names)]
    return Table([str(name) for name in names], enumerate(zip(*values, strict=True)), "item")


def _with_column(
    rows: Iterator[tuple[int, Sequence[object]]], place: int, values: Sequence[object]
) -> Iterator[tuple[int, Sequence[object]]]:
    return ((number, [*cells[:place], values[number], *cells[place + 1 :]]) for number, cells in rows)
