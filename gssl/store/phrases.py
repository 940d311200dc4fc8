"""Seed phrases. Each is a Feature without edges, which is stored only while it has a label."""

from collections.abc import Iterable

from gssl.store.access import Writer
from gssl.store.batches import even_spans
from gssl.store.nodes import find_nodes


def create_phrases(writer: Writer, words: Iterable[str]) -> None:
    """Make a node for each of these words that has none, so that it can get a label."""
    words = list(words)
    stored = set(find_nodes(writer, "features", words).keys)
    new = [phrase for phrase in words if phrase not in stored]
    for span in even_spans(len(new)):
        first = writer.record.next_feature
        size = len(new[span])
        sizes = {"next_feature": first + size, "features": writer.record.features + size}
        nothing = [0] * size
        writer.write("features.create", sizes, first=first, words=new[span], in_weights=nothing, out_weights=nothing)


def delete_unlabelled_phrases(writer: Writer) -> None:
    """Delete the nodes that have neither edges nor a label."""
    unused = writer.value("features.unused")
    for span in even_spans(len(unused)):
        sizes = {"features": writer.record.features - len(unused[span])}
        writer.write("features.delete_unused", sizes, nodes=unused[span])
