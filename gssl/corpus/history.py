"""The changes of a corpus's labels, and taking one back."""

from contextlib import nullcontext
from typing import NamedTuple

from gssl.corpus.classes import following_predictions, holders_of, relabel_class
from gssl.corpus.labels import Writing
from gssl.errors import InputError, NotFoundError
from gssl.store.access import Reader
from gssl.store.history import Author, Change, Entry, entries, number_of, take_back
from gssl.store.phrases import phrase_nodes
from gssl.text.tags import listed

__all__ = ["Author", "Change", "Step", "Undone", "last_author", "steps", "undo", "undo_own"]


class Step(NamedTuple):
    number: int
    time: str  # in UTC
    origin: str  # file, command, python, page or api; unknown for the labels of a graph that had no history
    who: str | None
    change: str  # in words
    labels: int
    undone: bool

    @classmethod
    def of(cls, entry: Entry, *, of_one: bool = False) -> "Step":
        author, labels = entry.author, 1 if of_one else entry.labels
        return cls(entry.number, entry.time, author.origin, author.who, _in_words(entry, labels), labels, entry.undone)


class Undone(NamedTuple):
    step: Step
    restored: int
    kept: int  # labels that were changed again since, or whose documents are gone

    def __str__(self) -> str:
        kept = f" {self.kept:,} stay, since they were changed again or removed." if self.kept else ""
        return f"Undid change {self.step.number} ({self.step.change}). Labels restored: {self.restored:,}.{kept}"


def steps(reader: Reader, top: int | None, document: str | None, before: int | None = None) -> list[Step]:
    found = entries(reader, *filter(None, [top]), document=document, before=before)
    return [Step.of(entry, of_one=document is not None) for entry in found]


def last_author(reader: Reader, document: str, label: str | None) -> str | None:
    """Who gave the document that label, if they have a name."""
    found = entries(reader, 1, document=document, standing=True)
    return next((entry.author.who for entry in found if entry.after == label), None)


def undo(reader: Reader, number: int | None, writing: Writing) -> Undone:
    """Without a `number`: the last change that stands."""
    found = entries(reader, 1, number=number, standing=number is None)
    if not found:
        raise NotFoundError("There is nothing to undo." if number is None else f"There is no change {number}.")
    (entry,) = found
    if entry.action == "earlier" or entry.undone:
        cause = "is undone already" if entry.undone else "holds the labels from before the history began, and stays"
        raise InputError(f"Change {entry.number} {cause}.")
    if entry.action in ("label", "declare") and "features" not in entry.kinds:
        return Undone(Step.of(entry._replace(undone=True)), *take_back(reader, entry.number))
    with writing() as writer:
        writer.require_whole()
        writer.begin()
        is_rename = entry.action == "rename"
        if entry.action != "label":
            _check_no_later(writer, entry)
        words = dict(writer.value("history.words_before", number=entry.number))
        renaming = following_predictions(writer, entry.new or "", entry.old, alike=True) if is_rename else nullcontext()
        with renaming, phrase_nodes(writer, words):
            restored, kept = take_back(writer, entry.number)
            if is_rename:  # labels that were given under the new name follow their class back
                later = Change(writer, entry.author, "merge", entry.new, entry.old)
                relabel_class(later, holders_of(writer, entry.new or ""))
    return Undone(Step.of(entry._replace(undone=True)), restored, kept)


def undo_own(reader: Reader, key: str, writing: Writing) -> Undone | None:
    """By the key that its author gave it. Asked again, or for a change that altered nothing, it does nothing."""
    number = number_of(reader, key)
    return None if number is None or entries(reader, number=number)[0].undone else undo(reader, number, writing)


def _check_no_later(reader: Reader, entry: Entry) -> None:
    for later in entries(reader, standing=True):
        if later.number > entry.number and {later.old, later.new} & {entry.old, entry.new} - {None}:
            raise InputError(f"First undo change {later.number}, which {_in_words(later, later.labels)}.")


def _in_words(entry: Entry, labels: int) -> str:
    old, new, file = entry.old, entry.new, entry.author.file
    match entry.action:
        case "label" if labels == 1:
            what = f"the word {entry.key!r}" if "features" in entry.kinds else entry.key
            was = f" (was {listed(entry.before)!r})" if entry.before else ""
            done = f"labelled {what} {listed(entry.after)!r}{was}" if entry.after else f"cleared {what}{was}"
            return f"{done} from {file}" if file else done
        case "label":
            what = "words" if "features" in entry.kinds else "documents"
            return f"loaded {file}" if file else f"labelled {labels:,} {what}"
        case "rename":
            return f"renamed {old!r} to {new!r}"
        case "merge":
            return f"merged {old!r} into {new!r}"
        case "remove":
            return f"removed the class {old!r}"
        case "declare":
            return f"named the class {new!r}" if new else "named the classes"
    return "labels from before the history began"
