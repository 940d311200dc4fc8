"""Documents and features, read as tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from gssl.labels.label import Label, as_label
from gssl.progress import stage
from gssl.store.access import Reader, Writer
from gssl.store.batches import Batch, by_node, even_spans, pages, side_by_side, spans

Kind = Literal["documents", "features"]  # "features" are the words, whose nodes have the label Feature
KINDS: tuple[Kind, ...] = "documents", "features"
Counts = NDArray[np.int64]
Handles = NDArray[np.object_]


@dataclass(frozen=True)
class Nodes:
    """Some documents or some words as parallel columns, with a row for each node.

    `in_weights` and `out_weights` are the total weights of the edges into and out of each.
    """

    keys: list[str]  # documents' names, or words
    handles: Handles  # element ids; Neo4j reuses them after a delete, so they hold for one revision only
    ids: Counts  # the nodes' numbers; the id that a user gives a document is its key
    in_weights: Counts
    out_weights: Counts
    labels: list[Label]

    @classmethod
    def from_pages(cls, pages: Iterable[Sequence[list[Any]]]) -> "Nodes":
        """Join a statement's `pages` into one table. Each page has a list for each of the fields, in their order."""
        keys, handles, *numbers, labels = (list(chain(*column)) for column in zip([[]] * 6, *pages, strict=True))
        ids, in_weights, out_weights = np.array(numbers, np.int64)
        labels = [() if label == "" else as_label(label) for label in labels]
        return cls(keys, np.array(handles, object), ids, in_weights, out_weights, labels)

    def __len__(self) -> int:
        return len(self.keys)

    def take(self, places: Iterable[int]) -> "Nodes":
        """Return the nodes in the rows `places`, in that order."""
        at = np.fromiter(places, np.intp)
        keys = [self.keys[i] for i in at.tolist()]
        labels = [self.labels[i] for i in at.tolist()]
        return Nodes(keys, self.handles[at], self.ids[at], self.in_weights[at], self.out_weights[at], labels)

    def sorted_by(self, values: Sequence[Any]) -> "Nodes":
        """Return these nodes in the order of `values`, which has one for each."""
        return self.take(sorted(range(len(self)), key=values.__getitem__))

    def places(self, keys: Iterable[str]) -> Counts:
        """Return the row of each of the `keys`, with -1 for one that is not among these nodes."""
        place = {key: i for i, key in enumerate(self.keys)}
        return np.array([place.get(key, -1) for key in keys], np.int64)


def all_nodes(reader: Reader, kind: Kind) -> Nodes:
    """Read all of a corpus's documents in the order of their arrival, or all of its words in sorted order."""
    nodes = Nodes.from_pages(pages(reader, f"{kind}.page", itemgetter(0)))
    return nodes.sorted_by(nodes.ids.tolist() if kind == "documents" else nodes.keys)


def find_nodes(reader: Reader, kind: Kind, keys: Sequence[str]) -> Nodes:
    """Read the documents with the ids `keys`, or the words `keys`. Those that are not stored are left out."""
    found = side_by_side(lambda span: reader.rows(f"{kind}.find", keys=list(keys[span]))[0], even_spans(len(keys)))
    return Nodes.from_pages(found)


def set_weights(writer: Writer, nodes: Nodes, in_weights: Counts, out_weights: Counts) -> None:
    """Store a new `in_weight` and `out_weight` on those of the `nodes` whose own differ."""
    differing = np.flatnonzero((nodes.in_weights != in_weights) | (nodes.out_weights != out_weights))
    for span in even_spans(len(differing)):
        at = differing[span]
        writer.write(
            "nodes.set_weights",
            nodes=nodes.handles[at].tolist(),
            in_weights=in_weights[at].tolist(),
            out_weights=out_weights[at].tolist(),
        )


def degree_spans(reader: Reader, handles: Handles, statement: str) -> list[slice]:
    """Cut the nodes into slices of about a batch of edges each. The `statement` counts each node's edges."""
    rows = by_node(reader, statement, handles, even_spans(len(handles), max(1, Batch.nodes // 4)))
    return spans([row[0] if row else 0 for row in rows], Batch.edges)


def delete_nodes(writer: Writer, handles: Handles) -> None:
    """Delete the nodes with these `handles`, and their edges, in transactions of a batch of edges each.

    That is quickest in the order in which they were made, since the server has stored their edges in that order.
    """
    with stage("Deleting nodes", len(handles)) as advance:
        # In one session, since two that empty the same word's list of edges would deadlock.
        for span in degree_spans(writer, handles, "nodes.degrees"):
            nodes = handles[span].tolist()
            # Detaching a frequent word at once would need a heap as large as its edges.
            is_alone = len(nodes) == 1
            while is_alone and writer.write("nodes.delete_some_edges", nodes=nodes, limit=Batch.edges) == Batch.edges:
                pass
            writer.write("nodes.delete", nodes=nodes)
            advance(len(nodes))
