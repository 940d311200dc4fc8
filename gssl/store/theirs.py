"""Reading the user's own nodes, and setting properties on them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from neo4j.spatial import Point
from neo4j.time import Duration

from gssl.errors import NotFoundError, some
from gssl.store.access import Reader, Writer
from gssl.store.batches import by_node, even_spans
from gssl.store.cypher import statement

NODES_AT_ONCE = 1000  # their texts' lengths are not known


def with_label(reader: Reader, label: str) -> list[str]:
    """Return the handles of the user's nodes that have the node label `label`, in a fixed order.

    Only a plain word goes into the query's text, where it finds them without a scan.
    """
    is_plain = re.fullmatch(r"\w+", label)
    text = statement("theirs.by_plain_label").replace("LABEL", label) if is_plain else statement("theirs.by_any_label")
    handles = reader.connection.transact(lambda transaction: transaction.run(text, label=label).value())
    return sorted(handles, key=lambda handle: (len(handle), handle))


def no_such_nodes(reader: Reader, label: str) -> NotFoundError:
    """Return the error for a `label` that none of the user's nodes has. It lists the labels that there are."""
    ours = "Feature", "Corpus"
    known = sorted(name for name in reader.value("theirs.labels") if not name.startswith("Gssl") and name not in ours)
    return NotFoundError(
        f"You have no node with the label {label!r}. This database's labels: {some(known, 20) or 'none'}."
    )


def property_names(reader: Reader, handles: list[str]) -> set[str]:
    """Return the names of all properties that any of the nodes with these `handles` has."""
    return {key for span in even_spans(len(handles)) for key in reader.value("theirs.keys", nodes=handles[span])}


def relationship_types(reader: Reader) -> list[str]:
    """Return the types of relationship that the database has."""
    return reader.value("theirs.types")


def values(reader: Reader, handles: list[str], keys: Sequence[str]) -> Iterator[tuple[str, list[Any]]]:
    """Yield the handle of each of these nodes that is still there, with the values of its properties `keys`."""
    rows = by_node(
        reader, "theirs.values", np.array(handles, object), even_spans(len(handles), NODES_AT_ONCE), keys=list(keys)
    )
    return ((handle, list(map(_whole, row))) for handle, row in zip(handles, rows, strict=True) if row is not None)


def _whole(value: Any) -> Any:
    """Spell a point or a duration as one string. The driver gives them as tuples, which would pass for lists."""
    if isinstance(value, Point):
        return f"SRID={value.srid};POINT({' '.join(map(str, value))})"
    if isinstance(value, Duration):
        return value.iso_format()
    is_list_of_such = isinstance(value, list) and value and isinstance(value[0], Point | Duration)
    return list(map(_whole, value)) if is_list_of_such else value


def relationships(reader: Reader, handles: list[str], kind: str) -> Iterator[list[str]]:
    """Yield the handles of the start and the end of each relationship of the type `kind` that touches these nodes."""
    for span in even_spans(len(handles), NODES_AT_ONCE):
        yield from reader.value("theirs.relationships", nodes=handles[span], type=kind)


def write(writer: Writer, label: str, key: str, rows: list[list[Any]]) -> None:
    """Set properties on the user's nodes that have the node label `label`.

    Each of the `rows` is [the node's handle, its document's handle, the value expected in its property `key`, the
    properties to set, the document's new `written`]. A node whose `key` has another value is left as it is.
    """
    for span in even_spans(len(rows), NODES_AT_ONCE):
        writer.write("theirs.write", label=label, key=key, rows=rows[span])
