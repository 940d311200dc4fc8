"""The changes of a corpus's labels, and taking one back."""

from functools import partial
from typing import NamedTuple

from gssl.corpus.labelling.classes import record_of_change
from gssl.corpus.labelling.labels import Writing
from gssl.corpus.labelling.unfinished import Unfinished, finish
from gssl.errors import InputError, NotFoundError
from gssl.labels.classes import Classes, ClassIds
from gssl.labels.history import Entry, check_none_later
from gssl.labels.label import Label, listed
from gssl.store.access import Reader, Run, Writer
from gssl.store.change import Change
from gssl.store.history import (
    Author,
    StoredChange,
    changes_numbered,
    entries_of,
    number_of,
    pieces_of,
    stored_changes,
)
from gssl.store.ledger import Ledger
from gssl.store.undoing import identify_typed_labels, mark_undone, restore_piece, unlist_unused

__all__ = ["Author", "Change", "Step", "Undone", "last_author", "steps", "undo", "undo_own"]


class Step(NamedTuple):
    """One change in the history, as users see it."""

    number: int
    time: str  # in UTC
    origin: str  # file, command, python, page or api; unknown for the labels of a graph that had no history
    who: str | None
    change: str  # in words
    labels: int
    undone: bool

    @classmethod
    def of(cls, change: StoredChange, classes: Classes) -> "Step":
        """Put a stored change into words, with its labels as those classes are called now."""
        origin, who, _ = change.author
        return cls(change.number, change.time, origin, who, _in_words(change, classes), change.labels, change.undone)


class Undone(NamedTuple):
    """What an undo did."""

    step: Step
    restored: int
    kept: int  # labels that were changed again since, or whose documents are gone

    def __str__(self) -> str:
        kept = f" {self.kept:,} stay, since they were changed again or removed." if self.kept else ""
        return f"Undid change {self.step.number} ({self.step.change}). Labels restored: {self.restored:,}.{kept}"


def steps(reader: Reader, top: int | None, document: str | None, before: int | None = None) -> list[Step]:
    """Return the `top` newest changes that came `before` that number: all, or those of one document."""
    last = None if before is None else before - 1
    changes = stored_changes(reader, top, last=last) if document is None else _of_document(reader, document)
    classes = Ledger.read(reader).classes
    return [Step.of(change, classes) for change in changes if last is None or change.number <= last][: top or None]


def last_author(reader: Reader, document: str, label: Label) -> str | None:
    """Return who gave the document that label, if they have a name."""
    standing = [entry for entry in entries_of(reader.rows, "documents", [document]).get(document, []) if entry.stands]
    if not standing or Ledger.read(reader).classes.shown(standing[-1].after) != label:
        return None
    number = standing[-1].change
    return stored_changes(reader, first=number, last=number)[0].author.who


def undo(reader: Reader, number: int | None, writing: Writing) -> Undone:
    """Take back the change of that number, or without one the last change that is not undone yet.

    A small change is undone in one transaction. For any other, `writing` is called to take the corpus's claim. The
    change is then marked as undone together with an `Unfinished` note on the corpus's record, and `finish` reads that
    note and restores the labels. So the work can be resumed if this process dies.
    """
    found = stored_changes(reader, 1, first=number or 0, last=number, standing=number is None)
    if not found:
        raise NotFoundError("There is nothing to undo." if number is None else f"There is no change {number}.")
    (change,) = found
    if change.action == "earlier":
        raise InputError(f"Change {change.number} holds the labels from before the history began, and stays.")
    step = Step.of(change._replace(undone=True), Ledger.read(reader).classes)

    # `kinds` says whether it labelled documents or words. It is empty for a change of the classes alone.
    fits_one_transaction = change.action in ("declare", "move") or (
        change.pieces == 1 and change.kinds == {"documents"}
    )
    if fits_one_transaction:
        restored = reader.transact(partial(_undo_at_once, reader, change))
    else:
        with writing() as writer:
            writer.require_whole()
            if change.kinds or change.action == "ask":
                unfinished = Unfinished("undo" if change.kinds else "forget answers", number=change.number)
                writer.transact(partial(_mark_undone, change), unfinished.on_record)
            else:
                _restore_classes(writer, change)
            restored = finish(writer)
    return Undone(step, restored, max(0, change.labels - restored))


def undo_own(reader: Reader, key: str, writing: Writing) -> Undone | None:
    """Undo the change that its author gave that key. Asked again, or if it altered nothing, this does nothing."""
    number = number_of(reader, key)
    if number is None or stored_changes(reader, first=number, last=number)[0].undone:
        return None
    return undo(reader, number, writing)


def _undo_at_once(reader: Reader, change: StoredChange, run: Run) -> int:
    """Undo a change that needs no second transaction, and so no claim on the corpus."""
    (piece,) = pieces_of(reader, change.number)
    _mark_undone(change, run)
    restored = restore_piece(run, change.number, piece.place) if change.kinds else 0
    if not change.kinds:
        _put_classes_back(reader, change, run)
    unlist_unused(run, piece.class_ids)
    return restored


def _restore_classes(writer: Writer, change: StoredChange) -> None:
    """Undo a rename, a merge or a removal among the classes, and note that the labels must follow."""
    identify_typed_labels(writer)
    following = Unfinished("follow classes", number=change.number)
    if change.action == "rename":
        following = Unfinished("follow classes", number=change.number, old=change.new, new=change.old, is_rename=True)

    def work(run: Run) -> None:
        _mark_undone(change, run)
        _put_classes_back(writer, change, run)

    writer.transact(work, record_of_change(writer, following))


def _mark_undone(change: StoredChange, run: Run) -> None:
    if not mark_undone(run, change.number):
        raise InputError(f"Change {change.number} is undone already.")


def _put_classes_back(reader: Reader, change: StoredChange, run: Run) -> None:
    """Restore the classes that the change altered. Refuse while a later change of one of them is not undone."""
    ledger = Ledger.lock(run)
    changes_of_classes = changes_numbered(reader, [])
    later = [each for each in changes_of_classes if each.number > change.number and not each.undone]
    in_words = [f"change {each.number}, which {_in_words(each, ledger.classes)}" for each in later]
    check_none_later(change.classes_before, zip(in_words, (each.classes_before for each in later), strict=True))
    ledger.classes.restore(change.classes_before)
    ledger.save(run)


def _of_document(reader: Reader, document: str) -> list[StoredChange]:
    """Return the changes of its label, and those of classes that it had at the time, the newest first."""
    entries = entries_of(reader.rows, "documents", [document]).get(document, [])
    by_number = {entry.change: entry for entry in entries if entry.before or entry.after or entry.change}
    found = []
    class_ids: set[int] = set()
    classes = Ledger.read(reader).classes
    for change in reversed(changes_numbered(reader, by_number)):
        if entry := by_number.get(change.number):
            found.append(change._replace(labels=1, kinds={"documents"}, only=(document, entry)))
            class_ids = set(entry.after) if entry.stands else class_ids
        elif change.action != "declare" and (altered := class_ids & {each.id for each in change.classes_before}):
            found.append(change._replace(labels=1))
            class_ids |= {into for id in altered if not change.undone and (into := classes[id].merged_into)}
    return found[::-1]


def _in_words(change: StoredChange, classes: Classes) -> str:
    file = change.author.file
    of_words = "features" in change.kinds and "documents" not in change.kinds
    match change.action:
        case "label" if change.only:
            key, entry = change.only
            done = _entry_in_words(f"the word {key!r}" if of_words else key, entry, classes)
            return f"{done} from {file}" if file else done
        case "label":
            return f"loaded {file}" if file else f"labelled {change.labels:,} {'words' if of_words else 'documents'}"
        case "ask":
            return f"asked {change.new!r}"
        case "rename":
            return f"renamed {change.old!r} to {change.new!r}"
        case "merge":
            return f"merged {change.old!r} into {change.new!r}"
        case "remove":
            return f"removed the class {change.old!r}"
        case "declare":
            return f"named the class {change.new!r}" if change.new else "named the classes"
        case "move" if change.old:
            return f"put {change.old!r} under {repr(change.new) if change.new else 'no theme'}"
        case "move":
            return "put classes under their themes"
    return "labels from before the history began"


def _entry_in_words(what: str, entry: Entry, classes: Classes) -> str:
    def quoted(ids: ClassIds) -> str:
        return repr(listed(tuple(sorted(classes[id].name for id in ids))))

    was = f" (was {quoted(entry.before)})" if entry.before else ""
    return f"labelled {what} {quoted(entry.after)}{was}" if entry.after else f"cleared {what}{was}"
