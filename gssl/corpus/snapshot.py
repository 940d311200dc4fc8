"""A stored corpus, read into memory for learning."""

from dataclasses import dataclass

from scipy import sparse

from gssl.corpus.checking import read_check
from gssl.corpus.staleness import Said, has_tags
from gssl.features import Features
from gssl.graph.blocks import memberships
from gssl.model.settings import LearningSettings
from gssl.store.access import Reader
from gssl.store.documents import read_texts
from gssl.store.export import are_current, read_blocks
from gssl.store.groups import Links, read_links
from gssl.store.ledger import Ledger
from gssl.store.nodes import Nodes, all_nodes
from gssl.text.tags import parts
from gssl.trust.check import Check


@dataclass(frozen=True)
class Snapshot:
    documents: Nodes
    words: Nodes
    links: Links
    ledger: Ledger
    check: Check
    features: Features
    edited_by_hand: bool  # a text was changed, or a document deleted, and the counts were not

    @property
    def said(self) -> Said:
        documents, words = (
            {key: label for key, label in zip(nodes.keys, nodes.labels, strict=True) if label}
            for nodes in (self.documents, self.words)
        )
        return Said(documents, words, self.ledger.class_words, has_tags(self.ledger, documents.values()))


def read_snapshot(reader: Reader, settings: LearningSettings, earlier: Snapshot | None) -> Snapshot:
    """Labels are always read anew. An `earlier` snapshot's features are kept if the graph still matches them."""
    documents, words = all_nodes(reader, "documents"), all_nodes(reader, "features")
    texts, edited = read_texts(reader, documents)
    links = read_links(reader, documents.handles)
    if (
        earlier
        and (reader.record.settings, texts, links) == (earlier.features.settings, earlier.features.texts, earlier.links)
        and (documents.keys, words.keys) == (earlier.documents.keys, earlier.words.keys)
        and are_current(reader, earlier.features.blocks, documents, words)
    ):
        features = earlier.features
    else:
        features = Features(read_blocks(reader, documents, words), reader.record.settings, texts, group_matrices(links))
    edited_by_hand = bool(edited) or len(documents) != reader.record.documents
    return Snapshot(
        documents,
        words,
        links,
        Ledger.read(reader),
        read_check(reader, documents),
        settings.applied_to(features),
        edited_by_hand,
    )


def group_matrices(links: Links) -> dict[str, sparse.csr_array]:
    return {column: memberships(list(map(parts, values)))[1] for column, values in sorted(links.items()) if any(values)}
