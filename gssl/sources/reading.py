"""Documents and labels from a file, a folder, standard input or Python data."""

import errno
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from tempfile import gettempdir
from typing import Any, Literal, TypedDict, TypeVar, Unpack

from gssl.errors import EmptyError, InputError
from gssl.labels.frame import NO_CLASSES, CodeFrame
from gssl.labels.label import Label
from gssl.sources.cells import plain_cell
from gssl.sources.collect import Documents, collect
from gssl.sources.columns import Columns
from gssl.sources.folders import parquet_parts, read_folder, with_folder_columns
from gssl.sources.formats import open_table, suffix
from gssl.sources.header import Table
from gssl.sources.labels import LabelRows, collect_labels, is_sheet, sought_for_labels
from gssl.sources.python import python_table
from gssl.sources.streams import STANDARD_INPUT, check_local

LabelSource = Mapping[Any, Any] | str | PathLike[str]  # labels by id or word, or a file of them

Read = TypeVar("Read", Documents, LabelRows)

_NOTHING = Columns()


class FileOptions(TypedDict, total=False):
    """The keywords that say how any file is read. Each matches the command-line option of its name."""

    encoding: str | None
    format: str | None
    sheet: str | None
    no_header: bool | None
    unlabelled: Any  # a value or several
    label_separator: str | None


class SourceOptions(FileOptions, total=False):
    """The keywords for a source of documents: those for any file, and the columns to take."""

    labels: Sequence[Any] | None  # by position, for data in memory
    ids: Sequence[Any] | None
    text_column: str | Sequence[str] | None
    id_column: str | None
    label_column: str | Sequence[str] | None
    parent_column: str | None
    link: str | Sequence[str] | None
    embedding_column: str | None


def read(
    source: Any,
    remembered: Columns = _NOTHING,
    frame: CodeFrame = NO_CLASSES,
    *,
    part_of: Path | None = None,
    **options: Unpack[SourceOptions],
) -> Documents:
    """Read the documents of a file, a folder, standard input ("-") or data in memory.

    The whole source is checked, so that a bad one is refused with an `InputError` before anything is written.
    `remembered` and `frame` are the columns and classes of the corpus that it is meant for. A file that is `part_of`
    a folder also gets the columns that its subfolders name, such as `queue=billing`.
    """
    if isinstance(source, Documents):
        return source
    asked = Columns.asked(options)
    labels = options.get("labels")
    ids = options.get("ids")
    if not isinstance(source, str | PathLike):
        table = python_table(source, asked, remembered, labels, ids)
        return collect(table, asked, remembered, frame)
    if labels is not None or ids is not None:
        raise InputError("A file's labels and ids come from its columns. To pass one text, put it in a list.")
    with naming(source) as place:
        if place == STANDARD_INPUT or not Path(place).is_dir():
            with open_table(place, asked.sought(remembered), options) as table:
                table = with_folder_columns(table, Path(place).relative_to(part_of)) if part_of else table
                documents = collect(table, asked, remembered, frame)
            columns = replace(documents.columns, format=suffix(Path(place)) or remembered.format)
            return _named(replace(documents, columns=columns), place)
        if parts := parquet_parts(Path(place)):
            from gssl.sources.parquet import read_parts

            table = read_parts(Path(place), parts)
        elif any(map(options.get, SourceOptions.__annotations__.keys() - {"encoding"})):
            raise InputError("A folder is read as text files, without columns, format or sheet. Leave those out.")
        else:
            table = read_folder(Path(place), options.get("encoding"))
            asked = Columns(unlabelled=("",), label_separator="")
        return _named(collect(table, asked, remembered, frame), place)


def read_label_rows(
    source: LabelSource | LabelRows,
    key: Literal["id", "word"] = "id",
    remembered: Columns = _NOTHING,
    frame: CodeFrame = NO_CLASSES,
    **options: Unpack[FileOptions],
) -> LabelRows:
    """Read labels for stored documents (`key` is "id") or words (`key` is "word").

    `source` is a mapping, a file with the columns `key` and `label`, or a sheet with the corpus's `remembered` columns.
    The classes in the corpus's `frame` are never split into tags, or taken for a mark of no label.
    """
    if isinstance(source, LabelRows):
        return source
    asked = Columns.asked(options)
    if hasattr(source, "items"):
        rows = ((number, list(map(plain_cell, pair))) for number, pair in enumerate(source.items(), 1))
        asked = Columns(label_separator=asked.label_separator)
        remembered = Columns(label_separator=remembered.label_separator)
        return collect_labels(Table([key, "label"], rows, "entry", in_memory=True), key, asked, remembered, frame)
    if not isinstance(source, str | PathLike):
        raise InputError(f"Labels are a mapping from {key} to label, not a {type(source).__name__}.")
    with naming(source) as place, open_table(place, sought_for_labels(key, asked, remembered), options) as table:
        if key == "id" and is_sheet(table.names, remembered):
            return _named(LabelRows.of(collect(table, asked, remembered, frame)), place)
        return _named(collect_labels(table, key, asked, remembered, frame), place)


def read_labels(
    source: LabelSource | LabelRows, key: Literal["id", "word"] = "id", **options: Unpack[FileOptions]
) -> dict[str, Label]:
    """Return the labels by id or word, without gssl's own guesses."""
    return read_label_rows(source, key, **options).own


def _named(rows: Read, place: str | Path) -> Read:
    """Add the name of the file that the rows came from, and its place."""
    if place == STANDARD_INPUT:
        return replace(rows, file="standard input")
    path = Path(place).resolve()
    return replace(rows, file=path.name, location=str(path))


@contextmanager
def naming(source: str | PathLike[str]) -> Iterator[str | Path]:
    """Yield the source as the readers take it, and start their refusals with its name."""
    if source == "":
        raise InputError("The path is empty. Give a file, a folder, or - for standard input.")
    check_local(source)
    piped = str(source) == STANDARD_INPUT
    try:
        yield STANDARD_INPUT if piped else Path(source)
    except InputError as error:
        kind = EmptyError if isinstance(error, EmptyError) else InputError
        raise kind(f"{'Standard input' if piped else source}: {error}") from error.__cause__
    except FileNotFoundError as error:
        raise InputError(f"There is no file or folder {error.filename}. Check the path.") from error
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise InputError(f"{gettempdir()} has no room for the texts. Set TMPDIR to a larger folder.") from error
        raise InputError(f"{error.filename or source} cannot be read: {error.strerror or error}.") from error
