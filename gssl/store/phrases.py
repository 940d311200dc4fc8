"""Seed phrases. Each is a Feature without edges, which is stored only while it has a label."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from gssl.store.access import Writer
from gssl.store.batches import even_spans
from gssl.store.nodes import find_nodes


@contextmanager
def phrase_nodes(writer: Writer, seeds: Mapping[str, str | None]) -> Iterator[None]:
    """Around a change of these words' labels: make the nodes that it needs, and then delete those left unlabelled."""
    stored = set(find_nodes(writer, "features", list(seeds)).keys)
    new = [phrase for phrase, label in seeds.items() if label and phrase not in stored]
    for span in even_spans(len(new)):
        record, size = writer.record, len(new[span])
        sizes = {"next_feature": record.next_feature + size, "features": record.features + size}
        nothing = [0] * size
        writer.write(
            "features.create",
            sizes,
            first=record.next_feature,
            words=new[span],
            in_weights=nothing,
            out_weights=nothing,
        )
    yield
    found = find_nodes(writer, "features", list(seeds))
    cleared = [found.handles[i] for i, label in enumerate(found.labels) if not label and not found.out_weights[i]]
    for span in even_spans(len(cleared)):
        sizes = {"features": writer.record.features - len(cleared[span])}
        writer.write("features.delete_unused", sizes, nodes=cleared[span])
