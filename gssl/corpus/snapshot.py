"""A stored corpus, read into memory for learning."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from gssl.learn.evidence import Evidence
from gssl.store.access import Reader
from gssl.store.documents import read_texts
from gssl.store.export import are_current, read_blocks
from gssl.store.groups import Links, as_matrix, read_links
from gssl.store.nodes import Nodes, all_nodes


@dataclass(frozen=True)
class Snapshot:
    documents: Nodes
    features: Nodes
    links: Links
    evidence: Evidence
    edited_by_hand: bool  # a text was changed, or a document deleted, and the counts were not

    @property
    def seed_words(self) -> dict[str, str | None]:
        return {word: label for word, label in zip(self.features.keys, self.features.labels, strict=True) if label}

    def with_vectors(self, vectors: NDArray[np.float32] | None) -> "Snapshot":
        kept = self.evidence.vectors
        if kept is vectors or (kept is not None and vectors is not None and np.array_equal(kept, vectors)):
            return self
        return replace(self, evidence=replace(self.evidence, vectors=vectors))


def read_snapshot(reader: Reader, earlier: Snapshot | None = None) -> Snapshot:
    """Labels are always read anew. An `earlier` snapshot's evidence, with all derived from it, is kept if it holds."""
    settings = reader.record.settings
    documents, features = all_nodes(reader, "documents"), all_nodes(reader, "features")
    texts, edited = read_texts(reader, documents)
    links = read_links(reader, documents.handles)
    if (
        earlier
        and (settings, texts, links) == (earlier.evidence.settings, earlier.evidence.texts, earlier.links)
        and (documents.keys, features.keys) == (earlier.documents.keys, earlier.features.keys)
        and are_current(reader, earlier.evidence.blocks, documents, features)
    ):
        evidence = earlier.evidence
    else:
        evidence = Evidence(read_blocks(reader, documents, features), settings, texts, group_matrices(links))
    return Snapshot(documents, features, links, evidence, bool(edited) or len(documents) != reader.record.documents)


def group_matrices(links: Links) -> dict:
    return {column: as_matrix(values)[1] for column, values in sorted(links.items()) if any(values)}
