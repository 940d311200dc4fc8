"""Labels for documents or words that are already stored."""

from gssl.errors import InputError, some
from gssl.sources.columns import Table
from gssl.sources.values import MAX_TEXT, Classes, as_category, as_id


def collect_labels(table: Table, key: str) -> dict[str, str | None]:
    labels: dict[str, str | None] = {}
    classes = Classes()
    for number, (cell, value) in table.rows:
        try:
            name = as_id(cell) if key == "id" else as_category(cell, MAX_TEXT, key)
            label = classes.clean(value)
            if label and not name:
                raise InputError(f"The label {label!r} has no {key}. Add one, or remove the label.")
            if name and labels.setdefault(name, label) != label:
                both = some([labels[name] or "", label or ""])
                raise InputError(f"The {key} {some([name])} comes twice, with the labels {both}. Keep one.")
        except InputError as error:
            raise InputError(f"{table.unit.capitalize()} {number}: {error}") from None
    classes.finish()
    return labels
