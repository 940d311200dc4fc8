"""Corpora with true labels, seeded draws of known labels, and the score on the rest."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gssl import sources
from gssl.learn.evaluation import evaluate
from gssl.learn.evidence import Evidence
from gssl.learn.model import Learned, learn
from gssl.text import TextSettings

Mask = NDArray[np.bool_]


def load(folder: Path, name: str) -> tuple[Evidence, np.ndarray]:
    """The non-blank documents, and their labels."""
    documents = sources.read(folder / f"{name}.jsonl.gz")
    texts, truth = zip(*(r for r in zip(documents.texts, documents.labels, strict=True) if r[0].strip()), strict=True)
    return Evidence.from_texts(texts, TextSettings()), np.array(truth, object)


def draw(truth: np.ndarray, per_class: int, rng: np.random.Generator) -> Mask:
    """That many documents of each class, but at most half of it."""
    known = np.zeros(len(truth), bool)
    for label in np.unique(truth):
        members = rng.permutation(np.flatnonzero(truth == label))
        known[members[: min(per_class, max(1, len(members) // 2))]] = True
    return known


def learn_from(evidence: Evidence, labels: np.ndarray, known: Mask, method: str = "default") -> Learned:
    return learn(evidence, np.where(known, labels, None).tolist(), method=method)


def macro_f1(learned: Learned, truth: np.ndarray, known: Mask) -> float:
    return 100 * evaluate(truth[~known].tolist(), np.array(learned.labels, object)[~known].tolist()).macro_f1
