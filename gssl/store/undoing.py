"""Bringing the labels on the nodes into line with the history and the classes. Each step can safely be run again."""

from collections.abc import Collection, Iterable
from functools import partial

from gssl.labels.history import StoredLabel, label_after_undo
from gssl.labels.label import as_label
from gssl.store.access import Reader, Run
from gssl.store.batches import even_spans
from gssl.store.history import entries_of, now
from gssl.store.labels import labelled_nodes, stored_labels, write_labels
from gssl.store.ledger import Ledger
from gssl.store.nodes import KINDS, Kind


def mark_undone(run: Run, number: int) -> bool:
    """Record that a change no longer stands. Return False if someone else has just done so."""
    version = Ledger.lock(run).version
    return bool(run("history.mark_undone", number=number, version=version, time=now())[0][0])


def restore_piece(run: Run, number: int, place: int) -> int:
    """Give back the labels that one piece of the undone change `number` replaced. Return how many those are.

    A piece is what one transaction of the change wrote, and `place` counts the pieces from 0.
    """
    ledger = Ledger.lock(run)
    kind, keys = run("history.piece", number=number, place=place)[0]
    entries = entries_of(run, kind, keys)
    restored = {}
    for key, node in labelled_nodes(run, kind, keys).items():
        # A removed document may have had the same id, and its entries do not count.
        own = [entry for entry in entries[key] if entry.node == node.number]
        ids = label_after_undo(own, number, node.stored.ids(ledger.classes))
        if ids is not None:
            restored[node.handle] = StoredLabel.of(ids, ledger.classes, of_word=kind == "features")
    write_labels(run, restored, as_lists=ledger.tags and kind == "documents")
    ledger.save(run)
    return len(restored)


def unlist_unused(run: Run, class_ids: Iterable[int]) -> None:
    """Take those of the classes off the list that no label has, and that no standing change refers to."""
    ledger = Ledger.lock(run)
    if unused := [id for id in class_ids if not run("history.refers_to", id=id)[0][0]]:
        held = {name for value, _ in run("labels.classes") for name in as_label(value)}
        ledger.classes.unlist(id for id in unused if ledger.classes[id].name not in held)
        ledger.save(run)


def identify_typed_labels(reader: Reader) -> None:
    """Store the classes' ids with the labels that were typed in Neo4j Browser, so that those follow their classes."""
    for kind in KINDS:
        keys = [key for key, stored in stored_labels(reader, kind).items() if stored.was_typed]
        for span in even_spans(len(keys)):
            reader.transact(partial(_identify, kind, keys[span]))


def show_new_names(reader: Reader, *, is_rename: bool) -> int:
    """Write each label as its classes are called now. Return how many changed."""
    classes = Ledger.read(reader).classes
    changed = 0
    for kind in KINDS:
        labels = stored_labels(reader, kind)
        keys = [key for key, stored in labels.items() if stored.is_behind(classes, of_word=kind == "features")]
        for span in even_spans(len(keys)):
            changed += reader.transact(partial(_show_new_names, kind, keys[span], is_rename))
    return changed


def _identify(kind: Kind, keys: Collection[str], run: Run) -> None:
    ledger = Ledger.lock(run)
    rows = []
    for node in labelled_nodes(run, kind, keys).values():
        ids = node.stored.ids(ledger.classes)
        ledger.classes.enlist(ids)
        rows.append([node.handle, list(ids) or None, list(node.stored.label) or None])
    run("labels.set_classes", rows=rows)
    ledger.save(run)


def _show_new_names(kind: Kind, keys: Collection[str], is_rename: bool, run: Run) -> int:
    ledger = Ledger.lock(run)
    of_word = kind == "features"
    labels = {
        node.handle: StoredLabel.of(node.stored.class_ids, ledger.classes, of_word=of_word)
        for node in labelled_nodes(run, kind, keys).values()
        if node.stored.is_behind(ledger.classes, of_word=of_word)
    }
    write_labels(run, labels, as_lists=ledger.tags and not of_word, is_rename=is_rename)
    ledger.save(run)
    return len(labels)
