"""The apostrophe that stops a spreadsheet from running a CSV cell, put on and taken off."""

import re

# Apostrophes already there count too, so that `unguarded` gives back exactly what `guarded` got.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_PLAIN_NUMBER = re.compile(r"[+-](?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")


def guarded(cell: str) -> str:
    """Return `cell` with an apostrophe in front if a spreadsheet would run it as a formula, and else as it is."""
    return f"'{cell}" if _FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell) else cell


def unguarded(cell: str | None) -> str | None:
    """Return `cell` without the apostrophe that `guarded` would have put there. Any other apostrophe stays."""
    return cell[1:] if cell and cell[0] == "'" and guarded(cell[1:]) == cell else cell
