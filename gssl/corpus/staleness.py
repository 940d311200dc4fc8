"""Whether the stored predictions still follow from the corpus's documents and labels."""

import json
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import NamedTuple

from gssl.errors import some
from gssl.progress import note
from gssl.store.access import Reader, Writer
from gssl.store.labels import given_labels
from gssl.store.ledger import Ledger
from gssl.store.model import read_part, write_part
from gssl.text.class_names import class_key
from gssl.text.tags import parts, renamed

LABELS_PART = "labels"


class Said(NamedTuple):
    """All that the user has said, from which a model learns."""

    documents: Mapping[str, str | None]  # labels by id
    words: Mapping[str, str | None]
    classes: Mapping[str, str] = MappingProxyType({})  # the words for those that were named by themselves
    tags: bool = False

    def to_bytes(self) -> bytes:
        return json.dumps([*map(dict, self[:3]), self.tags]).encode()

    def changes_since(self, then: "Said") -> int:
        def differs(old: Mapping[str, str | None], new: Mapping[str, str | None], key: str) -> bool:
            return old.get(key) != new.get(key) and class_key(old.get(key) or "") != class_key(new.get(key) or "")

        pairs = zip(then[:3], self[:3], strict=True)
        return sum(differs(old, new, key) for old, new in pairs for key in {*old, *new}) + (self.tags != then.tags)


def said_now(reader: Reader) -> Said:
    ledger, documents = Ledger.read(reader), given_labels(reader, "documents")
    tags = has_tags(ledger, documents.values())
    return Said(documents, given_labels(reader, "features"), ledger.class_words, tags)


def has_tags(ledger: Ledger, labels: Iterable[str | None]) -> bool:
    """Several may have been typed in Browser."""
    return ledger.tags or any(len(parts(label)) > 1 for label in labels)


def learned_from(reader: Reader) -> Said:
    """At the last propagation."""
    return Said(*json.loads(read_part(reader, LABELS_PART) or "[{}, {}]"))


def rename_learned(writer: Writer, old: str, new: str | None) -> None:
    then = learned_from(writer)
    documents, words = ({key: renamed(label, old, new) for key, label in each.items()} for each in then[:2])
    classes = {new or "" if name == old else name: text for name, text in then.classes.items()}
    write_part(writer, LABELS_PART, Said(documents, words, classes, then.tags).to_bytes())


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
    count, labels = (
        now.changes_since(learned_from(reader)),
        {*now.documents.values(), *now.words.values(), *now.classes},
    )
    classes = {class_key(name) for label in labels for name in parts(label)}
    causes = [f"{count:,} label{'s' * (count > 1)} changed"] if count else []
    causes += ["its documents or classes changed"] * (record.predictions == "outdated")
    if causes:
        gone = [name for name in json.loads(record.propagation)["classes"] if name and class_key(name) not in classes]
        old = f" They still name {some(gone)}, which no label has now." if gone else ""
        note(
            f"These predictions are out of date: corpus {record.name!r} has not been propagated since "
            f"{' and '.join(causes)}.{old} Run `gssl propagate`."
        )
