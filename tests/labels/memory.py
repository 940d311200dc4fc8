"""The pure functions, joined as the store joins them, around plain dictionaries."""

from collections import defaultdict
from itertools import count

from gssl.labels.classes import FROM_FILE, Classes, Naming
from gssl.labels.files import Document, FileLoad, Returned
from gssl.labels.history import Entry, StoredLabel, check_none_later, label_after_undo, relabelled
from tests.labels.machine import DOCUMENTS, WORDS


class MemoryCorpus:
    def __init__(self, tags):
        self.tags, self.classes, self.clock = tags, Classes(), count(1)
        self.stored = dict.fromkeys([*DOCUMENTS, *WORDS], StoredLabel())
        self.entries = defaultdict(list)
        self.changes = []  # for each, the classes that it altered, or None once it is undone
        self.guesses, self.removed = {}, set()

    def labels(self):
        return {key: stored.label for key, stored in self.stored.items() if stored.label}

    def class_ids(self):
        return {each.name: each.id for each in self.classes.listed}

    def label(self, labels, class_ids=None):
        self.relabel(labels, Naming(class_ids or {}), {})

    def label_word(self, word, label):
        self.label({word: label})

    def relabel(self, labels, naming, cells):
        outcome = relabelled(self.stored, labels, self.classes, naming, {}, of_words=labels.keys() <= set(WORDS))
        changed = {key: pair for key, pair in outcome.labels.items() if pair[0] != pair[1].class_ids or key in cells}
        self.changes += [Classes()] * bool(changed)
        for key, (before, after) in changed.items():
            self.stored[key] = after
            entry = Entry(0, before, after.class_ids, cells.get(key), len(self.changes), next(self.clock))
            self.entries[key].append(entry)

    def type_in_browser(self, id, label):
        self.stored[id] = self.stored[id]._replace(label=label)

    def rename(self, old, new):
        earlier = Classes(self.classes)
        self.alter(lambda: self.classes.rename_or_merge(self.classes.find(old).id, new, tags=self.tags))
        self.changes += [self.classes.before_changes(earlier)] * (self.classes != earlier)

    def alter(self, change):
        ids = {key: stored.ids(self.classes) for key, stored in self.stored.items()}
        change()
        self.stored = {key: StoredLabel.of(ids[key], self.classes, of_word=key in WORDS) for key in ids}

    def undo(self, number):
        before = self.changes[number - 1]
        check_none_later(before, [("a later change", each) for each in self.changes[number:] if each is not None])
        self.alter(lambda: self.classes.restore(before))
        self.changes[number - 1] = None
        now = next(self.clock)
        for key, entries in self.entries.items():
            entries[:] = [entry._replace(undone_at=now) if entry.change == number else entry for entry in entries]
            if key in self.stored:
                ids = label_after_undo(entries, number, self.stored[key].ids(self.classes))
                if ids is not None:
                    self.stored[key] = StoredLabel.of(ids, self.classes, of_word=key in WORDS)

    def propagate(self):
        names = self.classes.names
        self.guesses = {id: (names[i % len(names)],) for i, id in enumerate(DOCUMENTS) if id in self.stored}

    def write_sheet(self, path):
        def row(id):
            if label := self.stored[id].label:
                return Returned(label, "given", 1.0, label)
            guess = self.guesses.get(id, ())
            return Returned(guess, "predicted", 1.0, guess) if guess else Returned((), "none", None, ())

        return {id: row(id) for id in DOCUMENTS if id in self.stored}

    def load(self, file):
        documents = {}
        for id in file.cells:
            label, class_ids, _ = self.stored.setdefault(id, StoredLabel())
            documents[id] = Document(label, self.entries[id], id in self.guesses, id in self.removed, bool(class_ids))
        returned = {id: row._replace(label=file.cells[id]) for id, row in (file.written or {}).items()}
        cells = FileLoad(file.path, self.classes, documents).news({} if returned else file.cells, returned).cells
        self.relabel({id: cell.label for id, cell in cells.items()}, FROM_FILE, cells)

    def remove(self, id):
        del self.stored[id]
        self.entries.pop(id, None)
        self.guesses.pop(id, None)
        self.removed.add(id)

    def move(self):
        self.classes = Classes.from_json(self.classes.to_json())
