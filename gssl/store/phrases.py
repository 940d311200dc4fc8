"""Seed phrases. Each is a Feature without edges, which is stored only while it has a label."""

from collections.abc import Mapping

from gssl.store.access import Writer
from gssl.store.batches import even_spans
from gssl.store.labels import set_labels
from gssl.store.nodes import find_nodes


def set_seeds(writer: Writer, seeds: Mapping[str, str | None]) -> None:
    """Set or clear the labels of words and phrases. Each transaction leaves the corpus whole."""
    found = find_nodes(writer, "features", list(seeds))
    stored = set(found.keys)
    new = [[phrase, label] for phrase, label in seeds.items() if label and phrase not in stored]
    for span in even_spans(len(new)):
        record, size = writer.record, len(new[span])
        sizes = {"next_feature": record.next_feature + size, "features": record.features + size}
        writer.write("features.create_phrases", sizes, first=record.next_feature, rows=new[span])
    set_labels(writer, "features", seeds)
    cleared = [found.handles[i] for i, word in enumerate(found.keys) if not seeds[word] and not found.out_weights[i]]
    for span in even_spans(len(cleared)):
        sizes = {"features": writer.record.features - len(cleared[span])}
        writer.write("features.delete_unused", sizes, nodes=cleared[span])
