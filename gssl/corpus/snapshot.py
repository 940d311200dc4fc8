"""A stored corpus, read into memory for learning."""

from dataclasses import dataclass, replace

from scipy import sparse

from gssl.corpus.background import in_background
from gssl.corpus.checking import read_check
from gssl.corpus.staleness import Said, has_tags
from gssl.features import Features
from gssl.graph.blocks import memberships
from gssl.model.settings import LearningSettings
from gssl.store.access import Reader
from gssl.store.documents import digest, read_texts
from gssl.store.export import are_current, read_blocks
from gssl.store.groups import Links, read_links
from gssl.store.labels import given_labels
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
            {key: label for key, label in zip(nodes.keys, nodes.labels, strict=True) if label}
            for nodes in (self.documents, self.words)
        )
        return Said(documents, words, self.ledger.class_words, has_tags(self.ledger, documents.values()))


def read_snapshot(reader: Reader, settings: LearningSettings, earlier: Snapshot | None, *, thorough: bool) -> Snapshot:
    """Texts, links and labels are always read anew. An `earlier` snapshot's features are kept if the graph matches.

    Unless `thorough`, words and edges are taken to be as they were, if gssl has changed none and their number stands.
    """
    stamp = reader.record.revision, reader.value("edges.totals")
    is_known = not thorough and earlier is not None and earlier.stamp == stamp
    reading_words = in_background(
        lambda: _relabelled(reader, earlier.words) if earlier and is_known else all_nodes(reader, "features")
    )
    documents = all_nodes(reader, "documents")
    texts, edited = read_texts(reader, documents)
    links, words = read_links(reader, documents.handles), reading_words.result()
    fingerprint = list(map(digest, texts))
    if (
        earlier
        and (reader.record.settings, fingerprint, links)
        == (earlier.features.settings, earlier.fingerprint, earlier.links)
        and (documents.keys, words.keys) == (earlier.documents.keys, earlier.words.keys)
        and (is_known or are_current(reader, earlier.features.blocks, documents, words))
    ):
        features = earlier.features
        vars(features)["texts"] = texts  # those from the disk come without them
    else:
        features = Features(read_blocks(reader, documents, words), reader.record.settings, texts, group_matrices(links))
    edited_by_hand = bool(edited) or len(documents) != reader.record.documents
    ledger, check = Ledger.read(reader), read_check(reader, documents)
    return Snapshot(
        documents, words, links, ledger, check, settings.applied_to(features), edited_by_hand, stamp, fingerprint
    )


def _relabelled(reader: Reader, words: Nodes) -> Nodes:
    return replace(words, labels=list(map(given_labels(reader, "features").get, words.keys)))


def group_matrices(links: Links) -> dict[str, sparse.csr_array]:
    return {column: memberships(list(map(parts, values)))[1] for column, values in sorted(links.items()) if any(values)}
