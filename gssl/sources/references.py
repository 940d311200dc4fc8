"""Lists of references, as reference managers and literature databases export them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO, Any

import rispy

from gssl.errors import InputError
from gssl.sources.header import Table
from gssl.sources.records import read_records
from gssl.sources.streams import lines_of

_TEXT_FIELDS = {"title": ("title", "primary_title", "document_title"), "abstract": ("abstract", "notes_abstract")}
_DECISION = re.compile(r"ASReview_(relevant|irrelevant)")


class _PubMedParser(rispy.RisParser):
    """PubMed's format is RIS with tags of up to four letters. It has no tag for a reference's end."""

    START_TAG = "PMID"
    DEFAULT_MAPPING = {
        **{"PMID": "pmid", "TI": "title", "BTI": "primary_title", "AB": "abstract", "AU": "authors", "DP": "date"},
        **{"JT": "journal", "LA": "language", "PT": "publication_types", "MH": "mesh_terms", "OT": "keywords"},
        "AID": "article_ids",
    }
    DEFAULT_LIST_TAGS = ["AU", "LA", "PT", "MH", "OT", "AID"]
    DEFAULT_DELIMITER_MAPPING: dict[str, str] = {}

    def parse_line(self, line: str) -> Any:
        """Return a line's tag and its content. A line that goes on with the last field has None for a tag."""
        return (line[:4].strip(), line[6:].strip()) if line[4:5] == "-" and line[0] != " " else (None, line.strip())


def read_references(text: IO[str]) -> Table:
    """Open a list of references in RIS, or in the plain text formats of PubMed and of the Web of Science.

    A document's text is its title and its abstract.
    """
    first_line = next((line for line in lines_of(text) if line.strip()), "")
    if first_line.startswith("PMID-"):
        parser = _PubMedParser(skip_unknown_tags=True)
        lines = _with_ends(lines_of(text))
    elif first_line.startswith(("FN ", "PT ")):
        parser = rispy.WokParser(skip_unknown_tags=True)
        lines = _whole(lines_of(text), "PT ", "ER")
    else:
        parser = rispy.RisParser(skip_unknown_tags=True)
        lines = _whole(lines_of(text), "TY  -", "ER  -")
    try:
        references = parser.parse_lines(line for line in lines if line.strip())
    except (KeyError, AttributeError) as error:
        raise InputError("It cannot be read as a list of references. Export the list again.") from error
    return replace(read_records(enumerate(map(_record, references), 1), "reference"), texts=tuple(_TEXT_FIELDS))


def _whole(lines: Iterable[str], start: str, end: str) -> Iterator[str]:
    """Yield the lines, and refuse a reference without an end. rispy would take the next one's fields for its own."""
    opened = None
    for number, line in enumerate(lines, 1):
        if line.startswith(start) and opened:
            break
        if line.startswith(start):
            opened = number
        elif line.startswith(end):
            opened = None
        yield line
    if opened:
        raise InputError(f"The reference on line {opened} has no end (ER). Export the list again.")


def _with_ends(lines: Iterable[str]) -> Iterator[str]:
    """Yield PubMed's lines with the end that rispy needs after each reference."""
    for line in lines:
        if line.startswith("PMID-"):
            yield "ER  -"
        yield line
    yield "ER  -"


def _record(fields: dict[str, Any]) -> dict[str, Any]:
    """Return a reference as a row. A decision that ASReview left among its notes is its label."""
    record = {
        name: next((fields.pop(key) for key in keys if key in fields), None) for name, keys in _TEXT_FIELDS.items()
    }
    # A reference manager's own id and label are neither unique nor classes.
    names = {"id": "reference_id", "label": "reference_label"}
    for key, value in fields.items():
        record[names.get(key, key)] = "; ".join(value) if isinstance(value, list) else value
    if decision := _DECISION.search(record.get("notes") or ""):
        record["label"] = decision[1]
    return record
