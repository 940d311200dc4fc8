"""Labelling new texts without learning again."""

import io
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from gssl.errors import InputError
from gssl.graph import tokenize
from gssl.learn.default import linear, terms
from gssl.learn.default.algebra import Floats, Mask
from gssl.learn.evidence import Evidence, Known, Scores
from gssl.text import TextSettings


@dataclass(frozen=True, eq=False)
class Predictor:
    """A linear model of words, phrases and embeddings that imitates the scores of the corpus's own documents."""

    settings: TextSettings
    names: list[str]
    telling: Mask
    model: linear.Linear

    @classmethod
    def fit(cls, evidence: Evidence, known: Known, scores: Scores) -> "Predictor":
        read = linear.lexicon(evidence, known, scores.documents)
        model = linear.imitate(evidence, read, scores.documents)
        # Rounded as it is stored, so that a stored predictor gives the same answers.
        words = model.words.astype(np.float16).astype(np.float32)
        return cls(evidence.settings, read.names, read.telling, replace(model, words=words))

    def probabilities(self, texts: Sequence[str], vectors: Floats | None = None) -> Floats:
        """Texts by classes. A row is zero if the text has no vector, and no known word other than stop words."""
        dimensions = len(self.model.dimensions)
        if vectors is not None and dimensions and vectors.shape[1] != dimensions:
            raise InputError(f"The vectors have {vectors.shape[1]} dimensions, but the corpus's have {dimensions}.")
        tokens = tokenize(texts, self.settings, cut=False)
        words, phrases = terms.split_unspaced(tokens.words, tokens.counts), terms.word_pairs(tokens, 1)
        places = np.array([self._places.get(name, -1) for name in words.names + phrases.names], np.int32)
        found = sparse.hstack([words.rows, phrases.rows], "csr")[:, places >= 0]
        columns = places[places >= 0][found.indices]
        counts = sparse.csr_array((found.data, columns, found.indptr), shape=(len(texts), len(self.names)))
        return self.model.probabilities(linear.reading(counts), self.telling, vectors)

    def to_bytes(self) -> bytes:
        file, model = io.BytesIO(), self.model
        header = json.dumps([asdict(self.settings), self.names, model.word_share]).encode()
        arrays = (self.telling, model.words.astype(np.float16), model.dimensions, model.offsets)
        np.savez_compressed(file, np.frombuffer(header, np.uint8), *arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Predictor":
        header, telling, words, dimensions, offsets = np.load(io.BytesIO(data), allow_pickle=False).values()
        settings, names, word_share = json.loads(header.tobytes())
        model = linear.Linear(words.astype(np.float32), dimensions, offsets, word_share)
        return cls(TextSettings(**settings), names, telling, model)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}
