"""Documents and labels from a file, a folder, standard input or Python data."""

import errno
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from tempfile import gettempdir
from typing import Any, Literal, TypedDict, Unpack

from gssl.errors import InputError
from gssl.sources.collect import Documents, collect, document_columns
from gssl.sources.columns import Column, Table
from gssl.sources.folders import read_folder
from gssl.sources.formats import open_table
from gssl.sources.labels import collect_labels
from gssl.sources.python import python_table
from gssl.sources.streams import STANDARD_INPUT

LabelSource = Mapping[Any, Any] | str | PathLike[str]  # labels by id or word, or a file of them


class SourceOptions(TypedDict, total=False):
    labels: Sequence[Any] | None  # by position, for data in memory
    ids: Sequence[Any] | None
    text_column: str | Sequence[str] | None
    id_column: str | None
    label_column: str | None
    link: str | Sequence[str] | None
    encoding: str | None  # for files
    format: str | None
    sheet: str | None


def read(source: Any, **options: Unpack[SourceOptions]) -> Documents:
    """Read and check the whole source, so that a bad one is refused before anything is written."""
    if isinstance(source, Documents):
        return source
    columns, labels, ids = document_columns(options), options.get("labels"), options.get("ids")
    if not isinstance(source, str | PathLike):
        return collect(python_table(source, columns, labels, ids), columns)
    if labels is not None or ids is not None:
        raise InputError("A file's labels and ids come from its columns. To pass one text, put it in a list.")
    with _naming(source) as place:
        if place == STANDARD_INPUT or not Path(place).is_dir():
            with open_table(
                place, columns, options.get("encoding"), options.get("format"), options.get("sheet")
            ) as table:
                return collect(table, columns)
        if any(map(options.get, SourceOptions.__annotations__.keys() - {"encoding"})):
            raise InputError("A folder is read as text files, without columns, format or sheet. Leave those out.")
        return collect(read_folder(Path(place), options.get("encoding")), columns)


def read_labels(source: LabelSource, key: Literal["id", "word"] = "id", **file_options: Any) -> dict[str, str | None]:
    """A mapping, or a file's column `label` by its column `key`, cleaned alike. An empty label is None."""
    if hasattr(source, "items"):
        return collect_labels(Table([key, "label"], enumerate(source.items(), 1), "entry"), key)
    if not isinstance(source, str | PathLike):
        raise InputError(f"Labels are a mapping from {key} to label, not a {type(source).__name__}.")
    remedy = f"Start the file with a header that names the columns {key} and label."
    columns = [Column(key, True, remedy), Column("label", True, remedy)]
    with _naming(source) as place, open_table(place, columns, **file_options) as table:
        return collect_labels(table, key)


@contextmanager
def _naming(source: str | PathLike[str]) -> Iterator[str | Path]:
    """Yield the source as the readers take it, and start their refusals with its name."""
    if source == "":
        raise InputError("The path is empty. Give a file, a folder, or - for standard input.")
    piped = str(source) == STANDARD_INPUT
    try:
        yield STANDARD_INPUT if piped else Path(source)
    except InputError as error:
        raise InputError(f"{'Standard input' if piped else source}: {error}") from error.__cause__
    except FileNotFoundError as error:
        raise InputError(f"There is no file or folder {error.filename}. Check the path.") from error
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise InputError(f"{gettempdir()} has no room for the texts. Set TMPDIR to a larger folder.") from error
        raise InputError(f"{error.filename or source} cannot be read: {error.strerror or error}.") from error
