"""Labels for documents or words that are already stored."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from gssl.errors import InputError, some
from gssl.labels.classes import FROM_FILE, TYPED_NOW, Naming
from gssl.labels.files import Returned
from gssl.labels.label import Label, listed
from gssl.sources.collect import Documents, key_cell, naming_row, read_rows
from gssl.sources.columns import Columns, Place, find, find_all, require
from gssl.sources.header import Sought, Table, folded
from gssl.sources.label_cells import LabelCells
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

    @classmethod
    def of(cls, documents: Documents) -> "LabelRows":
        """Take the labels of a sheet in the corpus's own columns. As in a load, an empty cell there clears nothing."""
        labels = {id: label for id, label in documents.plain_labels.items() if label or documents.returned}
        column = documents.sheet.layout.label
        name = column.name if column else ""
        return cls(labels, documents.returned_by_id, column=name, has_ids=documents.has_ids, tags=documents.tags)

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


def collect_labels(table: Table, key: str, asked: Columns, remembered: Columns, classes: Collection[str]) -> LabelRows:
    """Read and check a table of labels, each for the document or word in its column `key` ("id" or "word").

    `remembered` and `classes` are the corpus's. An id or word that comes twice with different labels is refused.
    """
    if table.has_header:
        _places(table.names, key, asked, remembered)
    rows = read_rows(table)
    if not rows:
        return LabelRows({})
    key_column, label_column = _places(table.names, key, asked, remembered)
    own = remembered.names if all(find_all(name, table.names) for name in remembered.names) else ()
    results = (
        ResultColumns.find(table.names, (row[1] for row in rows), label_column, own, True) if key == "id" else None
    )
    if results:
        results.check_enough(has_labels=True, is_expected=True)
    label_cells = LabelCells(table, asked, remembered, classes)
    labels: dict[str, Label] = {}
    returned = {}
    for number, cells in rows:
        with naming_row(table, number):
            cell = key_cell(key_column, cells, table)
            label = label_cells.clean(key_cell(label_column, cells, table))
            name = as_id(cell) if key == "id" else as_category(cell, MAX_TEXT, key)
            if label and not name:
                raise InputError(f"The label {listed(label)!r} has no {key}. Add one, or remove the label.")
            if key == "word" and len(label) > 1:
                raise InputError(f"The word {name!r} is given to {some(label)}. A seed word has one class.")
            row = results.returned(cells, label, label_cells.as_written) if name and results else None
            if name and row:
                returned[name] = row
            elif name and labels.setdefault(name, label) != label:
                both = some([listed(labels[name]) or "", listed(label) or ""])
                raise InputError(f"The {key} {some([name])} comes twice, with the labels {both}. Keep one.")
    # Only in a file's column could a value stand for no label.
    final_labels = label_cells.finish(
        list(labels.values()), look_for_marks=not (table.in_memory or results) and key == "id"
    )
    returned = {name: row for name, row in returned.items() if name not in labels}
    labels = {name: final_labels[label] for name, label in labels.items()}
    return LabelRows(labels, returned, column=label_column.name, tags=label_cells.tags)


def _places(names: list[str], key: str, asked: Columns, remembered: Columns) -> tuple[Place, Place]:
    if asked.no_header and len(names) == 2:
        return Place(key, 0), Place("label", 1)
    remedy = f"Start the file with a header that names the columns {key} and label, or if it has just those two, add "
    remedy += "--no-header."
    if key != "id":
        return require(key, names, remedy), require("label", names, remedy)
    id_column = find(remembered.id, names) or require(key, names, remedy)
    label_column = find(remembered.label, names) or require("label", names, remedy)
    return id_column, label_column
