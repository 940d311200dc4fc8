"""A corpus's classes as wholes: listing, naming, renaming, merging and removing them."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from gssl.checks import NONE
from gssl.corpus import guesses
from gssl.corpus.labels import check_new_classes, class_names
from gssl.corpus.migration import KINDS
from gssl.corpus.staleness import LABELS_PART, learned_from
from gssl.errors import InputError, NotFoundError, some
from gssl.sources.values import MAX_LABEL, as_category
from gssl.store.access import Reader, Writer
from gssl.store.history import Author, Change
from gssl.store.labels import class_sizes, given_labels, rename_predictions, rename_sought
from gssl.store.ledger import Ledger
from gssl.store.model import write_part
from gssl.store.phrases import phrase_nodes
from gssl.store.search import tally
from gssl.text.class_names import check_class_count, class_key, spellings


class ClassSize(NamedTuple):
    label: str
    given: int
    predicted: int


def sizes(reader: Reader) -> list[ClassSize]:
    """In their stored order. One that only a mended label ever named is left out."""
    counts, ledger = Counter[tuple[str | None, str]](), Ledger.read(reader)
    for row in tally(reader):
        counts[row.label, row.source] += row.documents
    present = {*(label for label, _ in counts if label), *given_labels(reader, "features").values(), *ledger.declared}
    names = [name for name in dict.fromkeys([*ledger.names, *sorted(present)]) if name in present]
    return [ClassSize(name, counts[name, "given"], counts[name, "predicted"]) for name in names]


def any_named(reader: Reader) -> bool:
    return bool(class_sizes(reader).keys() - {NONE})


def declare(reader: Reader, typed: str, author: Author) -> str:
    """Name a class before it has a label. Returns it as it is stored."""
    if class_key(name := _checked(typed)) == NONE:
        raise InputError(f"{NONE} means none of the classes, and is always there.")
    change = check_new_classes(Change(reader, author, "declare"), [name])

    def add(ledger: Ledger) -> None:
        change.new = stored = spellings({name: 1}, [*ledger.names, *change.spelled.values()])[name]
        ledger.add([stored])
        check_class_count(ledger.names)
        ledger.declared = list(dict.fromkeys([*ledger.declared, stored]))

    change.alter_classes(add)
    return change.new or name


def rename(writer: Writer, typed_old: str, typed_new: str | None, author: Author) -> Change:
    """Into a class that exists, it is a merge. None removes the class, and clears its labels."""
    writer.require_whole()
    names, old = class_names(writer), _checked(typed_old)
    if (old := old if old in names else spellings({old: 1}, names)[old]) not in names:
        raise NotFoundError(f"Corpus {writer.record.name!r} has no class {old!r}. It has: {some(names, 20) or 'none'}.")
    others, new = [name for name in names if name != old], None if typed_new is None else _checked(typed_new)
    new = new and spellings({new: 1}, others)[new]
    merges = new in [*others, NONE] or old == NONE
    change = Change(writer, author, "remove" if new is None else "merge" if merges else "rename", old, new)
    if new == old:
        return change
    holders = {kind: [key for key, label in given_labels(writer, kind).items() if label == old] for kind in KINDS}
    with following_predictions(writer, old, new, alike=change.action == "rename"):
        change.alter_classes(lambda ledger: ledger.rename(old, None if new == NONE else new))
        with phrase_nodes(writer, dict.fromkeys(holders["features"])):
            for kind, keys in holders.items():
                change.relabel(kind, dict.fromkeys(keys, new), expected=dict.fromkeys(keys, old))
    return change


@contextmanager
def following_predictions(writer: Writer, old: str, new: str | None, *, alike: bool) -> Iterator[None]:
    """Around a class's change of name: no prediction keeps the old one. If `alike`, they are as current as before."""
    was = writer.record.predictions
    writer.begin(predictions="none" if was == "none" else "writing")
    yield
    if alike and new:  # a search for part of a merged class says nothing of the whole
        rename_sought(writer, old, new)
    if was == "none":
        return
    record, kept = json.loads(writer.record.propagation), {}
    predicted = None if new == NONE else new
    rename_predictions(writer, old, predicted)
    record["classes"] = [predicted if name == old else name for name in record.get("classes", [])]
    if checked := record.get("report"):
        shares = {new if name == old else name: figures for name, figures in checked["classes"].items()}
        record["report"] = checked | {"classes": shares} if alike else None
    if alike:
        learned = [
            {key: new if label == old else label for key, label in each.items()} for each in learned_from(writer)
        ]
        write_part(writer, LABELS_PART, json.dumps(learned).encode())
    if last := next(guesses.newest_first(writer), None):
        kept = guesses.keep(writer, last.renamed(old, predicted))
    state = was if alike or was == "writing" else "outdated"
    writer.mark(predictions=state, propagation=json.dumps(record), **kept)


def _checked(typed: str) -> str:
    if not (name := as_category(typed, MAX_LABEL, "class")):
        raise InputError("A class needs a name.")
    return name
