"""Links between documents, stored as one node for each group."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from gssl.store.access import Reader, Writer
from gssl.store.batches import Batch, even_spans, spans
from gssl.store.nodes import Handles

Links = Mapping[str, Sequence[tuple[str, ...]]]  # for each linked column, each document's sorted values


def read_links(reader: Reader, documents: Handles) -> Links:
    """Return, for each linked column, the values of each of the `documents`, in their order."""
    links: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for place, column, value in _memberships(reader, documents):
        links[column][place].append(value)
    return {
        column: [tuple(sorted(values.get(place, ()))) for place in range(len(documents))]
        for column, values in sorted(links.items())
    }


def _memberships(reader: Reader, documents: Handles) -> Iterator[tuple[int, str, str]]:
    if reader.value("groups.any"):
        for span in even_spans(len(documents)):
            for place, column, value in reader.value("groups.memberships", nodes=documents[span].tolist()):
                yield span.start + place, column, value


def move(writer: Writer, column: str, documents: Handles, values: Sequence[Sequence[str]]) -> None:
    """Put each document into the groups of its values, and take it out of any other group of that column."""
    for span in spans(list(map(len, values)), Batch.edges):
        members = defaultdict(list)
        for document, each in zip(documents[span], values[span], strict=True):
            for value in each:
                members[value].append(document)
        writer.write("groups.leave", column=column, nodes=documents[span].tolist())
        writer.write("groups.join", column=column, groups=list(map(list, members.items())))


def linked_columns(reader: Reader) -> list[str]:
    """Return the names of the columns that have a group."""
    return reader.value("groups.columns")


def unlink(writer: Writer, column: str) -> None:
    """Take all documents out of the groups of that column."""
    while writer.write("groups.leave_some", column=column, limit=Batch.edges) == Batch.edges:
        pass


def delete_empty_groups(writer: Writer) -> None:
    """Delete the nodes of the groups that no document is in any more."""
    while writer.write("groups.delete_some_empty", limit=Batch.nodes) == Batch.nodes:
        pass
