"""Learning from a corpus's labels, and writing the outcome to its graph."""

import io
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gssl.corpus.results import ClassSummary, Summary
from gssl.errors import InputError
from gssl.learn import embedding
from gssl.learn.evidence import UNKNOWN, Evidence
from gssl.learn.model import Learned, learn, stored_words
from gssl.sources import check_classes
from gssl.store.access import Reader, Writer
from gssl.store.labels import set_labels, set_predictions
from gssl.store.model import delete_model, read_part, write_part
from gssl.store.nodes import Handles, Nodes

Floats = NDArray[np.float32]
TYPICAL_WORDS = 6


@dataclass(frozen=True, kw_only=True)
class Method:
    """How to learn. A corpus remembers that of its last propagation, to explain it and to label new texts alike."""

    name: str = "default"
    options: Mapping[str, Any] = field(default_factory=dict)
    model: str | None = None  # of sentence embeddings
    min_confidence: float = 0.0
    vectors: Any = field(default=None, compare=False)  # the user's own, in place of a model

    @classmethod
    def chosen(cls, name: str, options: Mapping[str, Any] | None, embedding: Any, min_confidence: float) -> "Method":
        model = vectors = None
        if not isinstance(embedding, str | Path):
            vectors = embedding
        elif str(embedding).lower().endswith(".npy"):
            vectors = _load_vectors(embedding)
        else:
            model = str(Path(embedding).resolve() if Path(embedding).is_dir() else embedding)
        return cls(name=name, options=dict(options or {}), model=model, min_confidence=min_confidence, vectors=vectors)

    @classmethod
    def last_used(cls, reader: Reader) -> "Method":
        return cls(**json.loads(reader.record.propagation).get("method", {}))

    def vectors_of(self, texts: Sequence[str], *, keep: bool = True) -> Floats | None:
        if self.model:
            return embedding.embed(texts, self.model, keep=keep)
        return None if self.vectors is None else embedding.own_vectors(self.vectors, len(texts))

    def learn(self, evidence: Evidence, labels: Sequence[str | None], seed_words: Mapping[str, str | None]) -> Learned:
        check_classes([*labels, *seed_words.values()])
        return learn(
            evidence,
            labels,
            seed_words=seed_words,
            method=self.name,
            options=self.options,
            min_confidence=self.min_confidence,
        )


@dataclass(frozen=True)
class Outcome:
    method: Method
    learned: Learned
    new_seed_words: dict[str, str | None]
    parts: dict[str, bytes]  # stored beside the predictions


def propagate(
    evidence: Evidence,
    names: Sequence[str],
    labels: Sequence[str | None],
    seed_words: Mapping[str, str | None],
    typed_seed_words: Mapping[str, str | None],
    method: Method,
) -> Outcome:
    """All of a propagation that needs no database."""
    new_seed_words = stored_words(typed_seed_words, evidence.settings, evidence.blocks.words)
    seed_words = {**seed_words, **new_seed_words}
    learned = method.learn(evidence, labels, seed_words)
    given = {name: label for name, label in zip(names, labels, strict=True) if label}
    parts = {"predictor": learned.predictor.to_bytes(), "labels": json.dumps([given, seed_words]).encode()}
    if method.vectors is not None and evidence.vectors is not None:
        np.savez(
            file := io.BytesIO(), vectors=evidence.vectors, names=np.frombuffer(json.dumps(list(names)).encode(), "B")
        )
        parts["vectors"] = file.getvalue()
    return Outcome(method, learned, new_seed_words, parts)


def write_back(writer: Writer, outcome: Outcome, documents: Handles, features: Nodes) -> None:
    """Every document and feature is written, so that no earlier prediction is left."""
    learned = outcome.learned
    writer.begin(predictions="writing")
    set_labels(writer, "features", outcome.new_seed_words)
    word_labels, word_confidence = np.full(len(features), None), np.zeros(len(features), np.float32)
    at = features.places(learned.evidence.blocks.words)
    word_labels[at], word_confidence[at] = learned.word_labels, learned.word_confidence
    set_predictions(
        writer,
        np.concatenate([documents, features.handles]),
        [*learned.labels, *word_labels],
        np.concatenate([learned.confidence, word_confidence]).tolist(),
    )
    delete_model(writer)
    for part, data in outcome.parts.items():
        write_part(writer, part, data)
    remembered = {
        "method": {name: value for name, value in vars(outcome.method).items() if name != "vectors"},
        "classes": learned.classes,
        "estimate": learned.estimate and asdict(learned.estimate),
    }
    writer.mark(predictions="current", propagation=json.dumps(remembered, default=np.generic.item))


def last_labels(reader: Reader) -> tuple[dict[str, str], dict[str, str | None]]:
    """The labels of documents and of words that the last propagation learned from."""
    documents, words = json.loads(read_part(reader, "labels"))
    return documents, words


def last_own_vectors(reader: Reader, names: Sequence[str]) -> Floats | None:
    """The vectors that the user gave the last propagation, with zeros for documents added since."""
    if not (data := read_part(reader, "vectors")):
        return None
    stored = np.load(io.BytesIO(data))
    place = {name: i for i, name in enumerate(json.loads(stored["names"].tobytes()))}
    return np.pad(stored["vectors"], ((0, 1), (0, 0)))[[place.get(name, -1) for name in names]]


def summarise(learned: Learned) -> Summary:
    given = np.bincount(learned.known.documents[learned.known.documents != UNKNOWN], minlength=len(learned.classes))
    sizes = Counter(learned.labels)
    classes = [
        ClassSummary(label, int(given[number]), sizes[label] - int(given[number]), words)
        for number, (label, words) in enumerate(zip(learned.classes, _typical_words(learned), strict=True))
    ]
    return Summary(
        documents=len(learned.labels),
        given=int(given.sum()),
        predicted=sum(row.predicted for row in classes),
        seed_words=int((learned.known.words != UNKNOWN).sum()),
        classes=classes,
        estimate=learned.estimate,
    )


def _typical_words(learned: Learned) -> list[list[str]]:
    """Each class's words that are both sure and common."""
    blocks = learned.evidence.blocks
    documents = np.bincount(blocks.DF.indices, minlength=len(blocks.words))
    typical: dict[str | None, list[str]] = {label: [] for label in [*learned.classes, None]}
    for i in np.argsort(-(learned.word_confidence**3) * np.sqrt(documents), kind="stable").tolist():
        if len(words := typical[learned.word_labels[i]]) < TYPICAL_WORDS:
            words.append(blocks.words[i])
    return [typical[label] for label in learned.classes]


def _load_vectors(path: str | Path) -> NDArray[Any]:
    try:
        return np.load(path)
    except (OSError, ValueError, EOFError) as error:
        raise InputError(f"{path} cannot be read as an array saved by numpy.save: {error}") from error
