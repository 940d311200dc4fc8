"""Ids for rows that have none."""

import re
from collections.abc import Sequence
from hashlib import blake2b
from unicodedata import normalize


def text_id(text: str) -> str:
    """Return the id of a document that has none: "t" and 80 bits of its text's hash.

    What nobody sees does not change it: line ends, outer or no-break spaces, and the form of accents. The letter in
    front keeps a spreadsheet from taking it for a number.
    """
    plain = normalize("NFC", text.strip().replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " "))
    return "t" + blake2b(plain.encode(), digest_size=10).hexdigest()


def is_text_id(name: str) -> bool:
    """Say whether the id `name` has the form of one that `ids_from_texts` makes."""
    return bool(re.fullmatch(r"t[0-9a-f]{20}(-[0-9]+)?", name))


def ids_from_texts(texts: Sequence[str], details: Sequence[Sequence[tuple[str, ...]]]) -> list[str]:
    """Return an id for each of the `texts`: its `text_id`, with -2, -3 and so on for copies.

    Copies are numbered in the order of their `details` (a column of labels, then those of links) and not of their rows,
    so that each id keeps its label however the file is sorted. Labelled copies come first, so that one more unlabelled
    copy moves none.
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
