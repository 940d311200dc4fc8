"""Formulas in an .xlsx file that a program wrote and no spreadsheet has computed. They read as blank or as 0."""

import posixpath
import re
import zlib
from collections import defaultdict
from functools import partial
from typing import IO
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

Cells = dict[int, dict[int, str]]  # by row from 1, and then by column from 0

_FORMULA_TAG = re.compile(rb"[<:]f[ >]")


def uncomputed_formulas(stream: IO[bytes], sheet: str) -> Cells:
    """Return the formulas without a stored value on one `sheet` of an .xlsx file, by row and column.

    The result is empty for any other kind of workbook, which only spreadsheets write.
    """
    try:
        with ZipFile(stream) as package:
            book = ElementTree.parse(package.open("xl/workbook.xml"))
            links = ElementTree.parse(package.open("xl/_rels/workbook.xml.rels"))
            entry = next(entry for entry in book.iterfind(".//{*}sheet") if entry.get("name") == sheet)
            link = next(value for name, value in entry.items() if name.endswith("}id"))
            target = next(entry.attrib["Target"] for entry in links.getroot() if entry.get("Id") == link)
            path = posixpath.join("xl", target).lstrip("/")
            with package.open(path) as part:
                if not any(map(_FORMULA_TAG.search, iter(partial(part.read, 1 << 22), b""))):
                    return {}
            # XlsxWriter stores 0 for every formula, and asks for all to be computed on opening.
            zero_is_unset = any(calc.get("fullCalcOnLoad") in ("1", "true") for calc in book.iterfind(".//{*}calcPr"))
            return _without_value(package.open(path), zero_is_unset)
    except (BadZipFile, KeyError, StopIteration, ElementTree.ParseError, zlib.error, NotImplementedError, RuntimeError):
        return {}


def _without_value(part: IO[bytes], zero_is_unset: bool) -> Cells:
    from xlsxwriter.utility import xl_cell_to_rowcol

    found: Cells = defaultdict(dict)
    for _, element in ElementTree.iterparse(part):
        if element.tag.endswith("}row"):
            for cell in element.iterfind("{*}c[{*}f][@r]"):
                value = cell.findtext("{*}v")
                if value is None or (not value and cell.get("t") != "str") or (zero_is_unset and value == "0"):
                    row, column = xl_cell_to_rowcol(cell.attrib["r"])
                    found[row + 1][column] = f"={cell.findtext('{*}f')}"
            element.clear()
    return found
