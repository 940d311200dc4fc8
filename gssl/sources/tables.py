"""Results to a file or standard output, with users' text kept as text."""

import codecs
import csv
import gzip
import json
import math
import os
import re
import secrets
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import IO, Any, TextIO, cast

from gssl.errors import InputError
from gssl.sources.formulas import guarded
from gssl.sources.values import as_text

EXCEL_ROWS = 1_048_576
EXCEL_CELL = 32_767
_EXCEL_DIGITS = 15
# Excel writes a control character as _x0001_. Text that looks like one such code is kept, but not two that overlap.
_OVERLAPPING_CODES = re.compile(r"_x[0-9a-fA-F]{4}(?:_x[0-9a-fA-F]{4}_|[\x00-\x08\x0b-\x1f\ufffe\uffff])")

Rows = Iterable[Sequence[Any]]


def check_output(path: str | Path) -> None:
    """Refuse a path that cannot be written, before the work that would fill it."""
    path = Path(path)
    if os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, it never raises
        raise InputError(f"{path} is a folder. Give a file's name, such as {path / 'labels.csv'}.")
    if _is_stream(path):
        return
    if _suffix(path) not in _WRITERS:
        raise InputError(f"The name {path} does not say which format to write. End it in {', '.join(_WRITERS)}.")
    target = Path(os.path.realpath(path))
    if not os.path.isdir(target.parent):  # noqa: PTH112
        raise InputError(f"The folder {target.parent} does not exist. Create it, or write elsewhere.")
    if not os.access(target.parent, os.W_OK) or (os.access(target, os.F_OK) and not os.access(target, os.W_OK)):
        raise InputError(f"You may not write to {path}. Write elsewhere.")


def write_table(header: Sequence[str], rows: Rows, out: str | Path | TextIO | None = None) -> None:
    """A path is written whole or not at all, as its suffix says. A stream, or standard output for None, gets CSV."""
    rows = ([_plain(cell) for cell in row] for row in rows)
    if out is None or str(out) == "-":
        sys.stdout.flush()
        if hasattr(sys.stdout, "buffer"):  # UTF-8 whatever the locale, as in a file
            _write_delimited(header, rows, sys.stdout.buffer)
        else:
            _write_lines(header, rows, sys.stdout.write, ",")
        sys.stdout.flush()
    elif isinstance(out, str | Path):
        check_output(out)
        try:
            _write_file(header, rows, Path(out))
        except OSError as error:
            raise InputError(
                f"{out} cannot be written: {error.strerror or error}. Close it if it is open, or write elsewhere."
            ) from error
    else:
        _write_lines(header, rows, out.write, ",")


def _write_file(header: Sequence[str], rows: Rows, path: Path) -> None:
    write = _WRITERS.get(_suffix(path), _write_delimited)
    if _is_stream(path):
        with path.open("wb") as stream:
            write(header, rows, stream)
        return
    target = path.resolve()
    unfinished = target.with_name(f".gssl-{secrets.token_hex(8)}.tmp")
    try:
        with unfinished.open("xb") as file:
            if target.exists():
                shutil.copymode(target, unfinished)
            write(header, rows, file)
        unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)


def _is_stream(path: Path) -> bool:
    """A pipe or a device such as /dev/null is written to, never replaced."""
    return os.path.exists(path) and not os.path.isfile(path)  # noqa: PTH110, PTH113 - these never raise


def _suffix(path: Path) -> str:
    return "".join(path.suffixes[-2:] if path.suffix.lower() == ".gz" else [path.suffix]).lower()


def _plain(cell: Any) -> Any:
    """Python's own types, with None for a number that is missing."""
    if isinstance(cell, str):
        return as_text(cell, "text")
    if hasattr(cell, "tolist"):
        cell = float(str(cell)) if cell.shape == () and cell.dtype.kind == "f" else cell.tolist()
    if isinstance(cell, float) and not math.isfinite(cell):
        return None if math.isnan(cell) else str(cell)
    return cell


def _flat(cell: Any) -> str | float | None:
    if cell is None or isinstance(cell, str | int | float):
        return cell
    return _as_json(cell) if isinstance(cell, list | tuple | dict) else str(cell)


_as_json = json.JSONEncoder(ensure_ascii=False, default=str).encode


def _write_lines(header: Sequence[str], rows: Rows, write: Callable[[str], object], separator: str) -> None:
    # csv quotes a carriage return only if its own line end has one, so that end is swapped for \n afterwards.
    writer = csv.writer(SimpleNamespace(write=lambda line: write(line[:-2] + "\n")), delimiter=separator)
    for row in chain([header], rows):
        writer.writerow([guarded(cell) if isinstance(cell, str) else cell for cell in map(_flat, row)])


def _write_delimited(header: Sequence[str], rows: Rows, file: IO[bytes], separator: str = ",") -> None:
    _write_lines(header, rows, codecs.getwriter("utf-8")(file).write, separator)


def _write_json_lines(header: Sequence[str], rows: Rows, file: IO[bytes]) -> None:
    file.writelines(record + b"\n" for record in _records(header, rows))


def _write_json_array(header: Sequence[str], rows: Rows, file: IO[bytes]) -> None:
    file.write(b"[")
    file.writelines((b",\n" if number else b"\n") + record for number, record in enumerate(_records(header, rows)))
    file.write(b"\n]\n")


def _records(header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    return (_as_json(dict(zip(header, row, strict=True))).encode() for row in rows)


def _write_excel(header: Sequence[str], rows: Rows, file: IO[bytes]) -> None:
    from xlsxwriter import Workbook

    rows = [header, *islice(rows, EXCEL_ROWS)]
    if len(rows) > EXCEL_ROWS:
        raise InputError(f"An Excel sheet holds {EXCEL_ROWS:,} rows at most. Write .csv or .parquet instead.")
    with (
        TemporaryDirectory() as scratch,
        Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}) as workbook,
    ):
        sheet = workbook.add_worksheet()
        sheet.freeze_panes(1, 0)
        text_format = workbook.add_format({"num_format": "@"})  # it stays text when someone edits the cell
        for number, row in enumerate(rows):
            for place, cell in enumerate(map(_flat, row)):
                if isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < 10**_EXCEL_DIGITS):
                    sheet.write(number, place, cell)
                elif cell:
                    _check_excel_text(str(cell), number, header[place])
                    sheet.write_string(number, place, str(cell), text_format)


def _check_excel_text(text: str, row: int, column: str) -> None:
    if len(text.encode("utf-16-le")) // 2 > EXCEL_CELL:
        fault = f"is longer than the {EXCEL_CELL:,} characters of an Excel cell"
    elif found := _OVERLAPPING_CODES.search(text):
        fault = f"holds {found[0]!r}, which Excel would read as another character"
    else:
        return
    raise InputError(f"The {column} in row {row + 1} {fault}. Write .csv or .jsonl instead.")


def _write_parquet(header: Sequence[str], rows: Rows, file: IO[bytes]) -> None:
    import pyarrow
    from pyarrow import parquet

    def column(cells: Sequence[Any]) -> Any:
        try:
            array = pyarrow.array(cells)
        except (pyarrow.ArrowException, OverflowError):  # values of several types
            array = pyarrow.array([None if cell is None else str(cell) for cell in cells])
        return array.cast(pyarrow.string()) if pyarrow.types.is_null(array.type) else array

    columns = list(zip(*(map(_flat, row) for row in rows), strict=True)) or [()] * len(header)
    parquet.write_table(pyarrow.table([column(cells) for cells in columns], names=list(header)), file)


Writer = Callable[[Sequence[str], Rows, IO[bytes]], None]


def _write_gzipped(write: Writer, header: Sequence[str], rows: Rows, file: IO[bytes]) -> None:
    with gzip.GzipFile("", "wb", 6, file) as zipped:
        write(header, rows, cast(IO[bytes], zipped))


_TEXT_WRITERS: dict[str, Writer] = {
    ".csv": _write_delimited,
    ".tsv": partial(_write_delimited, separator="\t"),
    ".jsonl": _write_json_lines,
    ".json": _write_json_array,
}
_WRITERS: dict[str, Writer] = {
    **_TEXT_WRITERS,
    ".xlsx": _write_excel,
    ".parquet": _write_parquet,
    **{f"{suffix}.gz": partial(_write_gzipped, write) for suffix, write in _TEXT_WRITERS.items()},
}
