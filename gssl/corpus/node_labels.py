"""Writing each document's label and confidence to the user's node that it came from, and over nothing else."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from gssl.corpus.node_source import USUAL_PROPERTY, rows
from gssl.corpus.table import columns_of, results_of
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
    handle: str
    id: str
    digest: int
    label: Any
    confidence: Any

    @property
    def could_be_ours(self) -> bool:
        if self.label is None:
            return self.confidence is None
        return isinstance(self.confidence, float) and 0 <= self.confidence <= 1


def check_source(writer: Writer, source: Documents, *, may_replace: bool) -> None:
    """Before any write: the load must suit the corpus, and the property must be free, or gssl's own."""
    stored, wanted = columns_of(writer), source.columns
    if not (stored.nodes or source.is_whole):
        return
    known = len(find_nodes(writer, "documents", source.ids)) if writer.exists else 0
    if not source.is_whole:
        if known < len(source.ids):
            raise InputError(
                f"Corpus {writer.record.name!r} follows the nodes {stored.nodes!r}, so a file cannot add to it. "
                "Create nodes for the new rows, or name another corpus."
            )
        return
    if writer.record.documents and not known and not may_replace:
        raise InputError(
            f"None of these nodes has an id that corpus {writer.record.name!r} knows, as after a copy of the database. "
            "Name the same --id-column as before, or add --remove-missing to start again and lose its labels."
        )
    if wanted.write == stored.write:
        return
    if other := _other_writer(writer, wanted):
        raise InputError(
            f"Corpus {other!r} writes {wanted.write!r} on these nodes. Name another property with --write."
        )
    # Under gssl's own name, a label with its confidence is what a dropped corpus left.
    held = [node for node in _nodes(writer, wanted) if (node.label, node.confidence) != (None, None)]
    if taken := [node.id for node in held if not (wanted.write == USUAL_PROPERTY and node.could_be_ours)]:
        raise InputError(
            f"{len(taken):,} of these nodes have {wanted.write!r} or its confidence already, which this corpus "
            f"did not write (ids {some(taken, 3)}). Name another property with --write, or remove those first."
        )


def leave_nodes_to_others(writer: Writer) -> None:
    """Stop a restored corpus from writing to the user's nodes, if another corpus writes the same property there."""
    columns = columns_of(writer)
    if not (columns.write and (other := _other_writer(writer, columns))):
        return
    while writer.write("theirs.forget_some_written", limit=Batch.nodes) == Batch.nodes:
        pass
    writer.mark(columns=replace(columns, write=None).to_json())
    note(
        f"Corpus {other!r} writes {columns.write!r} on the nodes {columns.nodes!r}, so this one does not. "
        "To give it a property of its own, run it with --write."
    )


def write_labels(writer: Writer) -> None:
    """Only what differs, and only to nodes that still have the text that was labelled."""
    if not (key := (columns := columns_of(writer)).write):
        return
    documents, tags = all_nodes(writer, "documents"), Ledger.read(writer).tags
    notes = by_node(writer, "theirs.written", documents.handles, even_spans(len(documents)))
    stored = zip(
        documents.handles, counted_digests(writer, documents), results_of(writer, documents), notes, strict=True
    )
    by_id, changes, kept = dict(zip(documents.keys, stored, strict=True)), [], []
    for node in _nodes(writer, columns):
        if node.id not in by_id or by_id[node.id][1] != node.digest:
            continue
        handle, _, result, written = by_id[node.id]
        label, confidence = listed(result.label, tags), result.confidence if result.label else None
        label = typed(columns.label_type, label) if isinstance(label, str) and columns.label_type in "ifb" else label
        last_key, last_label = json.loads(written[0]) if written and written[0] else (None, None)
        if not node.could_be_ours or (last_key == key and node.label not in (None, last_label)):
            kept.append(node.id)
        elif (node.label, node.confidence, last_key, last_label) != (label, confidence, key, label):
            properties = {key: label, f"{key}_confidence": confidence}
            changes.append([node.handle, handle, node.label, properties, json.dumps([key, label])])
    theirs.write(writer, columns.nodes or "", key, changes)
    note(f"Labels are in {key!r} on the nodes {columns.nodes!r}: {len(changes):,} written.")
    if kept:
        remedy = f"set {columns.label!r}" if columns.label else "use `gssl label`"
        note(f"Left {len(kept):,} nodes whose {key!r} gssl did not write: {some(kept)}. To correct a label, {remedy}.")


def _other_writer(reader: Reader, columns: Columns) -> str | None:
    """Return the name of another corpus that writes the same property on the same nodes."""
    for record in all_records(reader.connection):
        other = json.loads(record.columns)  # perhaps of a later release
        is_same = (other.get("nodes"), other.get("write")) == (columns.nodes, columns.write)
        if is_same and record.name != reader.record.name:
            return record.name
    return None


def _nodes(reader: Reader, columns: Columns) -> Iterator[_Node]:
    handles = theirs.with_label(reader, columns.nodes or "")
    names = [columns.id or "", columns.write or "", f"{columns.write}_confidence", *columns.texts]
    for handle, (id, label, confidence, *texts) in rows(reader, handles, names):
        yield _Node(handle, as_id(id), digest(joined_text(texts)), label, confidence)
