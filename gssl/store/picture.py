"""What Neo4j Browser shows first: a node for each class, joined to its typical words."""

from collections.abc import Iterable

from gssl.store.access import Reader, Writer


def draw_classes(writer: Writer, classes: Iterable[tuple[str, int, list[str]]]) -> None:
    """Replace the classes' nodes. Each of the `classes` is a name, its number of documents, and its typical words."""
    writer.write("picture.draw", classes=list(map(list, classes)))


def mark_opened(reader: Reader) -> None:
    """Make the reader's corpus the one that the library's queries ask, unless they name another."""
    reader.rows("picture.open")
