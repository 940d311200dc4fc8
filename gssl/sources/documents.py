"""The checked documents that an ingest takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Documents:
    """Parallel columns in input order. Ids are unique, and every string is valid Unicode within the limits."""

    ids: list[str]
    texts: Sequence[str]
    labels: list[str | None]
    links: Mapping[str, list[str | None]] = field(default_factory=dict)  # per linked column, each row's value
