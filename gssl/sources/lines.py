"""Text files that are no table: one text a line, fastText's labelled lines, and reference lists."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from gssl.errors import InputError
from gssl.sources.header import Row, Table
from gssl.sources.records import read_records
from gssl.sources.streams import lines_of

_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)\s*")
_RIS_FIELDS = {"title": ("title", "primary_title"), "abstract": ("abstract", "notes_abstract")}


def read_lines(text: IO[str]) -> Table:
    """Open `text` as a table with a row for each line that is not blank. fastText's `__label__x` gives a label."""

    def rows() -> Iterator[Row]:
        for number, line in enumerate(lines_of(text), 1):
            if line.strip():
                labels = _FASTTEXT_LABEL.findall(line)
                plain = _FASTTEXT_LABEL.sub("", line).strip() if labels else line.rstrip("\r\n")
                yield number, [plain, labels if len(labels) > 1 else next(iter(labels), None)]

    return Table(["text", "label"], rows(), "line")


def read_references(text: IO[str]) -> Table:
    """Read a list of references in RIS, as reference managers and literature databases export it.

    The table's texts are the title and the abstract.
    """
    import rispy

    def closed(lines: Iterator[str]) -> Iterator[str]:
        """rispy would drop a reference that has no end, and take the next one's fields for its own."""
        opened = None
        for number, line in enumerate(lines, 1):
            if line.startswith("TY  -") and opened:
                break
            if line.startswith("TY  -"):
                opened = number
            elif line.startswith("ER  -"):
                opened = None
            if line.strip():
                yield line
        if opened:
            raise InputError(f"The reference on line {opened} has no end (ER). Export the list again.")

    try:
        references = rispy.RisParser(skip_unknown_tags=True).parse_lines(closed(lines_of(text)))
    except (KeyError, AttributeError) as error:
        raise InputError("It cannot be read as RIS. Export the list again.") from error

    def record(fields: dict[str, object]) -> dict[str, object]:
        texts = {name: next((fields.pop(k) for k in keys if k in fields), None) for name, keys in _RIS_FIELDS.items()}
        # A reference manager's own id and label are neither unique nor classes.
        names = {"id": "reference_id", "label": "reference_label"}
        rest = {names.get(k, k): "; ".join(v) if isinstance(v, list) else v for k, v in fields.items()}
        return texts | rest

    return replace(read_records(enumerate(map(record, references), 1), "reference"), texts=tuple(_RIS_FIELDS))
