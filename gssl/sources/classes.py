"""Classes that are named by themselves, each perhaps with a description and a parent."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any, NamedTuple

from gssl.errors import InputError, some
from gssl.labels.frame import CodeFrame, Pair
from gssl.labels.spelling import check_class_count, class_key
from gssl.limits import NONE
from gssl.sources.collect import read_rows
from gssl.sources.columns import Place, find, require
from gssl.sources.formats import open_table
from gssl.sources.header import Sought, Table, folded
from gssl.sources.label_columns import key_cell
from gssl.sources.reading import naming
from gssl.sources.values import MAX_LABEL, as_category

MAX_DESCRIPTION = 2000

ClassSource = Mapping[Any, Any] | Sequence[Any] | str | PathLike[str]

_NAMES = "class", "name", "label", "tag", "category"


class NamedClass(NamedTuple):
    """One row of a list of classes."""

    name: str
    description: str  # "" for none
    parent: str | None = None


def read_classes(source: ClassSource) -> list[NamedClass]:
    """Return the classes in a list of names, a mapping from names to descriptions, or a file.

    A file may also have a column `parent`, and the same name under several parents.
    """
    if isinstance(source, str | PathLike):
        sought = Sought([[name] for name in _NAMES], ["description", "parent"])
        with naming(source) as place, open_table(place, sought, {}) as table:
            return _collected(table)
    if not isinstance(source, Iterable):
        raise InputError(f"Classes are names, or a mapping to descriptions, not a {type(source).__name__}.")
    rows = source.items() if isinstance(source, Mapping) else ((name, None) for name in source)
    return _collected(Table(["class", "description"], enumerate(rows, 1), "class"))


def read_parents(parents: Mapping[Any, Any]) -> dict[str, str | None]:
    """Check a mapping from each class to its parent, or to None for no parent."""
    if not isinstance(parents, Mapping):
        raise InputError(f"Give the parents as {{class: parent}}, not as a {type(parents).__name__}.")
    found = {}
    for typed_name, typed_parent in parents.items():
        name = as_category(typed_name, MAX_LABEL, "class")
        parent = as_category(typed_parent, MAX_LABEL, "parent")
        if not name or NONE in (class_key(name), class_key(parent or "")):
            raise InputError(f"Each class and parent needs a name, other than {NONE}.")
        found[name] = parent
    return found


def in_frame(classes: Sequence[NamedClass], frame: CodeFrame) -> tuple[dict[str, str], CodeFrame]:
    """Return each class's description by its name in the corpus, and the corpus's `frame` with these classes."""
    frame = frame.with_pairs((Pair(each.parent, each.name) for each in classes if each.parent), may_move=True)
    described = {}
    for name, description, parent in classes:
        described[(parent and frame.find(Pair(parent, name))) or name] = description
    return described, replace(frame, names=[*frame.names, *described])


def _collected(table: Table) -> list[NamedClass]:
    rows = list(read_rows(table))
    if (table.names, table.unit) == (["text", "label"], "line"):  # a name on each line
        name_column = Place("class", 0)
        rows = rows[1:] if rows and folded(rows[0][1][0]) == "class" else rows
    else:
        usual = next((name for name in _NAMES if find(name, table.names)), "class")
        name_column = require(
            usual, table.names, "Start the file with a header that names the columns class and description."
        )
    description_column = find("description", table.names)
    parent_column = find("parent", table.names)
    found: dict[tuple[str, str], NamedClass] = {}
    for number, cells in rows:
        with table.naming_row(number):
            name = as_category(key_cell(name_column, cells, table), MAX_LABEL, "class")
            text = as_category(key_cell(description_column, cells, table), MAX_DESCRIPTION, "description") or ""
            parent = as_category(key_cell(parent_column, cells, table), MAX_LABEL, "parent")
            if parent and not name:  # the row of a theme
                name, parent = parent, None
            if not name and text:
                raise InputError(f"The description {some([text])} has no class. Name it, or remove the row.")
            if not name:
                continue
            key = class_key(parent or ""), class_key(name)
            if NONE in key:
                raise InputError(f"{NONE} means none of the classes, and is always there.")
            if found.setdefault(key, NamedClass(name, text, parent)).description != text:
                raise InputError(f"The class {name!r} comes twice, with different descriptions. Keep one.")
    check_class_count([each.name for each in found.values()])
    return list(found.values())
