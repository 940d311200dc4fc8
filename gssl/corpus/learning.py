"""The work on a corpus that needs the learner, and what is kept in memory from one such call to the next."""

import json
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from threading import Lock
from typing import Any

from gssl.corpus import propagation, review, upkeep
from gssl.corpus.background import in_background
from gssl.corpus.ingest import ingest
from gssl.corpus.propagation import Method, Outcome
from gssl.corpus.results import Doubt, Explanation, Prediction, Suggestion, Summary
from gssl.corpus.review import Lesson
from gssl.corpus.snapshot import Snapshot, group_matrices, read_snapshot
from gssl.errors import NotReadyError
from gssl.graph import Blocks, Tokens
from gssl.learn.embedding import own_vectors
from gssl.learn.evidence import Evidence
from gssl.learn.model import check_min_confidence, decide
from gssl.learn.predictor import Predictor
from gssl.progress import note
from gssl.sources import Documents
from gssl.store.access import Reader, Writer
from gssl.store.model import read_part
from gssl.text import TextSettings

SeedWords = Mapping[str, str | None]


class Learning:
    """Keeps the last export with its neighbour graph, so that a change of labels alone costs little."""

    def __init__(self) -> None:
        self._snapshot: Snapshot | None = None
        self._current: Lesson | None = None  # from the labels as last read
        self._stored: tuple[str, Lesson] | None = None  # behind the stored predictions of that revision
        self._predictor: tuple[str, Predictor] | None = None
        self._last_read: tuple[float, str, Snapshot | None] = 0, "", None  # when it began, and of which revision
        self._turn = Lock()  # so that many callers at once learn once

    def run(
        self,
        writer: Writer,
        source: Documents,
        asked: Mapping[str, str],
        tokens: Tokens | None,
        method: Method,
        seed_words: SeedWords,
    ) -> Summary:
        """Ingest and propagate. A new corpus is learned from its counts while the server stores them."""
        started: list[Future[Outcome]] = []

        def learn(settings: TextSettings, tokens: Tokens, blocks: Blocks) -> Outcome:
            vectors = method.vectors_of(source.texts)
            evidence = Evidence(blocks, settings, source.texts, group_matrices(source.links), vectors, tokens)
            return propagation.propagate(evidence, source.ids, source.labels, {}, seed_words, method)

        def start(settings: TextSettings, tokens: Tokens, blocks: Blocks) -> None:
            started.append(in_background(lambda: learn(settings, tokens, blocks)))

        ingested = ingest(writer, source, asked, tokens, start)
        note(str(ingested.changes))
        if not (started and ingested.features):
            return self.propagate(writer, method, seed_words)
        outcome = started[0].result()
        propagation.write_back(writer, outcome, ingested.documents, ingested.features)
        return propagation.summarise(outcome.learned)

    def propagate(self, writer: Writer, method: Method, typed_seed_words: SeedWords) -> Summary:
        writer.require_whole()
        snapshot = read_snapshot(writer, self._snapshot)
        if snapshot.edited_by_hand:
            note("Documents were edited or deleted in Neo4j, so their words are counted again.")
            upkeep.rebuild(writer, {})
            snapshot = read_snapshot(writer)
        self._snapshot = snapshot = snapshot.with_vectors(method.vectors_of(snapshot.evidence.texts))
        documents, seed_words = snapshot.documents, snapshot.seed_words
        outcome = propagation.propagate(
            snapshot.evidence, documents.keys, documents.labels, seed_words, typed_seed_words, method
        )
        propagation.write_back(writer, outcome, documents.handles, snapshot.features)
        lesson = Lesson(snapshot, method, documents.labels, seed_words | outcome.new_seed_words, outcome.learned)
        self._current, self._stored = lesson, (writer.record.revision, lesson)
        return propagation.summarise(outcome.learned)

    def predict(
        self, reader: Reader, source: Documents, vectors: Any, min_confidence: float | None
    ) -> list[Prediction]:
        record, method = reader.record, Method.last_used(reader)
        if record.predictions == "none":
            raise NotReadyError(f"Corpus {record.name!r} has learned nothing yet. Run `gssl propagate` first.")
        kept = self._predictor
        if not kept or kept[0] != record.revision:
            self._predictor = kept = record.revision, Predictor.from_bytes(read_part(reader, "predictor"))
        least = method.min_confidence if min_confidence is None else min_confidence
        check_min_confidence(least)
        if not source.ids:
            return []
        texts = source.texts
        vectors = method.vectors_of(texts, keep=False) if vectors is None else own_vectors(vectors, len(texts))
        labels, confidence = decide(
            kept[1].probabilities(texts, vectors), json.loads(record.propagation)["classes"], least
        )
        return [
            Prediction.of(name, None, label, round(value, 4))
            for name, label, value in zip(source.ids, labels, confidence.tolist(), strict=True)
        ]

    def suggest(self, reader: Reader, top: int) -> list[Suggestion]:
        with self._in_turn(reader) as snapshot:
            learned = self._from_current_labels(reader, snapshot).learned if review.can_learn(snapshot) else None
            return review.suggestions(snapshot, learned, top)

    def audit(self, reader: Reader, top: int) -> list[Doubt]:
        with self._in_turn(reader) as snapshot:
            return review.doubts(self._from_current_labels(reader, snapshot), top)

    def explain(self, reader: Reader, name: str, top: int) -> Explanation:
        """Explains the stored predictions, and so learns from the labels that they came from."""
        kept = self._stored
        if kept and kept[0] == reader.record.revision:
            return review.explanation(kept[1], name, top)
        with self._in_turn(reader) as snapshot:
            if reader.record.predictions == "none":
                return review.explanation(self._from_current_labels(reader, snapshot), name, top)
            given, seed_words = propagation.last_labels(reader)
            labels = list(map(given.get, snapshot.documents.keys))
            lesson = review.lesson(snapshot, Method.last_used(reader), labels, seed_words, self._lessons())
            self._stored = reader.record.revision, lesson
            return review.explanation(lesson, name, top)

    @contextmanager
    def _in_turn(self, reader: Reader) -> Iterator[Snapshot]:
        """Callers that queue share one reading: any that began after a caller came has all that it may expect."""
        came = time.monotonic()
        with self._turn:
            began, revision, snapshot = self._last_read
            if not snapshot or began <= came or revision != reader.record.revision:
                began = time.monotonic()
                self._snapshot = snapshot = review.with_last_vectors(reader, read_snapshot(reader, self._snapshot))
                self._last_read = began, reader.record.revision, snapshot
            yield snapshot

    def _from_current_labels(self, reader: Reader, snapshot: Snapshot) -> Lesson:
        method, labels = Method.last_used(reader), snapshot.documents.labels
        self._current = review.lesson(snapshot, method, labels, snapshot.seed_words, self._lessons())
        return self._current

    def _lessons(self) -> list[Lesson | None]:
        return [self._current, self._stored[1] if self._stored else None]
