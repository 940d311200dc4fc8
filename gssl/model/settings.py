"""How to learn: the method with its options, the embeddings, the least confidence, and what the classes cover."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from inspect import signature
from pkgutil import resolve_name
from typing import Any

import numpy as np

from gssl.arrays import Floats
from gssl.checks import check_choice, check_number
from gssl.errors import InputError, some
from gssl.features import Features
from gssl.features.embedding import embed, own_vectors, pinned
from gssl.graph.weighting import Weighting
from gssl.methods import METHODS
from gssl.methods.base import Method


def check_precision(precision: float, *, may_be_off: bool) -> None:
    if not (may_be_off and precision == 0):
        check_number("The precision", precision, 0.01, 0.9999)


@dataclass(frozen=True)
class LearningSettings:
    method: str = "default"
    options: Any = None  # by name: those of the method and of the weighting
    # A model's name or folder, a function of texts, or the corpus's own vectors as an array or a .npy file.
    embedding: Any = field(default=None, compare=False)
    min_confidence: float = 0.0
    partial: bool = False  # the classes are known to cover only a part of the corpus
    min_precision: float = 0.0  # predict only where the check shows that this many are right

    def __post_init__(self) -> None:
        object.__setattr__(self, "options", dict(self.options or {}))
        check_number("The least confidence", self.min_confidence, 0, 1)
        check_precision(self.min_precision, may_be_off=True)
        if self.partial not in (True, False):
            raise InputError(f"`partial` must be True or False, and is {self.partial!r}.")
        if self.partial and not self.is_default:
            raise InputError(f"The method {self.method!r} gives every document a class, so it cannot be partial.")
        if (self.embedding_model or "").lower().endswith(".npy"):
            try:
                object.__setattr__(self, "embedding", np.load(self.embedding))
            except (OSError, ValueError, EOFError) as error:
                raise InputError(f"{self.embedding} cannot be read as an array saved by numpy.save: {error}") from error

    @property
    def embedding_model(self) -> str | None:
        return str(self.embedding) if isinstance(self.embedding, str | os.PathLike) else None

    @property
    def is_default(self) -> bool:
        """Only that method finds documents to be none of the classes, and learns from names, and learns tags."""
        return self.method == "default"

    def pinned(self) -> "LearningSettings":
        """Tied to the embedding model as it is now, so that new texts are never read by another."""
        return replace(self, embedding=pinned(model)) if (model := self.embedding_model) else self

    def make_method(self) -> Method:
        check_choice("method", self.method, METHODS)
        make = resolve_name(METHODS[self.method])
        known = [*signature(Weighting).parameters, *signature(make).parameters]
        if unknown := [name for name in self.options if name not in known]:
            raise InputError(
                f"The method {self.method!r} has no option {some(unknown)}. Choose from: {', '.join(known)}. "
                "Only the method 'thesis' has the thesis's options."
            )
        return make(**self._options_of(make))

    def applied_to(self, features: Features) -> Features:
        """With these settings' vectors and weighting. The same object if it has them, so that its work is kept."""
        vectors, weighting = self.vectors_of(features.texts), Weighting(**self._options_of(Weighting))
        if weighting == features.weighting and np.array_equal(np.asarray(vectors), np.asarray(features.vectors)):
            return features
        return replace(features, vectors=vectors, weighting=weighting)

    def vectors_of(self, texts: Sequence[str]) -> Floats | None:
        if self.embedding is None:
            return None
        if model := self.embedding_model:
            return embed(texts, model)
        return own_vectors(self.embedding(texts) if callable(self.embedding) else self.embedding, len(texts))

    def _options_of(self, make: Any) -> dict[str, Any]:
        return {name: value for name, value in self.options.items() if name in signature(make).parameters}
