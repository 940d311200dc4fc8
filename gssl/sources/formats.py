"""Which reader a file gets."""

import codecs
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any

from gssl.errors import EmptyError, InputError
from gssl.sources.delimited import read_delimited
from gssl.sources.header import Sought, Table
from gssl.sources.lines import read_lines
from gssl.sources.records import read_json
from gssl.sources.streams import STANDARD_INPUT, first_bytes, lines_of, open_bytes, open_text, unzipped

# The name of the reader for each suffix. `open_table` or `_read_text` must have a branch for each name.
_KINDS = {
    **dict.fromkeys(["csv", "tsv"], "delimited"),
    **dict.fromkeys(["jsonl", "ndjson", "json"], "json"),
    **dict.fromkeys(["xlsx", "xlsm", "xlsb", "xls", "ods"], "workbook"),
    "parquet": "parquet",
    **dict.fromkeys(["ris", "nbib", "ciw"], "references"),
    "txt": "lines",
}
# A binary file's first four bytes choose its reader, whatever its suffix is.
_SIGNATURES = {b"PK\x03\x04": "workbook", b"\xd0\xcf\x11\xe0": "workbook", b"PAR1": "parquet"}
# Where the suffix does not tell, the first of these patterns that the file's start matches chooses the reader.
_STARTS = {
    "json": rb'\A\s*(\{|\[\s*[\]{"])',
    "references": rb"(?m)^TY  - |\A\s*(PMID- |FN .*\r?\nVR )",
    "lines": rb'(?m)^"?__label__',
}

FORMATS = tuple(_KINDS)


def default_name(source: str | Path) -> str:
    """Return the name that a corpus gets from `source` if the user gives none: the file's, without its ending."""
    if source == STANDARD_INPUT:
        return "stdin"
    path = Path(source)
    return path.resolve().name if path.is_dir() else _without_gz(path).stem


def is_table(path: Path) -> bool:
    """Say whether the ending of `path` is that of a format with columns."""
    return suffix(path) in _KINDS and suffix(path) != "txt"  # which may hold anything


@contextmanager
def open_table(source: str | Path, sought: Sought, options: Mapping[str, Any]) -> Iterator[Table]:
    """Yield a file or standard input as a `Table`, whose rows can be read until the block ends.

    The reader is chosen by `options["format"]`, or else by the file's first bytes and its ending. It finds the header
    by the `sought` columns. Of the other `options`, `encoding` and `sheet` are used.
    """
    format = (options.get("format") or "").lower()
    sheet = options.get("sheet")
    if format and format not in _KINDS:
        raise InputError(f"{format!r} is not a format. Choose one of: {', '.join(FORMATS)}.")
    with open_bytes(source) as outer, unzipped(outer, Path(source)) as (stream, path):
        if not first_bytes(stream, 1):
            raise EmptyError("It is empty. Check the export that made it.")
        kind = _KINDS[format] if format else _kind(path, stream)
        if sheet is not None and kind != "workbook":
            raise InputError("It is not a workbook, so it has no sheets. Leave out --sheet.")
        if kind == "workbook":
            from gssl.sources.excel import read_excel

            yield read_excel(stream, sought, sheet)
        elif kind == "parquet":
            from gssl.sources.parquet import read_parquet

            yield read_parquet(stream)
        else:
            with open_text(stream, options.get("encoding")) as text:
                yield _read_text(text, kind, sought, path)


def _read_text(text: IO[str], kind: str, sought: Sought, path: Path) -> Table:
    """Open decoded `text` with the reader that `kind` names."""
    if kind == "delimited" and str(path) == STANDARD_INPUT and _is_one_text(text, sought):
        kind = "lines"
    if kind == "references":
        from gssl.sources.references import read_references

        return read_references(text)
    readers = {
        "delimited": lambda: read_delimited(text, sought, or_lines=suffix(path) == "txt" and not sought.headerless),
        "json": lambda: read_json(text, sought),
        "lines": lambda: read_lines(text),
    }
    return readers[kind]()


def _is_one_text(text: IO[str], sought: Sought) -> bool:
    """Say whether `text` is a single line that is no header. As a table, it would have no row."""
    lines = list(islice((line for line in lines_of(text) if line.strip()), 2))
    text.seek(0)
    return len(lines) == 1 and not sought.headerless and not sought.fits(re.split(r"[,;\t]", lines[0].strip()))


def _kind(path: Path, stream: IO[bytes]) -> str:
    """Choose a reader by the file's signature, then by its ending, and then by how its text starts."""
    start = first_bytes(stream, 1000).removeprefix(codecs.BOM_UTF8)
    if start[:4] in _SIGNATURES:
        return _SIGNATURES[start[:4]]
    if start.startswith((b"__label__", b'"__label__')):
        return "lines"
    if is_table(path):
        return _KINDS[suffix(path)]
    return next((kind for kind, pattern in _STARTS.items() if re.search(pattern, start)), "delimited")


def _without_gz(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def suffix(path: Path) -> str:
    """Return the ending that names the format of `path`, in lower case: "csv" for both a.CSV and a.csv.gz."""
    return _without_gz(path).suffix.lower().removeprefix(".")
