"""A linear model of words, phrases and embeddings that labels new texts. imitation.py fits it to a corpus."""

import io
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import expit

from gssl.arrays import TINY, Floats, Mask, presence, softmax, unit
from gssl.errors import InputError
from gssl.features import terms
from gssl.graph import Tokens
from gssl.methods.calibration import with_doubt
from gssl.model.reading import Reading
from gssl.trust.drift import Drift, Reference

NEVER = -1000  # the score of a class that no document has
SHARPNESS = 1.2  # from scores to log odds; stored weights depend on it


@dataclass(frozen=True, eq=False)
class Predictor:
    """Scores are rows @ words + bias, or for a text with a vector, word_share * that + vector @ dimensions + offsets.

    The last class may be none of these. A predictor is small, holds no text, and its bytes are part of the stored
    format.
    """

    reading: Reading
    names: list[str]  # of the terms
    telling: Mask  # (terms,) all words but the stop words that are no evidence: a text without one gets no label
    words: Floats  # (terms, classes)
    dimensions: Floats  # (dimensions, classes); no rows if there are no embeddings
    offsets: Floats  # (classes,)
    word_share: float
    bias: Floats | float = 0  # (classes,) for their sizes
    cutoffs: Floats | None = None  # (classes,) if they are tags, whose scores are log odds
    reference: Reference | None = None  # the words of the checked documents, to compare a batch with

    def probabilities(self, bodies: Sequence[str], vectors: Floats | None = None) -> Floats:
        """Return (texts, classes) for what counts of some texts, which `reading.bodies` gives.

        A row is zero if the text has neither a telling term nor a vector.
        """
        return self.probabilities_of(self.reading.tokens(bodies), vectors)

    def compare(self, tokens: Tokens) -> Drift:
        """Find the texts of a batch that are unlike the checked documents. A model of format 1 finds none."""
        if self.reference is None:
            return Drift(np.zeros(tokens.n_documents, bool), Counter())
        return self.reference.compare(*terms.split_unspaced(tokens.words, tokens.counts))

    def probabilities_of(self, tokens: Tokens, vectors: Floats | None) -> Floats:
        """Return the same as `probabilities`, for texts that are split into words already."""
        rows = self.read(tokens)
        readable = rows @ self.telling > 0
        if vectors is not None:
            if vectors.shape[1] != (width := len(self.dimensions)):
                raise InputError(f"These vectors have {vectors.shape[1]} dimensions, but the corpus's have {width}.")
            readable |= vectors.any(axis=1)
        scores = self.scores(rows, vectors)
        is_foreign = self.reading.are_foreign(tokens)
        if self.cutoffs is not None:
            return expit(scores).clip(TINY) * (readable & ~is_foreign)[:, None]
        has_documents = np.asarray(self.bias) > NEVER / 2
        found = softmax(SHARPNESS * scores, readable[:, None] & has_documents)
        found[is_foreign] = with_doubt(found[is_foreign], np.ones(is_foreign.sum(), np.float32))
        return found

    def read(self, tokens: Tokens) -> sparse.csr_array:
        """Return (texts, terms), which says in unit rows which of the predictor's terms each text has."""
        words = terms.split_unspaced(tokens.words, tokens.counts)
        phrases = terms.word_pairs(tokens, 1)
        places = np.array([self._places.get(name, -1) for name in words.names + phrases.names], np.int32)
        found = presence(sparse.hstack([words.rows, phrases.rows], "csr")[:, places >= 0])
        columns = places[places >= 0][found.indices]
        return unit(sparse.csr_array((found.data, columns, found.indptr), shape=(tokens.n_documents, len(self.names))))

    def scores(self, rows: sparse.csr_array, vectors: Floats | None) -> Floats:
        """Return the (texts, classes) scores of texts with these `rows` of terms, and perhaps with `vectors`."""
        scores = rows @ self.words + self.bias
        if vectors is not None:
            embedded = vectors.any(axis=1)
            scores[embedded] = self.word_share * scores[embedded] + vectors[embedded] @ self.dimensions + self.offsets
        return scores

    def scaled(self, factor: float) -> "Predictor":
        """Return a predictor whose scores are these times `factor`. It gives the same labels, more or less surely."""
        return replace(
            self,
            words=factor * self.words,
            dimensions=factor * self.dimensions,
            offsets=factor * self.offsets,
            bias=factor * self.bias,
        )

    def widened(self, present: Mask) -> "Predictor":
        """Return a predictor with further classes, which no text gets. `present` says where its own are among them."""
        spreading = np.eye(len(present), dtype=np.float32)[present]
        never = np.where(present, 0, NEVER).astype(np.float32)
        return replace(
            self,
            words=self.words @ spreading,
            dimensions=self.dimensions @ spreading,
            offsets=self.offsets @ spreading + never,
            bias=np.asarray(self.bias) @ spreading + never,
        )

    def to_bytes(self) -> bytes:
        """Write it as a NumPy archive. docs/moving.md has the format."""
        reference = self.reference and self.reference.as_json()
        header = json.dumps([self.reading.as_json(), self.names, self.word_share, reference]).encode()
        arrays = [self.telling, self.words.astype(np.float16), self.dimensions, self.offsets, self.bias]
        if self.cutoffs is not None:
            arrays.append(self.cutoffs)
        file = io.BytesIO()
        np.savez_compressed(file, np.frombuffer(header, np.uint8), *arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Predictor":
        """Read what `to_bytes` wrote. One from a graph of format 1 has no bias, and only tags have cut-offs."""
        header, telling, words, dimensions, offsets, *more = np.load(io.BytesIO(data), allow_pickle=False).values()
        reading, names, word_share, *references = json.loads(header.tobytes())
        weights = words.astype(np.float32)
        found = cls(Reading.from_json(reading), names, telling, weights, dimensions, offsets, word_share, *more)
        return replace(found, reference=Reference(*references[0])) if any(references) else found

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}
