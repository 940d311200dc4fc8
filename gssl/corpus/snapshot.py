"""A stored corpus, read into memory for learning."""

from dataclasses import dataclass
from itertools import compress

from scipy import sparse

from gssl.corpus.staleness import Said, has_tags
from gssl.features import Features
from gssl.graph.blocks import memberships
from gssl.store.access import Reader
from gssl.store.documents import digest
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
    stamp: tuple[str, list[int]]  # the corpus's revision, and the database's numbers of edges
    fingerprint: list[int]  # each text's digest

    @property
    def said(self) -> Said:
        documents, words = (
            dict(zip(compress(nodes.keys, nodes.labels), filter(None, nodes.labels), strict=True))
            for nodes in (self.documents, self.words)
        )
        return Said(documents, words, self.ledger.class_words, has_tags(self.ledger, documents.values()))


def just_stored(reader: Reader, features: Features, words: Nodes) -> Snapshot:
    """From the features that a new corpus was written from. No stamp matches its own, so its first use compares it."""
    documents, words = all_nodes(reader, "documents"), words.sorted_by(words.keys)
    links, fingerprint = read_links(reader, documents.handles), list(map(digest, features.texts))
    stamp = "", reader.value("edges.totals")
    return Snapshot(documents, words, links, Ledger.read(reader), Check(), features, False, stamp, fingerprint)


def group_matrices(links: Links) -> dict[str, sparse.csr_array]:
    return {column: memberships(list(map(parts, values)))[1] for column, values in sorted(links.items()) if any(values)}
