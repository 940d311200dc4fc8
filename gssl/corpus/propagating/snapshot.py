"""The cache of a corpus's features. They are found by the stored graph's fingerprint, or else computed anew."""

import hashlib
import json
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from enum import Enum, auto
from itertools import compress
from threading import Lock
from typing import NamedTuple

from scipy import sparse

from gssl.corpus.background import in_background
from gssl.errors import GsslError
from gssl.features import Features, kept
from gssl.graph import END, START, Blocks, Tokens
from gssl.graph.blocks import memberships
from gssl.model.settings import LearningSettings
from gssl.sources import Documents
from gssl.store.access import Reader
from gssl.store.documents import digest, texts_with_digests
from gssl.store.export import are_current, read_blocks
from gssl.store.groups import Links, read_links
from gssl.store.nodes import Nodes, all_nodes
from gssl.store.record import CorpusRecord


class Compare(Enum):
    """How closely to look for edits that were made in Neo4j Browser. Each level costs more than the one before."""

    REVISION = auto()  # not at all, if gssl itself has changed nothing since the last read
    TEXTS = auto()  # the documents' ids, texts, labels and links, and the number of edges
    WEIGHTS = auto()  # also the words, and a checksum of the edges' weights


@dataclass(frozen=True)
class Snapshot:
    """A stored corpus as it was read at one moment."""

    documents: Nodes
    words: Nodes | None  # None unless the weights were compared
    features: Features
    edited_by_hand: bool  # a text was changed, or a document deleted, and the counts were not
    revision: str
    read_at: float  # by time.monotonic, when the read began


class _Entry(NamedTuple):
    fingerprint: str
    features: Features
    edge_totals: list[int] | None  # of the whole database, when the features last matched the edges; None if never


class FeaturesMemo:
    """Holds the features of one corpus, so that a change of labels alone costs little. Threads may share it."""

    def __init__(self) -> None:
        self._entry: _Entry | None = None
        self._last: Snapshot | None = None
        self._on_disk: Features | None = None
        self._turn = Lock()

    def snapshot(self, reader: Reader, settings: LearningSettings, compare: Compare) -> Snapshot:
        """Read the corpus, and return it with its features under these settings."""
        asked_at = time.monotonic()
        with self._turn:
            last = self._last
            is_same_revision = last is not None and last.revision == reader.record.revision
            # A read that began while this caller waited is as good as its own.
            is_recent = last is not None and compare is Compare.TEXTS and last.read_at > asked_at
            if not (last and is_same_revision and (compare is Compare.REVISION or is_recent)):
                last = self._read(reader, settings, compare)
            assert self._entry is not None
            self._entry = self._entry._replace(features=settings.applied_to(last.features))
            self._last = replace(last, features=self._entry.features)
            return self._last

    def save(self, corpus: str) -> None:
        """Write the features to disk for the next command, once the neighbour graph has been computed."""
        entry = self._entry
        if entry and entry.features is not self._on_disk and "graph" in entry.features.computed:
            self._on_disk = entry.features
            kept.keep(corpus, entry.fingerprint, entry.features, entry.edge_totals)

    def prepare(
        self, record: CorpusRecord, source: Documents, tokens: Tokens, blocks: Blocks, settings: LearningSettings
    ) -> None:
        """Compute a new corpus's features from its counts, in the background while the server stores those.

        Like any others, they are used only if they then match the stored graph.
        """

        def work() -> None:
            try:
                features = Features(blocks, record.settings, source.texts, _groups(source.links), counted_tokens=tokens)
                fingerprint = _fingerprint(record, source.ids, list(map(digest, source.texts)), source.links)
                self._entry = _Entry(fingerprint, features, None)
                has_own_vectors = callable(settings.embedding) or source.vectors is not None
                if not (has_own_vectors or settings.abilities.reads_whole_texts):
                    with suppress(GsslError):  # the propagation will meet it again, and say so
                        features = settings.applied_to(features, tell=lambda _: None)
                        self._entry = _Entry(fingerprint, features, None)
                        # Reading these properties computes and caches them.
                        _ = features.smooth_topics, features.heavy_terms, features.wording, features.components
                        _ = features.affordable_detail, features.linked
            finally:
                self._turn.release()

        self._turn.acquire()  # `work` releases it, so `snapshot` waits for the background thread
        in_background(work)

    def _read(self, reader: Reader, settings: LearningSettings, compare: Compare) -> Snapshot:
        record = reader.record
        began = time.monotonic()
        edge_totals = reader.value("edges.totals")
        reading_words = in_background(lambda: all_nodes(reader, "features")) if compare is Compare.WEIGHTS else None
        documents = all_nodes(reader, "documents")
        texts, counted_digests = texts_with_digests(reader, documents)
        digests = list(map(digest, texts))
        links = read_links(reader, documents.handles)
        fingerprint = _fingerprint(record, documents.keys, digests, links)

        entry = self._remembered(record.name, fingerprint, texts)
        are_totals_equal = entry is not None and entry.edge_totals == edge_totals
        words = reading_words.result() if reading_words else None
        if entry and are_totals_equal and compare is not Compare.WEIGHTS:
            features = entry.features
        else:
            if words is None:
                words = all_nodes(reader, "features")
            # Where no method or weighting reads `followed_by`, the number of those edges is enough.
            is_order_unread = settings.abilities.ignores_word_order and not settings.options
            with_order = not (is_order_unread and entry and (are_totals_equal or entry.edge_totals is None))
            if entry and _matches(reader, entry.features.blocks, documents, words, with_order):
                features = entry.features
            else:
                features = Features(read_blocks(reader, documents, words), record.settings, texts, _groups(links))

        self._entry = _Entry(fingerprint, features, edge_totals)
        edited_by_hand = digests != counted_digests or len(documents) != record.documents
        return Snapshot(documents, words, features, edited_by_hand, record.revision, began)

    def _remembered(self, corpus: str, fingerprint: str, texts: Sequence[str]) -> _Entry | None:
        if self._entry and self._entry.fingerprint == fingerprint:
            return self._entry
        if not (found := kept.read_kept(corpus, fingerprint, texts)):
            return None
        self._on_disk, edge_totals = found
        return _Entry(fingerprint, self._on_disk, edge_totals)


def _fingerprint(record: CorpusRecord, ids: Sequence[str], digests: Sequence[int], links: Links) -> str:
    """Return a digest of all that the graph is counted from."""
    filled_links = {column: values for column, values in links.items() if any(values)}
    about = [asdict(record.settings), record.lemmatizer_version, ids, digests, filled_links]
    return hashlib.sha256(json.dumps(about, sort_keys=True).encode()).hexdigest()


def _matches(reader: Reader, blocks: Blocks, documents: Nodes, words: Nodes, with_order: bool) -> bool:
    """Say whether the blocks still have the stored words and weights. Seed phrases have no edges, and do not count."""
    with_edges = compress(words.keys, (words.in_weights + words.out_weights).tolist())
    if [word for word in with_edges if word not in (START, END)] != blocks.words:
        return False
    return are_current(reader, blocks, documents, words, with_ff=with_order)


def _groups(links: Links) -> dict[str, sparse.csr_array]:
    """Return the (documents, groups) memberships of each linked column that has a value."""
    return {column: memberships(list(map(list, values)))[1] for column, values in sorted(links.items()) if any(values)}
