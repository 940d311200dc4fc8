"""Whether the stored predictions still follow from the corpus's documents and labels."""

import json
from collections.abc import Mapping

from gssl.errors import some
from gssl.progress import note
from gssl.store.access import Reader
from gssl.store.labels import given_labels
from gssl.store.model import read_part
from gssl.text.class_names import class_key

LABELS_PART = "labels"


def learned_from(reader: Reader) -> list[dict[str, str | None]]:
    """The last propagation's labels: of documents by id, and of words."""
    return json.loads(read_part(reader, LABELS_PART) or "[{}, {}]")


def changed_labels(reader: Reader) -> int:
    """How many were set, changed or cleared since the last propagation, in Browser too."""
    return _changed(learned_from(reader), _given(reader))


def is_stale(reader: Reader) -> bool:
    return reader.record.predictions == "outdated" or changed_labels(reader) > 0


def note_if_stale(reader: Reader) -> None:
    record = reader.record
    if record.predictions == "none":
        note(f"Corpus {record.name!r} has not been propagated yet. Run `gssl propagate`.")
        return
    given = _given(reader)
    count, classes = _changed(learned_from(reader), given), {class_key(c) for each in given for c in each.values()}
    causes = [f"{count:,} label{'s' * (count > 1)} changed"] if count else []
    causes += ["its documents or classes changed"] * (record.predictions == "outdated")
    if causes:
        gone = [name for name in json.loads(record.propagation)["classes"] if name and class_key(name) not in classes]
        old = f" They still name {some(gone)}, which no label has now." if gone else ""
        note(
            f"These predictions are out of date: corpus {record.name!r} has not been propagated since "
            f"{' and '.join(causes)}.{old} Run `gssl propagate`."
        )


def _given(reader: Reader) -> list[dict[str, str]]:
    return [given_labels(reader, "documents"), given_labels(reader, "features")]


def _changed(then: list[dict[str, str | None]], now: list[dict[str, str]]) -> int:
    def differs(old: Mapping[str, str | None], new: Mapping[str, str], key: str) -> bool:
        return old.get(key) != new.get(key) and class_key(old.get(key) or "") != class_key(new.get(key, ""))

    return sum(differs(old, new, key) for old, new in zip(then, now, strict=True) for key in {*old, *new})
