"""Whether the stored predictions still follow from the corpus's documents and labels."""

import json
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import NamedTuple

from gssl.corpus.propagated import LastPropagation
from gssl.errors import some
from gssl.labels.label import Label, label_of
from gssl.labels.spelling import class_key, label_key
from gssl.labels.upgrade import old_label
from gssl.progress import note
from gssl.store.access import Reader
from gssl.store.labels import given_labels
from gssl.store.ledger import Ledger
from gssl.store.model import read_part

LABELS_PART = "labels"


class Said(NamedTuple):
    """All that the user has said, from which a model learns."""

    documents: Mapping[str, Label]  # by id
    words: Mapping[str, Label]
    classes: Mapping[str, tuple[str, ...]] = MappingProxyType({})  # the words of those that were named by themselves
    tags: bool = False

    def to_bytes(self) -> bytes:
        return json.dumps([*map(dict, self[:3]), self.tags]).encode()

    def changes_since(self, then: "Said") -> int:
        """Count the labels and the descriptions that differ, other than in spelling."""

        def differs(old: Label, new: Label) -> bool:
            return old != new and label_key(old) != label_key(new)

        pairs = zip(then[:3], self[:3], strict=True)
        changes = sum(differs(old.get(key, ()), new.get(key, ())) for old, new in pairs for key in {*old, *new})
        return changes + (self.tags != then.tags)


def said_now(reader: Reader) -> Said:
    """Read the labels and the descriptions as they stand."""
    ledger = Ledger.read(reader)
    documents = given_labels(reader, "documents")
    tags = has_tags(ledger, documents.values())
    return Said(documents, given_labels(reader, "features"), ledger.classes.wordings, tags)


def has_tags(ledger: Ledger, labels: Iterable[Label]) -> bool:
    """Several may have been typed in Browser."""
    return ledger.tags or any(len(label) > 1 for label in labels)


def learned_from(reader: Reader) -> Said:
    """Read what the last propagation learned from, with the classes under their present names."""
    stored = Said(*json.loads(read_part(reader, LABELS_PART) or "[{}, {}]"))
    last = LastPropagation(reader.record, Ledger.read(reader).classes)

    def as_tuple(value: object) -> tuple[str, ...]:  # graph formats up to 3 have strings here
        return tuple(value) if isinstance(value, list) else old_label(str(value or ""))

    def renamed(labels: Mapping[str, object]) -> dict[str, Label]:
        found = {key: as_tuple(label) for key, label in labels.items() if label}
        names = {label: label_of(map(last.own_name, label)) for label in set(found.values())}
        return {key: names[label] for key, label in found.items()}

    classes = {last.own_name(name): as_tuple(words) for name, words in stored.classes.items()}
    return Said(renamed(stored.documents), renamed(stored.words), classes, stored.tags)


def changed_labels(reader: Reader) -> int:
    """How many labels or names were set, changed or cleared since the last propagation, in Browser too."""
    now, then = said_now(reader), learned_from(reader)
    return now.changes_since(then._replace(tags=now.tags) if reader.record.predictions == "none" else then)


def is_stale(reader: Reader) -> bool:
    return reader.record.predictions == "outdated" or changed_labels(reader) > 0


def note_if_stale(reader: Reader) -> None:
    record = reader.record
    if record.predictions == "none":
        note(f"Corpus {record.name!r} has not been propagated yet. Run `gssl propagate`.")
        return
    now = said_now(reader)
    count = now.changes_since(learned_from(reader))
    labels = {*now.documents.values(), *now.words.values(), tuple(now.classes)}
    classes = {class_key(name) for label in labels for name in label}
    causes = [f"{count:,} label{'s' * (count > 1)} changed"] if count else []
    causes += ["its documents or classes changed"] * (record.predictions == "outdated")
    if causes:
        predicted = LastPropagation(record, Ledger.read(reader).classes).classes
        gone = [name for name in predicted if name and class_key(name) not in classes]
        old = f" They still name {some(gone)}, which no label has now." if gone else ""
        note(
            f"These predictions are out of date: corpus {record.name!r} has not been propagated since "
            f"{' and '.join(causes)}.{old} Run `gssl propagate`."
        )
