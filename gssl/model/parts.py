"""A corpus in parts that no machine could hold together: listing them, and labelling each into a file."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from gssl.cluster import for_each
from gssl.errors import EmptyError, InputError
from gssl.labels.frame import NO_CLASSES, CodeFrame
from gssl.model.saved import SavedModel
from gssl.progress import Listener, listening, stage, warn
from gssl.sources import Columns, Documents, read
from gssl.sources.folders import table_parts
from gssl.sources.formats import is_table
from gssl.sources.identity import text_id
from gssl.sources.streams import check_local
from gssl.sources.tables import can_write, replacing, write_rows

STAMPS = "_finished"  # readers of Parquet folders pass over names with an underscore


class Progress(NamedTuple):
    """How many parts and documents a run over parts labelled."""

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
    """The files of a corpus in parts, and how to read them.

    Paths are absolute, and the workers must see the same files under them.
    """

    folder: Path
    files: list[Path]
    columns: Columns
    options: Mapping[str, Any]
    all_columns: bool = False  # the results are to have the parts' own columns

    @classmethod
    def of(cls, source: str | Path, columns: Columns, options: Mapping[str, Any]) -> "Parts":
        """List the parts of a folder of tables. A single table is one part.

        The `options` are those of `read`, and `all_columns`.
        """
        check_local(source)
        path = Path(source).resolve()
        files = []
        if path.is_dir():
            files = table_parts(path)
        elif path.is_file() and is_table(path):
            files = [path]
        if not files:
            raise InputError(f"{source} is no table, and no folder of tables such as Parquet or JSONL parts.")
        reading = dict(options)
        all_columns = bool(reading.pop("all_columns", False))
        return cls(path if path.is_dir() else path.parent, files, columns, reading, all_columns)

    def read(self, file: Path, frame: CodeFrame = NO_CLASSES, **more: Any) -> Documents | None:
        """Read one part, or return None if it is empty. `more` adds to the options that all parts are read with."""
        with listening(None), suppress(EmptyError):  # or each part would repeat the first one's notes
            return read(file, self.columns, frame, **{**self.options, **more})
        return None

    def check_output(self, source: str | Path, out: Path) -> None:
        """Refuse an `out` that is no folder, or that would have the results written over the parts."""
        check_local(out)
        if out.exists() and not out.is_dir():
            raise InputError(f"{out} is a file. The labels of parts go into a folder.")
        targets = {out.resolve() / file.relative_to(self.folder) for file in self.files}
        if out.resolve().is_relative_to(Path(source).resolve()) or not targets.isdisjoint(self.files):
            raise InputError(f"--out would write into {source}, which is the input. Name another folder.")


@dataclass(frozen=True)
class _Labelling:
    """The work of labelling parts. Each finished part has a stamp, which says what its labels were made from."""

    parts: Parts
    model: SavedModel
    least: float | None
    known: Mapping[str, Known]
    out: Path

    @cached_property
    def _fingerprint(self) -> str:
        """A hash of all that the labels depend on, but the texts."""
        model = self.model
        stored = self.parts.columns
        asked = Columns.asked(self.parts.options)
        columns = (
            asked.texts or stored.texts,
            stored.id if asked.id is None else asked.id,
            asked.no_header or stored.no_header,
            stored.embedding if asked.embedding is None else asked.embedding,
        )
        file_options = [self.parts.options.get(name) for name in ("encoding", "format", "sheet")]
        about = [model.learned, model.least_confidence, model.embedding, self.least, columns, file_options, self.known]
        about += [model.has_cutoff, self.parts.all_columns, list(model.parents.items()), model.least_for_themes]
        described = json.dumps(about, sort_keys=True, default=str).encode()
        return hashlib.sha256(model.predictor.to_bytes() + described).hexdigest()

    def labels_path(self, file: Path) -> Path:
        """Return where a part's labels go. They have the part's own format, if that can be written."""
        name = file.relative_to(self.parts.folder)
        return self.out / (name if can_write(name) else f"{name}.csv")

    def stamp_path(self, file: Path) -> Path:
        """Return where a part's stamp goes."""
        return self.out / STAMPS / f"{file.relative_to(self.parts.folder)}.stamp"

    def stamp(self, file: Path) -> bytes:
        """Return the stamp that the part would get if it were labelled now."""
        status = file.stat()
        return f"{self._fingerprint} {status.st_size} {status.st_mtime_ns}".encode()

    def is_finished(self, file: Path) -> bool:
        """Say whether an earlier run labelled this very part in this very way."""
        stamp_path = self.stamp_path(file)
        has_files = self.labels_path(file).is_file() and stamp_path.is_file()
        return has_files and stamp_path.read_bytes() == self.stamp(file)

    def label(self, file: Path) -> tuple[int, list[str]]:
        """Write a part's labels and then its stamp. Return how many documents it has, and any notes on them."""
        stamp = self.stamp(file)  # before reading, so that a part which changes meanwhile is labelled again
        documents = (
            self.parts.read(file, self.model.frame)
            if self.parts.all_columns
            else self.parts.read(file, label_column="", parent_column="", link=None)
        )
        labels_path = self.labels_path(file)
        stamp_path = self.stamp_path(file)
        labels_path.parent.mkdir(parents=True, exist_ok=True)
        stamp_path.parent.mkdir(parents=True, exist_ok=True)
        stamp_path.unlink(missing_ok=True)
        if documents is None:  # an empty file of labels would have no types, which stops readers of the whole folder
            labels_path.unlink(missing_ok=True)
            return 0, []
        with listening(listener := Listener()):  # a worker's own would not reach the user
            if self.parts.all_columns:
                self.model.write_sheet(documents, labels_path, least=self.least)
            else:
                self._write_predictions(documents, labels_path)
        with replacing(stamp_path) as written:
            written.write(stamp)
        return len(documents.ids), [f"{file.name}: {message}" for message in listener.notes]

    def _write_predictions(self, documents: Documents, path: Path) -> None:
        rows: list[Any] = self.model.predictions(
            documents.ids, documents.texts, self.model.vectors_for(documents), self.least
        )
        for place, (id, text) in enumerate(zip(documents.ids, documents.texts, strict=True)):
            if id in self.known and self.known[id].text_id == text_id(text):
                rows[place] = self.known[id].prediction
        write_rows(rows[0]._fields, rows, path, self.model.tag_style, self.model.parents)


def label_parts(
    parts: Parts, model: SavedModel, out: Path, least: float | None = None, known: Mapping[str, Known] | None = None
) -> Progress:
    """Write a file of predictions into `out` for each part that no earlier run has finished.

    The `known` rows, by id, take the model's place. `least` takes that of the model's least confidence.
    """
    work = _Labelling(parts, model, least, known or {}, out.resolve())
    waiting = [file for file in parts.files if not work.is_finished(file)]
    documents = 0
    with stage("Labelling parts", len(waiting)) as advance:
        for count, notes in for_each(_Labelling.label, work, waiting):
            for message in notes:
                warn(message)
            documents += count
            advance(1)
    for unfinished in work.out.rglob(".gssl-*.tmp"):  # a killed worker's
        unfinished.unlink(missing_ok=True)
    return Progress(len(parts.files), len(parts.files) - len(waiting), documents)
