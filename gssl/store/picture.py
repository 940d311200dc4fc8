"""What Neo4j Browser shows first: a node for each class, joined to its typical words and to its parent."""

from collections.abc import Iterable

from gssl.store.access import Reader, Writer
from gssl.store.ledger import Ledger


def draw_classes(writer: Writer, classes: Iterable[tuple[str, int, list[str]]]) -> None:
    """Replace the classes' nodes. Each of the `classes` is a name, its number of documents, and its typical words."""
    rows = list(map(list, classes))
    writer.write("picture.draw", classes=rows)
    drawn = {name for name, _, _ in rows}
    pairs = [[name, theme] for name, theme in Ledger.read(writer).classes.parents.items() if name in drawn]
    if pairs:
        writer.write("picture.draw_parents", pairs=pairs)


def mark_opened(reader: Reader) -> None:
    """Make the reader's corpus the one that the library's queries ask, unless they name another."""
    reader.rows("picture.open")
