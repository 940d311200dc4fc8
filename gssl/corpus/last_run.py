"""What a propagation stores beside its predictions, to explain them and to label new texts alike."""

import io
import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from gssl.corpus.staleness import LABELS_PART, Said
from gssl.features.automatic import AUTO
from gssl.features.model_files import DEFAULT_MODEL, POOLED
from gssl.labels.label import Label, label_of
from gssl.model.model import Model
from gssl.model.predictor import Predictor
from gssl.model.settings import LearningSettings
from gssl.progress import note
from gssl.store.access import Reader
from gssl.store.ledger import Ledger
from gssl.store.model import read_part
from gssl.store.nodes import all_nodes
from gssl.threads import one_blas_thread


def as_parts(model: Model, seeds: Mapping[str, Label]) -> dict[str, bytes]:
    """`seeds` holds all the words' labels, also of those that no text holds now."""
    labels, seeds = model.labels, {word: label for word, label in seeds.items() if label}
    given = {model.ids[i]: label_of(labels.classes_of(i)) for i in labels.given.tolist()}
    said = Said(given, seeds, labels.declared, labels.tags)
    with one_blas_thread():  # the server is busy writing meanwhile
        predictor = model.predictor
    return {"predictor": predictor.to_bytes(), LABELS_PART: said.to_bytes()} | own_vectors(model)


def own_vectors(model: Model) -> dict[str, bytes]:
    """The part for an embedding that no model can compute again, if there is one."""
    if model.features.vectors is None or model.settings.embedding_model:
        return {}
    file, names = io.BytesIO(), np.frombuffer(json.dumps(list(model.ids)).encode(), np.uint8)
    np.savez(file, vectors=model.features.vectors, names=names)
    return {"vectors": file.getvalue()}


def as_record(reader: Reader, model: Model) -> str:
    """Return the JSON for `CorpusRecord.propagation`."""
    classes = Ledger.read(reader).classes
    chosen, estimate = model.settings, model.estimate
    method = {
        "name": chosen.method,
        "options": chosen.options,
        "model": AUTO if chosen.is_auto else chosen.embedding_model,
        "reads_layers": True,
        "min_confidence": chosen.min_confidence,
        "partial": bool(chosen.partial),
        "min_precision": chosen.min_precision,
    }
    record = {
        "method": method,
        "classes": model.labels.named,
        "class_ids": {name: found.id for name in model.labels.named if (found := classes.find(name))},
        "next_document": reader.record.next_document,
        "estimate": estimate and asdict(estimate),
        "no_estimate": model.no_estimate,
        "unfamiliar": model.unfamiliar and model.unfamiliar._asdict(),
        "least_confidence": model.least_for_new_texts,
        "cutoffs": model.shown_cutoffs,
        "report": model.checked and model.checked.as_json(),
    }
    return json.dumps(record, default=np.generic.item)


def settings(reader: Reader, *, with_vectors: bool = True) -> LearningSettings:
    """If the user gave their own vectors, those are the embedding, with zeros for documents added since."""
    if not (method := json.loads(reader.record.propagation).get("method")):
        return LearningSettings()
    embedding = method["model"]
    if embedding and not method.get("reads_layers"):  # it was learned with the vectors as they are pooled
        embedding += POOLED
    if with_vectors and (data := read_part(reader, "vectors")):
        stored = np.load(io.BytesIO(data))
        place = {name: i for i, name in enumerate(json.loads(stored["names"].tobytes()))}
        rows = [place.get(name, -1) for name in all_nodes(reader, "documents").keys]
        embedding = np.pad(stored["vectors"], ((0, 1), (0, 0)))[rows]
    return LearningSettings(
        method["name"],
        method["options"],
        embedding,
        method["min_confidence"],
        method.get("partial", False),
        method.get("min_precision", 0.0),
    )


def continued(reader: Reader, asked: LearningSettings, named: set[str]) -> LearningSettings:
    """What was not `named` stays as it was. Another method starts without the last one's options."""
    last, usual = dict(vars(settings(reader, with_vectors="embedding" not in named))), vars(LearningSettings())
    if "method" in named and asked.method != last["method"]:
        del last["options"], last["partial"]
    kept = {name: value for name, value in last.items() if name not in named}
    unusual = {name: value for name, value in kept.items() if _differs(value, usual[name])}
    if not isinstance(embedding := unusual.get("embedding"), np.ndarray) and embedding in (None, DEFAULT_MODEL):
        unusual.pop("embedding", None)  # "auto" may have chosen either
    if said := [_in_words(name, value) for name, value in unusual.items()]:
        note(f"As in the last propagation: {', '.join(said)}.")
    return replace(asked, **kept)


def _differs(value: Any, usual: Any) -> bool:
    return isinstance(value, np.ndarray) or value != usual


def _in_words(name: str, value: Any) -> str:
    if isinstance(value, np.ndarray):
        return "your own vectors, which documents added since then lack"
    if name == "options":
        return ", ".join(_in_words(*option) for option in value.items())
    return f"--{name.replace('_', '-')}" + ("" if value is True else f" {value}")


def predictor(reader: Reader) -> Predictor:
    return Predictor.from_bytes(read_part(reader, "predictor"))
