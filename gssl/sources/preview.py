"""A file's first rows, with a guess at what each column is for."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

from gssl.errors import InputError
from gssl.sources.cells import spelled
from gssl.sources.columns import Columns, Place, find_all
from gssl.sources.formats import open_table
from gssl.sources.header import HEADER_SEARCH_ROWS, SeveralSheets, folded, headerless_advice, numbered_names
from gssl.sources.reading import naming

ROWS = 6
COLUMNS = 200
CELL = 120  # characters

Role = Literal["text", "id", "label", "link"]

_USUAL_NAMES: dict[Role, str] = {
    "id": r"(.*[ _.]|response)?(id|no\.?|nr\.?|number|key|#)",
    "label": r"(gssl_)*(label|class|category|topic|intent|tag)s?",
}


class Column(NamedTuple):
    """One column of a preview: its name, the role that is guessed for it, and the start of its first cells."""

    name: str
    role: Role | None
    cells: list[str]


class Preview(NamedTuple):
    """The start of a file, from which a user can choose its sheet and columns before loading it."""

    columns: list[Column]
    sheets: Sequence[str]  # the one shown first
    no_header: bool  # it was read as having none
    seems_headerless: bool


def preview(path: Path, remembered: Columns, options: Mapping[str, Any]) -> Preview:
    """Read the first rows of the file at `path`, and guess each column's role.

    `remembered` holds the corpus's columns, and `options` the keywords of `read`. The file may be cut short, so a fault
    past its first row ends the preview and is left for the load to find.
    """
    rows: list[Sequence[Any]] = []
    with naming(path):
        try:
            with open_table(path, Columns.asked(options).sought(remembered), options) as table:
                rows += [cells for _, cells in islice(table.rows, 1)]
                with suppress(InputError):
                    rows.extend(cells for _, cells in islice(table.rows, HEADER_SEARCH_ROWS))
        except SeveralSheets as several:
            return preview(path, remembered, {**options, "sheet": several.names[0]})
    places = [place for i, name in enumerate(table.names) for place in _leaves(Place(name, i), rows)][:COLUMNS]
    cells = {place: [spelled(place.cell(row))[1] for row in rows] for place in places}
    roles = _roles(cells, table.names, table.texts, remembered)
    columns = [
        Column(column.name, roles.get(column), [cell[:CELL] for cell in cells[column][:ROWS]]) for column in places
    ]
    no_header = table.names == numbered_names(len(table.names))
    is_known = no_header or Columns().sought(remembered).names & set(map(folded, table.names))
    return Preview(
        columns,
        table.sheets,
        no_header,
        bool(table.has_header and not is_known and headerless_advice(table.names, rows)),
    )


def _leaves(place: Place, rows: Sequence[Sequence[Any]]) -> list[Place]:
    cells = map(place.cell, rows)
    keys = dict.fromkeys(key for cell in cells if isinstance(cell, dict) for key in cell)
    return [Place(f"{place.name}.{key}", place.at, (key,)) for key in keys] or [place]


def _could_be_ids(cells: list[str]) -> bool:
    return all(cells) and len(set(cells)) == len(cells)


def _roles(
    cells: Mapping[Place, list[str]], names: list[str], usual_texts: Sequence[str], remembered: Columns
) -> dict[Place, Role]:
    """Guess the columns' roles: as the corpus remembers them, or else by their names.

    The texts are the longest cells.
    """
    roles: dict[Place, Role] = {place: "link" for name in remembered.links for place in find_all(name, names)}
    texts = [place for name in remembered.texts for place in find_all(name, names)]
    texts = texts or [place for name in usual_texts for place in find_all(name, names)]
    texts = texts or sorted(cells, key=lambda place: -sum(map(len, cells[place])))[:1]
    roles |= dict.fromkeys(texts, "text")
    known_names: dict[Role, str | None] = {"id": remembered.id, "label": remembered.label}
    for role, known in known_names.items():
        free = [place for place in cells if place not in roles and not (known == "" and place.name in remembered.names)]
        if role == "id":  # a corpus without ids must not gain any by a guess
            may_have_ids = known or not remembered.names
            free = [place for place in free if may_have_ids and _could_be_ids(cells[place])]
        found = [
            place
            for name in (known, f"gssl_{role}", role)
            for place in free
            if folded(place.name) == folded(name or "?")
        ]
        found += [place for place in free if re.fullmatch(_USUAL_NAMES[role], folded(place.name))]
        roles |= dict.fromkeys(found[:1], role)
    return roles
