"""How to learn: the method with its options, the embeddings, the least confidence, and what the classes cover."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from inspect import signature
from pkgutil import resolve_name
from typing import Any

import numpy as np

from gssl.arrays import Floats
from gssl.errors import InputError, some
from gssl.features import Features
from gssl.features.automatic import AUTO, WordsAlone, reason_against_model
from gssl.features.embedding import embed, embed_in_memory, own_vectors, pinned
from gssl.features.model_files import DEFAULT_MODEL
from gssl.graph.weighting import Weighting
from gssl.limits import check_choice, check_number
from gssl.methods import METHODS
from gssl.methods.base import Abilities, Method
from gssl.progress import note


def check_precision(precision: float, *, may_be_off: bool) -> None:
    """Refuse a precision that is no share under 1. If it `may_be_off`, 0 stands for none."""
    if not (may_be_off and precision == 0):
        check_number("The precision", precision, 0.01, 0.9999)


def _note_words_alone(why: WordsAlone) -> None:
    note(why.sentence("--embedding {}"))


@dataclass(frozen=True)
class LearningSettings:
    """All that a user chooses about learning. The values are checked when it is made."""

    method: str = "default"
    options: Any = None  # by name: those of the method and of the weighting
    # "auto", None, a model's name or folder, a function of texts, or the corpus's vectors as an array or a .npy file.
    embedding: Any = field(default=AUTO, compare=False)
    min_confidence: float = 0.0
    partial: bool = False  # the classes are known to cover only a part of the corpus
    min_precision: float = 0.0  # predict only where the check shows that this many are right
    embeds_by_column: bool = False  # the embedding is the vectors that came with a stored corpus's documents

    def __post_init__(self) -> None:
        object.__setattr__(self, "options", dict(self.options or {}))
        check_number("The least confidence", self.min_confidence, 0, 1)
        check_precision(self.min_precision, may_be_off=True)
        if self.partial not in (True, False):
            raise InputError(f"`partial` must be True or False, and is {self.partial!r}.")
        if self.partial and not self.abilities.leaves_documents_out:
            raise InputError(f"The method {self.method!r} gives every document a class, so it cannot be partial.")
        if isinstance(self.embedding, str) and self.embedding.lower() in (AUTO, "none"):
            object.__setattr__(self, "embedding", AUTO if self.embedding.lower() == AUTO else None)
        if (self.embedding_model or "").lower().endswith(".npy"):
            try:
                object.__setattr__(self, "embedding", np.load(self.embedding))
            except (OSError, ValueError, EOFError) as error:
                raise InputError(f"{self.embedding} cannot be read as an array saved by numpy.save: {error}") from error

    @property
    def embedding_model(self) -> str | None:
        """The name of the model, once there is one."""
        return str(self.embedding) if isinstance(self.embedding, str | os.PathLike) and not self.is_auto else None

    @property
    def has_cutoff(self) -> bool:
        """Whether the user wants labels only from some confidence or precision up."""
        return bool(self.min_confidence or self.min_precision)

    @property
    def is_auto(self) -> bool:
        """Whether it is still open if a model is used."""
        return isinstance(self.embedding, str) and self.embedding == AUTO

    @property
    def abilities(self) -> Abilities:
        """What the method says that it can do."""
        return getattr(self._method_class, "abilities", Abilities())

    @property
    def _method_class(self) -> Any:
        check_choice("method", self.method, METHODS)
        return resolve_name(METHODS[self.method])

    def settled(self, features: Features) -> "LearningSettings":
        """Return these settings with the very model that gave the features' vectors, so that no other reads new texts.

        With "auto", that also fixes the choice. It stays open under the methods that make no use of it.
        """
        if self.embedding_model or (self.is_auto and self.abilities.wants_embeddings):
            return replace(self, embedding=features.model_name)
        return self

    def make_method(self) -> Method:
        """Return the method with its options. An option that neither it nor the weighting has is refused."""
        make = self._method_class
        known = [*signature(Weighting).parameters, *signature(make).parameters]
        if unknown := [name for name in self.options if name not in known]:
            raise InputError(
                f"The method {self.method!r} has no option {some(unknown)}. Choose from: {', '.join(known)}. "
                "Only the method 'thesis' has the thesis's options."
            )
        return make(**self._options_of(make))

    def applied_to(
        self, features: Features, *, auto_keeps: bool = True, tell: Callable[[WordsAlone], None] = _note_words_alone
    ) -> Features:
        """Return the features with these settings' vectors and weighting.

        They are the same object if they have those already, so that their work is kept. `auto_keeps` says whether
        "auto" may leave its vectors on disk, and `tell` gets the reason if it chooses words alone.
        """
        weighting = Weighting(**self._options_of(Weighting))
        reads_whole_texts = self.abilities.reads_whole_texts
        if reads_whole_texts != features.reads_whole_texts:
            features = replace(features, reads_whole_texts=reads_whole_texts, vectors=None, model_name=None)
        if weighting != features.weighting:
            features = replace(features, weighting=weighting)

        model = pinned(self.embedding_model) if self.embedding_model else None
        if self.is_auto and self.abilities.wants_embeddings:
            if reason := reason_against_model(features.texts, features.settings.language):
                tell(reason)
            else:
                model = DEFAULT_MODEL
        if model and model == features.model_name:
            return features

        if not model:
            vectors = self._own_vectors(features)
            if not features.model_name and np.array_equal(np.asarray(vectors), np.asarray(features.vectors)):
                return features
        elif auto_keeps or not self.is_auto:
            vectors = embed(features.bodies, model, whole_texts=features.texts)
        else:
            vectors = embed_in_memory(tuple(features.bodies), model)
        return replace(features, vectors=vectors, model_name=model, known_boilerplate=features.boilerplate)

    def _own_vectors(self, features: Features) -> Floats | None:
        if self.embedding is None or self.is_auto:
            return None
        vectors = self.embedding(features.bodies) if callable(self.embedding) else self.embedding
        return own_vectors(vectors, len(features))

    def _options_of(self, make: Any) -> dict[str, Any]:
        return {name: value for name, value in self.options.items() if name in signature(make).parameters}
