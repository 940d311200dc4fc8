"""What callers pass to a Corpus, checked."""

from collections.abc import Mapping
from typing import Any, TypedDict

from gssl.errors import InputError, some
from gssl.sources import SourceOptions, read_labels
from gssl.text import TextSettings

MAX_NAME = 200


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


def ids(given: Any) -> list[str]:
    """One id or many, spelled as an ingest stores them."""
    return list(read_labels(dict.fromkeys([given] if isinstance(given, str | int) else given)))
