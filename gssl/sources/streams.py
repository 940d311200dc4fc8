"""A path or standard input as bytes, and bytes as text."""

import codecs
import gzip
import io
import os
import re
import shutil
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, cast

from gssl.errors import InputError, some
from gssl.sources.values import MAX_ROW

STANDARD_INPUT = "-"

_NAME_THE_ENCODING = "Save it as UTF-8, or name its encoding, such as --encoding cp1252, utf-16 or utf-16-le."
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1a]")


def check_local(path: str | os.PathLike[str]) -> None:
    """Refuse an address such as s3://bucket/name, which would otherwise pass for a folder called "s3:"."""
    if found := re.match(r"([A-Za-z][A-Za-z0-9+.-]+):[/\\]", f"{os.fspath(path)}/"):
        raise InputError(
            f"gssl reads and writes only paths of this machine, and no {found[1]}:// address. Mount that storage as a "
            "folder, or use a local folder and copy it."
        )


@contextmanager
def open_bytes(source: str | Path) -> Iterator[IO[bytes]]:
    """Yield a file or standard input ("-") as a stream that can be read again from its start. Gzip is unzipped."""
    try:
        with ExitStack() as stack:
            piped = source == STANDARD_INPUT
            stream: IO[bytes] = sys.stdin.buffer if piped else stack.enter_context(Path(source).open("rb"))
            if piped or not stream.seekable():
                copy = stack.enter_context(TemporaryFile())
                shutil.copyfileobj(stream, copy)
                stream = copy
            if first_bytes(stream, 2) == b"\x1f\x8b":
                stream = cast(IO[bytes], stack.enter_context(gzip.GzipFile(fileobj=stream, mode="rb")))
            yield stream
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"The gzip data is cut short or damaged ({error}). Copy or compress it again.") from error


@contextmanager
def unzipped(stream: IO[bytes], path: Path) -> Iterator[tuple[IO[bytes], Path]]:
    """Yield the one file in a zip archive, with its name. A workbook or any other stream is yielded as it is."""
    if first_bytes(stream, 4) != b"PK\x03\x04" or not zipfile.is_zipfile(stream):
        yield stream, path
        return
    try:
        with zipfile.ZipFile(stream) as archive:
            names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX")]
            if {"[Content_Types].xml", "mimetype"} & set(names):
                yield stream, path
                return
            if len(names) != 1:
                raise InputError(f"It is a zip archive of several files: {some(names)}. Unpack it, and give one.")
            with archive.open(names[0]) as member, TemporaryFile() as copy:
                shutil.copyfileobj(member, copy)
                yield copy, Path(names[0])
    except (zipfile.BadZipFile, NotImplementedError, RuntimeError) as error:
        raise InputError(f"The zip archive cannot be read ({error}). Unpack it, and give the file in it.") from error


def size_on_disk(source: object) -> int | None:
    """Return the bytes of the file `source`: None for a path that leads nowhere, and 0 for what is no path."""
    if not isinstance(source, str | os.PathLike) or str(source) == STANDARD_INPUT:
        return 0
    try:
        return Path(source).stat().st_size
    except (OSError, ValueError):
        return None


def first_bytes(stream: IO[bytes], count: int) -> bytes:
    """Return the first `count` bytes of `stream`, and leave it at its start."""
    stream.seek(0)
    start = stream.read(count)
    stream.seek(0)
    return start


@contextmanager
def open_text(stream: IO[bytes], encoding: str | None) -> Iterator[IO[str]]:
    """Yield `stream` as text, in UTF-8 unless `encoding` names another. What does not fit is refused, never guessed."""
    name = encoding or "UTF-8"
    try:
        codec = "utf-8-sig" if codecs.lookup(name).name == "utf-8" else name
        marked = first_bytes(stream, 3) == codecs.BOM_UTF8
        text = io.TextIOWrapper(stream, codec, errors="surrogatepass", newline="")
    except (LookupError, ValueError):
        raise InputError(f"{name!r} is not a text encoding. Try a name such as cp1252, utf-16 or shift_jis.") from None
    try:
        if marked and codecs.lookup(codec).name != "utf-8-sig":
            raise InputError(f"It is marked as UTF-8, not {name}. Leave out --encoding.")
        start = text.read(1000)
        if _has_wide_characters(start):
            raise InputError(f"It is not {name} text: it starts as UTF-16 does. {_NAME_THE_ENCODING}")
        text.seek(0)
        yield text
    except UnicodeDecodeError as error:
        near = bytes(error.object[max(0, error.start - 20) : error.end + 20]).decode(errors="replace")
        readable = " ".join("".join(each if each.isprintable() else " " for each in near).split())
        raise InputError(f"It is not {name} text, near {readable!r}. {_NAME_THE_ENCODING}") from error
    except UnicodeError as error:
        raise InputError(f"It is not {name} text ({error}). {_NAME_THE_ENCODING}") from error
    finally:
        text.detach()


def lines_of(text: IO[str], skipped: int = 0) -> Iterator[str]:
    """Yield the lines of `text` with their ends, from its start but for the first `skipped`.

    Overlong ones are refused.
    """
    text.seek(0)
    for number, line in enumerate(islice(iter(partial(text.readline, MAX_ROW + 1), ""), skipped, None)):
        if len(line) > MAX_ROW:
            raise InputError(f"A line is longer than the limit of {MAX_ROW:,} characters. Split that document.")
        yield line if number else line.lstrip("\ufeff")


def _has_wide_characters(start: str) -> bool:
    """UTF-16 without a mark can pass for UTF-8 in which every other character is a control."""
    unpadded = re.sub("\0{4,}", "", start)
    halves = unpadded[0::2], unpadded[1::2]
    return len(_CONTROLS.findall(unpadded)) > 1 and any(
        sum(character < " " for character in half) > 0.8 * len(half) for half in halves
    )
