"""Changing given labels. Each transaction stores a piece of the change beside the labels that it sets."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import Any, Literal, NamedTuple
from uuid import uuid4

from gssl.checks import NONE
from gssl.store.access import Reader, Run, Writer
from gssl.store.batches import even_spans
from gssl.store.labels import class_sizes
from gssl.store.ledger import Ledger
from gssl.store.nodes import Kind
from gssl.text.class_names import check_class_count, spellings
from gssl.text.tags import as_label, listed, parts

Action = Literal["label", "rename", "merge", "remove", "declare", "earlier"]
Labels = Mapping[str, str | None]

_LAST = 2**62
_REPEATED_WITHIN = 10_000  # changes


class Author(NamedTuple):
    origin: str  # file, command, python, page or api
    who: str | None = None
    file: str | None = None

    def of_file(self, file: str | None) -> "Author":
        return self._replace(origin="file", file=file) if file else self


class Entry(NamedTuple):
    """A stored change. `key`, `before` and `after` are those of its first label, or of the one asked for."""

    number: int
    time: str
    author: Author
    action: Action
    labels: int
    kinds: set[Kind]
    undone: bool
    old: str | None  # the class, unless the action is `label`
    new: str | None
    key: str | None
    before: str | None
    after: str | None


class _Node(NamedTuple):
    handle: str
    id: int
    label: str | None
    file_label: str | None


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass
class Change:
    """One step of the history, however many transactions it takes. One that alters nothing leaves no trace."""

    reader: Reader
    author: Author
    action: Action = "label"
    old: str | None = None
    new: str | None = None
    key: str = field(default_factory=lambda: uuid4().hex)  # the same change, sent again, is not made again
    number: int | None = None
    changed: int = 0
    refused: dict[str, str | None] = field(default_factory=dict)  # the labels found in place of the expected ones
    spelled: dict[str, str] = field(default_factory=dict)  # the labels as they were stored
    _pieces: int = 0

    def relabel(
        self, kind: Kind, labels: Labels, expected: Labels | None = None, of_file: Collection[str] = ()
    ) -> None:
        """Needs no lock on the corpus. The labels of the keys `of_file` are remembered as the file's."""
        keys = list(labels)
        for span in even_spans(len(keys)):
            some = {key: labels[key] for key in keys[span]}
            self._commit(partial(self._set, kind, some, expected or {}, of_file))

    def alter_classes(self, alter: Callable[[Ledger], object]) -> None:
        def work(_: Run, ledger: Ledger) -> dict[str, Any] | None:
            was = {"old_place": ledger.classes.index(self.old)} if self.old in ledger.classes else {}
            known, declared = set(ledger.classes), dict(ledger.declared)
            alter(ledger)
            before = {
                name: declared.get(name)
                for name in declared | ledger.declared
                if declared.get(name) != ledger.declared.get(name)
            }
            if self.action == "declare" and not before:
                return None
            return was | {"keys": [], "added": sorted(set(ledger.names) - known), "declared": json.dumps(before)}

        self._commit(work)

    def _commit(self, work: Callable[[Run, Ledger], dict[str, Any] | None]) -> None:
        def transaction(run: Run) -> tuple[int | None, int]:
            ledger, this = Ledger.lock(run), {"key": self.key, "place": self._pieces}
            if done := run("history.repeated", after=ledger.changes - _REPEATED_WITHIN, **this):
                return done[0][0], done[0][1]
            if (piece := work(run, ledger)) is None:
                return self.number, 0
            number = self.number or ledger.changes + 1
            about = {"number": number, "time": now(), "action": self.action, "old": self.old, "new": self.new}
            run("history.record", piece=self.author._asdict() | this | about | piece)
            ledger.changes = max(ledger.changes, number)
            ledger.save(run)
            return number, len(piece["keys"])

        self.number, changed = self.reader.transact(transaction)
        self.changed += changed
        self._pieces += 1

    def _set(
        self, kind: Kind, labels: Labels, expected: Labels, of_file: Collection[str], run: Run, ledger: Ledger
    ) -> dict[str, Any] | None:
        nodes = _nodes(run, kind, labels)
        self.refused |= {key: node.label for key, node in nodes.items() if expected.get(key, node.label) != node.label}
        labels = {key: label for key, label in labels.items() if key in nodes and key not in self.refused}
        self.spelled |= spellings(Counter(filter(None, labels.values())), [*ledger.names, *self.spelled.values()])
        wanted = {
            key: nodes[key]._replace(
                label=label and self.spelled[label], file_label=label if key in of_file else nodes[key].file_label
            )
            for key, label in labels.items()
        }
        differing = [node for key, node in wanted.items() if node != nodes[key]]
        _write(run, differing, self.action == "rename", ledger.tags and kind == "documents")
        if not (keys := [key for key, node in wanted.items() if node.label != nodes[key].label]):
            return None
        added = ledger.add(_classes_of(wanted[key] for key in keys))
        check_class_count(ledger.names)
        return {"kind": kind, "added": added} | _piece_of({key: nodes[key] for key in keys}, wanted)


def _piece_of(before: Mapping[str, _Node], after: Mapping[str, _Node]) -> dict[str, Any]:
    """Neo4j's lists hold no null, so "" is no label."""
    return {
        "keys": list(before),
        "ids": [node.id for node in before.values()],
        "before": [node.label or "" for node in before.values()],
        "after": [after[key].label or "" for key in before],
        "file_labels": [node.file_label or "" for node in before.values()],
    }


def record_earlier(writer: Writer, kind: Kind, keys: list[str]) -> None:
    """As change 0: the labels of a graph that has no history."""

    def record(some: list[str], run: Run) -> None:
        nodes = _nodes(run, kind, some)
        piece = _piece_of({key: node._replace(label=None) for key, node in nodes.items()}, nodes)
        about = {"number": 0, "place": 0, "time": now(), "action": "earlier", "origin": "unknown", "kind": kind}
        run("history.record", piece=about | piece)

    for span in even_spans(len(keys)):
        writer.transact(partial(record, keys[span]))


def take_back(reader: Reader, number: int) -> tuple[int, int]:
    """Returns how many labels are as before that change, and how many stay since they were changed again."""

    def last_piece(run: Run) -> tuple[int, int, list[str]] | None:
        ledger = Ledger.lock(run)
        if not (found := run("history.last_standing_piece", number=number)):
            return None
        (handle, piece), earlier = found[0], {}
        if keys := piece["keys"]:
            nodes = _nodes(run, piece["kind"], keys)
            later = set(run("history.changed_later", number=number, kind=piece["kind"], keys=keys)[0][0])
            columns = (piece[name] for name in ("keys", "ids", "before", "after", "file_labels"))
            for key, id, before, after, file_label in zip(*columns, strict=True):
                if (node := nodes.get(key)) and (node.id, node.label or "") == (id, after) and key not in later:
                    earlier[key] = node._replace(label=before or None, file_label=file_label or None)
            _write(
                run, list(earlier.values()), piece["action"] == "rename", ledger.tags and piece["kind"] == "documents"
            )
        if piece["action"] == "label":
            ledger.add(_classes_of(earlier.values()))
        elif "kind" not in piece:
            _restore_class(ledger, piece)
        ledger.save(run)
        run("history.mark_undone", node=handle, time=now())
        return len(earlier), len(keys) - len(earlier), piece["added"]

    def forget_unused(run: Run) -> None:
        ledger = Ledger.lock(run)
        for name in set(added) - {*class_sizes(reader), *ledger.declared}:
            ledger.rename(name, None)
        ledger.save(run)

    added: list[str] = []
    restored, staying = 0, 0
    while done := reader.transact(last_piece):
        restored, staying, added = restored + done[0], staying + done[1], added + done[2]
    if added:
        reader.transact(forget_unused)
    return restored, staying


def _restore_class(ledger: Ledger, piece: Mapping[str, Any]) -> None:
    old, new = piece.get("old"), piece.get("new")
    if old and old != NONE:
        if piece["action"] == "rename" and new:
            ledger.rename(new, old)
        ledger.add([old], piece.get("old_place"))
    for name, description in json.loads(piece.get("declared", "{}")).items():
        if description is None:
            ledger.declared.pop(name, None)
        else:
            ledger.add([name])
            ledger.declared[name] = description


def entries(
    reader: Reader,
    limit: int = _LAST,
    *,
    number: int | None = None,
    before: int | None = None,
    document: str | None = None,
    standing: bool = False,
) -> list[Entry]:
    """The newest first. `standing` ones can be undone."""
    first, last = (0, _LAST if before is None else before - 1) if number is None else (number, number)
    rows = reader.rows("history.newest", first=first, last=last, name=document, standing=standing, limit=limit)
    return [
        Entry(
            number,
            entry["time"],
            Author(*(entry[name] for name in Author._fields)),
            entry["action"],
            labels,
            set(kinds),
            undone,
            *(entry[name] or None for name in ("old", "new", "key", "before", "after")),
        )
        for number, labels, kinds, undone, entry in rows
    ]


def number_of(reader: Reader, key: str) -> int | None:
    """None if the change of that key altered nothing, or never came."""
    return reader.value("history.number_of", key=key)


def replaced_labels(reader: Reader) -> set[tuple[int, str]]:
    """Each label that a document has lost, with the document's number."""
    return set(map(tuple, reader.value("history.replaced_labels")))


def forget_changes(writer: Writer) -> None:
    while writer.write("history.delete_some"):
        pass


def _nodes(run: Run, kind: Kind, keys: Collection[str]) -> dict[str, _Node]:
    rows = run(f"labels.of_{kind}", keys=list(keys))[0][0]
    return {
        key: _Node(handle, id or 0, as_label(label), as_label(file_label))
        for key, handle, id, label, file_label in rows
    }


def _write(run: Run, nodes: list[_Node], renaming: bool, tags: bool) -> None:
    if nodes:
        rows = [[node.handle, listed(node.label, tags), listed(node.file_label)] for node in nodes]
        run("labels.set", renaming=renaming, rows=rows)


def _classes_of(nodes: Iterable[_Node]) -> list[str]:
    return [name for node in nodes for name in parts(node.label) if name != NONE]
