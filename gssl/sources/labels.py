"""Labels for documents or words that are already stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from gssl.errors import InputError, some
from gssl.labels.classes import FROM_FILE, TYPED_NOW, Naming
from gssl.labels.files import Returned
from gssl.labels.frame import CodeFrame
from gssl.labels.label import Label, listed
from gssl.sources.collect import Documents, read_rows
from gssl.sources.columns import Columns, LabelPlaces, Place, find, find_all, require
from gssl.sources.header import Sought, Table, folded
from gssl.sources.label_columns import LabelColumns, key_cell, with_further_tags
from gssl.sources.own_output import ResultColumns
from gssl.sources.values import MAX_TEXT, as_category, as_id


@dataclass(frozen=True)
class LabelRows:
    """Labels by id or by word, of which an empty one clears the stored label."""

    labels: dict[str, Label]
    returned: Mapping[str, Returned] = field(default_factory=dict)  # the rows of gssl's own output, not in `labels`
    file: str | None = None  # its name, without the folder
    location: str | None = None  # equal for each load of one file, and for no other file
    column: str = "label"  # that holds the labels
    has_ids: bool = True  # or else they come from the texts
    tags: bool = False  # they show that a document may have several labels
    parents: Mapping[str, str] = field(default_factory=dict)  # the theme of each sub-theme that is new to the corpus

    @classmethod
    def of(cls, documents: Documents) -> "LabelRows":
        """Take the labels of a sheet in the corpus's own columns. As in a load, an empty cell there clears nothing."""
        labels = {id: label for id, label in documents.plain_labels.items() if label or documents.returned}
        column = documents.sheet.layout.labels.first
        name = column.name if column else ""
        about: dict[str, Any] = {"has_ids": documents.has_ids, "tags": documents.tags, "parents": documents.parents}
        return cls(labels, documents.returned_by_id, column=name, **about)

    @property
    def naming(self) -> Naming:
        """How the classes' names are to be understood.

        A file may be older than a rename or a merge, while what is typed or passed now means the names of today.
        """
        return FROM_FILE if self.file else TYPED_NOW

    @property
    def own(self) -> dict[str, Label]:
        """The labels, with those of the returned rows that show by themselves that their label is the user's."""
        return self.labels | {id: row.own_label for id, row in self.returned.items() if row.own_label}


def sought_for_labels(key: str, asked: Columns, remembered: Columns) -> Sought:
    """Return the columns by which the header of a file of labels is found.

    They are `key` ("id" or "word") and "label", or the corpus's own `remembered` columns.
    """
    sheet = [[*([remembered.id] if remembered.id else remembered.texts), remembered.label or "label"]]
    return Sought([[key, "label"], *sheet * bool(remembered.texts)], headerless=asked.no_header)


def is_sheet(names: list[str], remembered: Columns) -> bool:
    """Say whether a file of labels with the header `names` has the corpus's own columns, not just `id` and `label`."""
    keys = [remembered.id] if remembered.id and find(remembered.id, names) else []
    if keys and (keys[0], remembered.label or "label") == ("id", "label"):
        return False
    has_texts = bool(remembered.texts) and all(find(name, list(set(names))) for name in remembered.texts)
    return has_texts and (
        bool(keys) or not find("id", names) or (remembered.id == "" and "id" in map(folded, remembered.names))
    )


def collect_labels(table: Table, key: str, asked: Columns, remembered: Columns, frame: CodeFrame) -> LabelRows:
    """Read and check a table of labels, each for the document or word in its column `key` ("id" or "word").

    `remembered` and `frame` are the corpus's columns and classes. An id or word that comes twice with different labels
    is refused, unless the corpus's own table has a row for each tag.
    """
    if table.has_header:
        _places(table.names, key, asked, remembered, frame)
    rows = read_rows(table)
    if not rows:
        return LabelRows({})
    key_column, places = _places(table.names, key, asked, remembered, frame)
    own = remembered.names if all(find_all(name, table.names) for name in remembered.names) else ()
    results = (
        ResultColumns.find(table.names, (row[1] for row in rows), places.first, own, True) if key == "id" else None
    )
    if results:
        results.check_enough(has_labels=True, is_expected=True)
    label_columns = LabelColumns(table, rows, places, results, asked, remembered, frame)
    has_tag_rows = key == "id" and remembered.tag_layout.shape == "rows"
    labels: dict[str, Label] = {}
    returned: dict[str, Returned] = {}
    for number, cells in rows:
        with table.naming_row(number):
            cell = key_cell(key_column, cells, table)
            label, row = label_columns.read(cells)
            name = as_id(cell) if key == "id" else as_category(cell, MAX_TEXT, key)
            if label and not name:
                raise InputError(f"The label {listed(label)!r} has no {key}. Add one, or remove the label.")
            if key == "word" and len(label) > 1:
                raise InputError(f"The word {name!r} is given to {some(label)}. A seed word has one class.")
            if not name:
                continue
            if has_tag_rows and (name in labels or name in returned):
                label, row = with_further_tags(labels.pop(name, ()), returned.get(name), label, row)
            if row:
                returned[name] = row
            elif labels.setdefault(name, label) != label:
                both = some([listed(labels[name]) or "", listed(label) or ""])
                raise InputError(f"The {key} {some([name])} comes twice, with the labels {both}. Keep one.")
    # Only in a file's column could a value stand for no label.
    look_for_marks = not (table.in_memory or results) and key == "id"
    final_labels = label_columns.finish(list(labels.values()), look_for_marks=look_for_marks)
    returned = {name: row for name, row in returned.items() if name not in labels}
    labels = {name: final_labels[label] for name, label in labels.items()}
    column = places.labels[0].name
    return LabelRows(labels, returned, column=column, tags=label_columns.cells.tags, parents=label_columns.parents)


def _places(
    names: list[str], key: str, asked: Columns, remembered: Columns, frame: CodeFrame
) -> tuple[Place, LabelPlaces]:
    if asked.no_header and len(names) == 2:
        return Place(key, 0), LabelPlaces([Place("label", 1)])
    remedy = f"Start the file with a header that names the columns {key} and label, or if it has just those two, add "
    remedy += "--no-header."
    if key != "id":
        return require(key, names, remedy), LabelPlaces([require("label", names, remedy)])
    id_column = find(remembered.id, names) or require(key, names, remedy)
    places = LabelPlaces.of(names, asked, replace(remembered, label=remembered.label or None), frame.names)
    return id_column, places if places.labels else LabelPlaces([require("label", names, remedy)])
