"""What callers pass to a Corpus, checked."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypedDict

from gssl import sources
from gssl.errors import InputError, some
from gssl.sources import Documents
from gssl.text import TextSettings

MAX_NAME = 200
Labels = Mapping[Any, Any] | str | PathLike[str]  # by id or word, or a file of them


class SourceOptions(TypedDict, total=False):
    labels: Sequence[Any] | None  # by position, for data in memory
    ids: Sequence[Any] | None
    text_column: str | Sequence[str] | None
    id_column: str | None
    label_column: str | None
    link: str | Sequence[str] | None
    encoding: str | None  # for files
    format: str | None
    sheet: str | None


class TextOptions(TypedDict, total=False):
    language: str | None
    lemmatizer: str | None
    preset: str | None


class IngestOptions(SourceOptions, TextOptions, total=False):
    pass


def checked_name(name: str) -> str:
    if not (isinstance(name, str) and name.strip() and name.isprintable() and len(name) <= MAX_NAME):
        raise InputError(f"A corpus's name is 1 to {MAX_NAME} printable characters, which {some([name])} is not.")
    return name


def check_options(options: Mapping[str, Any], kind: Any) -> None:
    if unknown := [name for name in options if name not in kind.__annotations__]:
        raise InputError(f"There is no option {some(unknown)}. Choose from: {', '.join(kind.__annotations__)}.")


def text_settings(options: Mapping[str, Any]) -> dict[str, str]:
    """Only the settings that the caller named: the others are the corpus's own."""
    asked = {name: options[name] for name in TextOptions.__annotations__ if options.get(name) is not None}
    TextSettings(**asked)
    return asked


def documents(source: Any, options: Mapping[str, Any]) -> Documents:
    """From a path, a DataFrame, a list of texts or a list of mappings."""
    if isinstance(source, Documents):
        return source
    columns: dict[str, Any] = {
        "text_columns": _names(options.get("text_column")),
        "id_column": options.get("id_column"),
        "label_column": options.get("label_column"),
        "links": _names(options.get("link")),
    }
    if not isinstance(source, str | PathLike):
        return sources.from_python(source, options.get("labels"), options.get("ids"), **columns)
    if options.get("labels") is not None or options.get("ids") is not None:
        raise InputError("A file's labels and ids come from its columns. To pass one text, put it in a list.")
    columns |= {name: options.get(name) for name in ("encoding", "format", "sheet")}
    return sources.read(source if isinstance(source, str) else Path(source), **columns)


def labels(given: Labels | None, key: Literal["id", "word"]) -> dict[str, str | None]:
    if isinstance(given, str | PathLike):
        return sources.read_labels(given if isinstance(given, str) else Path(given), key=key)
    return {} if given is None else sources.checked_labels(given, key=key)


def ids(given: Any) -> list[str]:
    """One id or many, spelled as an ingest stores them."""
    return list(sources.checked_labels(dict.fromkeys([given] if isinstance(given, str | int) else given)))


def _names(given: str | Sequence[str] | None) -> Sequence[str]:
    return [given] if isinstance(given, str) else given or ()
