"""A table's rows to checked documents."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from gssl.errors import InputError, some
from gssl.progress import note, stage
from gssl.sources.columns import Column, Table, folded
from gssl.sources.identity import ids_from_texts
from gssl.sources.spool import SpooledTexts
from gssl.sources.values import MAX_LABEL, MAX_LINK, MAX_TEXT, Classes, as_category, as_id, as_text, within

_PROGRESS_ROWS = 5000


@dataclass(frozen=True)
class Documents:
    """Parallel columns in input order. Ids are unique, and every string is valid Unicode within the limits."""

    ids: list[str]
    texts: Sequence[str]
    labels: list[str | None]
    links: Mapping[str, list[str | None]] = field(default_factory=dict)  # per linked column, each row's value


def document_columns(options: Mapping[str, Any]) -> list[Column]:
    """The columns in the order that `collect` takes their cells: id, label, texts, links."""
    id_column, label_column = options.get("id_column"), options.get("label_column")
    return [
        Column(id_column or "id", bool(id_column), "Name the column of ids with --id-column."),
        Column(label_column or "label", bool(label_column), "Name the column of labels with --label-column."),
        *(
            Column(name, True, "Name the column of texts with --text-column.", is_text=True)
            for name in _distinct(options.get("text_column")) or ["text"]
        ),
        *(
            Column(within(name, MAX_LABEL, "linked column's name"), True, "Give --link one of these.")
            for name in _distinct(options.get("link"))
        ),
    ]


def _distinct(names: str | Sequence[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else list(dict.fromkeys(map(str, names or ())))


def collect(table: Table, columns: Sequence[Column]) -> Documents:
    """Read and check every row. Only the texts stay out of memory."""
    first_link = 2 + sum(column.is_text for column in columns)
    ids: list[str] = []
    labels: list[str | None] = []
    links: dict[str, list[str | None]] = {column.name: [] for column in columns[first_link:]}
    linked = list(enumerate(links.values(), first_link))
    without_id: list[int] = []
    classes = Classes()

    @lru_cache(maxsize=1 << 16)  # rows of one group then share one string
    def link_value(spelling: str) -> str | None:
        return as_category(spelling, MAX_LINK, "link value")

    def texts() -> Iterator[str]:
        with stage("Reading") as advance:
            for number, cells in table.rows:
                try:
                    name, label, text = as_id(cells[0]), classes.clean(cells[1]), _joined(cells[2:first_link])
                    if not name and not label and not text.strip() and _has(table, columns[0]):
                        continue  # a stray note or a formula filled down, beside the table
                    for place, values in linked:
                        values.append(link_value(as_text(cells[place], "link value")))
                except InputError as error:
                    raise InputError(f"{table.unit.capitalize()} {number}: {error}") from None
                if not name and len(without_id) < 10:
                    without_id.append(number)
                ids.append(name)
                labels.append(label)
                yield text
                if len(ids) % _PROGRESS_ROWS == 0:
                    advance(_PROGRESS_ROWS)

    spooled = SpooledTexts(texts())
    if not ids:
        raise InputError("There are no documents in it. Give at least one text.")
    classes.finish()
    _note_unused(table, columns)
    if not any(text.strip() for text in spooled):
        note("Every text is blank. If another column holds the texts, name it with --text-column.")
    if not any(ids) and not columns[0].required:
        return Documents(ids_from_texts(spooled, [labels, *links.values()]), spooled, labels, links)
    if without_id:
        raise InputError(
            f"The column {columns[0].name!r} is empty in {table.unit} {some(without_id)}. Give every document an id, "
            "or remove the column to get ids from the texts."
        )
    if len(set(ids)) < len(ids):
        repeated = (name for name, count in Counter(ids).items() if count > 1)
        raise InputError(
            f"Duplicate ids: {some(repeated)}. Give each document its own id, or name another column with --id-column."
        )
    return Documents(ids, spooled, labels, links)


def _joined(cells: Sequence[object]) -> str:
    if len(cells) == 1:
        text = as_text(cells[0], "text")
    else:
        text = "\n\n".join(part for cell in cells if (part := as_text(cell, "text")).strip())
    return within(text, MAX_TEXT, "text", "Split it into several documents.")


def _has(table: Table, column: Column) -> bool:
    return folded(column.name) in map(folded, table.names)


def _note_unused(table: Table, columns: Sequence[Column]) -> None:
    used = {"", *(folded(column.name) for column in columns)}
    others = [name for name in table.names if folded(name) not in used]
    if others and not _has(table, columns[1]):
        note(f"There is no column 'label'. If one of {some(others)} holds labels, name it with --label-column.")
