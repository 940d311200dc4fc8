"""How a predictor reads new texts: as the corpus that it learned from was read."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from gssl.arrays import Mask
from gssl.features import Features
from gssl.features.languages import LanguageVotes
from gssl.graph import Tokens, tokenize
from gssl.text import TextSettings
from gssl.text.boilerplate import Boilerplate


@dataclass(frozen=True)
class Reading:
    """The corpus's text settings, what it leaves out of a text, and the languages that it has classes for."""

    settings: TextSettings
    boilerplate: Boilerplate | None  # None if whole texts count
    languages: Sequence[str]  # none, if a text in any language may get a class

    @classmethod
    def of(cls, features: Features, labelled: Mask) -> "Reading":
        """Return how the corpus was read. If no document is `labelled`, its classes are in its main language."""
        if not features.languages:
            return cls(features.settings, features.boilerplate, ())
        languages = features.languages.languages_of(np.flatnonzero(labelled)) or [features.settings.language]
        return cls(features.settings, features.boilerplate, languages)

    def bodies(self, texts: Sequence[str]) -> Sequence[str]:
        """Return what counts of each text."""
        return list(map(self.boilerplate.body, texts)) if self.boilerplate else texts

    def tokens(self, bodies: Sequence[str]) -> Tokens:
        """Split the texts into words, by the corpus's settings."""
        return tokenize(bodies, self.settings, cut=False)

    def are_foreign(self, tokens: Tokens) -> Mask:
        """Say for each text whether it is in a language that no example was in."""
        if not self.languages:
            return np.zeros(tokens.n_documents, bool)
        return LanguageVotes.of(tokens.words, tokens.counts, self.settings).are_outside(self.languages)

    def as_json(self) -> dict[str, Any]:
        """Return the fields as plain values, which `from_json` reads."""
        hashes = sorted(self.boilerplate.hashes) if self.boilerplate else None
        return asdict(self.settings) | {"boilerplate": hashes, "languages": list(self.languages)}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Reading":
        """Read what `as_json` gave. A model of format 1 has the text settings alone, and reads whole texts."""
        settings = dict(stored)
        hashes = settings.pop("boilerplate", None)
        languages = settings.pop("languages", ())
        return cls(TextSettings(**settings), None if hashes is None else Boilerplate(frozenset(hashes)), languages)
