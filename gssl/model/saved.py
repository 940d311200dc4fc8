"""A model by itself: it labels new texts, holds none, and is one file. docs/moving.md has the format."""

import json
import zipfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from gssl.arrays import TINY, Floats
from gssl.cluster import for_each
from gssl.errors import InputError, some
from gssl.features.embedding import own_vectors, vectors_of_new
from gssl.features.model_files import POOLED
from gssl.labels.frame import CodeFrame
from gssl.labels.label import as_label
from gssl.limits import check_number
from gssl.model.decision import Decision
from gssl.model.predictions import Predictions
from gssl.model.predictor import Predictor
from gssl.model.results import Label
from gssl.model.tasks import SingleLabels, Tags, Task
from gssl.model.themes import Themes, with_themes_alone
from gssl.model.unlike import described
from gssl.progress import warn
from gssl.sources import Documents
from gssl.sources.archives import opened_archive, writing_archive
from gssl.sources.columns import Columns
from gssl.sources.sheet import Result
from gssl.sources.tag_cells import USUAL_SEPARATOR, TagStyle
from gssl.trust.drift import Drift

KIND = "model"
FORMAT_VERSION = 2
TEXTS_AT_ONCE = 20_000  # for one worker
EMBEDDED_AT_ONCE = 1000  # likewise, where the texts need an embedding
_SAVED_COLUMNS = (
    "id",
    "texts",
    "label",
    "further_labels",
    "parent",
    "no_header",
    "label_separator",
    "tag_layout",
    "embedding",
)


@dataclass(frozen=True, eq=False)
class SavedModel:
    """A predictor with its classes and settings. Every `predict` goes through one, and `gssl save` writes it."""

    predictor: Predictor
    learned: Sequence[Label | None]  # the predictor's classes as they are called now; None for one that was removed
    least_confidence: float
    embedding: Any = None  # a pinned model's name, or a function
    needs_function: bool = False  # it learned with one, which no file can hold
    columns: Columns = Columns()  # where the corpus's files had their ids and texts
    has_cutoff: bool = False  # the user wants only safe labels, so rows that are unlike the corpus get none
    parents: Mapping[Label, Label] = field(default_factory=dict)  # the theme of each class that has one
    least_for_themes: float = 0  # the confidence from which a text that is too unsure for a class gets its theme

    @property
    def classes(self) -> list[Label]:
        """The classes that it gives. Several of the learned ones may have been merged into one."""
        distinct = list(dict.fromkeys(name for name in self.learned if name is not None))
        return sorted(distinct) if all(isinstance(name, str) for name in distinct) else distinct

    @property
    def cutoffs(self) -> Floats | None:
        """With tags, the probability from which each of the classes is given; or else None."""
        cutoffs = self.predictor.cutoffs
        return None if cutoffs is None else np.where(self._merging(), cutoffs[:, None], 1).min(axis=0)

    def probabilities(self, texts: Sequence[str], vectors: Any = None) -> Floats:
        """Return (texts, classes + 1) probabilities. The last column is above zero where there is evidence."""
        return self._scored(texts, vectors)[0]

    def _scored(self, texts: Sequence[str], vectors: Any) -> tuple[Floats, Drift]:
        """Return the texts' probabilities, and which of them are unlike the checked documents."""
        if self.needs_function and vectors is None and not callable(self.embedding):
            raise InputError(
                "This model learned with a function for embeddings. Give it: gssl.load(FILE, embedding=...)."
            )
        given = None if vectors is None or not texts else own_vectors(vectors, len(texts))
        size = EMBEDDED_AT_ONCE if self.embedding and given is None else TEXTS_AT_ONCE
        remaining = iter(texts)
        chunks = (
            (list(islice(remaining, size)), None if given is None else given[start : start + size])
            for start in range(0, max(len(texts), 1), size)
        )
        probabilities, drifts = zip(*for_each(SavedModel._of_chunk, self, chunks), strict=True)
        is_unlike = np.concatenate([drift.is_unlike for drift in drifts])
        return np.vstack(probabilities), Drift(is_unlike, sum((drift.new_words for drift in drifts), Counter()))

    def _of_chunk(self, chunk: tuple[list[str], Floats | None]) -> tuple[Floats, Drift]:
        texts, vectors = chunk
        bodies = self.predictor.reading.bodies(texts)
        if vectors is None:
            vectors = vectors_of_new(self.embedding, bodies)
        tokens = self.predictor.reading.tokens(bodies)
        found = self.predictor.probabilities_of(tokens, vectors)
        reached = np.float32(TINY) * found.any(axis=1, keepdims=True)
        merged = (found[:, : len(self.learned)] @ self._merging()).clip(max=1)
        return np.hstack([merged, reached]), self.predictor.compare(tokens)

    @property
    def task(self) -> Task:
        """How its probabilities become labels."""
        cutoffs = self.cutoffs
        return SingleLabels(self.classes) if cutoffs is None else Tags(self.classes, cutoffs)

    def decide(self, texts: Sequence[str], vectors: Any = None, least: float | None = None) -> tuple[Decision, Floats]:
        """Return the texts' labels, and their probabilities for each class and for none of them.

        `least` takes the place of the model's own least confidence. A warning tells of any texts that are unlike the
        checked documents. Under a cut-off, those get no label.
        """
        if least is not None:
            check_number("The least confidence", least, 0, 1)
        task = self.task
        scores, drift = self._scored(texts, vectors)
        probabilities = task.completed(scores, len(task.named))
        has_cutoff = self.has_cutoff if least is None else least > 0
        barred = np.where(drift.is_unlike & has_cutoff, np.inf, 0)
        if unlike := described(drift, self.predictor.reading.settings):
            warn(unlike.sentence(are_withheld=has_cutoff))
        needed = barred + (self.least_confidence if least is None else least)
        if not self.parents or self.cutoffs is not None:
            return task.decide(probabilities, needed), probabilities

        themes = Themes.of(self.classes, self.parents)
        probabilities = themes.agreeing(probabilities)
        needed_by_themes = barred + (self.least_for_themes if least is None else least)
        alone = SingleLabels(themes.names).decide(themes.summed(probabilities), needed_by_themes)
        return with_themes_alone(task.decide(probabilities, needed), alone), probabilities

    def predictions(
        self, ids: Sequence[str], texts: Sequence[str], vectors: Any = None, least: float | None = None
    ) -> Predictions:
        """Return a row of results for each text, under its id."""
        decision, probabilities = self.decide(texts, vectors, least)
        task = self.task
        rows = zip(ids, probabilities, decision.rows(), strict=True)
        return [task.prediction(id, row, label, confidence) for id, row, (label, confidence) in rows]

    def vectors_for(self, source: Documents, given: Any = None) -> Any:
        """Return the `given` vectors, or else those of the source's embedding column if the model learned from such."""
        if given is not None or self.embedding or not len(self.predictor.dimensions):
            return given
        if source.vectors is None and self.columns.embedding:
            warn(f"These rows have no embeddings in a column {self.columns.embedding!r}, so only their words count.")
        return source.vectors

    def write_sheet(self, source: Documents, out: Any, vectors: Any = None, least: float | None = None) -> None:
        """Write the `source` back in its own rows and columns, with a label for each row that has none of its own."""
        decision, probabilities = self.decide(source.texts, self.vectors_for(source, vectors), least)
        task = self.task

        def result(place: int) -> Result:
            if given := source.labels[place]:
                return Result(given, 1.0, "given", given)
            label, confidence = decision.row(place)
            if label not in (None, []):
                return Result(as_label(label), confidence, "predicted", as_label(label))
            guess, chance = task.best_guess(probabilities[place], label, float(decision.confidence[place]))
            return Result((), chance, "none", as_label(guess))

        tags = None if self.cutoffs is None else self.tag_style
        source.sheet.write(map(result, range(len(source.ids))), out, tags, self.frame.with_parents(source.parents))

    @property
    def frame(self) -> CodeFrame:
        """Its classes, as a reader of files needs them."""
        parents = {str(name): str(theme) for name, theme in self.parents.items()}
        return CodeFrame([*map(str, self.classes), *parents.values()], parents)

    @property
    def tag_style(self) -> TagStyle:
        """How its corpus joined several tags in a cell."""
        return TagStyle(self.columns.label_separator or USUAL_SEPARATOR, set(map(str, self.classes)))

    def save(self, path: str | PathLike[str]) -> None:
        """Write it as a zip file. docs/moving.md has the format."""
        if odd := [name for name in self.learned if not isinstance(name, str | int | float | None)]:
            raise InputError(f"A saved model's classes are strings or numbers, and {some(odd)} is neither.")
        about = {
            "classes": list(self.learned),
            "least_confidence": self.least_confidence,
            "embedding": self.embedding if isinstance(self.embedding, str) else None,
            "needs_function": self.needs_function,
            "has_cutoff": self.has_cutoff,
            "columns": {name: value for name, value in asdict(self.columns).items() if name in _SAVED_COLUMNS},
            "parents": list(self.parents.items()),
            "least_for_themes": self.least_for_themes,
        }
        with writing_archive(Path(path), KIND, FORMAT_VERSION, about) as archive:
            archive.writestr(zipfile.ZipInfo("predictor.npz"), self.predictor.to_bytes())

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "SavedModel":
        """Read what `save` wrote, in this release or an earlier one. A damaged file is refused."""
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
                about.get("has_cutoff", False),
                dict(about.get("parents", ())),
                about.get("least_for_themes", 0),
            )
            terms, columns = predictor.words.shape
            has_all_terms = terms == len(predictor.names) == len(predictor.telling)
            if not has_all_terms or columns - len(model.learned) not in (0, 1):
                raise ValueError("its parts do not fit each other")
        return model

    def _merging(self) -> Floats:
        classes = self.classes
        places = {name: place for place, name in enumerate(classes)}
        return np.eye(len(classes) + 1, dtype=np.float32)[[places.get(name, -1) for name in self.learned], :-1]
