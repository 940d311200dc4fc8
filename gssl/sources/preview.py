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
    name: str
    role: Role | None
    cells: list[str]


class Preview(NamedTuple):
    columns: list[Column]
    sheets: Sequence[str]  # the one shown first
    no_header: bool  # it was read as having none
    seems_headerless: bool


def preview(path: Path, remembered: Columns, options: Mapping[str, Any]) -> Preview:
    """The file may be cut short, so a fault past its first row ends the preview and is left for the load to find."""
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
    columns = [Column(p.name, roles.get(p), [cell[:CELL] for cell in cells[p][:ROWS]]) for p in places]
    no_header = table.names == numbered_names(len(table.names))
    is_known = no_header or Columns().sought(remembered).names & set(map(folded, table.names))
    return Preview(
        columns,
        table.sheets,
        no_header,
        bool(table.has_header and not is_known and headerless_advice(table.names, rows)),
    )


def _leaves(place: Place, rows: Sequence[Sequence[Any]]) -> list[Place]:
    keys = dict.fromkeys(key for row in rows if isinstance(cell := place.cell(row), dict) for key in cell)
    return [Place(f"{place.name}.{key}", place.at, (key,)) for key in keys] or [place]


def _roles(
    cells: Mapping[Place, list[str]], names: list[str], usual_texts: Sequence[str], remembered: Columns
) -> dict[Place, Role]:
    """As the corpus remembers them, or else by their names. The texts are the longest cells."""
    roles: dict[Place, Role] = {place: "link" for name in remembered.links for place in find_all(name, names)}
    texts = next(
        filter(
            None, ([p for name in choice for p in find_all(name, names)] for choice in (remembered.texts, usual_texts))
        ),
        [],
    )
    roles |= dict.fromkeys(texts or sorted(cells, key=lambda place: -sum(map(len, cells[place])))[:1], "text")
    known_names: dict[Role, str | None] = {"id": remembered.id, "label": remembered.label}
    for role, known in known_names.items():
        free = [place for place in cells if place not in roles and not (known == "" and place.name in remembered.names)]
        if role == "id":  # a corpus without ids must not gain any by a guess
            free = [
                p
                for p in free
                if (known or not remembered.names) and all(cells[p]) and len(set(cells[p])) == len(cells[p])
            ]
        found = [
            place
            for name in (known, f"gssl_{role}", role)
            for place in free
            if folded(place.name) == folded(name or "?")
        ]
        found += [place for place in free if re.fullmatch(_USUAL_NAMES[role], folded(place.name))]
        roles |= dict.fromkeys(found[:1], role)
    return roles
