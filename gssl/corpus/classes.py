"""A corpus's classes as wholes: listing, naming, renaming, merging and removing them."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from gssl.checks import NONE
from gssl.corpus import guesses
from gssl.corpus.labels import check_new_classes, class_names
from gssl.corpus.migration import KINDS
from gssl.corpus.staleness import rename_learned
from gssl.errors import InputError, NotFoundError, some
from gssl.sources.classes import read_classes
from gssl.sources.values import MAX_LABEL, as_category
from gssl.store.access import Reader, Writer
from gssl.store.history import Author, Change
from gssl.store.labels import class_sizes, given_labels, rename_predictions, rename_sought, set_tags
from gssl.store.ledger import Ledger
from gssl.store.nodes import Kind
from gssl.store.phrases import phrase_nodes
from gssl.store.search import tally
from gssl.text.class_names import check_class_count, spellings
from gssl.text.tags import parts, renamed


class ClassSize(NamedTuple):
    label: str
    given: int
    predicted: int


def sizes(reader: Reader) -> list[ClassSize]:
    """In their stored order. One that only a mended label ever named is left out."""
    counts, ledger = Counter[tuple[str | None, str]](), Ledger.read(reader)
    for row in tally(reader):
        counts.update({(name, row.source): row.documents for name in row.classes})
    present = {*(label for label, _ in counts if label), *given_labels(reader, "features").values(), *ledger.declared}
    names = [name for name in dict.fromkeys([*ledger.names, *sorted(present)]) if name in present]
    return [ClassSize(name, counts[name, "given"], counts[name, "predicted"]) for name in names]


def any_named(reader: Reader) -> bool:
    return bool(class_sizes(reader).keys() - {NONE} or Ledger.read(reader).declared)


def declare(
    reader: Reader, described: Mapping[str, str | None], author: Author, *, replacing: bool = False
) -> list[str]:
    """Name classes by themselves. A description of None stays as it is. Returns the names as they are stored.

    With `replacing`, the others that were named so lose their names' say, and go unless they have a label.
    """
    change, labelled = check_new_classes(Change(reader, author, "declare"), described), class_sizes(reader)
    names: list[str] = []

    def alter(ledger: Ledger) -> None:
        spelled = spellings(dict.fromkeys(described, 1), [*ledger.names, *change.spelled.values()])
        names[:] = spelled.values()
        change.new = names[0] if len(names) == 1 else None
        for name in ledger.declared.keys() - names if replacing else ():
            del ledger.declared[name]
            if name not in labelled:
                ledger.rename(name, None)
        ledger.add(names)
        check_class_count(ledger.names)
        for name, text in zip(names, described.values(), strict=True):
            ledger.declared[name] = ledger.declared.get(name, "") if text is None else text

    change.alter_classes(alter)
    return names


def add(reader: Reader, typed: str, description: str | None, author: Author) -> str:
    ((name, text),) = read_classes({_checked(typed): description}).items()
    return declare(reader, {name: None if description is None else text}, author)[0]


def switch_tags(reader: Reader, on: bool) -> None:
    if several := set_tags(reader, on):
        raise InputError(f"{several:,} documents have several labels. Leave each of them one first.")


def relabel_class(change: Change, labels: Mapping[Kind, Mapping[str, str]]) -> None:
    """Of those `labels`, the ones that hold the change's old class get its new one."""
    old, tags = change.old or "", Ledger.read(change.reader).tags
    for kind, holders in labels.items():
        # A document that loses its only tag is still known to lack the others.
        left = NONE if tags and kind == "documents" and old != NONE else None
        change.relabel(kind, {key: renamed(label, old, change.new) or left for key, label in holders.items()}, holders)


def holders_of(reader: Reader, name: str) -> dict[Kind, dict[str, str]]:
    return {
        kind: {key: label for key, label in given_labels(reader, kind).items() if name in parts(label)}
        for kind in KINDS
    }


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
    holders = holders_of(writer, old)
    with following_predictions(writer, old, new, alike=change.action == "rename"):
        change.alter_classes(lambda ledger: ledger.rename(old, None if new == NONE else new))
        with phrase_nodes(writer, dict.fromkeys(holders["features"])):
            relabel_class(change, holders)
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
    if cutoffs := record.get("cutoffs"):
        record["cutoffs"] = {
            predicted if name == old else name: least for name, least in cutoffs.items() if name != old or alike
        }
    if checked := record.get("report"):
        shares = {new if name == old else name: figures for name, figures in checked["classes"].items()}
        record["report"] = checked | {"classes": shares} if alike else None
    if alike:
        rename_learned(writer, old, new)
    if last := next(guesses.newest_first(writer), None):
        kept = guesses.keep(writer, last.renamed(old, predicted))
    state = was if alike or was == "writing" else "outdated"
    writer.mark(predictions=state, propagation=json.dumps(record), **kept)


def _checked(typed: str) -> str:
    if not (name := as_category(typed, MAX_LABEL, "class")):
        raise InputError("A class needs a name.")
    return name
