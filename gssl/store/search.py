"""Documents in pages, filtered and searched, and a corpus's labels counted. The server does the scanning."""

import math
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

from neo4j import Record

from gssl.errors import InputError, NotFoundError
from gssl.labels.label import as_label, listed
from gssl.limits import NONE
from gssl.store.access import Reader
from gssl.store.cypher import statement

Order = Literal["id", "input", "least-sure", "most-sure"]
Source = Literal["given", "asked", "predicted", "none"]
WHOLE = 2**31 - 1  # characters


@dataclass(frozen=True, kw_only=True)
class Filter:
    """The conditions that a listed document must meet. One that is left at its default lets every document pass."""

    text: str = ""  # the id of a document that matches, whatever its words
    words: tuple[tuple[str, ...], ...] = ()  # one stored word of each must occur; the rarest first
    pieces: tuple[str, ...] = ()  # of the text, in any case
    cells: tuple[tuple[int, str], ...] = ()  # a column's place and its value, or the start of that and a *
    label: str | None = None
    subthemes: tuple[str, ...] = ()  # of that label, which pass too
    source: Source | None = None
    min_confidence: float | None = None
    max_confidence: float | None = None


class Row(NamedTuple):
    """One document in a page: its given or else its predicted label, where that comes from, and its text."""

    id: str
    label: str | list[str] | None
    confidence: float | None
    source: Source
    text: str
    key: float  # by which it is ordered, before its id

    @property
    def place(self) -> str:
        """The row's place in its order. Pass it as `after` to get the rows that follow."""
        return f"{self.key}:{self.id}"


class DocumentLabels(NamedTuple):
    """All that is stored of one document's labels, the given and the predicted one."""

    id: str
    given: str | list[str] | None
    predicted: str | list[str] | None
    confidence: float | None
    confirmed: bool  # in an audit
    tag_confidences: list[float] | None
    answer: str | list[str] | None  # a teacher's
    asked_by: str | None  # that teacher's name


class Tally(NamedTuple):
    """The number of documents that share a label, its source and a tenth of the range of confidence."""

    classes: list[str]  # one, or the tags
    source: Source
    tenth: int | None  # of the confidence, from 0 to 10
    documents: int
    confidence: float  # summed


def count_documents(reader: Reader, wanted: Filter) -> int:
    """Return how many of the corpus's documents pass the filter `wanted`."""
    return _run(reader, [_origin(wanted), "labelled", "filtered", "count"], after="", **asdict(wanted))[0][0]


def page_of_documents(
    reader: Reader, wanted: Filter, order: Order, after: str | None, limit: int, length: int
) -> list[Row]:
    """Return up to `limit` documents that pass the filter `wanted`, in that `order`, with texts cut to `length`.

    `after` is the `Row.place` of the last row of the page before, or None for the first page.
    """
    last_key, last_name = _key_and_name(after) if after else (None, "")
    names = [_origin(wanted), "labelled", "filtered", "by_name" if order == "id" else "by_key", "rows"]
    place = {"order": order, "after": last_name if order == "id" else "", "last_key": last_key, "last_name": last_name}
    return [_row(*row) for row in _run(reader, names, limit=limit, length=length, **place, **asdict(wanted))[0][0]]


def some_documents(reader: Reader, names: list[str], length: int) -> list[Row]:
    """Return those of the documents with the ids `names` that exist, in that order, with texts cut to `length`."""
    distinct = list(dict.fromkeys(names))
    rows = _run(reader, ["some", "labelled", "by_name", "rows"], ids=distinct, limit=len(distinct), length=length)
    by_name = {row[0]: _row(*row) for row in rows[0][0]}
    return [by_name[name] for name in distinct if name in by_name]


def one_document(reader: Reader, name: str) -> Row:
    """Return the document with the id `name`, with its whole text, or raise `NotFoundError`."""
    found = some_documents(reader, [name], WHOLE)
    if not found:
        raise NotFoundError(f"Corpus {reader.record.name!r} has no document with the id {name!r}.")
    return found[0]


def used_words(reader: Reader, words: list[str], prefixes: list[str]) -> dict[str, int]:
    """Return the corpus's words that are among `words` or have one of the `prefixes`, each with its number of uses."""
    return dict(reader.value("search.used_words", words=words, prefixes=prefixes))


def tally(reader: Reader) -> list[Tally]:
    """Count the corpus's documents by their label, its source and its confidence."""
    rows = _run(reader, ["all", "labelled", "tally"], after="")
    return [Tally([] if source == "none" else list(as_label(label)), source, *rest) for label, source, *rest in rows]


def commonest_cells(reader: Reader, place: int, limit: int) -> list[tuple[str, int]]:
    """Return the `limit` commonest values in the user's column at `place`, each with its number of documents."""
    return list(map(tuple, _run(reader, ["all", "commonest_cells"], after="", place=place, limit=limit)))


def labels_of_documents(reader: Reader, names: list[str]) -> list[DocumentLabels]:
    """Return the stored labels of the documents with the ids `names`."""
    rows = reader.value("labels.labels_of_documents", keys=names)
    return [DocumentLabels(name, _shown(label), *rest) for name, label, *rest in rows]


def _shown(label: object) -> Any:
    return listed(as_label(label), isinstance(label, list))


def _row(name: str, label: object, *rest: Any) -> Row:
    return Row(name, _shown(label), *rest)


def _key_and_name(after: str) -> tuple[float, str]:
    key, _, name = after.partition(":")
    try:
        if name and math.isfinite(float(key)):
            return float(key), name
    except ValueError:
        pass
    raise InputError("`after` must be the `next` of the page before. Leave it out for the first page.")


def _origin(wanted: Filter) -> str:
    return "with_words" if wanted.words else "with_pieces" if wanted.pieces else "all"


def _run(reader: Reader, names: list[str], **parameters: Any) -> list[Record]:
    text = "\n".join(statement(f"search.{name}") for name in names)
    return reader.connection.run(text, {"corpus": reader.record.name, "none": NONE, **parameters})
