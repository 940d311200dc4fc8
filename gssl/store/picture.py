"""What Neo4j Browser shows first: a node for each class, joined to its typical words."""

from collections.abc import Iterable

from gssl.store.access import Reader, Writer


def draw_classes(writer: Writer, classes: Iterable[tuple[str, int, list[str]]]) -> None:
    """Each with its number of documents and its words, in place of all earlier ones."""
    writer.write("picture.draw", classes=list(map(list, classes)))


def mark_opened(reader: Reader) -> None:
    """Make it the corpus that the library's queries ask, unless they name another."""
    reader.rows("picture.open")
