"""A corpus's classes as wholes: listing, naming, renaming, merging and removing them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from gssl.corpus.labelling.labels import check_new_classes
from gssl.corpus.labelling.unfinished import Unfinished, all_or_nothing, finish
from gssl.corpus.records.last_propagation import LastPropagation
from gssl.errors import InputError, NotFoundError, NotReadyError, some
from gssl.labels.classes import NONE_ID, Class, Classes
from gssl.labels.frame import UNDER
from gssl.labels.label import as_label
from gssl.labels.spelling import class_counts, note_spellings
from gssl.limits import NONE
from gssl.sources.classes import read_classes
from gssl.sources.values import MAX_LABEL, as_category
from gssl.store.access import Reader, Run, Writer
from gssl.store.answers import stored_answers
from gssl.store.change import Change, Piece, piece_of_classes
from gssl.store.history import number_of
from gssl.store.labels import class_sizes, given_labels, set_tags
from gssl.store.ledger import Ledger
from gssl.store.nodes import KINDS
from gssl.store.search import tally
from gssl.store.undoing import identify_typed_labels


class ClassSize(NamedTuple):
    """A class, with the numbers of documents that were given it and that were predicted to have it."""

    label: str
    given: int
    predicted: int


def sizes(reader: Reader) -> list[ClassSize]:
    """Count each class's documents, in the classes' order. One that only a mended label ever named is left out."""
    counts = Counter[tuple[str, str]]()
    for row in tally(reader):
        source = "given" if row.source == "given" else "predicted"
        counts.update({(name, source): row.documents for name in row.classes})
    classes = Ledger.read(reader).classes
    seeded = class_counts(given_labels(reader, "features").values())
    present = {*(name for name, _ in counts), *seeded, *classes.wordings}
    present |= {theme for name, theme in classes.parents.items() if name in present}
    names = [name for name in dict.fromkeys([*classes.names, *sorted(present)]) if name in present]
    return [ClassSize(name, counts[name, "given"], counts[name, "predicted"]) for name in names]


def any_named(reader: Reader) -> bool:
    """Say whether the corpus has a class to learn."""
    if class_sizes(reader).keys() - {NONE} or Ledger.read(reader).classes.wordings:
        return True
    return any(set(answer.label) - {NONE} for answer in stored_answers(reader).values())


def declare(change: Change, described: Mapping[str, str | None], *, replacing: bool = False) -> list[str]:
    """Name classes by themselves. A description of None stays as it is. Return the names as they are stored.

    With `replacing`, the others that were named so lose their names' say, and go unless they have a label.
    """
    check_new_classes(change, [(name,) for name in described])
    kept = class_sizes(change.reader) if replacing else None

    def work(_: Run, ledger: Ledger) -> Piece | None:
        earlier = Classes(ledger.classes)
        names = ledger.classes.declare(described, change.naming, kept=kept)
        return piece_of_classes("declare", earlier, ledger.classes, None, names[0] if len(names) == 1 else None)

    change.commit(work)
    classes = Ledger.read(change.reader).classes
    stored = {name: classes.name_now(name, change.naming) for name in described}
    note_spellings(stored)
    return list(stored.values())


def add(change: Change, typed: str, description: str | None) -> str:
    """Name or describe one class, and return its name as it is stored."""
    ((name, text, _),) = read_classes({_checked(typed): description})
    return declare(change, {name: None if description is None else text})[0]


def move(change: Change, parents: Mapping[str, str | None]) -> None:
    """Put each class under that parent, or under none. A name that no class has makes a new one."""
    check_new_classes(change, [(name,) for pair in parents.items() for name in pair if name])
    old, new = next(iter(parents.items())) if len(parents) == 1 else (None, None)

    def work(_: Run, ledger: Ledger) -> Piece | None:
        earlier = Classes(ledger.classes)
        ledger.classes.move(parents, change.naming)
        return piece_of_classes("move", earlier, ledger.classes, old, new)

    change.commit(work)


def switch_tags(reader: Reader, on: bool) -> None:
    """Let a document have several labels, or only one again. That is refused while any has several."""
    if several := set_tags(reader, on):
        raise InputError(f"{several:,} documents have several labels. Leave each of them one first.")


def rename(writer: Writer, change: Change, typed_old: str, typed_new: str | None) -> int:
    """Rename a class, merge it into one of the new name, or for None remove it. Return how many labels changed."""
    writer.require_whole()
    if number_of(writer, change.key) is not None:
        return 0
    new = None if typed_new is None else _checked(typed_new)
    identify_typed_labels(writer)
    ledger = Ledger.read(writer)
    old = _listed(writer, ledger.classes, _checked(typed_old))
    if old.id == NONE_ID:
        return _relabel_none(writer, change, new)

    planned = Classes(ledger.classes)
    sizes = class_sizes(writer)
    action = planned.rename_or_merge(old.id, new, tags=ledger.tags, labelled=sizes)
    if planned == ledger.classes:
        return 0
    now = planned.become(old.id)
    # A name that leads to no document, as a mistyped one, has none that could follow it.
    takes_new_words = action == "rename" and old.described_as is not None and not _is_predicted(writer, old.name)

    def work(_: Run, ledger: Ledger) -> Piece | None:
        earlier = Classes(ledger.classes)
        if ledger.classes.rename_or_merge(old.id, new, tags=ledger.tags, labelled=sizes) != action:
            raise NotReadyError("Someone has just changed these classes. Look at them, and try again.")
        if takes_new_words:
            ledger.classes.describe(old.id, new, old.description)
        return piece_of_classes(action, earlier, ledger.classes, old.name, now.name if now else None, sizes[old.name])

    if action == "rename" and new:
        _rename_subthemes(writer, change, old.name, new)
    predicted = now.name if now and now.id != NONE_ID else None
    following = Unfinished("follow classes", old=old.name, new=predicted, is_rename=action == "rename")
    change.commit(work, partial(writer.transact, changes=record_of_change(writer, following)))
    return finish(writer)


def _rename_subthemes(writer: Writer, change: Change, old: str, new: str) -> None:
    """Give the theme's `new` name to the sub-themes that have its `old` one in front. Each is a change of its own."""
    for name, theme in Ledger.read(writer).classes.parents.items():
        if theme == old and name.startswith(old + UNDER):
            rename(writer, Change(writer, change.author), name, new + name.removeprefix(old))


def record_of_change(writer: Writer, following: Unfinished) -> dict[str, str]:
    """Return what a change of classes sets on the corpus's record. Only a rename leaves the predictions current."""
    record = writer.record
    if following.is_rename or record.predictions == "none":
        return following.on_record
    return following.on_record | {
        "predictions": "outdated" if record.predictions == "current" else record.predictions,
        "propagation": replace(LastPropagation.of(record), was_merged=True).to_json(),
    }


def _listed(reader: Reader, classes: Classes, name: str) -> Class:
    """Find a class by its name. An earlier release may have stored two spellings of one name, so the exact one wins."""
    found = next((each for each in classes.listed if each.name == name), None) or classes.find(name)
    if not found or (found.id == NONE_ID and not class_sizes(reader)[NONE]):
        names = some(classes.names, 20) or "none"
        raise NotFoundError(f"Corpus {reader.record.name!r} has no class {name!r}. It has: {names}.")
    return found


def _is_predicted(reader: Reader, name: str) -> bool:
    return any(name in row.classes and row.source != "given" for row in tally(reader))


def _relabel_none(writer: Writer, change: Change, new: str | None) -> int:
    """NONE is always there, so its documents and words get another label, and it keeps its name."""
    change = replace(change, reader=writer)
    with all_or_nothing(writer, change.key):
        for kind in KINDS:
            keys = [key for key, label in given_labels(writer, kind).items() if label == (NONE,)]
            change.relabel(kind, dict.fromkeys(keys, as_label(new)))
    return change.changed


def _checked(typed: str) -> str:
    if not (name := as_category(typed, MAX_LABEL, "class")):
        raise InputError("A class needs a name.")
    return name
