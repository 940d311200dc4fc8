"""Learning from a corpus's labels, and writing the predictions to its graph."""

import json
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gssl.checks import NONE
from gssl.corpus import last_run, upkeep
from gssl.corpus.background import in_background
from gssl.corpus.cache import Cache, folded_labels
from gssl.corpus.checking import check_part
from gssl.corpus.classes import declare
from gssl.corpus.ingest import Load, ingest
from gssl.corpus.labels import allow_tags, check_new_classes, holding, relabel, stored_seeds
from gssl.corpus.node_labels import write_labels
from gssl.corpus.propagated import LastPropagation
from gssl.corpus.snapshot import group_matrices
from gssl.corpus.staleness import Said, learned_from, note_if_stale
from gssl.corpus.table import columns_of
from gssl.errors import NotReadyError
from gssl.features import Features
from gssl.graph import Blocks, Tokens
from gssl.labels.classes import FROM_FILE
from gssl.labels.spelling import class_counts
from gssl.model import tagged
from gssl.model.discover import discover
from gssl.model.model import Model
from gssl.model.names import idle_advice
from gssl.model.results import Summary
from gssl.model.saved import SavedModel
from gssl.model.settings import LearningSettings
from gssl.progress import note
from gssl.sources import LabelRows
from gssl.sources.classes import read_classes
from gssl.store.access import Reader, Writer
from gssl.store.change import Change, Labels
from gssl.store.history import Author
from gssl.store.labels import set_predictions
from gssl.store.ledger import Ledger
from gssl.store.model import REMOVED_IDS, delete_model, write_part
from gssl.store.nodes import Counts, Handles, Nodes
from gssl.store.picture import draw_classes
from gssl.text import TextSettings

SETTINGS = {*LearningSettings.__annotations__, "reset_options", "classes"}


@dataclass(frozen=True)
class Request:
    settings: LearningSettings
    named: set[str]  # of the settings; the others stay as they were
    seeds: LabelRows  # as they were typed
    classes: Mapping[str, str] | None  # with their descriptions, in place of those that were named before
    author: Author

    @classmethod
    def of(
        cls, seeds: LabelRows, author: Author, reset_options: bool = False, classes: Any = None, **settings: Any
    ) -> "Request":
        named, described = (
            SETTINGS if reset_options else set(settings),
            None if classes is None else read_classes(classes),
        )
        return cls(LearningSettings(**settings), named, seeds, described, author)


@dataclass(frozen=True)
class _Learned:
    model: Model
    parts: Future[dict[str, bytes]]  # the predictor is fitted while the server stores the predictions
    seeds: Labels  # the request's, as they are stored


def propagate(writer: Writer, cache: Cache, request: Request, *, or_discover: bool = False) -> Summary:
    writer.require_whole()
    if upkeep.has_older_words(writer):
        note("Another release counted this corpus's words, so they are counted again. Its labels stay.")
        upkeep.rebuild(writer, {})
    if request.classes is not None:
        declare(Change(writer, request.author, naming=FROM_FILE), request.classes, replacing=True)
    settings = last_run.continued(writer, request.settings, request.named)
    snapshot = cache.snapshot(writer, settings, thorough=True, ahead=not request.seeds.labels)
    if snapshot.edited_by_hand:
        note("Documents were edited or deleted in Neo4j, so their words are counted again.")
        upkeep.rebuild(writer, {})
        snapshot = cache.snapshot(writer, settings, thorough=True)
    features, documents = snapshot.features, snapshot.documents
    seeds = stored_seeds(request.seeds.labels, features.settings, features.blocks.words, features.phrase_counts)
    said = snapshot.said
    seeds_now = {word: snapshot.ledger.classes.label_now(label, request.seeds.naming) for word, label in seeds.items()}
    said = said._replace(words={**said.words, **seeds_now})
    if said.tags and not snapshot.ledger.tags:
        allow_tags(writer)
    model = cache.learn(snapshot, settings, said)
    if not model.has_classes:
        if writer.record.predictions != "none":
            _withdraw(writer, model, documents.handles, snapshot.words.handles)
        if or_discover:
            for part, data in last_run.own_vectors(model).items():
                write_part(writer, part, data)
            writer.mark(propagation=last_run.as_record(writer, model))
            return replace(model.summary(), groups=discover(features, model.labels, model.ids, None).groups)
    learned = _Learned(model.require_classes(), in_background(lambda: last_run.as_parts(model, said.words)), seeds)
    summary = _write_back(writer, learned, request, documents.handles, documents.ids, snapshot.words)
    cache.keep_stored(writer, model)
    return summary


def run(writer: Writer, cache: Cache, request: Request, load: Load) -> Summary:
    """Ingest and propagate. A new corpus is learned from its counts while the server stores them."""
    started: list[Future[_Learned]] = []
    source = load.source

    def learn(text_settings: TextSettings, tokens: Tokens, blocks: Blocks) -> _Learned:
        settings = request.settings
        features = Features(blocks, text_settings, source.texts, group_matrices(source.links), counted_tokens=tokens)
        seeds = stored_seeds(request.seeds.labels, text_settings, blocks.words, features.phrase_counts)
        said = Said(dict(zip(source.ids, source.labels, strict=True)), seeds, tags=source.tags)
        labels = folded_labels(said, source.ids, blocks.words, sorted(class_counts(source.labels)))
        model = tagged.learn(settings.applied_to(features), labels, settings, source.ids).require_classes()
        return _Learned(model, in_background(lambda: last_run.as_parts(model, seeds)), seeds)

    def start(*counted: Any) -> None:
        if not request.classes and (request.seeds.labels or set(source.labels) - {(), (NONE,)}):
            started.append(in_background(lambda: learn(*counted)))

    changes, documents, words = ingest(writer, load, start)
    note(str(changes))
    if not (started and words):
        return propagate(writer, cache, request, or_discover=not (request.seeds.labels or request.classes))
    summary = _write_back(writer, learned := started[0].result(), request, documents, np.arange(len(documents)), words)
    cache.keep_first(writer, learned.model, words)
    return summary


def saved_model(reader: Reader, cache: Cache) -> SavedModel:
    """That of the last propagation."""
    if reader.record.predictions == "none":
        raise NotReadyError(f"Corpus {reader.record.name!r} has learned nothing yet. Run `gssl propagate` first.")
    note_if_stale(reader)
    settings = last_run.settings(reader, with_vectors=False)
    last = LastPropagation(reader.record, Ledger.read(reader).classes)
    least = last.stored.get("least_confidence", settings.min_confidence)
    return SavedModel(
        cache.predictor(reader), last.classes, least, settings.embedding_model, columns=columns_of(reader)
    )


def _write_back(
    writer: Writer, learned: _Learned, request: Request, documents: Handles, numbers: Counts, words: Nodes
) -> Summary:
    """Every document and word is written, so that no earlier prediction is left."""
    model, seeds = learned.model, learned.seeds
    if seeds:  # a cleared phrase loses its node
        words = words.take(i for i, key in enumerate(words.keys) if words.out_weights[i] or key not in seeds)
    had_predictions = writer.record.predictions in ("current", "outdated")
    compared = _asked_twice(writer, model, numbers)
    rows = [
        (*row, *model.best_guess(i), model.tag_confidences(i), compared[i])
        for i, row in enumerate(model.documents.rows())
    ]
    change = Change(writer, request.author.of_file(request.seeds.file), naming=request.seeds.naming)
    check_new_classes(change, seeds.values())

    if model.idle_classes:
        note(idle_advice(model.idle_classes))
    writer.begin(predictions="writing")
    relabel(change, "features", seeds, holding(writer))
    changed = set_predictions(writer, documents, rows)
    by_word = dict(zip(model.features.blocks.words, model.word_decision.rows(), strict=True))
    set_predictions(writer, words.handles, [by_word.get(key, (None, None)) for key in words.keys])
    delete_model(writer, kept=[REMOVED_IDS, check_part(writer.record)])
    summary = replace(model.summary(), changed=changed if had_predictions else None)
    draw_classes(writer, [(row.label, row.given + row.predicted, row.words) for row in summary.classes])
    for part, data in learned.parts.result().items():  # last, since the predictor takes longest
        write_part(writer, part, data)
    writer.mark(predictions="current", propagation=last_run.as_record(writer, model))
    write_labels(writer)
    return summary


def _asked_twice(reader: Reader, model: Model, numbers: Counts) -> list[bool]:
    """Say for each document whether it lacks a given label now, and was there without one at the last propagation."""
    last_size = json.loads(reader.record.propagation).get("next_document", 0)
    given_then = learned_from(reader).documents
    is_asked = ~model.labels.observed & (numbers < last_size)
    return [asked and id not in given_then for id, asked in zip(model.ids, is_asked.tolist(), strict=True)]


def _withdraw(writer: Writer, model: Model, documents: Handles, words: Handles) -> None:
    """The last label is gone, and so is the ground for every prediction."""
    writer.begin(predictions="writing")
    set_predictions(writer, documents, [(None,) * 6] * len(documents))
    set_predictions(writer, words, [(None,) * 2] * len(words))
    delete_model(writer, kept=[REMOVED_IDS, check_part(writer.record)])
    draw_classes(writer, [])
    writer.mark(predictions="none", propagation=last_run.as_record(writer, model))
    write_labels(writer)
