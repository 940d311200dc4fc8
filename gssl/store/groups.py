"""Links between documents, stored as one node for each group."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from gssl.store.access import Reader, Writer
from gssl.store.batches import Batch, even_spans
from gssl.store.nodes import Handles

Links = Mapping[str, Sequence[str | None]]  # per linked column, each document's value


def read_links(reader: Reader, documents: Handles) -> Links:
    links: dict[str, list[str | None]] = defaultdict(lambda: [None] * len(documents))
    for place, column, value in _memberships(reader, documents):
        links[column][place] = value
    return dict(sorted(links.items()))


def _memberships(reader: Reader, documents: Handles) -> Iterator[tuple[int, str, str]]:
    if reader.value("groups.any"):
        for span in even_spans(len(documents)):
            for place, column, value in reader.value("groups.memberships", nodes=documents[span].tolist()):
                yield span.start + place, column, value


def move(writer: Writer, column: str, documents: Handles, values: Sequence[str | None]) -> None:
    """Put each document into the group of its value, and take it out of any other group of that column."""
    for span in even_spans(len(documents)):
        members = defaultdict(list)
        for document, value in zip(documents[span], values[span], strict=True):
            if value is not None:
                members[value].append(document)
        writer.write("groups.leave", column=column, nodes=documents[span].tolist())
        writer.write("groups.join", column=column, groups=list(map(list, members.items())))


def delete_empty_groups(writer: Writer) -> None:
    while writer.write("groups.delete_some_empty", limit=Batch.nodes) == Batch.nodes:
        pass
