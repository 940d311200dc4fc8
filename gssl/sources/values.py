"""One cell to one string: the same cleaning and limits, whatever the format."""

import math
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from numbers import Integral, Real
from unicodedata import normalize
from uuid import UUID

from gssl.errors import InputError, some

# Lengths are in characters. At 4 bytes each, an id or a link stays under the 8 kB that a Neo4j index takes.
MAX_TEXT = 5_000_000
MAX_ROW = 32_000_000
MAX_ID = 1000
MAX_LINK = 1000
MAX_LABEL = 200

_EXACT_FLOATS = 2**53
NOT_FOUND = "#N/A"  # a spreadsheet's lookup found nothing, which as a label or a link means none
DISPUTED = "disputed between "


class Unreadable(str):
    """A cell without a value: an error such as #REF!, a formula that was never computed, or a DISPUTED label."""

    @property
    def fault(self) -> str:
        """What is wrong with the cell and how to mend it, worded to follow "The label is"."""
        if self.startswith("="):
            return f"the formula {some([str(self)])}, with no stored value. Open the workbook in Excel, and save it."
        if self.startswith(DISPUTED):
            return f"{self}. Settle that where they were labelled, and export the file again."
        return f"the error {self}. Mend that cell, or empty it."


def as_text(value: object, what: str) -> str:
    """Return `value` as a CSV file would spell it, and "" for a missing one.

    What is no single text, number or date is refused, in a message that calls it `what`, such as "label".
    """
    if type(value) is str and value.isascii():
        return value
    if isinstance(value, Unreadable):
        raise InputError(f"The {what} is {value.fault}")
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
    raise InputError(f"The {what} {some([value])} is a {type(value).__name__}. {_remedy(value)}")


def _remedy(value: object) -> str:
    if isinstance(value, dict) and value:
        return f"Name one of its fields after a dot, as in COLUMN.{next(iter(value))}."
    return "Give one text or number."


def _without_lone_surrogates(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return str(text)


def within(text: str, most: int, what: str, remedy: str = "Shorten it.") -> str:
    """Return `text` if it has at most `most` characters. Otherwise refuse it as `what`, with the advice `remedy`."""
    if len(text) > most:
        raise InputError(
            f"The {what} {some([text[:100]])} has {len(text):,} characters; the limit is {most:,}. {remedy}"
        )
    return text


def as_id(value: object) -> str:
    """Return a cell as a document's id, without outer spaces. A float so large that it has lost digits is refused."""
    if isinstance(value, float) and abs(value) >= _EXACT_FLOATS:
        raise InputError(f"The id {value} was stored as a number and has lost digits. Store the ids as text.")
    return within(as_text(value, "id").strip(), MAX_ID, "id")


def as_category(value: object, most: int, what: str) -> str | None:
    """Return a cell as a label, link value or word of at most `most` characters, or None if it is empty.

    Spellings that look the same become the same. `what` names the cell in a refusal.
    """
    if isinstance(value, str) and value == NOT_FOUND:
        return None
    text = normalize("NFC", as_text(value, what)).replace("\xa0", " ").replace("\x1f", " ").strip()
    return within(text, most, what, "Shorten it, or check that this is the right column.") or None
