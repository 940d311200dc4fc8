"""A sample of a corpus in parts, which is small enough to learn from."""

import hashlib
import heapq
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from gssl.cluster import for_each
from gssl.errors import InputError, some
from gssl.labels.frame import NO_CLASSES
from gssl.labels.label import listed
from gssl.model.parts import Parts
from gssl.progress import stage
from gssl.sources import Columns
from gssl.sources.identity import text_id

ABOVE_ALL_HASHES = b"\xff" * 9


@dataclass
class PartsSample:
    """All labelled rows, and the `size` others whose ids have the lowest hashes.

    So the sample is the same in any order of the parts. Rows are kept by id, and `others` is sorted by hash.
    """

    size: int
    labelled: dict[str, dict[str, Any]] = field(default_factory=dict)
    others: dict[str, dict[str, Any]] = field(default_factory=dict)
    columns: Columns = Columns()
    documents: int = 0  # in all the parts that it was drawn from

    @classmethod
    def of(cls, parts: Parts, size: int) -> "PartsSample":
        """Read all parts, and return their sample."""
        sample = cls(size)
        # Each part is told the hash to beat, so that the later ones send few rows.
        tasks = ((file, size, sample._hash_to_beat) for file in parts.files)
        with stage("Sampling parts", len(parts.files)) as advance:
            for of_part in for_each(cls._of_part, parts, tasks):
                sample._merge(of_part)
                advance(1)
        if not sample.documents:
            raise InputError("There are no documents in any of the parts.")
        return sample

    @classmethod
    def _of_part(cls, parts: Parts, task: tuple[Path, int, bytes]) -> "PartsSample":
        file, size, hash_to_beat = task
        documents = parts.read(file, part_of=parts.folder)
        if documents is None:
            return cls(size)
        unlabelled = (id for id, label in zip(documents.ids, documents.labels, strict=True) if not label)
        candidates = (id for id in unlabelled if _hash(id) < hash_to_beat)
        chosen = set(heapq.nsmallest(size, candidates, key=_hash))

        sample = cls(size, columns=documents.columns, documents=len(documents.ids))
        frame = NO_CLASSES.with_parents(documents.parents)
        has_themes = bool(documents.sheet.layout.labels.parent)
        sheet = documents.sheet
        other_columns = replace(documents.columns, names=tuple(sheet.names)).others
        all_rows = zip(documents.ids, documents.texts, documents.labels, sheet.rows, strict=True)
        for row, (id, text, label, cells) in enumerate(all_rows):
            if not label and id not in chosen:
                continue
            others = {name: cells[place] for place, name in other_columns.items() if place < len(cells)}
            if documents.vectors is not None:
                others[documents.columns.embedding or ""] = documents.vectors[row].tolist()
            others |= {
                column: list(values[row]) if len(values[row]) > 1 else listed(values[row])
                for column, values in documents.links.items()
            }
            rows = sample.labelled if label else sample.others
            # Each part knows only its own sub-themes, so their names are settled once all parts are read.
            themes = list(map(frame.theme_of, label))
            names = [frame.short_name(name) for name in label if name in frame.parents] if has_themes else label
            rows[id] = {"text": text, "label": listed(tuple(names), documents.tags), "others": others}
            if has_themes:
                rows[id]["others"] = others | {documents.columns.parent: listed(tuple(themes), documents.tags)}
        return sample

    @property
    def _hash_to_beat(self) -> bytes:
        if len(self.others) < self.size:
            return ABOVE_ALL_HASHES
        return _hash(next(reversed(self.others)))

    def _merge(self, other: "PartsSample") -> None:
        known = self.others | self.labelled
        new = other.others | other.labelled
        reused = [id for id in new if id in known and text_id(new[id]["text"]) != text_id(known[id]["text"])]
        if reused:
            raise InputError(
                f"Several parts have the ids {some(reused, 3)}, with different texts. Give each document its own id, "
                "name another column with --id-column, or add --id-column '' to get ids from the texts."
            )
        self.labelled |= other.labelled
        both = {id: row for id, row in (self.others | other.others).items() if id not in self.labelled}
        self.others = {id: both[id] for id in heapq.nsmallest(self.size, both, key=_hash)}
        if other.labelled or not self.documents:
            self.columns = other.columns
        self.documents += other.documents

    def as_source(self) -> tuple[list[dict[str, Any]], dict[str, Any]]:
        """Return the rows as records under the parts' own column names, and the options to read them by."""
        columns = self.columns
        id_column = columns.id or "id"
        label_column = "label" if columns.further_labels else columns.label or "label"
        text_column, *more_text_columns = columns.texts  # the texts are joined already, so the others stay empty
        empty = dict.fromkeys(more_text_columns)
        records = [
            {id_column: id, text_column: row["text"], **empty, label_column: row["label"], **row["others"]}
            for id, row in (self.others | self.labelled).items()
        ]
        options = {
            "id_column": id_column,
            "text_column": columns.texts,
            "label_column": label_column,
            "parent_column": columns.parent,
            "embedding_column": columns.embedding,
            "link": columns.links,
            "label_separator": columns.label_separator,
        }
        return records, options


def _hash(id: str) -> bytes:
    return hashlib.blake2b(id.encode(), digest_size=8).digest()
