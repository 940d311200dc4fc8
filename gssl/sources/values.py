"""One cell to one string: the same cleaning and limits, whatever the format."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from numbers import Integral, Real
from unicodedata import normalize
from uuid import UUID

from gssl.checks import MAX_CLASSES
from gssl.errors import InputError, some
from gssl.progress import note

# Lengths are in characters. At 4 bytes each, an id or a link stays under the 8 kB that a Neo4j index takes.
MAX_TEXT = 5_000_000
MAX_ROW = 32_000_000
MAX_ID = 1000
MAX_LINK = 1000
MAX_LABEL = 200

_EXACT_FLOATS = 2**53
_WHOLE_NUMBER = re.compile(r"^([+-]?[0-9]+)\.0$")  # as pandas writes a column of integers with gaps


def as_text(value: object, what: str) -> str:
    """The value as a CSV file would spell it. A missing value is empty."""
    if type(value) is str and value.isascii():
        return value
    if isinstance(value, str):
        return _without_lone_surrogates(value)
    if value is None or type(value).__name__ in ("NAType", "NaTType"):  # pandas' gaps, without importing it
        return ""
    if isinstance(value, Integral | UUID):
        return str(value)
    if isinstance(value, Real | Decimal):
        if math.isnan(value):
            return ""
        return str(math.floor(value)) if math.isfinite(value) and value == math.floor(value) else str(value)
    if isinstance(value, date | time | timedelta):
        return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime) else str(value)
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            raise InputError(f"The {what} {some([value])} is not UTF-8. Store it as text.") from None
    if getattr(value, "shape", None) == () and hasattr(value, "item"):
        return as_text(value.item(), what)
    raise InputError(f"The {what} {some([value])} is a {type(value).__name__}. Give one text or number.")


def _without_lone_surrogates(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return str(text)


def within(text: str, most: int, what: str, remedy: str = "Shorten it.") -> str:
    if len(text) > most:
        raise InputError(
            f"The {what} {some([text[:100]])} has {len(text):,} characters; the limit is {most:,}. {remedy}"
        )
    return text


def as_id(value: object) -> str:
    if isinstance(value, float) and abs(value) >= _EXACT_FLOATS:
        raise InputError(f"The id {value} was stored as a number and has lost digits. Store the ids as text.")
    return within(as_text(value, "id").strip(), MAX_ID, "id")


def as_category(value: object, most: int, what: str) -> str | None:
    """A label, link value or word: spellings that look the same are the same, and an empty one is None."""
    text = normalize("NFC", as_text(value, what)).replace("\xa0", " ").strip()
    return within(text, most, what, "Shorten it, or check that this is the right column.") or None


class Classes:
    """Cleans labels one by one, and refuses at the first that makes too many classes."""

    def __init__(self) -> None:
        self._cleaned: dict[str, str | None] = {}
        self._names: set[str] = set()

    def clean(self, value: object) -> str | None:
        if value is None or (type(value) is str and not value):  # most rows
            return None
        spelling = as_text(value, "label")
        if spelling not in self._cleaned:
            self._cleaned[spelling] = label = as_category(spelling, MAX_LABEL, "label")
            if label:
                self._names.add(label)
                if len(self._names) > MAX_CLASSES:
                    check_classes(self._names)
        return self._cleaned[spelling]

    def finish(self) -> None:
        check_classes(self._names)
        merged = {typed: label for typed, label in self._cleaned.items() if typed != label and label in self._cleaned}
        if merged:
            note(f"Read the labels {some(merged)} as {some(merged.values())}.")


def check_classes(labels: Iterable[str | None]) -> None:
    """Refuse too many classes, and labels that are one class spelt in two ways."""
    names = sorted({label for label in labels if label})
    if len(names) > MAX_CLASSES:
        raise InputError(
            f"There are more than {MAX_CLASSES:,} different labels, such as {some(names, 3)}; the limit is "
            f"{MAX_CLASSES:,} classes. Check that the label column holds classes, or merge some."
        )
    alike = defaultdict(list)
    for name in names:
        plain = "".join(normalize("NFC", name).casefold().split())
        alike[_WHOLE_NUMBER.sub(r"\1", plain)].append(name)
    clashes = [some(spellings) for spellings in alike.values() if len(spellings) > 1]
    if clashes:
        raise InputError(
            f"These labels differ only in case, spaces or a final .0: {'; '.join(clashes[:10])}. "
            "Spell each class one way."
        )
