"""What a propagation stores beside its predictions, to explain them and to label new texts alike."""

import io
import json
from dataclasses import asdict

import numpy as np

from gssl.model.model import Model
from gssl.model.predictor import Predictor
from gssl.model.settings import LearningSettings
from gssl.store.access import Reader
from gssl.store.model import read_part
from gssl.store.nodes import all_nodes


def as_parts(model: Model) -> dict[str, bytes]:
    classes, words = model.labels.classes, model.features.blocks.words
    given = {model.ids[i]: classes[number] for i, number in zip(*model.labels.documents.nonzero(), strict=True)}
    seeds = {words[i]: classes[number] for i, number in zip(*model.labels.words.nonzero(), strict=True)}
    seeds |= {phrase: classes[number] for phrase, number in model.labels.phrases.items()}
    parts = {"predictor": model.predictor.to_bytes(), "labels": json.dumps([given, seeds]).encode()}
    if model.features.vectors is not None and not model.settings.embedding_model:
        file, names = io.BytesIO(), np.frombuffer(json.dumps(list(model.ids)).encode(), np.uint8)
        np.savez(file, vectors=model.features.vectors, names=names)
        parts["vectors"] = file.getvalue()
    return parts


def as_record(model: Model) -> str:
    """For `CorpusRecord.propagation`."""
    chosen, estimate = model.settings, model.estimate
    method = {
        "name": chosen.method,
        "options": chosen.options,
        "model": chosen.embedding_model,
        "min_confidence": chosen.min_confidence,
        "partial": bool(chosen.partial),
    }
    record = {
        "method": method,
        "classes": model.labels.named,
        "estimate": estimate and asdict(estimate),
        "no_estimate": model.no_estimate,
    }
    return json.dumps(record, default=np.generic.item)


def settings(reader: Reader, *, with_vectors: bool = True) -> LearningSettings:
    """If the user gave their own vectors, those are the embedding, with zeros for documents added since."""
    if not (method := json.loads(reader.record.propagation).get("method")):
        return LearningSettings()
    embedding = method["model"]
    if with_vectors and (data := read_part(reader, "vectors")):
        stored = np.load(io.BytesIO(data))
        place = {name: i for i, name in enumerate(json.loads(stored["names"].tobytes()))}
        rows = [place.get(name, -1) for name in all_nodes(reader, "documents").keys]
        embedding = np.pad(stored["vectors"], ((0, 1), (0, 0)))[rows]
    return LearningSettings(
        method["name"], method["options"], embedding, method["min_confidence"], method.get("partial", False)
    )


def labels(reader: Reader) -> list[dict[str, str | None]]:
    """Those that it learned from: of documents by id, and of words."""
    return json.loads(read_part(reader, "labels"))


def predictor(reader: Reader) -> Predictor:
    return Predictor.from_bytes(read_part(reader, "predictor"))
