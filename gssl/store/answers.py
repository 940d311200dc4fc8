"""A teacher's answers. They are stored on the documents, apart from the given labels."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from gssl.errors import InputError
from gssl.labels.classes import FROM_FILE
from gssl.labels.label import Label, as_label, listed
from gssl.store.access import Reader, Run, Writer
from gssl.store.batches import Batch, even_spans, paged
from gssl.store.change import Change
from gssl.store.history import Author
from gssl.store.ledger import Ledger


class StoredAnswer(NamedTuple):
    """What a teacher said of a document. The label is empty if that named no class, or one that was removed since."""

    label: Label
    class_ids: tuple[int, ...]
    teacher: str
    run_number: int  # that of the change in the history which holds it


@dataclass
class RunOfQuestions:
    """One change in the history, which holds all that a teacher answers in a run. It is open until that run ends."""

    reader: Reader
    author: Author
    teacher: str
    number: int | None = None  # in the history, from the first reply on
    earlier_replies: int = 0  # before the run was interrupted

    @classmethod
    def continued(cls, reader: Reader, author: Author, teacher: str) -> "RunOfQuestions":
        """Return that teacher's last run if it was interrupted, and otherwise a new one."""
        interrupted = reader.rows("answers.open_run", teacher=teacher)
        return cls(reader, author, teacher, *(interrupted[0] if interrupted else ()))

    def store(self, id: str, text: str, label: Label) -> None:
        """Store the answer for a document that still has this text. An empty label marks it as asked in vain."""
        if self.number is None:
            change = Change(self.reader, self.author)
            counts = {"labels": 0, "replies": 0, "keys": [], "class_ids": []}
            change.commit(lambda *_: {"action": "ask", "new": self.teacher, "is_open": True, **counts})
            self.number = change.number
        self.reader.transact(partial(self._store, id, text, label))

    def close(self) -> None:
        """Note that the run has ended, so that the next one has a budget of its own."""
        if self.number is not None:
            self.reader.rows("answers.close_run", number=self.number)

    def _store(self, id: str, text: str, label: Label, run: Run) -> None:
        ledger = Ledger.lock(run)
        class_ids = ledger.classes.identified(label, FROM_FILE)  # a class may have been renamed during the round
        ledger.classes.enlist(class_ids)
        shown = listed(ledger.classes.shown(class_ids), ledger.tags)
        rows = run("answers.set", number=self.number, name=id, text=text, label=shown, ids=list(class_ids) or None)
        is_standing = rows[0][0]
        if not is_standing:
            raise InputError(f"Change {self.number}, which holds this run's answers, was undone. So the run has ended.")
        ledger.save(run)


def stored_answers(reader: Reader) -> dict[str, StoredAnswer]:
    """Return the answers by the documents' ids."""
    rows = paged(reader, "answers.page")
    return {
        id: StoredAnswer(as_label(label), tuple(ids or ()), teacher, number) for id, label, ids, teacher, number in rows
    }


def follow_classes(writer: Writer) -> None:
    """Write each answer as its classes are called now."""
    ledger = Ledger.read(writer)
    rows = [
        [id, listed(label, ledger.tags)]
        for id, answer in stored_answers(writer).items()
        if (label := ledger.classes.shown(answer.class_ids)) != answer.label
    ]
    for span in even_spans(len(rows)):
        writer.write("answers.set_names", rows=rows[span])


def forget_answers(writer: Writer, number: int) -> int:
    """Delete the answers of the change with that number, and return how many there were."""
    answers = 0
    while True:
        rows = writer.transact(lambda run: run("answers.forget_some", number=number, limit=Batch.nodes))
        documents, answered = rows[0]
        answers += answered
        if documents < Batch.nodes:
            return answers
