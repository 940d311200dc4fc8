"""A corpus in parts that no machine could hold together: labelling each into a file, and drawing a sample of all."""

import hashlib
import heapq
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from gssl.cluster import for_each
from gssl.errors import InputError, some
from gssl.labels.label import listed
from gssl.model.saved import SavedModel
from gssl.progress import listening, stage
from gssl.sources import Columns, Documents, read
from gssl.sources.folders import table_parts
from gssl.sources.formats import is_table
from gssl.sources.identity import text_id
from gssl.sources.tables import can_write, replacing, write_rows

STAMPS = "_finished"  # readers of Parquet folders pass over names with an underscore


class Progress(NamedTuple):
    parts: int
    skipped: int  # that an earlier run had finished
    documents: int  # in the others

    def __str__(self) -> str:
        skipped = f" {self.skipped:,} parts were finished already." if self.skipped else ""
        return f"Labelled {self.documents:,} documents in {self.parts - self.skipped:,} parts.{skipped}"


class Known(NamedTuple):
    """A stored document's row of results, which takes the model's place where a part has that id with that text."""

    text_id: str
    prediction: Any


@dataclass(frozen=True)
class Parts:
    """Paths are absolute: the workers must see the same files under them."""

    folder: Path
    files: list[Path]
    columns: Columns
    options: Mapping[str, Any]

    @classmethod
    def of(cls, source: str | Path, columns: Columns, options: Mapping[str, Any]) -> "Parts":
        """Of a folder of tables, or of one."""
        path = Path(source).resolve()
        if not (files := table_parts(path) if path.is_dir() else [path] * (path.is_file() and is_table(path))):
            raise InputError(f"{source} is no table, and no folder of tables such as Parquet or JSONL parts.")
        return cls(path if path.is_dir() else path.parent, files, columns, options)

    def read(self, file: Path, **more: Any) -> Documents:
        with listening(None):  # or each part would repeat the first one's notes
            return read(file, self.columns, **{**self.options, **more})

    def check_output(self, source: str | Path, out: Path) -> None:
        if out.exists() and not out.is_dir():
            raise InputError(f"{out} is a file. The labels of parts go into a folder.")
        targets = {out.resolve() / file.relative_to(self.folder) for file in self.files}
        if out.resolve().is_relative_to(Path(source).resolve()) or not targets.isdisjoint(self.files):
            raise InputError(f"--out would write into {source}, which is the input. Name another folder.")


@dataclass(frozen=True)
class _Labelling:
    parts: Parts
    model: SavedModel
    least: float | None
    known: Mapping[str, Known]
    out: Path

    @cached_property
    def _mark(self) -> str:
        """Of all that the labels depend on, but the texts."""
        model, known, options = self.model, self.parts.columns, self.parts.options
        asked, file_options = Columns.asked(options), list(map(options.get, ("encoding", "format", "sheet")))
        columns = (
            asked.texts or known.texts,
            known.id if asked.id is None else asked.id,
            asked.no_header or known.no_header,
        )
        about = [model.learned, model.least_confidence, model.embedding, self.least, columns, file_options, self.known]
        return hashlib.sha256(
            model.predictor.to_bytes() + json.dumps(about, sort_keys=True, default=str).encode()
        ).hexdigest()

    def paths(self, file: Path) -> tuple[Path, Path]:
        """Of its labels, in its own format if that can be written, and of its stamp."""
        name = file.relative_to(self.parts.folder)
        return self.out / (name if can_write(name) else f"{name}.csv"), self.out / STAMPS / name.with_name(
            f"{name.name}.stamp"
        )

    def stamp(self, file: Path) -> bytes:
        return f"{self._mark} {(found := file.stat()).st_size} {found.st_mtime_ns}".encode()

    def is_finished(self, file: Path) -> bool:
        target, stamp = self.paths(file)
        return target.is_file() and stamp.is_file() and stamp.read_bytes() == self.stamp(file)

    def label(self, file: Path) -> int:
        (target, stamp), seen, documents = self.paths(file), self.stamp(file), self.parts.read(file, label_column="")
        rows: list[Any] = self.model.predictions(documents.ids, documents.texts, least=self.least)
        for path in (target, stamp):
            path.parent.mkdir(parents=True, exist_ok=True)
        stamp.unlink(missing_ok=True)
        for place, (id, text) in enumerate(zip(documents.ids, documents.texts, strict=True)):
            if id in self.known and self.known[id].text_id == text_id(text):
                rows[place] = self.known[id].prediction
        write_rows(rows[0]._fields, rows, target, self.model.tag_style)
        with replacing(stamp) as written:
            written.write(seen)
        return len(rows)


def label_parts(
    parts: Parts, model: SavedModel, out: Path, least: float | None = None, known: Mapping[str, Known] | None = None
) -> Progress:
    """A file of predictions for each part. The `known` ones, by id, take the model's place."""
    work = _Labelling(parts, model, least, known or {}, out.resolve())
    waiting, documents = [file for file in parts.files if not work.is_finished(file)], 0
    with stage("Labelling parts", len(waiting)) as advance:
        for count in for_each(_Labelling.label, work, waiting):
            documents += count
            advance(1)
    for unfinished in work.out.rglob(".gssl-*.tmp"):  # a killed worker's
        unfinished.unlink(missing_ok=True)
    return Progress(len(parts.files), len(parts.files) - len(waiting), documents)


@dataclass
class Sample:
    """All labelled rows, and the others whose ids have the lowest hashes: the same ones in any order of the parts."""

    size: int
    labelled: dict[str, dict[str, Any]] = field(default_factory=dict)
    others: dict[str, dict[str, Any]] = field(default_factory=dict)
    columns: Columns = Columns()
    documents: int = 0

    @classmethod
    def of(cls, parts: Parts, size: int) -> "Sample":
        sample = cls(size)
        with stage("Sampling parts", len(parts.files)) as advance:
            # Each part is told the hash to beat, so that the later ones send few rows.
            for found in for_each(cls._of_part, parts, ((file, size, sample._bar) for file in parts.files)):
                sample._take(found)
                advance(1)
        return sample

    @classmethod
    def _of_part(cls, parts: Parts, task: tuple[Path, int, bytes]) -> "Sample":
        (file, size, bar), sample = task, cls(task[1])
        documents = parts.read(file)
        ids = (id for id, label in zip(documents.ids, documents.labels, strict=True) if not label and _hash(id) < bar)
        chosen, sample.columns, sample.documents = (
            set(heapq.nsmallest(size, ids, key=_hash)),
            documents.columns,
            len(documents.ids),
        )
        for row, (id, text, label) in enumerate(zip(documents.ids, documents.texts, documents.labels, strict=True)):
            if label or id in chosen:
                links = {
                    column: list(values[row]) if len(values[row]) > 1 else listed(values[row])
                    for column, values in documents.links.items()
                }
                (sample.labelled if label else sample.others)[id] = {
                    "text": text,
                    "label": listed(label, documents.tags),
                    "links": links,
                }
        return sample

    @property
    def _bar(self) -> bytes:
        return _hash(next(reversed(self.others))) if len(self.others) >= self.size else b"\xff" * 9

    def _take(self, other: "Sample") -> None:
        known = self.others | self.labelled
        rows = other.others | other.labelled
        if reused := [
            id for id, row in rows.items() if id in known and text_id(row["text"]) != text_id(known[id]["text"])
        ]:
            raise InputError(
                f"Several parts have the ids {some(reused, 3)}, with different texts. Give each document its own id, "
                "name another column with --id-column, or add --id-column '' to get ids from the texts."
            )
        self.labelled |= other.labelled
        both = {id: row for id, row in (self.others | other.others).items() if id not in self.labelled}
        self.others = {id: both[id] for id in heapq.nsmallest(self.size, both, key=_hash)}
        self.columns = other.columns if other.labelled or not self.documents else self.columns
        self.documents += other.documents

    def as_source(self) -> tuple[list[dict[str, Any]], dict[str, Any]]:
        """Records under the parts' own column names, and the options to read them by."""
        columns, rows = self.columns, self.others | self.labelled
        id, label, (text, *more) = columns.id or "id", columns.label or "label", columns.texts
        records = [
            {id: name, text: row["text"], **dict.fromkeys(more), label: row["label"], **row["links"]}
            for name, row in rows.items()
        ]
        options = {"id_column": id, "text_column": columns.texts, "label_column": label, "link": columns.links}
        return records, options | {"label_separator": columns.label_separator}


def _hash(id: str) -> bytes:
    return hashlib.blake2b(id.encode(), digest_size=8).digest()
