"""Results to a file or standard output. A file is written whole or not at all."""

import os
import secrets
import shutil
import stat
import sys
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TextIO

import psutil

from gssl.errors import InputError
from gssl.limits import NONE
from gssl.sources.streams import check_local
from gssl.sources.tag_cells import TagStyle
from gssl.sources.writers import PLAIN, WRITERS, Rows, Style, write_delimited, write_lines


def check_output(path: str | Path, inputs: Iterable[object] = ()) -> None:
    """Refuse a path that cannot be written, or is one of the `inputs`, before the work that would fill it."""
    check_local(path)
    path = Path(path)
    for source in inputs:
        if isinstance(source, str | os.PathLike) and _is_read(path, source):
            name = "the file on standard input" if str(source) == "-" else source
            raise InputError(f"--out would replace {name}, or a part of it, which is an input here. Name another file.")
    if os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, it never raises
        raise InputError(f"{path} is a folder. Give a file's name, such as {path / 'labels.csv'}.")
    if _is_stream(path):
        return
    if _suffix(path) not in WRITERS:
        raise InputError(f"The name {path} does not say which format to write. End it in {', '.join(WRITERS)}.")
    check_folder(path)


def can_write(path: Path) -> bool:
    """Say whether the ending of `path` names a format that gssl writes."""
    return _suffix(path) in WRITERS


def check_folder(path: Path) -> None:
    """Raise an `InputError` unless the folder of `path` exists and the user may write the file there."""
    check_local(path)
    target = Path(os.path.realpath(path))
    if not os.path.isdir(target.parent):  # noqa: PTH112
        raise InputError(f"The folder {target.parent} does not exist. Create it, or write elsewhere.")
    if not os.access(target.parent, os.W_OK) or (os.access(target, os.F_OK) and not os.access(target, os.W_OK)):
        raise InputError(f"You may not write to {path}. Write elsewhere.")


def holds_lists(out: object) -> bool:
    """Say whether the output file `out` is in a format whose cells can be lists: JSON or Parquet."""
    return bool({".json", ".jsonl", ".parquet"} & set(Path(str(out).lower()).suffixes))


def write_table(
    header: Sequence[str], rows: Rows, out: str | Path | TextIO | None = None, style: Style = PLAIN
) -> None:
    """Write `header` and `rows` to `out`.

    A path gets the format of its ending, in the given `style`. A stream gets CSV, as does standard output, for which
    `out` is None or "-".
    """
    if out is None or str(out) == "-":
        sys.stdout.flush()
        if hasattr(sys.stdout, "buffer"):  # UTF-8 whatever the locale, as in a file
            write_delimited(header, rows, sys.stdout.buffer, PLAIN)
        else:
            write_lines(header, rows, sys.stdout.write, ",")
        sys.stdout.flush()
    elif isinstance(out, str | Path):
        check_output(out)
        with replacing(Path(out)) as file:
            write = WRITERS.get(_suffix(Path(out)), write_delimited)
            write(header, rows, file, PLAIN if _is_stream(Path(out)) else style)
    else:
        write_lines(header, rows, out.write, ",")


def write_rows(
    header: Sequence[str],
    rows: Iterable[Sequence[Any]],
    out: str | Path | TextIO | None,
    tags: TagStyle | None = None,
    parents: Mapping[str, str] | None = None,
) -> None:
    """Write results that may hold lists of tags, as `write_table` does, in a form that can be loaded again.

    In a format without lists, `tags` says how to join them. If any class has one of the `parents`, a list of
    predictions gets a last column `parent`, with the theme of each label.
    """
    if parents and list(header[:4]) == ["id", "label", "confidence", "source"]:
        header = [*header, "parent"]
        rows = ([*row, _themes_of(row[1], parents)] for row in rows)
    style = tags or TagStyle()
    as_lists = holds_lists(out)

    def cell(name: str, value: Any, row: Sequence[Any]) -> Any:
        if not isinstance(value, list):
            return value
        # In a file, an empty list is no label.
        says_none = name != "tag_confidences" and dict(zip(header, row, strict=True)).get("source") != "none"
        value = value or [NONE] * says_none
        return value if as_lists else style.cell(list(map(str, value)))

    write_table(header, ([cell(*pair, row) for pair in zip(header, row, strict=True)] for row in rows), out)


def _themes_of(label: Any, parents: Mapping[str, str]) -> Any:
    if isinstance(label, list):
        return sorted({parents.get(name, name) for name in label})
    return parents.get(label, label)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Open a hidden file that takes the path's place once it is whole."""
    target = path.resolve()
    unfinished = target.with_name(f"{_hidden_start(target)}{os.getpid()}-{secrets.token_hex(4)}.tmp")
    try:
        if _is_stream(path):
            with path.open("wb") as stream:
                yield stream
            return
        remove_unfinished(target)
        try:
            with unfinished.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, unfinished)
                yield file
            unfinished.replace(target)
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror or error}. Close it if it is open, or write elsewhere."
        ) from error


def remove_unfinished(path: Path) -> None:
    """Delete the hidden files that commands were writing in that path's place when they were killed."""
    for unfinished in path.parent.glob(f"{_hidden_start(path)}*.tmp"):
        process = unfinished.name.split("-")[2]
        if process.isdecimal() and not psutil.pid_exists(int(process)):
            unfinished.unlink(missing_ok=True)


def _hidden_start(path: Path) -> str:
    return f".gssl-{zlib.crc32(os.fsencode(path.name)):08x}-"


def _is_read(path: Path, source: str | os.PathLike[str]) -> bool:
    try:
        found = os.fstat(sys.stdin.fileno()) if str(source) == "-" else Path(source).stat()
        if stat.S_ISDIR(found.st_mode):
            return _suffix(path) == ".parquet" and path.resolve().is_relative_to(Path(source).resolve())
        return stat.S_ISREG(found.st_mode) and os.path.samestat(found, path.stat())
    except (OSError, ValueError):
        return False


def _is_stream(path: Path) -> bool:
    """A pipe or a device such as /dev/null is written to, never replaced."""
    return os.path.exists(path) and not os.path.isfile(path)  # noqa: PTH110, PTH113 - these never raise


def _suffix(path: Path) -> str:
    return "".join(path.suffixes[-2:] if path.suffix.lower() == ".gz" else [path.suffix]).lower()
