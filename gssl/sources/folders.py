"""A folder of text files with a subfolder for each class, or of Parquet parts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from mimetypes import MimeTypes
from pathlib import Path
from unicodedata import normalize
from urllib.parse import unquote

from gssl.errors import InputError, some
from gssl.progress import note
from gssl.sources.formats import is_table
from gssl.sources.header import Row, Table
from gssl.sources.streams import open_bytes, open_text
from gssl.sources.values import MAX_TEXT

_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini"}
_NO_CLASS = {"unlabelled", "unlabeled"}
_NOT_TEXT = ("image/", "audio/", "video/", "application/pdf", "application/zip", "application/msword")


def parquet_parts(folder: Path) -> list[Path]:
    """Return the Parquet files in `folder` in the order of their numbers, or none if it also holds texts.

    Files such as _SUCCESS and README.md, which writers leave beside the parts, are ignored.
    """
    parts = []
    for path in _files(folder, frozenset()):
        if any(name.startswith("_") for name in path.relative_to(folder).parts) or path.stem.upper() == "README":
            continue
        if path.suffix.lower() == ".parquet":
            parts.append(path)
        elif not is_table(path):
            return []
    return sorted(parts, key=_by_numbers)


def table_parts(folder: Path) -> list[Path]:
    """Return the tables of any format in `folder`, in the order of their numbers. Each is to be read by itself."""
    found = (path for path in _files(folder, frozenset()) if is_table(path))
    return sorted(
        (path for path in found if not any(name[0] == "_" for name in path.relative_to(folder).parts)), key=_by_numbers
    )


def with_folder_columns(table: Table, path: Path) -> Table:
    """Return the table of the part at `path` with a first column for each subfolder such as `queue=billing`."""
    pairs = (folder.partition("=") for folder in path.parent.parts if "=" in folder)
    values = {unquote(name): unquote(value) for name, _, value in pairs if unquote(name) not in table.names}
    cells = [None if value == "__HIVE_DEFAULT_PARTITION__" else value for value in values.values()]
    names = [*values, *table.names]

    def rows() -> Iterator[Row]:
        for number, row in table.rows:
            names[len(cells) :] = table.names  # records bring their names as they come
            yield number, [*cells, *row]

    return replace(table, names=names, rows=rows(), types=[*[None] * len(cells), *table.types] if table.types else ())


def _by_numbers(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path))


def read_folder(folder: Path, encoding: str | None) -> Table:
    """Open a folder of text files as a table with the columns id, label and text.

    A file's id is its path within the folder, and its label is the subfolder that it is in.
    """

    def rows() -> Iterator[tuple[int, Sequence[object]]]:
        types = MimeTypes()  # Python's own list, the same on every machine
        skipped = []
        number = 0
        for number, path in enumerate(_files(folder, frozenset()), 1):
            relative = path.relative_to(folder)
            name = normalize("NFC", relative.as_posix())
            if is_table(path) or (types.guess_type(path)[0] or "").startswith(_NOT_TEXT) or not path.is_file():
                skipped.append(name)
                continue
            has_class = len(relative.parts) > 1 and relative.parts[0].casefold() not in _NO_CLASS
            yield number, (name, relative.parts[0] if has_class else None, _text(path, name, encoding))
        if skipped and len(skipped) == number:
            raise InputError(f"It holds no text files, only {some(skipped)}. Give one table at a time.")
        if skipped:
            note(f"Skipped what is not a text file ({len(skipped):,}): {some(skipped)}.")

    return Table(["id", "label", "text"], rows(), "file")


def _files(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    real = folder.resolve()
    if real in above:  # a link back to a folder that is being read
        return
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if path.name.startswith(".") or path.name.casefold() in _CLUTTER:
            continue
        if path.is_dir():
            yield from _files(path, above | {real})
        else:
            yield path


def _text(path: Path, name: str, encoding: str | None) -> str:
    try:
        with open_bytes(path) as stream, open_text(stream, encoding) as text:
            content = text.read(MAX_TEXT + 1)
        if len(content) > MAX_TEXT:
            raise InputError(f"It is longer than the limit of {MAX_TEXT:,} characters. Split it.")
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    return content
