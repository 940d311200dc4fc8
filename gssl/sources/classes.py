"""Classes that are named by themselves, each with a description or without."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any

from gssl.errors import InputError, some
from gssl.labels.spelling import check_class_count, class_key
from gssl.limits import NONE
from gssl.sources.collect import key_cell, naming_row, read_rows
from gssl.sources.columns import Place, find, require
from gssl.sources.formats import open_table
from gssl.sources.header import Sought, Table, folded
from gssl.sources.reading import naming
from gssl.sources.values import MAX_LABEL, as_category

MAX_DESCRIPTION = 2000

ClassSource = Mapping[Any, Any] | Sequence[Any] | str | PathLike[str]

_NAMES = "class", "name", "label", "tag", "category"


def read_classes(source: ClassSource) -> dict[str, str]:
    """Return each class's description by its name, with "" for none.

    `source` is a list of names, a mapping from names to descriptions, or a file of either.
    """
    if isinstance(source, str | PathLike):
        with (
            naming(source) as place,
            open_table(place, Sought([[name] for name in _NAMES], ["description"]), {}) as table,
        ):
            return _collected(table)
    if not isinstance(source, Iterable):
        raise InputError(f"Classes are names, or a mapping to descriptions, not a {type(source).__name__}.")
    rows = source.items() if isinstance(source, Mapping) else ((name, None) for name in source)
    return _collected(Table(["class", "description"], enumerate(rows, 1), "class"))


def _collected(table: Table) -> dict[str, str]:
    rows = list(read_rows(table))
    if (table.names, table.unit) == (["text", "label"], "line"):  # a name on each line
        name_column = Place("class", 0)
        description_column = None
        rows = rows[1:] if rows and folded(rows[0][1][0]) == "class" else rows
    else:
        usual = next((name for name in _NAMES if find(name, table.names)), "class")
        name_column = require(
            usual, table.names, "Start the file with a header that names the columns class and description."
        )
        description_column = find("description", table.names)
    found: dict[str, tuple[str, str]] = {}
    for number, cells in rows:
        with naming_row(table, number):
            name = as_category(key_cell(name_column, cells, table), MAX_LABEL, "class")
            text = as_category(key_cell(description_column, cells, table), MAX_DESCRIPTION, "description") or ""
            if not name and text:
                raise InputError(f"The description {some([text])} has no class. Name it, or remove the row.")
            if name and class_key(name) == NONE:
                raise InputError(f"{NONE} means none of the classes, and is always there.")
            if name and found.setdefault(class_key(name), (name, text))[1] != text:
                raise InputError(f"The class {name!r} comes twice, with different descriptions. Keep one.")
    classes = dict(found.values())
    check_class_count(classes)
    return classes
