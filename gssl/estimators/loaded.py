"""A saved model, with the methods of a fitted classifier."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gssl.estimators.columns import in_layout, label_array, text_column
from gssl.model.parts import Parts, Progress, label_parts
from gssl.model.saved import SavedModel


class LoadedModel:
    """It answers as the GraphClassifier or the corpus that saved it. `classes_` and `cutoffs_` are as theirs."""

    def __init__(self, model: SavedModel) -> None:
        self._model = model
        self.classes_ = label_array(model.classes)
        self.cutoffs_ = model.cutoffs

    def predict_proba(self, X: Any, *, vectors: Any = None) -> NDArray[np.floating]:
        """Return (texts, classes) probabilities. A text without evidence for any class gets zeros."""
        return self._model.probabilities(text_column(X), vectors)[:, :-1]

    def predict(self, X: Any, *, vectors: Any = None, min_confidence: float | None = None) -> NDArray[Any]:
        """Return each text's label or list of tags, or None if no class fits."""
        decision, _ = self._model.decide(text_column(X), vectors, min_confidence)
        layout = self._model.columns.tag_layout
        has_places = layout.shape == "flags" and all(isinstance(name, int) for name in self._model.classes)
        return in_layout(decision.labels, layout if has_places else None)

    def predict_parts(self, source: str | Path, out: str | Path, **options: Any) -> Progress:
        """Write a file of predictions into the folder `out` for each table in `source`. A rerun skips finished ones."""
        parts = Parts.of(source, self._model.columns, options)
        parts.check_output(source, Path(out))
        return label_parts(parts, self._model, Path(out))


def load(path: str | PathLike[str], *, embedding: Any = None) -> LoadedModel:
    """Open what `gssl save` or a `save` method wrote. `embedding` is the function that it learned with, if any."""
    model = SavedModel.load(path)
    return LoadedModel(model if embedding is None else replace(model, embedding=embedding))
