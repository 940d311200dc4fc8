"""All that the user has said of a corpus, and whether the stored predictions still follow from it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from gssl.corpus.records.last_propagation import LastPropagation
from gssl.errors import some
from gssl.labels.label import Label, label_of
from gssl.labels.spelling import class_counts, class_key, label_key
from gssl.labels.upgrade import old_label
from gssl.progress import note
from gssl.store.access import Reader
from gssl.store.answers import stored_answers
from gssl.store.labels import given_labels
from gssl.store.ledger import Ledger
from gssl.store.model import read_part

LABELS_PART = "labels"  # the part of the stored model that holds what it learned from


@dataclass(frozen=True)
class UserLabels:
    """The labels, seed words, descriptions and teacher's answers from which a model learns."""

    documents: Mapping[str, Label]  # by id
    words: Mapping[str, Label]
    wordings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # of the classes that need no label
    tags: bool = False
    parents: Mapping[str, str] = field(default_factory=dict)  # the theme of each sub-theme
    answers: Mapping[str, Label] = field(default_factory=dict)  # a teacher's, by id

    @classmethod
    def now(cls, reader: Reader, documents: Mapping[str, Label] | None = None) -> "UserLabels":
        """Read them as they stand. A caller that has just read the `documents`' labels may pass those."""
        ledger = Ledger.read(reader)
        if documents is None:
            documents = given_labels(reader, "documents")
        tags = ledger.tags or any(len(label) > 1 for label in documents.values())  # several may be typed in Browser
        words = given_labels(reader, "features")
        wordings = ledger.classes.wordings
        answers = {id: answer.label for id, answer in stored_answers(reader).items() if answer.label}
        tags = tags or any(len(label) > 1 for label in answers.values())
        named = class_counts([*documents.values(), *words.values(), *answers.values()])
        in_use = set(map(class_key, [*wordings, *named]))
        parents = {name: theme for name, theme in ledger.classes.parents.items() if class_key(name) in in_use}
        return cls(documents, words, wordings, tags, parents, answers)

    @classmethod
    def last_learned(cls, reader: Reader) -> "UserLabels":
        """Read those of the last propagation, with the classes under their present names."""
        stored = cls(*json.loads(read_part(reader, LABELS_PART) or "[{}, {}]"))
        last = LastPropagation.of(reader.record)
        classes = Ledger.read(reader).classes

        def renamed(labels: Mapping[str, object]) -> dict[str, Label]:
            found = {key: _as_tuple(label) for key, label in labels.items() if label}
            now = {label: label_of(last.own_name(name, classes) for name in label) for label in set(found.values())}
            return {key: now[label] for key, label in found.items()}

        wordings = {last.own_name(name, classes): _as_tuple(words) for name, words in stored.wordings.items()}
        parents = {
            last.own_name(name, classes): last.own_name(theme, classes) for name, theme in stored.parents.items()
        }
        documents, words, answers = map(renamed, (stored.documents, stored.words, stored.answers))
        return cls(documents, words, wordings, stored.tags, parents, answers)

    def to_bytes(self) -> bytes:
        """Write them as JSON, for `last_learned`."""
        return json.dumps([self.documents, self.words, self.wordings, self.tags, self.parents, self.answers]).encode()

    def changes_since(self, then: "UserLabels") -> int:
        """Count the labels, answers, descriptions and themes that differ, other than in spelling."""
        pairs = [(getattr(then, name), getattr(self, name)) for name in ("documents", "words", "wordings", "answers")]
        changes = sum(_differ(old.get(key, ()), new.get(key, ())) for old, new in pairs for key in {*old, *new})
        moved = [name for name in {*then.parents, *self.parents} if then.parents.get(name) != self.parents.get(name)]
        # A class that has just got its first label, or lost its last, is counted already.
        return (changes or len(moved)) + (self.tags != then.tags)


def changed_labels(reader: Reader) -> int:
    """Count the labels and names that were set, changed or cleared since the last propagation, in Browser too."""
    now = UserLabels.now(reader)
    then = UserLabels.last_learned(reader)
    if reader.record.predictions == "none":
        then = replace(then, tags=now.tags)
    return now.changes_since(then)


def is_stale(reader: Reader) -> bool:
    """Say whether a propagation would now learn from other documents or labels than the last one did."""
    return reader.record.predictions == "outdated" or changed_labels(reader) > 0


def note_if_stale(reader: Reader) -> None:
    """Tell the user if the predictions are missing or out of date, and why."""
    record = reader.record
    if record.predictions == "none":
        note(f"Corpus {record.name!r} has not been propagated yet. Run `gssl propagate`.")
        return
    now = UserLabels.now(reader)
    causes = []
    if count := now.changes_since(UserLabels.last_learned(reader)):
        causes.append(f"{count:,} label{'s' * (count > 1)} changed")
    if record.predictions == "outdated":
        causes.append("its documents or classes changed")
    if not causes:
        return

    labels = {*now.documents.values(), *now.words.values(), *now.answers.values(), tuple(now.wordings)}
    in_use = {class_key(name) for label in labels for name in label}
    predicted = LastPropagation.of(record).renamed(Ledger.read(reader).classes).classes
    gone = [name for name in predicted if name and class_key(name) not in in_use]
    of_gone = f" They still name {some(gone)}, which no label has now." if gone else ""
    note(
        f"These predictions are out of date: corpus {record.name!r} has not been propagated since "
        f"{' and '.join(causes)}.{of_gone} Run `gssl propagate`."
    )


def _differ(old: Label, new: Label) -> bool:
    return old != new and label_key(old) != label_key(new)


def _as_tuple(value: object) -> tuple[str, ...]:
    """A graph of format 3 or earlier has strings here."""
    return tuple(value) if isinstance(value, list) else old_label(str(value or ""))
