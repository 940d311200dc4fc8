"""Records with named fields: Python mappings, and JSON as programs export it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import IO, Any

from gssl.errors import InputError, some
from gssl.sources import label_studio
from gssl.sources.cells import plain_cell
from gssl.sources.columns import find_all
from gssl.sources.header import Row, Sought, Table, folded, is_blank
from gssl.sources.json_values import JsonValues

MAX_FIELDS = 16_384  # as in Excel
_KEY_ORDERS_KEPT = 1000


def read_records(records: Iterable[tuple[int, Any]], unit: str, *, keep_empty: bool = False) -> Table:
    """Return numbered mappings as a table, with a column for each field.

    A record may lack any field, so the table's names are complete only once its rows have been read. `unit` says in
    messages what the numbers count. Blank records are dropped, unless `keep_empty` is set.
    """
    names: list[str] = []

    def places_of(keys: tuple[Any, ...]) -> list[int]:
        """A key in another case is the same column, unless the record has both."""
        own = list(map(str, keys))
        exact = {name: i for i, name in enumerate(names)}
        alike = {folded(name): i for i, name in enumerate(names)}
        taken = {exact[key] for key in own if key in exact}
        places = []
        for key in own:
            place = exact.get(key)
            if place is None:
                place = alike.get(folded(key))
                if place is None or place in taken:
                    place = len(names)
                    names.append(key)
            taken.add(place)
            places.append(place)
        if len(names) > MAX_FIELDS:
            raise InputError(f"The records have more than {MAX_FIELDS:,} different fields. Give one record a document.")
        return places

    def rows() -> Iterator[Row]:
        known: dict[tuple[Any, ...], list[int]] = {}
        for number, record in records:
            if not isinstance(record, (dict, Mapping)):
                raise InputError(f"{unit.capitalize()} {number} holds {some([record])}, which has no named fields.")
            keys = tuple(record)
            if keys not in known:
                if len(known) > _KEY_ORDERS_KEPT:
                    known.clear()
                known[keys] = places_of(keys)
            cells = [None] * len(names)
            try:
                for place, value in zip(known[keys], record.values(), strict=True):
                    cells[place] = plain_cell(value)
            except RecursionError:
                raise InputError(f"{unit.capitalize()} {number} nests too deep.") from None
            if keep_empty or not is_blank(cells):
                yield number, cells

    return Table(names, rows(), unit)


def read_json(text: IO[str], sought: Sought) -> Table:
    """Open JSON `text` as a table.

    It may be JSON Lines, an array of objects, one object that wraps the records or the columns, or an export of Label
    Studio.
    """
    values = iter(JsonValues(text))
    first = list(islice(values, 2))
    first_record = first[0][1] if first else {}
    records = _unpacked(first_record, sought) if len(first) == 1 else None
    if records is not None:
        return read_records(enumerate(records, 1), "record")
    if label_studio.is_task(first_record):
        project = label_studio.Project.of(task for _, task in chain(first, values))
        text.seek(0)
        tasks = ((line, project.with_columns(task)) for line, task in JsonValues(text))
        texts = [name for name, value in first_record["data"].items() if isinstance(value, str)]
        questions = project.questions if len(project.questions) > 1 else ()
        usual_text = f"data.{texts[0] if len(texts) == 1 else 'text'}"
        return replace(read_records(tasks, "line"), texts=(usual_text,), questions=questions)
    return read_records(chain(first, values), "line")


def _unpacked(whole: dict[str, Any], sought: Sought) -> list[Any] | None:
    """The records in a file that is one object, as pandas and many web services write. None if it is one record."""
    cells = [place.cell(list(whole.values())) for names in sought.needed for place in find_all(names[0], list(whole))]
    if "annotations" in whole or not whole or any(isinstance(cell, str | int | float) for cell in cells):
        return None
    names = whole.get("columns")
    rows = whole.get("data")
    if isinstance(names, list) and isinstance(rows, list):
        return [dict(zip(map(str, names), row, strict=False)) if isinstance(row, list) else row for row in rows]
    if all(isinstance(value, dict) for value in whole.values()):
        if not cells and sought.fits(next(iter(whole.values()))):
            return list(whole.values())
        keys = dict.fromkeys(chain.from_iterable(whole.values()))
        return [{name: column.get(key) for name, column in whole.items()} for key in keys]
    lists = [value for value in whole.values() if isinstance(value, list)]
    if cells and len(lists) == len(whole) and len(set(map(len, lists))) == 1:
        return [dict(zip(whole, row, strict=True)) for row in zip(*lists, strict=True)]
    tables = [value for value in lists if value and isinstance(value[0], dict)]
    fitting = [table for table in tables if sought.fits(table[0])] or tables
    return fitting[0] if len(fitting) == 1 else None
