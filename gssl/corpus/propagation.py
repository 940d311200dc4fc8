"""Learning from a corpus's labels, and writing the predictions to its graph."""

import json
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

import numpy as np

from gssl.corpus import last_run, upkeep
from gssl.corpus.background import in_background
from gssl.corpus.cache import Cache
from gssl.corpus.ingest import ingest
from gssl.corpus.results import Prediction
from gssl.corpus.snapshot import group_matrices
from gssl.errors import NotReadyError
from gssl.features import Features
from gssl.graph import Blocks, Tokens
from gssl.methods.base import Labels
from gssl.model.decision import decide, with_none
from gssl.model.model import Model
from gssl.model.settings import LearningSettings
from gssl.progress import note
from gssl.sources import Documents, check_classes
from gssl.store.access import Reader, Writer
from gssl.store.labels import set_predictions
from gssl.store.model import delete_model, write_part
from gssl.store.nodes import Handles, Nodes
from gssl.store.phrases import set_seeds
from gssl.text import TextSettings
from gssl.text.seeds import stored_words

SeedWords = Mapping[str, str | None]


def propagate(writer: Writer, cache: Cache, settings: LearningSettings, typed_seeds: SeedWords) -> Model:
    writer.require_whole()
    if upkeep.has_older_words(writer):
        note("Another release counted this corpus's words, so they are counted again. Its labels stay.")
        upkeep.rebuild(writer, {})
    snapshot = cache.snapshot(writer, settings)
    if snapshot.edited_by_hand:
        note("Documents were edited or deleted in Neo4j, so their words are counted again.")
        upkeep.rebuild(writer, {})
        snapshot = cache.snapshot(writer, settings)
    features = snapshot.features
    seeds = stored_words(typed_seeds, features.settings, features.blocks.words, features.phrase_counts)
    model = cache.learn(snapshot, settings, snapshot.documents.labels, {**snapshot.seed_words, **seeds})
    _write_back(
        writer, model.require_classes(), last_run.as_parts(model), seeds, snapshot.documents.handles, snapshot.words
    )
    cache.keep_stored(writer, model)
    return model


def run(
    writer: Writer,
    cache: Cache,
    settings: LearningSettings,
    typed_seeds: SeedWords,
    source: Documents,
    asked: Mapping[str, str],
    tokens: Tokens | None,
) -> Model:
    """Ingest and propagate. A new corpus is learned from its counts while the server stores them."""
    started: list[Future[tuple[Model, dict[str, bytes], SeedWords]]] = []

    def learn(text_settings: TextSettings, tokens: Tokens, blocks: Blocks) -> tuple[Model, dict[str, bytes], SeedWords]:
        features = Features(blocks, text_settings, source.texts, group_matrices(source.links), counted_tokens=tokens)
        seeds = stored_words(typed_seeds, text_settings, blocks.words, features.phrase_counts)
        labels = Labels.of(source.labels, seeds, blocks.words)
        check_classes(labels.classes)
        model = Model.learn(settings.applied_to(features), labels, settings, source.ids).require_classes()
        return model, last_run.as_parts(model), seeds

    changes, documents, words = ingest(
        writer, source, asked, tokens, lambda *counted: started.append(in_background(lambda: learn(*counted)))
    )
    note(str(changes))
    if not (started and words):
        return propagate(writer, cache, settings, typed_seeds)
    model, parts, seeds = started[0].result()
    _write_back(writer, model, parts, seeds, documents, words)
    return model


def predict(reader: Reader, cache: Cache, source: Documents, vectors: Any, least: float | None) -> list[Prediction]:
    """`least` is the least confidence, or None for that of the last propagation."""
    if reader.record.predictions == "none":
        raise NotReadyError(f"Corpus {reader.record.name!r} has learned nothing yet. Run `gssl propagate` first.")
    settings = last_run.settings(reader, with_vectors=False)
    settings = settings if least is None else replace(settings, min_confidence=least)
    probabilities = cache.predictor(reader).probabilities(source.texts, settings.vectors_of_new(source.texts, vectors))
    classes = json.loads(reader.record.propagation)["classes"]
    decision = decide(with_none(probabilities, len(classes)), classes, settings.min_confidence)
    return [Prediction.of(name, None, *decision.row(i)) for i, name in enumerate(source.ids)]


def _write_back(
    writer: Writer, model: Model, parts: Mapping[str, bytes], seeds: SeedWords, documents: Handles, words: Nodes
) -> None:
    """Every document and word is written, so that no earlier prediction is left."""
    # A cleared phrase loses its node.
    words = words.take(i for i, key in enumerate(words.keys) if words.out_weights[i] or key not in seeds)
    by_word = {row.word: (row.label, row.confidence) for row in model.words}
    rows = [*map(model.documents.row, range(len(documents))), *(by_word.get(key, (None, None)) for key in words.keys)]
    writer.begin(predictions="writing")
    set_seeds(writer, seeds)
    set_predictions(writer, np.concatenate([documents, words.handles]), rows)
    delete_model(writer)
    for part, data in parts.items():
        write_part(writer, part, data)
    writer.mark(predictions="current", propagation=last_run.as_record(model))
