"""Ids for rows that have none."""

import re
from collections.abc import Sequence
from hashlib import blake2b
from unicodedata import normalize


def text_id(text: str) -> str:
    """80 bits of the text's hash, unmoved by what nobody sees: line ends, outer or no-break spaces, accents' form.

    The letter in front keeps a spreadsheet from taking it for a number.
    """
    plain = normalize("NFC", text.strip().replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " "))
    return "t" + blake2b(plain.encode(), digest_size=10).hexdigest()


def is_text_id(name: str) -> bool:
    return bool(re.fullmatch(r"t[0-9a-f]{20}(-[0-9]+)?", name))


def ids_from_texts(texts: Sequence[str], details: Sequence[Sequence[tuple[str, ...]]]) -> list[str]:
    """Copies of a text get -2, -3 and so on.

    They are numbered in the order of their `details` (labels, then links) and not of their rows, so that each id keeps
    its label however the file is sorted. Labelled copies come first, so that one more unlabelled copy moves none.
    """
    ids = [text_id(text) for text in texts]
    first_rows: dict[str, int] = {}
    copies: dict[str, list[int]] = {}
    for row, name in enumerate(ids):
        first = first_rows.setdefault(name, row)
        if first != row:
            copies.setdefault(name, [first]).append(row)
    for name, rows in copies.items():
        rows.sort(key=lambda row: [(not column[row], column[row]) for column in details])
        for number, row in enumerate(rows[1:], 2):
            ids[row] = f"{name}-{number}"
    return ids
