"""Changes of labels that take several transactions.

Such a change is noted on the corpus's record first, and the note goes with its last transaction. Whoever finds the
note of a writer that died settles it: new labels are taken back, and anything else is finished.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from typing import Literal
from uuid import uuid4

from gssl.corpus.nodes.sink import write_labels
from gssl.errors import DatabaseError
from gssl.progress import note
from gssl.store import answers, migration
from gssl.store.access import Writer
from gssl.store.history import number_of, pieces_of
from gssl.store.labels import rename_predictions, rename_sought
from gssl.store.phrases import create_phrases, delete_unlabelled_phrases
from gssl.store.undoing import mark_undone, restore_piece, show_new_names, unlist_unused


@dataclass(frozen=True)
class Unfinished:
    """A note on the corpus's record that says what must still be done to leave the corpus whole.

    Its `task` is one of these:

    - "take back": restore the labels that an interrupted change replaced, and delete that change from the history.
    - "undo": restore the labels that an undone change replaced.
    - "forget answers": delete the answers that a teacher gave in an undone change.
    - "follow classes": write the classes' present names to the nodes, after a rename, merge or removal, or its undo.
    - "tidy": delete what a migration left of an earlier graph format.
    """

    task: Literal["take back", "undo", "forget answers", "follow classes", "tidy"]
    key: str = ""  # of the change to take back
    number: int = 0  # of the change that was undone
    old: str | None = None  # a name that predictions lose
    new: str | None = None  # and the one that they get, if any
    is_rename: bool = False

    @property
    def on_record(self) -> dict[str, str]:
        """The changes to the corpus's record that announce this to readers."""
        return {"unfinished": json.dumps(asdict(self)), "revision": uuid4().hex}


@contextmanager
def all_or_nothing(writer: Writer, key: str) -> Iterator[None]:
    """Surround the transactions of the change with that key. If the block does not end, they will be taken back."""
    writer.begin(**Unfinished("take back", key=key).on_record)
    yield
    _end(writer)


def settle(writer: Writer) -> None:
    """Finish or take back the change that an earlier writer left, if there is one."""
    if not writer.record.unfinished:
        return
    task = json.loads(writer.record.unfinished)["task"]
    finish(writer)
    if task == "take back":
        note("A change of labels was interrupted, and has been taken back. Make it again.")
    elif task != "tidy":
        note("A change of labels was interrupted, and has now been finished.")


def finish(writer: Writer) -> int:
    """Do what the note on the record says, and take it off. Return how many labels that changed."""
    unfinished = Unfinished(**json.loads(writer.record.unfinished))
    changed = 0
    match unfinished.task:
        case "take back":
            if (number := number_of(writer, unfinished.key)) is not None:
                writer.transact(partial(mark_undone, number=number))
                _restore_labels(writer, number)
                writer.write("history.delete_change", number=number)
            delete_unlabelled_phrases(writer)
        case "undo":
            changed = _restore_labels(writer, unfinished.number)
        case "forget answers":
            changed = answers.forget_answers(writer, unfinished.number)
            _unlist_classes_of(writer, unfinished.number)
        case "follow classes":
            changed = _follow_classes(writer, unfinished)
        case "tidy":
            migration.delete_old_format(writer)
    _end(writer)
    return changed


def _restore_labels(writer: Writer, number: int) -> int:
    pieces = pieces_of(writer, number)
    words = [word for piece in pieces for word in piece.words]
    create_phrases(writer, words)
    restored = sum(writer.transact(partial(restore_piece, number=number, place=piece.place)) for piece in pieces)
    if words:
        delete_unlabelled_phrases(writer)
    _unlist_classes_of(writer, number)
    return restored


def _unlist_classes_of(writer: Writer, number: int) -> None:
    """Take the classes off the list that only the undone change of that number had brought."""
    class_ids = {id for piece in pieces_of(writer, number) for id in piece.class_ids}
    writer.transact(partial(unlist_unused, class_ids=class_ids))


def _follow_classes(writer: Writer, unfinished: Unfinished) -> int:
    """Give the predictions, the labels and the user's own nodes the names that the classes have now."""
    if unfinished.old and unfinished.new and unfinished.is_rename:
        rename_sought(writer, unfinished.old, unfinished.new)  # a search for part of a merged class says nothing of it
    if unfinished.old and writer.record.predictions != "none":
        rename_predictions(writer, unfinished.old, unfinished.new)
    changed = show_new_names(writer, is_rename=unfinished.is_rename)
    answers.follow_classes(writer)
    if unfinished.number:
        _unlist_classes_of(writer, unfinished.number)
    try:
        write_labels(writer)
    except DatabaseError:
        _end(writer)  # the server may refuse it every time, as for a constraint, and the corpus itself is whole
        raise
    return changed


def _end(writer: Writer) -> None:
    writer.mark(unfinished="", revision=uuid4().hex)
