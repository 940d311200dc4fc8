"""Labels for documents or words that are already stored."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from gssl.errors import InputError, some
from gssl.sources.collect import Documents, key_cell, naming_row, read_rows
from gssl.sources.columns import Columns, Place, find, require
from gssl.sources.header import Sought, Table, folded
from gssl.sources.label_cells import LabelCells
from gssl.sources.own_output import ResultColumns, Returned
from gssl.sources.values import MAX_TEXT, as_category, as_id
from gssl.text.tags import listed, parts


@dataclass(frozen=True)
class LabelRows:
    """By id or word. None clears a label."""

    labels: dict[str, str | None]
    returned: Mapping[str, Returned] = field(default_factory=dict)  # the rows of gssl's own output, not in `labels`
    file: str | None = None
    tags: bool = False  # they show that a document may have several labels

    @classmethod
    def of(cls, documents: Documents) -> "LabelRows":
        """As in a load, an empty cell of the user's sheet says nothing."""
        rows = enumerate(zip(documents.ids, documents.labels, strict=True))
        labels: dict[str, str | None]
        labels = {name: label for row, (name, label) in rows if label and row not in documents.returned}
        returned = {documents.ids[row]: said for row, said in documents.returned.items()}
        return cls(labels, returned, documents.file, documents.tags)

    @property
    def own(self) -> dict[str, str | None]:
        """With the returned rows that show by themselves that their label is the user's."""
        return self.labels | {name: row.own_label for name, row in self.returned.items() if row.own_label}


def sought_for_labels(key: str, asked: Columns, remembered: Columns) -> Sought:
    sheet = [[*([remembered.id] if remembered.id else remembered.texts), remembered.label or "label"]]
    return Sought([[key, "label"], *sheet * bool(remembered.texts)], headerless=asked.no_header)


def is_sheet(names: list[str], remembered: Columns) -> bool:
    """Whether a file of labels has the corpus's own columns, and not just `id` and `label`."""
    keys = [remembered.id] if remembered.id and find(remembered.id, names) else []
    if keys and (keys[0], remembered.label or "label") == ("id", "label"):
        return False
    has_texts = bool(remembered.texts) and all(find(name, list(set(names))) for name in remembered.texts)
    return has_texts and (
        bool(keys) or not find("id", names) or (remembered.id == "" and "id" in map(folded, remembered.names))
    )


def collect_labels(table: Table, key: str, asked: Columns, remembered: Columns, classes: Collection[str]) -> LabelRows:
    """`classes` are the corpus's."""
    if table.has_header:
        _places(table.names, key, asked, remembered)
    if not (rows := read_rows(table)):
        return LabelRows({})
    keys, values = _places(table.names, key, asked, remembered)
    results = ResultColumns.find(table.names, (row[1] for row in rows), (), True) if key == "id" else None
    label_cells = LabelCells(table, asked, remembered, classes)
    labels: dict[str, str | None] = {}
    returned = {}
    for number, cells in rows:
        with naming_row(table, number):
            cell, label = key_cell(keys, cells, table), label_cells.clean(key_cell(values, cells, table))
            name = as_id(cell) if key == "id" else as_category(cell, MAX_TEXT, key)
            if label and not name:
                raise InputError(f"The label {listed(label)!r} has no {key}. Add one, or remove the label.")
            if key == "word" and len(parts(label)) > 1:
                raise InputError(f"The word {name!r} is given to {some(parts(label))}. A seed word has one class.")
            if name and results and (row := results.returned(cells, label, label_cells.as_written)):
                returned[name] = row
            elif name and labels.setdefault(name, label) != label:
                both = some([listed(labels[name] or ""), listed(label or "")])
                raise InputError(f"The {key} {some([name])} comes twice, with the labels {both}. Keep one.")
    # Only in a file's column could a value stand for no label.
    meant = label_cells.finish(labels.values(), look_for_marks=not (table.in_memory or results) and key == "id")
    returned = {name: row for name, row in returned.items() if name not in labels}
    return LabelRows({name: meant[label] for name, label in labels.items()}, returned, tags=label_cells.tags)


def _places(names: list[str], key: str, asked: Columns, remembered: Columns) -> tuple[Place, Place]:
    if asked.no_header and len(names) == 2:
        return Place(key, 0), Place("label", 1)
    remedy = f"Start the file with a header that names the columns {key} and label, or if it has just those two, add "
    remedy += "--no-header."
    keys = key == "id" and find(remembered.id, names) or require(key, names, remedy)
    return keys, key == "id" and find(remembered.label, names) or require("label", names, remedy)
