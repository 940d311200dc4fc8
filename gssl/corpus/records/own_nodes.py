"""What a corpus remembers of the user's own nodes, if those are its source."""

import json
from dataclasses import asdict, dataclass

from gssl.sources import Columns
from gssl.store.record import CorpusRecord


@dataclass(frozen=True)
class OwnNodes:
    """Which of the user's nodes are the corpus's rows, and where their labels go."""

    label: str  # of those nodes
    relationships: tuple[str, ...] = ()  # their types that are links
    write: str | None = None  # their property that gets the labels; None if another corpus writes it

    @classmethod
    def of(cls, record: CorpusRecord) -> "OwnNodes | None":
        """Read it from a corpus's record. Return None if the corpus came from a file."""
        if record.own_nodes:
            stored = json.loads(record.own_nodes)
        else:  # graph format 3 kept it with the columns
            columns = json.loads(record.columns)
            stored = columns | {"label": columns.get("nodes")}
        return cls(stored["label"], tuple(stored["relationships"]), stored["write"]) if stored["label"] else None

    def to_json(self) -> str:
        """Write it for the corpus's record."""
        return json.dumps(asdict(self))


def for_queries(record: CorpusRecord) -> dict[str, str]:
    """Return the plain fields of the record by which a query joins the user's nodes to their documents."""
    nodes = OwnNodes.of(record)
    key = Columns.from_json(record.columns).id
    return {"node_label": nodes.label, "node_key": key or ""} if nodes else {}
