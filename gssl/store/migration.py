"""Reading the history of an earlier format, and storing the upgraded one beside it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from gssl.labels.history import Entry, StoredLabel
from gssl.labels.label import Label, as_label
from gssl.labels.upgrade import Key, OldPiece, Piece, Upgraded
from gssl.store.access import Run, Writer
from gssl.store.batches import Batch, even_spans, paged
from gssl.store.documents import batches
from gssl.store.history import entry_properties, now
from gssl.store.labels import labelled_nodes
from gssl.store.nodes import KINDS, Kind

_KEPT = "number", "place", "key", "time", "origin", "who", "file", "action", "old", "new", "undone"


def old_pieces(writer: Writer) -> list[OldPiece]:
    """Return the pieces of a history of format 3, in their order."""
    return [piece for (piece,) in writer.rows("migration.old_pieces")]


def file_labels(writer: Writer) -> dict[str, tuple[int, Label]]:
    """Return each document's number and the last label that a file gave it, which the earlier formats kept on it."""
    return {id: (number, as_label(label)) for id, number, label in paged(writer, "migration.file_labels")}


def store_history(writer: Writer, history: Upgraded) -> int:
    """Store the new pieces in place of any that an interrupted migration left. Return the version after the last."""
    while writer.write("migration.delete_some_pieces", old=False):
        pass
    version = len(history.pieces) + 1
    pieces = [*_earlier_pieces(history.file_labels), *_new_pieces(history.pieces, version)]
    for batch in batches(pieces, lambda piece: 1000 + 100 * len(piece["keys"])):
        writer.write("backup.create_changes", pieces=batch)
    for kind in KINDS:
        keys = [key for of_kind, key in history.labels if of_kind == kind]
        for span in even_spans(len(keys)):
            writer.transact(partial(_set_classes, kind, keys[span], history.labels))
    return version


def delete_old_format(writer: Writer) -> None:
    """Delete what only the earlier formats used."""
    while writer.write("migration.delete_some_pieces", old=True):
        pass
    while writer.write("migration.remove_some_file_labels", limit=Batch.nodes) == Batch.nodes:
        pass
    while writer.write("migration.delete_some_guesses"):
        pass


def _earlier_pieces(entries: Mapping[str, Entry]) -> Iterator[dict[str, Any]]:
    ids = list(entries)
    about = {"number": 0, "made_at": 0, "time": now(), "action": "earlier", "origin": "unknown", "kind": "documents"}
    for place, span in enumerate(even_spans(len(ids))):
        yield about | entry_properties({id: entries[id] for id in ids[span]}) | {"place": place, "labels": 0}


def _new_pieces(pieces: Iterable[Piece], version: int) -> Iterator[dict[str, Any]]:
    """A change of classes becomes one piece, since it no longer holds the labels that showed it."""
    by_number = defaultdict(list)
    for made_at, piece in enumerate(pieces, 1):
        new = {name: piece.old[name] for name in _KEPT if name in piece.old}
        new |= {"made_at": made_at, "undone_at": version if "undone" in piece.old else None}
        by_number[piece.old["number"]].append((piece, new))
    for same_change in by_number.values():
        if with_entries := [(piece, new) for piece, new in same_change if piece.entries]:
            yield from (
                new | {"kind": piece.old["kind"]} | entry_properties(piece.entries) for piece, new in with_entries
            )
            continue
        piece, new = same_change[0]
        labels = sum(len(each.old["keys"]) for each, _ in same_change)
        classes = {"classes_before": piece.classes_before.to_json(), "class_ids": sorted(piece.class_ids)}
        yield new | classes | {"keys": [], "labels": labels}


def _set_classes(kind: Kind, keys: list[str], labels: Mapping[Key, tuple[int, StoredLabel]], run: Run) -> None:
    rows = []
    for key, node in labelled_nodes(run, kind, keys).items():
        number, stored = labels[kind, key]
        if (node.number, node.stored.label) == (number, stored.label):
            rows.append([node.handle, list(stored.class_ids), list(stored.class_names) or None])
    run("labels.set_classes", rows=rows)
