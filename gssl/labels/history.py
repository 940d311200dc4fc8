"""What was said of a document or a word, and what an undo makes of it.

A change stands until it is undone, and a label is what the changes that stand make it. An edit in Neo4j Browser is in
no history, but it is the user's decision too, so no undo replaces one.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from gssl.errors import InputError
from gssl.labels.classes import Classes, ClassIds, Naming
from gssl.labels.label import Label
from gssl.labels.spelling import check_class_count, class_counts, spellings


class StoredLabel(NamedTuple):
    """A node's label, with the classes that gssl last wrote there and the names that it wrote for them."""

    label: Label = ()
    class_ids: ClassIds = ()
    class_names: Label = ()

    @classmethod
    def of(cls, ids: ClassIds, classes: Classes, *, of_word: bool = False) -> "StoredLabel":
        """Return what to store for a label of these classes, and list any of them that are not listed."""
        classes.enlist(ids)
        shown = classes.shown(ids, of_word=of_word)
        return cls(shown, ids, shown)

    @property
    def was_typed(self) -> bool:
        """Whether the label was edited in Neo4j Browser, so that the ids say nothing of it."""
        return self.label != self.class_names

    def is_behind(self, classes: Classes, *, of_word: bool = False) -> bool:
        """Say whether it shows a name that its class no longer has. One that was typed since is left alone."""
        return not self.was_typed and self.label != classes.shown(self.class_ids, of_word=of_word)

    def ids(self, classes: Classes) -> ClassIds:
        """Return the classes that the user gave, which may have been merged or removed since."""
        return classes.identified(self.label) if self.was_typed else self.class_ids


class Cell(NamedTuple):
    """What a file said of a document, in its own spelling. With it, a later load tells what the user changed."""

    file: str  # a key that is equal for each load of one file, or "" for a source that cannot be known again
    label: Label
    written: Label | None = None  # in gssl's own output: the given label that gssl had written there, or ()


class Entry(NamedTuple):
    """One change of one document's or word's label. Times are versions of the corpus's ledger."""

    node: int  # the document's number, since its id may be given to another after a removal; 0 for a word
    before: ClassIds
    after: ClassIds
    cell: Cell | None = None
    change: int = 0  # its number in the history
    made_at: int = 0
    undone_at: int | None = None

    @property
    def stands(self) -> bool:
        """Whether it was not undone."""
        return self.undone_at is None


class Relabelled(NamedTuple):
    """What a change of labels comes to. All but `spelled` are by id or by word."""

    labels: dict[str, tuple[ClassIds, StoredLabel]]  # the classes that a node had, and its new label
    refused: dict[str, Label]  # the labels found in place of the expected ones
    spelled: dict[str, str]  # each class as it was typed, and as it is stored


def relabelled(
    stored: Mapping[str, StoredLabel],
    labels: Mapping[str, Label],
    classes: Classes,
    naming: Naming,
    expected: Mapping[str, Label],
    *,
    of_words: bool = False,
) -> Relabelled:
    """Give new `labels` to the nodes that have the `stored` ones, and add any new classes to `classes`.

    A node is refused if its label is not the `expected` one, which its author meant to replace.
    """
    refused = {
        key: stored[key].label
        for key, label in expected.items()
        if key in stored and stored[key].label not in (label, classes.label_now(label, naming))
    }
    wanted = {key: label for key, label in labels.items() if key in stored and key not in refused}
    counts = class_counts(wanted.values())
    new_names = spellings({name: count for name, count in counts.items() if not classes.find(name, naming)})
    classes.enlist(classes.identified((name,))[0] for name in new_names.values())
    check_class_count(classes.names)

    ids = {label: classes.identified(label, naming) for label in dict.fromkeys(wanted.values())}
    new_labels = {label: StoredLabel.of(ids[label], classes, of_word=of_words) for label in ids}
    outcome = {key: (stored[key].ids(classes), new_labels[label]) for key, label in wanted.items()}
    return Relabelled(outcome, refused, {name: classes.name_now(name, naming) for name in counts})


def label_after_undo(entries: Sequence[Entry], change: int, now: ClassIds) -> ClassIds | None:
    """Return the label that a node gets when `change` is undone, or None if it keeps the one that it has `now`.

    `entries` are the node's, the oldest first. It keeps a label that was given since. Otherwise it gets the label from
    before the change, unless that came from a change which was itself undone in the meantime, and so on.
    """
    place = next((place for place, entry in enumerate(entries) if entry.change == change), None)
    if place is None or entries[place].after != now or any(later.stands for later in entries[place + 1 :]):
        return None
    oldest = entries[place]
    for earlier in reversed(entries[:place]):
        if earlier.undone_at is not None and earlier.undone_at < oldest.made_at:
            continue  # it was undone before `oldest` was made, so `oldest` did not replace its label
        if earlier.stands or earlier.after != oldest.before:
            break
        oldest = earlier
    return oldest.before


def check_none_later(altered: Classes, later: Iterable[tuple[str, Classes]]) -> None:
    """Refuse to undo a change of the `altered` classes while a later change of one of them stands.

    `later` holds those changes, the newest first, each in words and with the classes that it altered.
    """
    ids = {each.id for each in altered}
    for in_words, others in later:
        if any(each.id in ids for each in others):
            raise InputError(f"First undo {in_words}.")
