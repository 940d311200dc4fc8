"""Reading a snapshot, while an earlier one that will probably hold is put to use."""

from dataclasses import replace
from itertools import compress
from typing import NamedTuple

from gssl.corpus.background import in_background
from gssl.corpus.checking import read_check
from gssl.corpus.snapshot import Snapshot, group_matrices
from gssl.features import Features
from gssl.model.settings import LearningSettings
from gssl.store.access import Reader
from gssl.store.documents import digest, texts_with_digests
from gssl.store.export import are_current, read_blocks
from gssl.store.groups import Links, read_links
from gssl.store.labels import given_labels
from gssl.store.ledger import Ledger
from gssl.store.nodes import Kind, Nodes, all_nodes


class _Documents(NamedTuple):
    nodes: Nodes
    links: Links
    texts: list[str]
    fingerprint: list[int]
    edited_by_hand: bool


class SnapshotReading:
    """Texts, links and labels are always read anew. An `earlier` snapshot's features are kept if the graph matches.

    Unless `thorough`, words and edges are taken to be as they were, if gssl has changed none and their number stands.
    """

    def __init__(self, reader: Reader, settings: LearningSettings, earlier: Snapshot | None, thorough: bool) -> None:
        self._reader, self._settings = reader, settings
        self._earlier = earlier if earlier and earlier.features.settings == reader.record.settings else None
        self._stamp = reader.record.revision, reader.value("edges.totals")
        self._is_untouched = self._earlier is not None and self._earlier.stamp == self._stamp
        self._trusts_graph = self._is_untouched and not thorough
        self._features: Features | None = None
        self._documents = in_background(self._read_documents)
        self._words = in_background(self._read_words)
        self._holds = in_background(self._compare)
        self._ledger = Ledger.read(reader)

    def expected(self) -> Snapshot | None:
        """The earlier snapshot under the present labels. `result` has the same features, unless the graph changed."""
        reader, earlier = self._reader, self._earlier
        if not earlier or len(earlier.words) != reader.record.features:  # a seed phrase may be new
            return None
        if not (self._is_untouched and earlier.features.texts or self._has_documents_of(earlier)):
            return None
        return replace(
            earlier,
            documents=self._relabelled(earlier.documents, "documents"),
            words=self._relabelled(earlier.words, "features"),
            ledger=self._ledger,
            check=read_check(reader, earlier.documents),
            features=self._features_of(earlier),
        )

    def result(self) -> Snapshot:
        reader, words = self._reader, self._words.result()
        nodes, links, texts, fingerprint, edited = self._documents.result()
        if self._earlier and self._holds.result():
            features = self._features_of(self._earlier)
        else:
            counted = Features(read_blocks(reader, nodes, words), reader.record.settings, texts, group_matrices(links))
            features = self._settings.applied_to(counted)
        check = read_check(reader, nodes)
        return Snapshot(nodes, words, links, self._ledger, check, features, edited, self._stamp, fingerprint)

    def _read_documents(self) -> _Documents:
        reader, earlier = self._reader, self._earlier
        nodes = all_nodes(reader, "documents")
        texts, counted = texts_with_digests(reader, nodes)
        fingerprint = earlier.fingerprint if earlier and texts == earlier.features.texts else list(map(digest, texts))
        edited = fingerprint != counted or len(nodes) != reader.record.documents
        return _Documents(nodes, read_links(reader, nodes.handles), texts, fingerprint, edited)

    def _read_words(self) -> Nodes:
        if self._earlier and self._trusts_graph:
            return self._relabelled(self._earlier.words, "features")
        return all_nodes(self._reader, "features")

    def _relabelled(self, nodes: Nodes, kind: Kind) -> Nodes:
        given = given_labels(self._reader, kind)
        return replace(nodes, labels=[given.get(key, ()) for key in nodes.keys] if given else [()] * len(nodes))

    def _has_documents_of(self, earlier: Snapshot) -> bool:
        nodes, links, _, fingerprint, _ = self._documents.result()
        return (nodes.keys, links, fingerprint) == (earlier.documents.keys, earlier.links, earlier.fingerprint)

    def _compare(self) -> bool:
        """Whether the earlier features hold."""
        if not (earlier := self._earlier) or not self._has_documents_of(earlier):
            return False
        if self._trusts_graph:
            return True
        documents, words, settings = self._documents.result().nodes, self._words.result(), self._settings
        # The default method never reads FF, so for it the number of those edges is enough.
        with_ff = not settings.is_default or bool(settings.options) or self._stamp[1] != earlier.stamp[1]
        return _counted(words) == _counted(earlier.words) and are_current(
            self._reader, earlier.features.blocks, documents, words, with_ff=with_ff
        )

    def _features_of(self, earlier: Snapshot) -> Features:
        if self._features is None:
            if not earlier.features.texts:  # features from the disk come without them
                vars(earlier.features)["texts"] = self._documents.result().texts
            self._features = self._settings.applied_to(earlier.features)
        return self._features


def _counted(words: Nodes) -> list[str]:
    """Without the seed phrases, which come and go with their labels."""
    return list(compress(words.keys, (words.in_weights + words.out_weights).tolist()))
