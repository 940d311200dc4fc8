"""Writing each document's label and confidence to the user's node that it came from, and over nothing else."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from gssl.corpus.nodes.source import USUAL_PROPERTY, rows
from gssl.corpus.records.own_nodes import OwnNodes
from gssl.corpus.tables.sheet import columns_of, results_of
from gssl.errors import InputError, some
from gssl.labels.label import listed
from gssl.progress import note
from gssl.sources import Columns, Documents
from gssl.sources.cells import typed
from gssl.sources.collect import joined_text
from gssl.sources.values import as_id
from gssl.store import theirs
from gssl.store.access import Reader, Writer
from gssl.store.batches import Batch, by_node, even_spans
from gssl.store.documents import counted_digests, digest
from gssl.store.ledger import Ledger
from gssl.store.nodes import all_nodes, find_nodes
from gssl.store.record import all_records


class _Node(NamedTuple):
    """One of the user's nodes, with what it holds in the two properties that gssl writes."""

    handle: str
    id: str
    digest: int  # of its text
    label: Any
    confidence: Any

    @property
    def could_be_ours(self) -> bool:
        if self.label is None:
            return self.confidence is None
        return isinstance(self.confidence, float) and 0 <= self.confidence <= 1


def check_source(writer: Writer, source: Documents, wanted: OwnNodes | None, *, may_replace: bool) -> None:
    """Refuse a load that does not suit the corpus, or that would write over a property which is not gssl's.

    `wanted` names the nodes that the source was read from, and is None for a file. With `may_replace`, the nodes may
    all be other ones than the corpus knows.
    """
    stored = OwnNodes.of(writer.record)
    if not (stored or wanted):
        return
    name = writer.record.name
    known = len(find_nodes(writer, "documents", source.ids)) if writer.exists else 0
    if wanted is None:
        if stored and known < len(source.ids):
            raise InputError(
                f"Corpus {name!r} follows the nodes {stored.label!r}, so a file cannot add to it. "
                "Create nodes for the new rows, or name another corpus."
            )
        return
    if writer.record.documents and not known and not may_replace:
        raise InputError(
            f"None of these nodes has an id that corpus {name!r} knows, as after a copy of the database. "
            "Name the same --id-column as before, or add --remove-missing to start again and lose its labels."
        )
    if not (stored and stored.write == wanted.write):
        _check_property_is_free(writer, source.columns, wanted)


def leave_nodes_to_others(writer: Writer) -> None:
    """Stop a restored corpus from writing to the user's nodes, if another corpus writes the same property there."""
    nodes = OwnNodes.of(writer.record)
    other = _other_writer(writer, nodes) if nodes and nodes.write else None
    if not (nodes and other):
        return
    while writer.write("theirs.forget_some_written", limit=Batch.nodes) == Batch.nodes:
        pass
    writer.mark(own_nodes=replace(nodes, write=None).to_json())
    note(
        f"Corpus {other!r} writes {nodes.write!r} on the nodes {nodes.label!r}, so this one does not. "
        "To give it a property of its own, run it with --write."
    )


def write_labels(writer: Writer) -> None:
    """Write each document's label and confidence to its node, if the corpus has such nodes.

    Only what differs is written, and only to nodes that still have the text that was labelled. A value that someone
    else has set there stays.
    """
    nodes = OwnNodes.of(writer.record)
    if not (nodes and nodes.write):
        return
    key = nodes.write
    columns = columns_of(writer)
    tags = Ledger.read(writer).tags
    documents = all_nodes(writer, "documents")
    place_of = {id: place for place, id in enumerate(documents.keys)}
    digests = counted_digests(writer, documents)
    results = list(results_of(writer, documents))
    written = list(by_node(writer, "theirs.written", documents.handles, even_spans(len(documents))))

    changes = []
    left = []
    for node in _nodes(writer, columns, nodes):
        place = place_of.get(node.id)
        if place is None or digests[place] != node.digest:
            continue
        result = results[place]
        label = listed(result.label, tags)
        if isinstance(label, str) and columns.label_type in "ifb":  # the user's own labels are numbers or truth values
            label = typed(columns.label_type, label)
        confidence = result.confidence if result.label else None
        last_key, last_label = _last_written(written[place])
        if not node.could_be_ours or (last_key == key and node.label not in (None, last_label)):
            left.append(node.id)
        elif (node.label, node.confidence, last_key, last_label) != (label, confidence, key, label):
            properties = {key: label, f"{key}_confidence": confidence}
            changes.append([node.handle, documents.handles[place], node.label, properties, json.dumps([key, label])])

    theirs.write(writer, nodes.label, key, changes)
    note(f"Labels are in {key!r} on the nodes {nodes.label!r}: {len(changes):,} written.")
    if left:
        remedy = f"set {columns.label!r}" if columns.label else "use `gssl label`"
        note(f"Left {len(left):,} nodes whose {key!r} gssl did not write: {some(left)}. To correct a label, {remedy}.")


def _last_written(row: list[Any] | None) -> tuple[str | None, Any]:
    """Return the property and the label that gssl last wrote to a document's node, or two Nones."""
    key, label = json.loads(row[0]) if row and row[0] else (None, None)
    return key, label


def _check_property_is_free(reader: Reader, columns: Columns, nodes: OwnNodes) -> None:
    if other := _other_writer(reader, nodes):
        raise InputError(f"Corpus {other!r} writes {nodes.write!r} on these nodes. Name another property with --write.")
    # Under gssl's own name, a label with its confidence is what a dropped corpus left.
    held = [node for node in _nodes(reader, columns, nodes) if (node.label, node.confidence) != (None, None)]
    if taken := [node.id for node in held if not (nodes.write == USUAL_PROPERTY and node.could_be_ours)]:
        raise InputError(
            f"{len(taken):,} of these nodes have {nodes.write!r} or its confidence already, which this corpus "
            f"did not write (ids {some(taken, 3)}). Name another property with --write, or remove those first."
        )


def _other_writer(reader: Reader, nodes: OwnNodes) -> str | None:
    """Return the name of another corpus that writes the same property on the same nodes."""
    for record in all_records(reader.connection):
        other = OwnNodes.of(record)
        if other and record.name != reader.record.name and (other.label, other.write) == (nodes.label, nodes.write):
            return record.name
    return None


def _nodes(reader: Reader, columns: Columns, nodes: OwnNodes) -> Iterator[_Node]:
    handles = theirs.with_label(reader, nodes.label)
    names = [columns.id or "", nodes.write or "", f"{nodes.write}_confidence", *columns.texts]
    for handle, (id, label, confidence, *texts) in rows(reader, handles, names):
        yield _Node(handle, as_id(id), digest(joined_text(texts)), label, confidence)
