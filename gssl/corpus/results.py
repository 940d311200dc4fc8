"""What a Corpus returns, beside the Model's own results."""

from typing import NamedTuple


class Changes(NamedTuple):
    """What an ingest did with the rows of its source."""

    added: int
    changed: int
    unchanged: int

    def __str__(self) -> str:
        return f"{self.added:,} documents added, {self.changed:,} changed, {self.unchanged:,} unchanged."
