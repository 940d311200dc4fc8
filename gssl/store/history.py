"""The stored history. A change is one or more pieces, and each piece is written with the labels that it sets."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from gssl.labels.classes import Classes
from gssl.labels.history import Cell, Entry
from gssl.store.access import Reader, Run, Writer
from gssl.store.batches import Batch
from gssl.store.nodes import Kind

Action = Literal["label", "rename", "merge", "remove", "declare", "move", "ask", "earlier"]

_LAST = 2**62


class Author(NamedTuple):
    """Who makes a change, and by which way."""

    origin: str  # file, command, python, page or api
    who: str | None = None
    file: str | None = None

    def of_file(self, file: str | None) -> "Author":
        """Return the same person as the author of a load of that file, if there is one."""
        return self._replace(origin="file", file=file) if file else self


class StoredChange(NamedTuple):
    """One step of the history, without its labels."""

    number: int
    time: str
    author: Author
    action: Action
    labels: int  # how many it changed
    kinds: set[Kind]
    pieces: int
    undone: bool
    old: str | None  # the names of the classes at that time, unless the action is `label`
    new: str | None  # or for the action `ask`, the teacher
    classes_before: Classes  # those that it altered, as they were
    only: tuple[str, Entry] | None  # the id or word with its entry, if it changed a single label


class PieceOutline(NamedTuple):
    """What an undo must know of a piece before it restores the labels."""

    place: int
    words: list[str]  # none, if it is a piece of documents
    class_ids: list[int]


def now() -> str:
    """Return the time in UTC, as the history stores it."""
    return datetime.now(UTC).isoformat(timespec="seconds")


def entry_properties(entries: Mapping[str, Entry]) -> dict[str, Any]:
    """Return the properties of a piece that holds these entries, which are by id or by word."""
    rows = [[entry.node, entry.before, entry.after, *(entry.cell or ())] for entry in entries.values()]
    return {
        "keys": list(entries),
        "entries": json.dumps(rows, ensure_ascii=False, separators=(",", ":")),
        "labels": len(entries),
        "class_ids": sorted({id for entry in entries.values() for id in entry.before + entry.after}),
    }


def entries_of(run: Run, kind: Kind, keys: Collection[str]) -> dict[str, list[Entry]]:
    """Return the entries of the documents with these ids, or of these words, the oldest first."""
    wanted = set(keys)
    found = defaultdict(list)
    for (piece,) in run("history.with_keys", kind=kind, keys=list(keys) if len(keys) <= Batch.nodes else None):
        for key, entry in _entries_in(piece, wanted):
            found[key].append(entry)
    return dict(found)


def stored_changes(
    reader: Reader, limit: int | None = None, *, first: int = 0, last: int | None = None, standing: bool = False
) -> list[StoredChange]:
    """Return the changes from number `first` to `last`, the newest first. `standing` ones can be undone."""
    bounds = {"first": first, "last": _LAST if last is None else last, "limit": limit or _LAST}
    return [_change(*row) for row in reader.rows("history.newest", standing=standing, numbers=None, **bounds)]


def changes_numbered(reader: Reader, numbers: Iterable[int]) -> list[StoredChange]:
    """Return these changes and all changes of classes, the newest first."""
    bounds = {"first": 0, "last": _LAST, "limit": _LAST}
    return [_change(*row) for row in reader.rows("history.newest", standing=False, numbers=list(numbers), **bounds)]


def pieces_of(reader: Reader, number: int) -> list[PieceOutline]:
    """Return the pieces of a change, in their order."""
    return [PieceOutline(*row) for row in reader.rows("history.pieces", number=number)]


def number_of(reader: Reader, key: str) -> int | None:
    """Return the number of the change with that key, or None if it altered nothing or never came."""
    return reader.value("history.number_of", key=key)


def forget_changes(writer: Writer) -> None:
    """Delete the whole history."""
    while writer.write("history.delete_some"):
        pass


def _entries_in(piece: Mapping[str, Any], wanted: Collection[str]) -> Iterable[tuple[str, Entry]]:
    for key, (node, before, after, *said) in zip(piece["keys"], json.loads(piece["entries"]), strict=True):
        if key in wanted:
            cell = _cell(*said) if said else None
            times = piece["number"], piece["made_at"], piece["undone_at"]
            yield key, Entry(node, tuple(before), tuple(after), cell, *times)


def _cell(file: str, label: list[str], written: list[str] | None) -> Cell:
    return Cell(file, tuple(label), None if written is None else tuple(written))


def _change(number: int, labels: int, kinds: list[Kind], pieces: int, first: Mapping[str, Any]) -> StoredChange:
    is_single = labels == 1 and first["entries"]
    return StoredChange(
        number=number,
        time=first["time"],
        author=Author(*(first[name] for name in Author._fields)),
        action=first["action"],
        labels=labels,
        kinds=set(kinds),
        pieces=pieces,
        undone=first["undone_at"] is not None,
        old=first["old"],
        new=first["new"],
        classes_before=Classes.from_json(first["classes_before"] or "[]"),
        only=next(iter(_entries_in(first, first["keys"])), None) if is_single else None,
    )
