"""Turning the history of graph format 3, which knew classes by name alone, into one that knows them by id."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from gssl.labels.classes import NONE_ID, Class, Classes, ClassIds
from gssl.labels.history import Cell, Entry, StoredLabel
from gssl.labels.label import Label
from gssl.labels.spelling import label_key
from gssl.limits import NONE

OldPiece = Mapping[str, Any]  # the properties of a GsslChange node of format 3
Key = tuple[str, str]  # the kind of a node, and its id or word

_JOINT = "\x1f"  # between the tags of a label
_OF_CLASSES = "rename", "merge", "remove", "declare"


def old_label(joined: str | None) -> Label:
    """Read a label of format 3, which is one string."""
    return tuple(joined.split(_JOINT)) if joined else ()


def earlier_piece(kind: str, keys: list[str], numbers: list[int], labels: list[Label], time: str) -> OldPiece:
    """Return the piece of change 0 that format 3 would hold for the labels of a graph that has no history."""
    about = {"number": 0, "place": 0, "time": time, "action": "earlier", "origin": "unknown", "kind": kind}
    return about | {"keys": keys, "ids": numbers, "before": [""] * len(keys), "after": list(map(_JOINT.join, labels))}


def old_classes(order: Sequence[str], descriptions: Mapping[str, str]) -> Classes:
    """Read the classes of format 3: their names in order, with "" for a free place, and some descriptions."""
    places = [(place, name) for place, name in enumerate(order) if name]
    return Classes(
        Class(id, name, place, descriptions.get(name), name if name in descriptions else None)
        for id, (place, name) in enumerate(places, 1)
    )


@dataclass
class Piece:
    """An old piece of the history, with what the new one holds in place of its names."""

    old: OldPiece
    entries: dict[str, Entry] = field(default_factory=dict)  # by id or word, if it is a change of labels
    classes_before: Classes = field(default_factory=Classes)  # if it is the first piece of a change of classes
    class_ids: set[int] = field(default_factory=set)  # all that it refers to


@dataclass
class Upgraded:
    """The classes and the history in the new format."""

    classes: Classes
    pieces: list[Piece]
    labels: dict[Key, tuple[int, StoredLabel]]  # of the nodes that show another class than they were given
    file_labels: dict[str, Entry]  # by id: labels that a file gave before the history began


def upgraded(
    classes: Classes, old_pieces: Sequence[OldPiece], file_labels: Mapping[str, tuple[int, Label]], *, tags: bool
) -> Upgraded:
    """Upgrade the `old_pieces`, which are in their order, given today's `classes`.

    `file_labels` has each document's number and the last label that a file gave it.
    """
    pieces = list(map(Piece, old_pieces))
    past = _Past(classes, tags)
    for piece in reversed(pieces):
        past.go_back(piece)
    labels = _follow_merges(pieces, past.classes)

    unexplained = dict(file_labels)
    for piece in reversed(pieces):
        is_standing = "undone" not in piece.old and piece.old.get("kind") == "documents"
        for key, after in zip(piece.old["keys"], piece.old.get("after", ()), strict=False):
            number, label = unexplained.get(key, (None, ()))
            entry = piece.entries.get(key)
            if is_standing and entry and entry.node == number and label_key(label) == label_key(old_label(after)):
                piece.entries[key] = entry._replace(cell=Cell("", label))
                del unexplained[key]
    earlier = {key: Entry(number, (), (), Cell("", label)) for key, (number, label) in unexplained.items()}
    return Upgraded(past.classes, pieces, labels, earlier)


class _Past:
    """Knows which class had which name, at a moment that moves from today back to the first change."""

    def __init__(self, classes: Classes, tags: bool) -> None:
        self.classes = Classes(classes)
        self._tags = tags
        self._then = {each.name: each for each in classes}  # as each was at that moment

    def go_back(self, piece: Piece) -> None:
        """Fill in the piece, and move to the moment before it."""
        old = piece.old
        if "kind" in old:
            columns = zip(old["keys"], old["ids"], old["before"], old["after"], strict=True)
            piece.entries = {
                key: Entry(number, self._ids(before, old), self._ids(after, old))
                for key, number, before, after in columns
            }
            piece.class_ids = {id for entry in piece.entries.values() for id in entry.before + entry.after}
        elif "undone" not in old and old.get("old") != NONE:
            self._undo_classes(piece)

    def _undo_classes(self, piece: Piece) -> None:
        old = piece.old
        descriptions = json.loads(old.get("declared", "{}"))
        before = {}
        if old["action"] == "rename":
            renamed = self._class(old["new"])
            today = self.classes[renamed.id].name
            self.classes.rename(renamed.id, old["old"])
            self.classes.rename(renamed.id, today)
            del self._then[old["new"]]
            descriptions.pop(old["new"], None)
            before[old["old"]] = replace(renamed, name=old["old"])
        elif old["action"] != "declare":
            gone = self._gone(old)
            del self._then[f"{old['number']} {old['old']}"]
            piece.class_ids = set(self.classes[gone.id].former_merges)
            before[old["old"]] = replace(gone, place=old.get("old_place", 0))
        for name, description in descriptions.items():
            was = before.get(name) or self._class(name)
            place = None if name in old["added"] else was.place or 0
            described_as = None if description is None else name
            before[name] = replace(was, place=place, description=description, described_as=described_as)
        self._then |= before
        piece.classes_before = Classes(before.values())
        piece.class_ids |= {each.id for each in before.values()}

    def _ids(self, joined: str, old: OldPiece) -> ClassIds:
        def id_of(name: str) -> int:
            if name == NONE:
                return NONE_ID
            if name != old.get("old") or not _alters_classes(old):
                return self._class(name).id
            return (self._class(old["new"]) if old["action"] == "rename" else self._gone(old)).id

        return tuple(sorted(set(map(id_of, old_label(joined)))))

    def _class(self, name: str) -> Class:
        if name not in self._then:
            self._then[name] = self.classes.add(name)
        return self._then[name]

    def _gone(self, old: OldPiece) -> Class:
        """Return the class that this change merged or removed. A later one of its name is another class."""
        key = f"{old['number']} {old['old']}"
        if key not in self._then:
            self._then[key] = gone = self.classes.add(old["old"])
            if old["action"] == "remove":
                self.classes.remove(gone.id, tags=self._tags)
            else:
                self.classes.merge(gone.id, NONE_ID if old["new"] == NONE else self._class(old["new"]).id)
        return self._then[key]


def _alters_classes(old: OldPiece) -> bool:
    return old["action"] in _OF_CLASSES and "undone" not in old and old.get("old") != NONE


def _follow_merges(pieces: Sequence[Piece], classes: Classes) -> dict[Key, tuple[int, StoredLabel]]:
    """Take the entries out of the changes of classes, and let each label keep the classes that it was given."""
    given: dict[Key, tuple[int, StoredLabel]] = {}
    for piece in pieces:
        old = piece.old
        for key, before, after in zip(old["keys"], old.get("before", ()), old.get("after", ()), strict=False):
            entry = piece.entries[key]
            number, last = given.get((old["kind"], key), (None, StoredLabel()))
            if (number, last.label) == (entry.node, old_label(before)):
                piece.entries[key] = entry = entry._replace(before=last.class_ids)
            if "undone" not in old:
                ids = entry.before if _alters_classes(old) else entry.after
                given[old["kind"], key] = entry.node, StoredLabel(old_label(after), ids, old_label(after))
        if old["action"] in _OF_CLASSES and old.get("old") != NONE:
            piece.entries = {}
    return {key: found for key, found in given.items() if any(classes[id].is_gone for id in found[1].class_ids)}
