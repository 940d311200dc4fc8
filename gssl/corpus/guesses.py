"""What the last propagations predicted. It tells an old guess in a returned file from the user's correction."""

import io
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from gssl.store.access import Reader, Writer
from gssl.store.model import read_part, write_part
from gssl.text.tags import renamed

MOST_KEPT = 200  # propagations
LEAST_KEPT = 5
KEPT_CELLS = 20_000_000  # documents times propagations
NO_LABEL, NOT_ASKED = -1, -2  # the second for a document that had a given label, or was not there
STEPS = 10_000  # of a confidence


@dataclass(frozen=True)
class Guesses:
    """By the documents' numbers."""

    classes: list[str | None]
    labels: NDArray[np.int32]
    confidences: NDArray[np.int16]

    @classmethod
    def of(cls, rows: Iterable[tuple[int, str | None, float | None]], size: int) -> "Guesses":
        """From the number, predicted label and confidence of each document that has no given label."""
        places: dict[str | None, int] = {}
        labels, confidences = np.full(size, NOT_ASKED, np.int32), np.zeros(size, np.int16)
        for number, label, confidence in rows:
            labels[number] = NO_LABEL if label is None else places.setdefault(label, len(places))
            confidences[number] = round(STEPS * (confidence or 0))
        return cls(list(places), labels, confidences)

    def guess(self, number: int) -> tuple[str | None, float] | None:
        if number >= len(self.labels) or self.labels[number] < 0:
            return None
        return self.classes[self.labels[number]], self.confidences[number] / STEPS

    def renamed(self, old: str, new: str | None) -> "Guesses":
        return replace(self, classes=[renamed(label, old, new) for label in self.classes])

    def changed_since(self, earlier: "Guesses") -> int:
        size = min(len(self.labels), len(earlier.labels))
        now, then = (np.array([*each.classes, None, None], object)[each.labels[:size]] for each in (self, earlier))
        asked = (self.labels[:size] != NOT_ASKED) & (earlier.labels[:size] != NOT_ASKED)
        return int(np.count_nonzero(asked & (now != then)))


def kept_parts(reader: Reader) -> Sequence[str]:
    """The newest first."""
    record = reader.record
    count = min(max(KEPT_CELLS // max(record.next_document, 1), LEAST_KEPT), MOST_KEPT)
    return [f"guesses {number}" for number in range(record.guesses, max(record.guesses - count, 0), -1)]


def keep(writer: Writer, guesses: Guesses) -> dict[str, int]:
    """Returns the change to the record that makes them the newest."""
    file, names = io.BytesIO(), np.frombuffer(json.dumps(guesses.classes).encode(), np.uint8)
    np.savez_compressed(file, names, guesses.labels, guesses.confidences)
    write_part(writer, f"guesses {writer.record.guesses + 1}", file.getvalue())
    return {"guesses": writer.record.guesses + 1}


def newest_first(reader: Reader) -> Iterator[Guesses]:
    for part in kept_parts(reader):
        if data := read_part(reader, part):
            names, labels, confidences = np.load(io.BytesIO(data)).values()
            yield Guesses(json.loads(names.tobytes()), labels, confidences)
