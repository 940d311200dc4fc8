"""What callers pass to a Corpus, checked."""

import getpass
from collections.abc import Mapping
from typing import Any, TypedDict, get_args

from gssl.corpus.loading.mismatch import ReplaceTexts
from gssl.corpus.loading.plan import IngestPermissions
from gssl.errors import InputError, some
from gssl.limits import check_choice
from gssl.sources import SourceOptions, read_labels
from gssl.store.history import Author
from gssl.text import TextSettings

MAX_NAME = 200


class TextOptions(TypedDict, total=False):
    """The keywords that say how texts become words."""

    language: str | None
    lemmatizer: str | None
    preset: str | None


class IngestOptions(SourceOptions, TextOptions, total=False):
    """All keywords of an ingest. docs/python.md lists those that are for users."""

    replace_texts: ReplaceTexts | None
    remove_missing: bool | None
    detach: bool | None
    nodes: str | None
    write: str | None
    author: Author | None
    only_if_related: bool | None


def checked_name(name: str) -> str:
    """Return the name, or refuse one that no corpus can have."""
    if not (isinstance(name, str) and name.strip() and name.isprintable() and len(name) <= MAX_NAME):
        raise InputError(f"A corpus's name is 1 to {MAX_NAME} printable characters, which {some([name])} is not.")
    return name


def check_options(options: Mapping[str, Any], kind: Any) -> None:
    """Refuse any of the `options` that the TypedDict `kind` lacks."""
    if unknown := [name for name in options if name not in kind.__annotations__]:
        raise InputError(f"There is no option {some(unknown)}. Choose from: {', '.join(kind.__annotations__)}.")


def text_settings(options: Mapping[str, Any]) -> dict[str, str]:
    """Check and return the text settings that the caller named. The others are left to the corpus."""
    asked = {name: options[name] for name in TextOptions.__annotations__ if options.get(name) is not None}
    TextSettings(**asked)
    return asked


def permissions(options: Mapping[str, Any]) -> IngestPermissions:
    """Return what the keywords of an ingest allow it."""
    if (replace_texts := options.get("replace_texts")) is not None:
        check_choice("way to replace texts", replace_texts, get_args(ReplaceTexts))
    remove_missing = bool(options.get("remove_missing"))
    only_if_related = bool(options.get("only_if_related"))
    return IngestPermissions(replace_texts, remove_missing, bool(options.get("detach")), only_if_related)


def user(origin: str) -> Author:
    """Whoever is logged in to this machine."""
    try:
        return Author(origin, getpass.getuser())
    except (OSError, KeyError):
        return Author(origin)


def ids(given: Any) -> list[str]:
    """Return one id or many as a list, spelled as an ingest stores them."""
    return list(read_labels(dict.fromkeys([given] if isinstance(given, str | int) else given)))
