"""Text files that are no table: one text a line, and fastText's labelled lines."""

import re
from collections.abc import Iterator
from typing import IO

from gssl.sources.header import Row, Table
from gssl.sources.streams import lines_of

_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)\s*")


def read_lines(text: IO[str]) -> Table:
    """Open `text` as a table with a row for each line that is not blank. fastText's `__label__x` gives a label."""

    def rows() -> Iterator[Row]:
        is_quoted = any(line.startswith('"__label__') for line in lines_of(text))
        for number, line in enumerate(lines_of(text), 1):
            line = _unquoted(line) if is_quoted else line
            if line.strip():
                labels = _FASTTEXT_LABEL.findall(line)
                plain = _FASTTEXT_LABEL.sub("", line).strip() if labels else line.rstrip("\r\n")
                yield number, [plain, labels if len(labels) > 1 else next(iter(labels), None)]

    return Table(["text", "label"], rows(), "line")


def _unquoted(line: str) -> str:
    """Take off the quotes that a writer of CSV puts around a line with a comma, as doccano does."""
    found = re.fullmatch(r'"((?:[^"]|"")*)"\s*', line)
    return found[1].replace('""', '"') if found else line
