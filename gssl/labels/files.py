"""Which rows of a file are news to the corpus.

The rule: a row counts if the user changed it, since gssl wrote it or since this file was last loaded. An emptied or
restored cell takes back only the label that the file itself showed or gave.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gssl.labels.classes import FROM_FILE, Classes
from gssl.labels.history import Cell, Entry
from gssl.labels.label import Label
from gssl.labels.spelling import label_key


class Returned(NamedTuple):
    """A row of gssl's own output, as it comes back."""

    label: Label
    source: str | None  # given, predicted or none; None if that column was deleted
    confidence: float | None
    best_guess: Label  # the label as gssl wrote it; () in a list of predictions, which lacks that column

    @property
    def is_edited(self) -> bool:
        """Whether the label differs from the best guess beside it."""
        return bool(self.best_guess) and label_key(self.label) != label_key(self.best_guess)

    @property
    def own_label(self) -> Label:
        """The label, if the row alone shows that it is the user's."""
        return self.label if self.is_edited or self.source in ("given", "none") else ()


class Document(NamedTuple):
    """What the corpus knows of a row's document. The defaults are those of one that it lacks."""

    label: Label = ()
    entries: Sequence[Entry] = ()  # the oldest first
    was_propagated: bool = False
    was_removed: bool = False
    has_classes: bool = False  # even if they were removed, so that it shows no label
    prediction: Label = ()
    confidence: float | None = None

    @property
    def was_ever_labelled(self) -> bool:
        """Whether it has a label, or had one that was cleared, undone or removed with its class."""
        return bool(self.label or self.entries or self.has_classes)


@dataclass
class News:
    """The labels that a file sets or clears, and the ids of the rows that the user should be told about."""

    cells: dict[str, Cell] = field(default_factory=dict)
    outdated: list[str] = field(default_factory=list)  # their labels were changed in the corpus, and stay so
    unclear: list[str] = field(default_factory=list)  # each is an old guess or a correction, and is left out
    guesses: int = 0


@dataclass(frozen=True)
class FileLoad:
    """One load of a file into a corpus."""

    file: str  # a key that is equal for each load of one file, or "" for a source that cannot be known again
    classes: Classes
    documents: Mapping[str, Document]  # by id
    marks: Collection[str] = ()  # for an unlabelled row; an earlier load may have taken one for a class
    is_whole: bool = False  # it is the corpus's only source, so every earlier plain row was one of its own

    def news(self, plain: Mapping[str, Label], returned: Mapping[str, Returned]) -> News:
        """Judge the user's own `plain` rows and the `returned` rows of gssl's output, both by id."""
        found = News()
        for id, label in plain.items():
            if cell := self._of_plain(label, self._document(id)):
                found.cells[id] = cell

        copies = self._copies(returned)
        are_current = self._are_of_last_propagation(returned)
        for id, row in returned.items():
            document = self._document(id)
            if id in copies:
                found.cells[id] = Cell(self.file, row.label)
                continue
            if row.source == "predicted" and row.label and not row.best_guess:
                is_guess = self._is_prediction(row.label, document)
                if not (are_current and document.prediction):
                    found.guesses += is_guess or not document.was_propagated
                    found.unclear += [id] * (document.was_propagated and not is_guess)
                    continue
                row = row._replace(best_guess=row.label if is_guess else document.prediction)
            if cell := self._of_returned(row, document):
                found.cells[id] = cell
            elif row.own_label and not self._are_same(row.own_label, document.label):
                found.outdated.append(id)
            found.guesses += bool(row.label and not row.own_label and not document.label)
        return found

    def _of_plain(self, label: Label, document: Document) -> Cell | None:
        """A label counts unless it is the last one that a file gave. An empty cell clears one that this file gave."""
        from_files = [entry for entry in document.entries if entry.stands and entry.cell]
        from_plain = [entry for entry in from_files if entry.cell and entry.cell.written is None]
        last = next(reversed(from_plain or from_files), None)
        if not (last and last.cell):
            return Cell(self.file, label) if label else None
        if label:
            return None if self._repeats(label, last) else Cell(self.file, label)
        was_mark = any(name in self.marks for name in last.cell.label)
        is_own = self._is_of_this_file(last) or was_mark or (self.is_whole and last.cell.written is None)
        return Cell(self.file, ()) if is_own and document.label and self._holds(last, document) else None

    def _of_returned(self, row: Returned, document: Document) -> Cell | None:
        meant = row.own_label
        written = self._written(row, document)
        is_known = bool(row.best_guess) or row.source == "none"
        earlier = [
            entry
            for entry in document.entries
            if entry.stands and entry.cell and entry.cell.written is not None
            if not is_known or label_key(entry.cell.written) == label_key(written)
        ]
        own = next(filter(self._is_of_this_file, reversed(earlier)), None)
        if row.source != "given" and row.label and not meant:  # an unedited row, which may show a given label
            meant = written

        if label_key(meant) == label_key(written):
            last = document.entries[-1] if document.entries else None
            is_taken_back = last and self._is_of_this_file(last) and (last is own or not row.label)
            counts = last and is_taken_back and self._holds(last, document) and not self._repeats(meant, last)
        elif any(self._repeats(meant, entry) for entry in ([own] if own else earlier)):
            counts = False
        else:
            counts = bool(meant) or (self._holds(own, document) if own else self._are_same(written, document.label))
        return Cell(self.file, meant, written) if counts else None

    def _written(self, row: Returned, document: Document) -> Label:
        """Return the given label that gssl wrote into the row, or () if it wrote a guess or nothing.

        A row that says `given` was a guess if its confidence is under 1, or if its document never had a label.
        """
        if row.source not in ("given", None) or row.confidence not in (1, None) or not document.was_ever_labelled:
            return ()
        if row.source is None:
            was_given = row.confidence == 1 or (row.label and self._once_had(row.best_guess, document))
            return row.best_guess if was_given else ()
        if row.best_guess:
            return row.best_guess
        return row.label if row.label and self._once_had(row.label, document) else document.label

    def _copies(self, returned: Mapping[str, Returned]) -> set[str]:
        """Find the rows that the user added by copying a predicted one, whose label is then theirs.

        Such a row has a new id, and repeats the guess and the confidence of a known row. If any new row does not, the
        new ones are the guesses of another corpus.
        """
        known = set()
        new = {}
        for id, row in returned.items():
            document = self._document(id)
            guess = row.best_guess or row.label, row.confidence
            if document.was_propagated:
                known.add(guess)
            elif row.label and not row.own_label and not (document.was_removed or document.was_ever_labelled):
                new[id] = guess
        return set(new) if all(guess in known and guess[1] for guess in new.values()) else set()

    def _are_of_last_propagation(self, returned: Mapping[str, Returned]) -> bool:
        """Say whether the stored predictions show what gssl wrote into the rows that have no best guess.

        All their confidences must match. No class may differ in all its rows, as it would if two had changed places.
        """
        agreements = defaultdict(list)
        for id, row in returned.items():
            document = self._document(id)
            if row.source == "predicted" and row.label and not row.best_guess and document.prediction:
                if not _rounds_to(document.confidence, row.confidence):
                    return False
                agreements[document.prediction].append(self._is_prediction(row.label, document))
        return all(any(rows) or len(rows) == 1 for rows in agreements.values())

    def _document(self, id: str) -> Document:
        return self.documents.get(id, Document())

    def _is_of_this_file(self, entry: Entry) -> bool:
        return bool(self.file and entry.cell and entry.cell.file == self.file)

    def _are_same(self, typed: Label, stored: Label) -> bool:
        return label_key(typed) == label_key(stored) or label_key(self.classes.label_now(typed)) == label_key(stored)

    def _repeats(self, label: Label, entry: Entry) -> bool:
        """Say whether a label is the one that the entry's file gave, in that spelling or by today's names."""
        is_spelled_alike = entry.cell is not None and label_key(label) == label_key(entry.cell.label)
        return is_spelled_alike or bool(label and self._are_same(label, self.classes.shown(entry.after)))

    def _holds(self, entry: Entry, document: Document) -> bool:
        """Say whether the document still has its label from that entry."""
        standing = [each for each in document.entries if each.stands]
        return standing[-1:] == [entry] and self.classes.shown(entry.after) == document.label

    def _once_had(self, label: Label, document: Document) -> bool:
        earlier = {ids for entry in document.entries for ids in (entry.before, entry.after)}
        return self._are_same(label, document.label) or any(self.classes.may_have_shown(ids, label) for ids in earlier)

    def _is_prediction(self, label: Label, document: Document) -> bool:
        if self._are_same(label, document.prediction):
            return True
        found = [self.classes.find(name, FROM_FILE) for name in document.prediction]
        return self.classes.may_have_shown(tuple(each.id for each in found if each), label)


def _rounds_to(exact: float | None, shown: float | None) -> bool:
    """A spreadsheet saves a CSV file with the digits that it shows."""
    if exact is None or shown is None:
        return False
    digits = max(len(f"{shown:.4f}".rstrip("0")) - 2, 2)
    return bool(abs(exact - shown) <= 0.5001 * 10.0**-digits)
