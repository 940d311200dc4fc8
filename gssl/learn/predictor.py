"""Labelling new texts without learning again."""

import io
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.preprocessing import normalize

from gssl.graph import tokenize
from gssl.learn.default.structure import Floats, terms
from gssl.learn.evidence import Evidence, Known, Scores
from gssl.text import TextSettings


@dataclass(frozen=True)
class Predictor:
    """A linear model of the words that imitates the scores of the corpus's own documents."""

    settings: TextSettings
    words: list[str]
    idf: Floats
    weights: Floats  # (words, classes)

    @classmethod
    def fit(cls, evidence: Evidence, known: Known, scores: Scores) -> "Predictor":
        words = evidence.derived(terms, False)
        shares = normalize(words.rows.T @ scores.documents, "l1", axis=0)
        weights = np.log(shares + shares.mean(axis=1, keepdims=True) / 2 + 0.1 / len(shares))
        z = words.rows @ weights
        scale = minimize_scalar(lambda t: -(scores.documents * log_softmax(t * z, axis=1)).sum(), bounds=(0, 50)).x
        names = [evidence.blocks.words[i] for i in words.words]
        return cls(evidence.settings, names, words.idf, (scale * weights).astype(np.float32))

    def probabilities(self, texts: Sequence[str], vectors: Floats | None = None) -> Floats:
        tokens = tokenize(texts, self.settings, cut=False)
        place = {word: i for i, word in enumerate(self.words)}
        found = np.array([place.get(word, -1) for word in tokens.words], int)
        counts = sparse.csr_array(tokens.counts[:, found >= 0], dtype=np.float32)
        if not counts.nnz:
            return np.zeros((len(texts), self.weights.shape[1]), np.float32)
        found = found[found >= 0]
        counts.data = (1 + np.log(counts.data)) * self.idf[found][counts.indices]
        return softmax(normalize(counts) @ self.weights[found], axis=1) * (np.diff(counts.indptr) > 0)[:, None]

    def to_bytes(self) -> bytes:
        file, header = io.BytesIO(), json.dumps([asdict(self.settings), self.words]).encode()
        np.savez_compressed(file, header=np.frombuffer(header, np.uint8), idf=self.idf, weights=self.weights)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Predictor":
        arrays = np.load(io.BytesIO(data))
        settings, words = json.loads(arrays["header"].tobytes())
        return cls(TextSettings(**settings), words, arrays["idf"], arrays["weights"])
