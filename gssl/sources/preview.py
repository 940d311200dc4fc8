"""A file's first rows, with a guess at what each column is for."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

from gssl.errors import InputError
from gssl.sources.cells import spelled
from gssl.sources.columns import Columns, LabelPlaces, Place, find_all
from gssl.sources.formats import open_table
from gssl.sources.header import (
    HEADER_SEARCH_ROWS,
    SeveralSheets,
    Table,
    folded,
    headerless_advice,
    is_blank,
    numbered_names,
)
from gssl.sources.own_output import ResultColumns
from gssl.sources.reading import naming

ROWS = 6
COLUMNS = 200
CELL = 120  # characters
READ_CELLS = 2_000_000  # in which to look for repeated ids; a later repeat is left for the load to find

Role = Literal["text", "id", "label", "parent", "link", "embedding"]
Rows = Sequence[Sequence[Any]]

_USUAL_NAMES: dict[Role, str] = {
    "id": r"(.*[ _.]|response)?(id|no\.?|nr\.?|number|key|#)",
    "label": r"(gssl_)*(label|class|category|topic|intent|tag|sub[ _-]?(theme|category|topic|code))s?",
    "parent": r"gssl_parent|theme|category|topic",
}


class Column(NamedTuple):
    """One column of a preview: its name, the role that is guessed for it, and the start of its first cells."""

    name: str
    role: Role | None
    cells: list[str]
    usual_role: Role | None  # the role that a load gives it, unless it is told otherwise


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
                    rows.extend(cells for _, cells in islice(table.rows, READ_CELLS // (len(table.names) + 10)))
        except SeveralSheets as several:
            return preview(path, remembered, {**options, "sheet": several.names[0]})
    first_rows = rows[: HEADER_SEARCH_ROWS + 1]
    places = [place for i, name in enumerate(table.names) for place in _leaves(Place(name, i), first_rows)][:COLUMNS]
    roles = _roles(places, rows, table, remembered)
    usual_roles = _usual_roles(places, remembered)
    columns = []
    for place in places:
        shown = [cell[:CELL] for cell in _cells(place, rows[:ROWS])]
        columns.append(Column(place.name, roles.get(place), shown, usual_roles.get(place)))
    no_header = table.names == numbered_names(len(table.names))
    is_known = no_header or Columns().sought(remembered).names & set(map(folded, table.names))
    return Preview(
        columns,
        table.sheets,
        no_header,
        bool(table.has_header and not is_known and headerless_advice(table.names, first_rows)),
    )


def _leaves(place: Place, rows: Sequence[Sequence[Any]]) -> list[Place]:
    cells = map(place.cell, rows)
    objects = (item for cell in cells for item in (cell if isinstance(cell, list) else [cell]))
    keys = dict.fromkeys(key for item in objects if isinstance(item, dict) for key in item)
    return [Place(f"{place.name}.{key}", place.at, (key,)) for key in keys] or [place]


def _cells(place: Place, rows: Rows) -> list[str]:
    return [spelled(place.cell(row))[1].strip() for row in rows]


def _roles(places: list[Place], rows: Rows, table: Table, remembered: Columns) -> dict[Place, Role]:
    """Guess the columns' roles: as the corpus remembers them, or else by their names and their cells."""
    roles: dict[Place, Role] = {place: "link" for name in remembered.links for place in find_all(name, table.names)}
    roles |= dict.fromkeys(find_all(remembered.embedding or "", table.names), "embedding")
    first_rows = rows[: HEADER_SEARCH_ROWS + 1]
    worded = [place for place in places if not any(isinstance(place.cell(row), list) for row in first_rows)]
    longest = sorted(worded or places, key=lambda place: -sum(map(len, _cells(place, first_rows))))[:1]
    texts = [place for name in remembered.texts for place in find_all(name, table.names)]
    texts = texts or [place for name in table.texts for place in find_all(name, table.names)] or longest
    roles |= dict.fromkeys(texts, "text")

    free = [place for place in places if place not in roles]
    with_text = [row for row in rows if not is_blank(place.cell(row) for place in texts)]
    ids = _named_like("id", free, remembered)
    if remembered.names:  # ids that differ from the stored ones would add every document again
        ids = [
            place
            for place in ids
            if remembered.id and (_is_called(place, remembered.id) or _is_unique(place, with_text))
        ]
    else:
        ids = [place for place in ids if _is_unique(place, with_text)]
    roles |= dict.fromkeys(ids[:1], "id")

    free = [place for place in places if place not in roles]
    if find_all(remembered.label or "", table.names) and len(remembered.label_names) > 1:
        found = LabelPlaces.of(table.names, Columns(), remembered)
        return roles | {place: "parent" if place is found.parent else "label" for place in found.all}
    labels = [*_filled_by_gssl(free, rows, table.names), *_named_like("label", free, remembered)]
    labels.sort(key=lambda place: not _is_called(place, remembered.label))
    subthemes = [place for place in labels if folded(place.name).startswith("sub")]
    parents = [place for place in free if re.fullmatch(_USUAL_NAMES["parent"], folded(place.name))]
    if subthemes and parents and not remembered.label:
        return roles | {subthemes[0]: "label", parents[0]: "parent"}
    return roles | dict.fromkeys(labels[:1], "label")


def _usual_roles(places: list[Place], remembered: Columns) -> dict[Place, Role]:
    """Return the columns that a load may take for the ids or the labels without being told to."""
    known: dict[Role, str | None] = {"id": remembered.id, "label": remembered.label}
    only_remembered: list[tuple[Role, str | None]] = [
        ("parent", remembered.parent),
        ("embedding", remembered.embedding),
    ]
    only_remembered += [("link", name) for name in remembered.links]
    return {place: role for role, name in only_remembered for place in places if _is_called(place, name)} | {
        place: role
        for role, name in known.items()
        for place in _named_like(role, places, remembered)
        if _is_called(place, name) or folded(place.name) in (role, f"gssl_{role}")
    }


def _named_like(role: Role, places: list[Place], remembered: Columns) -> list[Place]:
    """Return the columns whose names suit the role "id" or "label", the likeliest first."""
    known = remembered.id if role == "id" else remembered.label
    if known == "":  # the user has said that none of the corpus's columns has this role
        places = [place for place in places if place.name not in remembered.names]
    exact = [place for name in (known, f"gssl_{role}", role) for place in places if _is_called(place, name)]
    return exact + [place for place in places if re.fullmatch(_USUAL_NAMES[role], folded(place.name))]


def _is_called(place: Place, name: str | None) -> bool:
    return bool(name) and folded(place.name) == folded(name)


def _is_unique(place: Place, rows: Rows) -> bool:
    """Say whether the column could hold ids: no cell is empty, and none comes twice."""
    cells = _cells(place, rows)
    return all(cells) and len(set(cells)) == len(cells)


def _filled_by_gssl(places: list[Place], rows: Rows, names: list[str]) -> list[Place]:
    """In a sheet that gssl wrote, return its column of labels: the one that most often repeats the best guess."""
    results = ResultColumns.find(names, rows, None, (), is_expected=False)
    if not (results and results.best_guess):
        return []
    guesses = _cells(results.best_guess, rows)
    repeats = {
        place: sum(cell == guess != "" for cell, guess in zip(_cells(place, rows), guesses, strict=True))
        for place in places
        if place.at not in results.places
    }
    best = max(repeats, key=repeats.__getitem__, default=None)
    return [best] if best and repeats[best] else []
