"""Documents in pages, filtered and searched, and a corpus's labels counted. The server does the scanning."""

from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

from neo4j import Record

from gssl.errors import NotFoundError
from gssl.store.access import Reader
from gssl.store.cypher import statement
from gssl.store.nodes import as_label

Order = Literal["id", "input", "least-sure", "most-sure"]
Source = Literal["given", "predicted", "none"]
WHOLE = 2**31 - 1  # characters


@dataclass(frozen=True, kw_only=True)
class Filter:
    text: str = ""  # an id, or without `words`, also a part of a text
    words: tuple[str, ...] = ()  # stored words that must all occur, the rarest first
    label: str | None = None
    source: Source | None = None
    min_confidence: float | None = None
    max_confidence: float | None = None


class Row(NamedTuple):
    id: str
    label: str | None
    confidence: float | None
    source: Source
    text: str
    key: float  # with the id, its place in the order


class Tally(NamedTuple):
    label: str | None
    source: Source
    tenth: int | None  # of the confidence, from 0 to 10
    documents: int
    confidence: float  # summed
    new_labels: int  # given since the last propagation


class StoredWord(NamedTuple):
    given: str | None
    predicted: str | None
    confidence: float | None
    uses: int
    documents: int


def count_documents(reader: Reader, wanted: Filter) -> int:
    return _run(reader, [_origin(wanted), "labelled", "filtered", "count"], after="", **asdict(wanted))[0][0]


def page_of_documents(
    reader: Reader, wanted: Filter, order: Order, after: tuple[float, str] | None, limit: int, length: int
) -> list[Row]:
    """The rows that follow `after`, a key and an id, with their texts cut to `length`."""
    last_key, last_name = after or (None, "")
    parts = [_origin(wanted), "labelled", "filtered", "by_name" if order == "id" else "by_key", "rows"]
    place = {"order": order, "after": last_name if order == "id" else "", "last_key": last_key, "last_name": last_name}
    return [Row(*row) for row in _run(reader, parts, limit=limit, length=length, **place, **asdict(wanted))[0][0]]


def one_document(reader: Reader, name: str) -> Row:
    if not (found := _run(reader, ["one", "labelled", "by_name", "rows"], text=name, limit=1, length=WHOLE)[0][0]):
        raise NotFoundError(f"Corpus {reader.record.name!r} has no document with the id {name!r}.")
    return Row(*found[0])


def tally(reader: Reader) -> list[Tally]:
    return [Tally(*row) for row in _run(reader, ["all", "labelled", "tally"], after="")]


def seed_words(reader: Reader) -> list[tuple[str, str, int]]:
    """Each labelled word, with its label and its number of uses."""
    rows = reader.rows("search.seed_words")
    return [(word, label, uses or 0) for word, given, uses in rows if (label := as_label(given))]


def one_word(reader: Reader, word: str) -> StoredWord | None:
    found = reader.rows("search.word", word=word)
    return StoredWord(as_label(found[0][0]), *found[0][1:]) if found else None


def _origin(wanted: Filter) -> str:
    return "with_words" if wanted.words else "with_text" if wanted.text else "all"


def _run(reader: Reader, parts: list[str], **parameters: Any) -> list[Record]:
    text = "\n".join(statement(f"search.{part}") for part in parts)
    return reader.connection.run(text, {"corpus": reader.record.name, **parameters})
