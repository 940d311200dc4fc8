"""Which reader a file gets."""

import codecs
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from gssl.errors import InputError
from gssl.sources.columns import Column, Table
from gssl.sources.delimited import read_delimited
from gssl.sources.records import read_json
from gssl.sources.streams import STANDARD_INPUT, first_bytes, open_bytes, open_text

_KINDS = {
    **dict.fromkeys(["csv", "tsv"], "delimited"),
    **dict.fromkeys(["jsonl", "ndjson", "json"], "json"),
    **dict.fromkeys(["xlsx", "xlsm", "xlsb", "xls", "ods"], "workbook"),
    "parquet": "parquet",
}
_SIGNATURES = {b"PK\x03\x04": "workbook", b"\xd0\xcf\x11\xe0": "workbook", b"PAR1": "parquet"}

FORMATS = tuple(_KINDS)


def default_name(source: str | Path) -> str:
    """The name of the corpus, when the user gives none."""
    if source == STANDARD_INPUT:
        return "stdin"
    path = Path(source)
    return path.resolve().name if path.is_dir() else _without_gz(path).stem


def is_table(path: Path) -> bool:
    return _suffix(path) in _KINDS


@contextmanager
def open_table(
    source: str | Path, columns: Sequence[Column], encoding: Any = None, format: Any = None, sheet: Any = None
) -> Iterator[Table]:
    if format and format.lower() not in _KINDS:
        raise InputError(f"{format!r} is not a format. Choose one of: {', '.join(FORMATS)}.")
    with open_bytes(source) as stream:
        if not first_bytes(stream, 1):
            raise InputError("It is empty. Check the export that made it.")
        kind = _KINDS[format.lower()] if format else _kind(Path(source), stream)
        if sheet is not None and kind != "workbook":
            raise InputError("It is not a workbook, so it has no sheets. Leave out --sheet.")
        if kind == "workbook":
            from gssl.sources.excel import read_excel

            yield read_excel(stream, columns, sheet)
        elif kind == "parquet":
            from gssl.sources.parquet import read_parquet

            yield read_parquet(stream, columns)
        else:
            with open_text(stream, encoding) as text:
                yield read_json(text, columns) if kind == "json" else read_delimited(text, columns)


def _kind(path: Path, stream: IO[bytes]) -> str:
    start = first_bytes(stream, 1000)
    opens_json = start.removeprefix(codecs.BOM_UTF8).lstrip().startswith((b"{", b"["))
    return _SIGNATURES.get(start[:4]) or _KINDS.get(_suffix(path)) or ("json" if opens_json else "delimited")


def _without_gz(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def _suffix(path: Path) -> str:
    return _without_gz(path).suffix.lower().removeprefix(".")
