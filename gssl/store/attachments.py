"""Relationships that the user made to gssl's nodes, which would go with them."""

from collections import Counter

from gssl.errors import AttachedError, shown
from gssl.store.access import Reader
from gssl.store.batches import even_spans, side_by_side
from gssl.store.nodes import all_nodes


def attachments(reader: Reader, handles: list[str] | None = None) -> Counter[str]:
    """Count by type the relationships that the user made to the nodes with these `handles`, or to any of the corpus."""
    nodes = handles
    ours = {"stores_neighbours": reader.record.stores_neighbours}
    if nodes is None and not reader.value("nodes.has_others", **ours):
        return Counter()
    if nodes is None:
        documents = all_nodes(reader, "documents")
        features = all_nodes(reader, "features")
        nodes = [*documents.handles, *features.handles, *reader.value("nodes.others_of_corpus")]
    pages = side_by_side(
        lambda span: reader.value("nodes.attachments", nodes=nodes[span], **ours), even_spans(len(nodes))
    )
    return Counter({relationship: kind for page in pages for relationship, kind in page}.values())


def check_unattached(reader: Reader, handles: list[str] | None = None) -> None:
    """Raise `AttachedError` if deleting these nodes, or the whole corpus, would delete relationships of the user's."""
    if found := attachments(reader, handles):
        kinds = ", ".join(f"{count:,} of type {shown(kind)}" for kind, count in found.most_common(10))
        raise AttachedError(f"That would also delete relationships that gssl did not make: {kinds}.")
