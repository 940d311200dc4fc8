"""Documents and features, read as tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from gssl.store.access import Reader, Writer
from gssl.store.batches import Batch, even_spans, paged, side_by_side
from gssl.text.tags import as_label

Kind = Literal["documents", "features"]
Counts = NDArray[np.int64]
Handles = NDArray[np.object_]


@dataclass(frozen=True)
class Nodes:
    keys: list[str]  # documents' names, or words
    handles: Handles  # element ids; Neo4j reuses them after a delete, so they hold for one revision only
    ids: Counts
    in_weights: Counts
    out_weights: Counts
    labels: list[str | None]

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[Any]]) -> "Nodes":
        ids, in_weights, out_weights = (np.array([row[i] or 0 for row in rows], np.int64) for i in (2, 3, 4))
        handles = np.array([row[1] for row in rows], object)
        return cls([row[0] for row in rows], handles, ids, in_weights, out_weights, [as_label(row[5]) for row in rows])

    def __len__(self) -> int:
        return len(self.keys)

    def take(self, places: Iterable[int]) -> "Nodes":
        at = np.fromiter(places, np.intp)
        keys, labels = [self.keys[i] for i in at], [self.labels[i] for i in at]
        return Nodes(keys, self.handles[at], self.ids[at], self.in_weights[at], self.out_weights[at], labels)

    def places(self, keys: Iterable[str]) -> Counts:
        """Each key's row, or -1."""
        place = {key: i for i, key in enumerate(self.keys)}
        return np.array([place.get(key, -1) for key in keys], np.int64)


def all_nodes(reader: Reader, kind: Kind) -> Nodes:
    """Documents in the order of their arrival; features by word."""
    return Nodes.from_rows(sorted(paged(reader, f"{kind}.page"), key=itemgetter(2 if kind == "documents" else 0)))


def find_nodes(reader: Reader, kind: Kind, keys: Sequence[str]) -> Nodes:
    """Those of `keys` that are stored."""
    pages = side_by_side(lambda span: reader.value(f"{kind}.find", keys=list(keys[span])), even_spans(len(keys)))
    return Nodes.from_rows([row for page in pages for row in page])


def set_weights(writer: Writer, nodes: Nodes, in_weights: Counts, out_weights: Counts) -> None:
    differing = np.flatnonzero((nodes.in_weights != in_weights) | (nodes.out_weights != out_weights))
    for span in even_spans(len(differing)):
        at = differing[span]
        writer.write(
            "nodes.set_weights",
            nodes=nodes.handles[at].tolist(),
            in_weights=in_weights[at].tolist(),
            out_weights=out_weights[at].tolist(),
        )


def delete_nodes(writer: Writer, handles: list[str]) -> None:
    """Edges first, in batches: detaching a frequent word at once would need a heap as large as its edges."""
    while writer.write("nodes.delete_some_edges", nodes=handles, limit=Batch.edges) == Batch.edges:
        pass
    writer.write("nodes.delete", nodes=handles)
