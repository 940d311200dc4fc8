"""A model by itself: it labels new texts, holds none, and is one file. docs/moving.md has the format."""

import json
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from gssl.arrays import TINY, Floats
from gssl.checks import check_number
from gssl.cluster import for_each
from gssl.errors import InputError, some
from gssl.features.embedding import own_vectors, vectors_of_new
from gssl.features.model_files import POOLED
from gssl.model.decision import Decision, confidences_of, decide_new
from gssl.model.predictions import Prediction, Predictions, TagPrediction
from gssl.model.predictor import Predictor
from gssl.model.results import Label
from gssl.sources.archives import opened_archive, writing_archive
from gssl.sources.columns import Columns
from gssl.sources.tag_cells import USUAL_SEPARATOR, TagStyle

KIND, FORMAT_VERSION = "model", 2
TEXTS_AT_ONCE, EMBEDDED_AT_ONCE = 20_000, 512  # for one worker


@dataclass(frozen=True, eq=False)
class SavedModel:
    predictor: Predictor
    learned: Sequence[Label | None]  # the predictor's classes as they are called now; None for one that was removed
    least_confidence: float
    embedding: Any = None  # a pinned model's name, or a function
    needs_function: bool = False  # it learned with one, which no file can hold
    columns: Columns = Columns()  # where the corpus's files had their ids and texts

    @property
    def classes(self) -> list[Label]:
        """Several of the learned ones may have been merged."""
        distinct = list(dict.fromkeys(name for name in self.learned if name is not None))
        return sorted(distinct) if all(isinstance(name, str) for name in distinct) else distinct

    @property
    def cutoffs(self) -> Floats | None:
        """Of tags."""
        cutoffs = self.predictor.cutoffs
        return None if cutoffs is None else np.where(self._merging(), cutoffs[:, None], 1).min(axis=0)

    def probabilities(self, texts: Sequence[str], vectors: Any = None) -> Floats:
        """(texts, classes + 1); the last column is above zero where there is evidence."""
        if self.needs_function and vectors is None and not callable(self.embedding):
            raise InputError(
                "This model learned with a function for embeddings. Give it: gssl.load(FILE, embedding=...)."
            )
        given = None if vectors is None or not texts else own_vectors(vectors, len(texts))
        size, remaining = EMBEDDED_AT_ONCE if self.embedding and given is None else TEXTS_AT_ONCE, iter(texts)
        chunks = (
            (list(islice(remaining, size)), None if given is None else given[start : start + size])
            for start in range(0, max(len(texts), 1), size)
        )
        return np.vstack(list(for_each(SavedModel._of_chunk, self, chunks)))

    def _of_chunk(self, chunk: tuple[list[str], Floats | None]) -> Floats:
        texts, vectors = chunk
        bodies = self.predictor.reading.bodies(texts)
        if vectors is None:
            vectors = vectors_of_new(self.embedding, bodies)
        found = self.predictor.probabilities(bodies, vectors)
        reached = np.float32(TINY) * found.any(axis=1, keepdims=True)
        return np.hstack([(found[:, : len(self.learned)] @ self._merging()).clip(max=1), reached])

    def decide(self, texts: Sequence[str], vectors: Any = None, least: float | None = None) -> tuple[Decision, Floats]:
        if least is not None:
            check_number("The least confidence", least, 0, 1)
        probabilities, least = self.probabilities(texts, vectors), self.least_confidence if least is None else least
        return decide_new(probabilities, self.classes, self.cutoffs, least), probabilities[:, :-1]

    def predictions(
        self, ids: Sequence[str], texts: Sequence[str], vectors: Any = None, least: float | None = None
    ) -> Predictions:
        (decision, chances), cutoffs = self.decide(texts, vectors, least), self.cutoffs
        rows = zip(ids, map(decision.row, range(len(ids))), chances, strict=True)
        if cutoffs is None:
            return [
                Prediction(id, label, sure, "none" if label is None else "predicted") for id, (label, sure), _ in rows
            ]
        return [
            TagPrediction.of(id, None, tags, sure, confidences_of(tags, row, cutoffs)) for id, (tags, sure), row in rows
        ]

    @property
    def tag_style(self) -> TagStyle:
        """How its corpus joined several tags in a cell."""
        return TagStyle(self.columns.label_separator or USUAL_SEPARATOR, set(map(str, self.classes)))

    def save(self, path: str | PathLike[str]) -> None:
        if odd := [name for name in self.learned if not isinstance(name, str | int | float | None)]:
            raise InputError(f"A saved model's classes are strings or numbers, and {some(odd)} is neither.")
        about = {
            "classes": list(self.learned),
            "least_confidence": self.least_confidence,
            "embedding": self.embedding if isinstance(self.embedding, str) else None,
            "needs_function": self.needs_function,
            "columns": {name: getattr(self.columns, name) for name in ("id", "texts", "no_header", "label_separator")},
        }
        with writing_archive(Path(path), KIND, FORMAT_VERSION, about) as archive:
            archive.writestr(zipfile.ZipInfo("predictor.npz"), self.predictor.to_bytes())

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "SavedModel":
        with opened_archive(Path(path), KIND, FORMAT_VERSION) as (archive, about):
            predictor = Predictor.from_bytes(archive.read("predictor.npz"))
            embedding = about["embedding"]
            if embedding and about["format"] == 1:  # it was learned with the vectors as they are pooled
                embedding += POOLED
            model = cls(
                predictor,
                about["classes"],
                float(about["least_confidence"]),
                embedding,
                about["needs_function"],
                Columns.from_json(json.dumps(about["columns"])),
            )
            terms, columns = predictor.words.shape
            if (terms, terms) != (len(predictor.names), len(predictor.telling)) or not 0 <= columns - len(
                model.learned
            ) <= 1:
                raise ValueError("its parts do not fit each other")
        return model

    def _merging(self) -> Floats:
        classes = self.classes
        places = {name: place for place, name in enumerate(classes)}
        return np.eye(len(classes) + 1, dtype=np.float32)[[places.get(name, -1) for name in self.learned], :-1]
