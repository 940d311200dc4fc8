"""What a propagation stores beside its predictions, to explain them, to label new texts, and to go on alike."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from gssl.corpus.records.last_propagation import LastPropagation, StoredSettings
from gssl.corpus.records.user_labels import LABELS_PART, UserLabels
from gssl.corpus.records.vectors import Vectors
from gssl.corpus.tables.sheet import columns_of
from gssl.features.automatic import AUTO
from gssl.features.model_files import DEFAULT_MODEL, POOLED
from gssl.labels.label import Label, label_of
from gssl.model.model import Model
from gssl.model.predictor import Predictor
from gssl.model.saved import SavedModel
from gssl.model.settings import LearningSettings
from gssl.progress import note
from gssl.store.access import Reader
from gssl.store.ledger import Ledger
from gssl.store.model import COLUMN_VECTORS, read_part
from gssl.store.nodes import all_nodes
from gssl.threads import one_blas_thread

PREDICTOR_PART = "predictor"
VECTORS_PART = "vectors"


def as_parts(model: Model, seeds: Mapping[str, Label]) -> dict[str, bytes]:
    """Return the parts to store, by name. `seeds` holds all the words' labels, also of those that no text holds now."""
    labels = model.labels
    given = {model.ids[i]: label_of(labels.classes_of(i)) for i in labels.given.tolist()}
    words = {word: label for word, label in seeds.items() if label}
    answered = [] if labels.answers is None else set(labels.answers.nonzero()[0].tolist())
    answers = {model.ids[i]: label_of(labels.answer_of(i)) for i in answered}
    said = UserLabels(given, words, labels.declared, labels.tags, labels.parents, answers)
    with one_blas_thread():  # the server is busy writing meanwhile
        predictor = model.predictor
    return {PREDICTOR_PART: predictor.to_bytes(), LABELS_PART: said.to_bytes()} | own_vectors(model)


def own_vectors(model: Model) -> dict[str, bytes]:
    """Return the part for an embedding that no model can compute again, if there is one."""
    settings = model.settings
    if model.features.vectors is None or settings.embedding_model or settings.embeds_by_column:
        return {}
    return {VECTORS_PART: Vectors(model.ids, model.features.vectors).to_bytes()}


def as_record(reader: Reader, model: Model) -> LastPropagation:
    """Return what the corpus's record is to say of this model's propagation."""
    settings = model.settings
    classes = Ledger.read(reader).classes
    names = [*model.labels.named, *model.labels.parents.values()]
    return LastPropagation(
        method=StoredSettings(
            name=settings.method,
            options=settings.options,
            model=AUTO if settings.is_auto else settings.embedding_model,
            min_confidence=settings.min_confidence,
            partial=bool(settings.partial),
            min_precision=settings.min_precision,
            reads_layers=True,
            embedding_column=columns_of(reader).embedding,
            embeds_by_column=settings.embeds_by_column,
        ),
        classes=model.labels.named,
        class_ids={name: found.id for name in names if (found := classes.find(name))},
        next_document=reader.record.next_document,
        least_confidence=model.least_for_new_texts,
        least_for_themes=model.themes.least_for_new_texts if model.themes else None,
        cutoffs=model.task.shown_cutoffs,
        estimate=asdict(model.estimate) if model.estimate else None,
        no_estimate=model.no_estimate,
        unfamiliar=model.unfamiliar._asdict() if model.unfamiliar else None,
        report=model.checked.as_json() if model.checked else None,
    )


def read_model(reader: Reader) -> SavedModel:
    """Read the last propagation's model for new texts, with its classes as they are called now."""
    classes = Ledger.read(reader).classes
    last = LastPropagation.of(reader.record).renamed(classes)
    settings = last_settings(reader, with_vectors=False)
    least = settings.min_confidence if last.least_confidence is None else last.least_confidence
    predictor = Predictor.from_bytes(read_part(reader, PREDICTOR_PART))
    columns = columns_of(reader)
    return SavedModel(
        predictor,
        last.classes,
        least,
        settings.embedding_model,
        columns=columns,
        has_cutoff=settings.has_cutoff,
        parents={name: theme for name, theme in classes.parents.items() if name in last.classes},
        least_for_themes=least if last.least_for_themes is None else last.least_for_themes,
    )


def last_settings(reader: Reader, *, with_vectors: bool = True) -> LearningSettings:
    """Return the settings of the last propagation, or the usual ones if there was none.

    If the user gave their own vectors, those are the embedding, with zeros for the documents that were added since.
    """
    stored = LastPropagation.of(reader.record).method
    if stored is None:
        return _with_column_vectors(reader, LearningSettings()) if with_vectors else LearningSettings()
    embedding: Any = stored.model
    if embedding and not stored.reads_layers:
        embedding += POOLED
    if with_vectors and (vectors := Vectors.read(reader, VECTORS_PART)):
        embedding = vectors.of(all_nodes(reader, "documents").keys)
    settings = LearningSettings(
        stored.name, stored.options, embedding, stored.min_confidence, stored.partial, stored.min_precision
    )
    return _with_column_vectors(reader, settings) if with_vectors and stored.embeds_by_column else settings


def _with_column_vectors(reader: Reader, settings: LearningSettings) -> LearningSettings:
    """Return the settings with the vectors of the corpus's embedding column, if it has any."""
    if not (vectors := Vectors.read(reader, COLUMN_VECTORS)):
        return settings
    return replace(settings, embedding=vectors.of(all_nodes(reader, "documents").keys), embeds_by_column=True)


def continued_settings(reader: Reader, asked: LearningSettings, named: Collection[str]) -> LearningSettings:
    """Return the `asked` settings, but as in the last propagation for those that were not `named`, and say so.

    Another method starts without the last one's options. In a corpus with an embedding column, "auto" stands for that.
    """
    stored = LastPropagation.of(reader.record).method
    column = columns_of(reader).embedding
    if stored is None or stored.embeds_by_column or stored.embedding_column != column:
        named = {*named, "embedding"}  # so it is "auto", unless the user has named another
    last = dict(vars(last_settings(reader, with_vectors="embedding" not in named)))
    del last["embeds_by_column"]
    if "method" in named and asked.method != last["method"]:
        del last["options"], last["partial"]
    kept = {name: value for name, value in last.items() if name not in named}
    if unusual := [_in_words(name, value) for name, value in kept.items() if _is_unusual(name, value)]:
        note(f"As in the last propagation: {', '.join(unusual)}.")
    settings = replace(asked, **kept)
    return _with_column_vectors(reader, settings) if settings.is_auto else settings


def _is_unusual(name: str, value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return True
    if name == "embedding":
        return value not in (AUTO, None, DEFAULT_MODEL)  # "auto" may have chosen either
    return value != getattr(LearningSettings(), name)


def _in_words(name: str, value: Any) -> str:
    if isinstance(value, np.ndarray):
        return "your own vectors, which documents added since then lack"
    if name == "options":
        return ", ".join(_in_words(*option) for option in value.items())
    return f"--{name.replace('_', '-')}" + ("" if value is True else f" {value}")
