"""A user who does anything to labels, beside a plain record of what they meant. Both must always agree.

The machine drives a subject: the pure functions in `memory.py`, or a corpus on a real server.
"""

from dataclasses import dataclass, field
from itertools import count

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from gssl.errors import InputError
from gssl.limits import NONE

DOCUMENTS = [f"d{number}" for number in range(6)]
WORDS = ["red0", "green0 green1"]
TEXTS = {id: f"{['red0 red1', 'green0 green1', 'blue0 blue1'][i % 3]} common{i}" for i, id in enumerate(DOCUMENTS)}

NAMES = st.sampled_from(["A", "B", "C", "D", "E"])
TYPED = st.lists(NAMES, min_size=1, max_size=2, unique=True) | st.just([NONE])
DOCUMENT = st.sampled_from(DOCUMENTS)
CHOICE = st.integers(0, 1000)


@dataclass(eq=False)
class Meaning:
    """A class as the user thinks of it."""

    name: str
    into: "Meaning | None" = None
    is_removed: bool = False

    def now(self):
        return self if self.into is None else None if self.is_removed else self.into.now()


NOTHING = Meaning(NONE)


@dataclass(eq=False)
class Step:
    number: int | None  # None for an edit in Browser
    labels: dict = field(default_factory=dict)  # sets of meanings, by id or word
    file: "File | None" = None
    cells: dict = field(default_factory=dict)
    altered: Meaning | None = None
    was: dict = field(default_factory=dict)
    new: str | None = None
    stands: bool = True


@dataclass(eq=False)
class File:
    path: str
    cells: dict  # the label column, by id
    written: dict | None = None  # in a sheet: each row as gssl wrote it


class User(RuleBasedStateMachine):
    steps_run = 0

    def new_subject(self, tags):
        raise NotImplementedError

    @initialize(tags=st.booleans())
    def start(self, tags):
        self.tags, self.subject = tags, self.new_subject(tags)
        self.present, self.steps, self.meanings = set(DOCUMENTS), [], {}
        self.own_file, self.sheets, self.seen = File("own 0", dict.fromkeys(DOCUMENTS, ())), {}, []
        self.unused = {}  # classes whose last label was undone
        self.file_numbers = count(1)

    # What the user meant

    def said(self, key):
        return [step for step in self.steps if key in step.labels]

    def given(self, key):
        return next((step.labels[key] for step in reversed(self.said(key)) if step.stands), frozenset())

    def shown(self, meanings, of_word=False):
        names = {now.name for meaning in meanings if (now := meaning.now())}
        was_removed = any(meaning.now() is None for meaning in meanings)
        return tuple(sorted(names - {NONE})) or (NONE,) * bool(names or (was_removed and self.tags and not of_word))

    def meant(self, names):
        for name in set(names) - {NONE} - self.meanings.keys():
            self.meanings[name] = self.unused.pop(name, None) or Meaning(name)
        return frozenset(self.meanings.get(name, NOTHING) for name in names)

    def typed(self, names):
        return tuple(sorted(names[: 1 + self.tags]))

    def record(self, **step):
        self.steps.append(Step(1 + max((step.number or 0 for step in self.steps), default=0), **step))

    def record_labels(self, labels):
        if differing := {key: meanings for key, meanings in labels.items() if meanings != self.given(key)}:
            self.record(labels=differing)

    @invariant()
    def agrees(self):
        User.steps_run += 1
        wanted = {key: self.shown(self.given(key), key in WORDS) for key in [*self.present, *WORDS]}
        found = self.subject.labels()
        assert found == {key: label for key, label in wanted.items() if label}, (found, wanted)
        listed = self.subject.class_ids()
        assert {name for label in wanted.values() for name in label} - {NONE} <= listed.keys() <= self.meanings.keys()
        self.unused |= {name: self.meanings.pop(name) for name in self.meanings.keys() - listed.keys()}

    # Labels

    @rule(labels=st.dictionaries(DOCUMENT, TYPED | st.just([]), min_size=1, max_size=4))
    def label(self, labels):
        labels = {id: self.typed(names) for id, names in labels.items() if id in self.present}
        self.subject.label(labels)
        self.record_labels({id: self.meant(names) for id, names in labels.items()})

    @rule(word=st.sampled_from(WORDS), names=st.lists(NAMES, max_size=1))
    def seed(self, word, names):
        self.subject.label_word(word, tuple(names))
        self.record_labels({word: self.meant(names)})

    @precondition(lambda self: self.meanings)
    @rule(choice=CHOICE)
    def see_a_class(self, choice):
        name = pick(sorted(self.meanings), choice)
        self.seen.append((name, self.subject.class_ids()[name], self.meanings[name]))

    @precondition(lambda self: self.seen)
    @rule(id=DOCUMENT)
    def label_late(self, id):
        name, class_id, meaning = self.seen.pop(0)
        now = meaning.now()
        if id in self.present and (now in (None, NOTHING) or now in self.meanings.values()):
            self.subject.label({id: (name,)}, {name: class_id})
            self.record_labels({id: frozenset([meaning])})

    @precondition(lambda self: self.meanings)
    @rule(id=DOCUMENT, choice=CHOICE)
    def edit_in_browser(self, id, choice):
        label = (pick(sorted(self.meanings), choice),)
        # Browser leaves no trace, so an edit that ends at an earlier label cannot be told from none.
        if id in self.present and all(step.number and self.shown(step.labels[id]) != label for step in self.said(id)):
            self.subject.type_in_browser(id, label)
            self.steps.append(Step(None, {id: self.meant(label)}))

    # Classes and undo

    @precondition(lambda self: self.meanings)
    @rule(choice=CHOICE, new=NAMES | st.sampled_from(["Y", "Z", None, NONE]))
    def rename_merge_or_remove(self, choice, new):
        old = pick(sorted(self.meanings), choice)
        self.subject.rename(old, new)
        if new == old:
            return
        meaning = self.meanings.pop(old)
        self.record(altered=meaning, was=dict(vars(meaning)), new=new)
        if new in (None, NONE) or new in self.meanings:
            meaning.into, meaning.is_removed = self.meanings.get(new, NOTHING), new is None
        else:
            meaning.name, self.meanings[new] = new, meaning

    @precondition(lambda self: any(step.stands and step.number for step in self.steps))
    @rule(choice=CHOICE)
    def undo(self, choice):
        standing = [step for step in reversed(self.steps) if step.stands and step.number]
        step = pick(standing, choice)
        if meaning := step.altered:
            changed_again = any(later.altered is meaning for later in standing[: standing.index(step)])
            if changed_again or step.was["name"] in self.meanings:
                with pytest.raises(InputError, match="First undo|another class"):
                    self.subject.undo(step.number)
                return
            self.meanings = {name: other for name, other in self.meanings.items() if other is not meaning}
            vars(meaning).update(step.was)
            self.meanings[meaning.name] = meaning
        self.subject.undo(step.number)
        step.stands = False
        held = {meaning.now() for key in [*self.present, *WORDS] for meaning in self.given(key)}
        for back in held.intersection(self.unused.values()):  # it joins a class that has taken its name
            namesake = self.meanings.setdefault(back.name, self.unused.pop(back.name))
            back.into = None if namesake is back else namesake
        # To load that file again would be to ask for its labels again.
        if step.file is self.own_file:
            self.own_file = File(f"own {next(self.file_numbers)}", dict.fromkeys(DOCUMENTS, ()))
        self.sheets = {path: sheet for path, sheet in self.sheets.items() if sheet is not step.file}

    # Files

    def is_from(self, file, id):
        return any(step.stands and step.file is file for step in self.said(id)[-1:])

    def came_from_a_file(self, id, label):
        """The same label again, from any file, is taken for an old copy of that file."""
        earlier = [step for step in self.said(id) if step.file and step.stands]
        return any(label in (step.cells[id], self.shown(step.labels[id])) for step in earlier)

    def load(self, file, meant):
        self.subject.load(file)
        self.present |= file.cells.keys()
        if meant:
            self.record(labels={id: self.meant(label) for id, label in meant.items()}, file=file, cells=meant)

    @rule(edits=st.dictionaries(DOCUMENT, TYPED | st.just([]), max_size=3))
    def edit_own_file(self, edits):
        file, meant = self.own_file, {}
        for id, names in edits.items():
            label = self.typed(names)
            if label:
                counts = not self.came_from_a_file(id, label) and all(map(self.is_current, label))
            else:
                counts = self.is_from(file, id) and self.shown(self.given(id))
            if counts and label != file.cells[id]:
                file.cells[id] = meant[id] = label
        self.load(file, meant)

    def is_current(self, name):
        """In a file, a name that a class once had stands for that class."""
        return name in self.meanings or all(step.was.get("name") != name and step.new != name for step in self.steps)

    @rule(path=st.sampled_from(["first", "second"]), propagate=st.booleans())
    def write_sheet(self, path, propagate):
        if propagate and any(set(self.shown(self.given(id))) - {NONE} for id in self.present):
            self.subject.propagate()
        written = self.subject.write_sheet(path)
        self.sheets[path] = File(path, {id: row.label for id, row in written.items()}, written)

    @precondition(lambda self: self.sheets)
    @rule(choice=CHOICE, edits=st.dictionaries(DOCUMENT, TYPED | st.sampled_from(["back", "empty"]), max_size=4))
    def edit_sheet(self, choice, edits):
        sheet, meant = pick(list(self.sheets.values()), choice), {}
        for id, edit in edits.items():
            if id not in sheet.cells or id not in self.present:
                continue
            row, now = sheet.written[id], self.shown(self.given(id))
            was_given = row.label if row.source == "given" else ()
            is_own = self.is_from(sheet, id) and sheet.cells[id] != row.label
            if edit == "back":
                cell, label = row.label, was_given
                counts = is_own and label != now and bool(label or sheet.cells[id])
            elif edit == "empty":
                cell = label = ()
                is_as_written = sheet.cells[id] == was_given == now and not self.came_from_a_file(id, ())
                counts = bool(now) and (is_own or is_as_written)
            else:
                cell = label = self.typed(edit)
                counts = label not in (row.label, sheet.cells[id]) and not self.came_from_a_file(id, label)
            if counts and all(map(self.is_current, label)):
                sheet.cells[id], meant[id] = cell, label
        self.load(sheet, meant)

    @precondition(lambda self: self.sheets)
    @rule(choice=CHOICE, is_edited=st.booleans())
    def load_a_stale_copy(self, choice, is_edited):
        sheet = pick(list(self.sheets.values()), choice)
        cells = sheet.cells if is_edited else {id: row.label for id, row in sheet.written.items()}
        self.load(File(f"copy {next(self.file_numbers)}", cells, sheet.written), {})

    @rule(id=st.sampled_from(DOCUMENTS[4:]))
    def remove(self, id):
        if id not in self.present:
            return
        self.subject.remove(id)
        self.present.remove(id)
        for step in self.steps:
            step.labels.pop(id, None)
        self.own_file.cells[id] = ()
        for sheet in self.sheets.values():  # a row with a label of the user's would add the document with that
            if id in sheet.cells and (
                sheet.written[id].source == "given" or sheet.cells[id] != sheet.written[id].label
            ):
                del sheet.cells[id], sheet.written[id]

    @rule()
    def back_up_and_restore(self):
        self.subject.move()


def pick(values, choice):
    return values[choice % len(values)]
