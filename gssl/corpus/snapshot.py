"""A stored corpus, read into memory for learning."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from scipy import sparse

from gssl.corpus.background import in_background
from gssl.corpus.checking import read_check
from gssl.corpus.staleness import Said, has_tags
from gssl.features import Features
from gssl.graph.blocks import memberships
from gssl.model.settings import LearningSettings
from gssl.store.access import Reader
from gssl.store.documents import digest, texts_with_digests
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


def read_snapshot(
    reader: Reader,
    settings: LearningSettings,
    earlier: Snapshot | None,
    *,
    thorough: bool,
    meanwhile: Callable[[Snapshot], object] | None,
) -> Snapshot:
    """Texts, links and labels are always read anew. An `earlier` snapshot's features are kept if the graph matches.

    Unless `thorough`, words and edges are taken to be as they were, if gssl has changed none and their number stands.
    While the graph is being compared, `meanwhile` gets the snapshot that will result if it matches.
    """
    stamp = reader.record.revision, reader.value("edges.totals")
    is_known = not thorough and earlier is not None and earlier.stamp == stamp
    reading_words = in_background(
        lambda: _relabelled(reader, earlier.words) if earlier and is_known else all_nodes(reader, "features")
    )
    documents = all_nodes(reader, "documents")
    links, ledger, check = read_links(reader, documents.handles), Ledger.read(reader), read_check(reader, documents)
    reading_texts = in_background(lambda: _read_texts(reader, documents, earlier))

    def has_same_texts(earlier: Snapshot) -> bool:
        return reading_texts.result().fingerprint == earlier.fingerprint

    def has_same_edges(earlier: Snapshot) -> bool:
        words, blocks = reading_words.result(), earlier.features.blocks
        # The default method never reads FF, so for it the number of those edges is enough.
        with_ff = not settings.is_default or bool(settings.options) or stamp[1] != earlier.stamp[1]
        return words.keys == earlier.words.keys and are_current(reader, blocks, documents, words, with_ff=with_ff)

    def snapshot(features: Features) -> Snapshot:
        words, (_, fingerprint, edited) = reading_words.result(), reading_texts.result()
        return Snapshot(documents, words, links, ledger, check, features, edited, stamp, fingerprint)

    inputs = reader.record.settings, documents.keys, links
    has_texts = earlier and is_known and earlier.features.texts  # features from the disk come without them
    if (
        earlier
        and inputs == (earlier.features.settings, earlier.documents.keys, earlier.links)
        and (has_texts or has_same_texts(earlier))
    ):
        if not has_texts:
            vars(earlier.features)["texts"] = reading_texts.result().texts
        comparing = in_background(lambda: has_same_texts(earlier) and (is_known or has_same_edges(earlier)))
        features = settings.applied_to(earlier.features)
        if meanwhile:
            words = reading_words.result() if is_known else _relabelled(reader, earlier.words)
            meanwhile(replace(earlier, documents=documents, words=words, ledger=ledger, check=check, features=features))
        if comparing.result():
            return snapshot(features)
    blocks, texts = read_blocks(reader, documents, reading_words.result()), reading_texts.result().texts
    return snapshot(settings.applied_to(Features(blocks, reader.record.settings, texts, group_matrices(links))))


def just_stored(reader: Reader, features: Features, words: Nodes) -> Snapshot:
    """From the features that a new corpus was written from. No stamp matches its own, so its first use compares it."""
    documents, words = all_nodes(reader, "documents"), words.sorted_by(words.keys)
    links, fingerprint = read_links(reader, documents.handles), list(map(digest, features.texts))
    stamp = "", reader.value("edges.totals")
    return Snapshot(documents, words, links, Ledger.read(reader), Check(), features, False, stamp, fingerprint)


class _Texts(NamedTuple):
    texts: list[str]
    fingerprint: list[int]
    edited_by_hand: bool


def _read_texts(reader: Reader, documents: Nodes, earlier: Snapshot | None) -> _Texts:
    texts, counted = texts_with_digests(reader, documents)
    fingerprint = earlier.fingerprint if earlier and texts == earlier.features.texts else list(map(digest, texts))
    return _Texts(texts, fingerprint, fingerprint != counted or len(documents) != reader.record.documents)


def _relabelled(reader: Reader, words: Nodes) -> Nodes:
    return replace(words, labels=list(map(given_labels(reader, "features").get, words.keys)))


def group_matrices(links: Links) -> dict[str, sparse.csr_array]:
    return {column: memberships(list(map(parts, values)))[1] for column, values in sorted(links.items()) if any(values)}
