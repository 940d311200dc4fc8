"""Corpora with true labels, seeded draws of known labels, and the score on the rest."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from gssl import sources
from gssl.arrays import Mask
from gssl.features import Features
from gssl.methods.base import Labels
from gssl.model.model import Model
from gssl.model.settings import LearningSettings
from gssl.text import TextSettings
from gssl.trust.evaluation import evaluate

FIRST_SEED = 100  # the defaults were chosen on seeds under 100


def parser(description: str | None, draws: int = 5) -> argparse.ArgumentParser:
    """With the options that these benchmarks share."""
    made = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    made.add_argument("--corpora", type=Path, required=True)
    made.add_argument("--draws", type=int, default=draws)
    made.add_argument("--seed", type=int, default=FIRST_SEED)
    return made


def seeds(args: argparse.Namespace) -> range:
    return range(args.seed, args.seed + args.draws)


def tf_idf(texts: Sequence[str]) -> sparse.csr_array:
    """The peers' features."""
    words = TfidfVectorizer(sublinear_tf=True, stop_words="english", min_df=2, max_df=0.5)
    return sparse.csr_array(words.fit_transform(texts))


def load(folder: Path, name: str) -> tuple[Features, np.ndarray]:
    """The non-blank documents, and their labels."""
    documents = sources.read(folder / f"{name}.jsonl.gz")
    texts, truth = zip(
        *(r for r in zip(documents.texts, documents.single_labels, strict=True) if r[0].strip()), strict=True
    )
    return Features.from_texts(texts, TextSettings()), np.array(truth, object)


def draw(truth: np.ndarray, per_class: int, rng: np.random.Generator) -> Mask:
    """That many documents of each class, but at most half of it."""
    known = np.zeros(len(truth), bool)
    for label in np.unique(truth):
        members = rng.permutation(np.flatnonzero(truth == label))
        known[members[: min(per_class, max(1, len(members) // 2))]] = True
    return known


def learn(features: Features, given: list, seed_words: dict | None = None, **settings: object) -> Model:
    labels = Labels.of(given, seed_words or {}, features.blocks.words)
    return Model.learn(features, labels, LearningSettings(**settings), range(len(given)))


def learn_from(features: Features, labels: np.ndarray, known: Mask) -> Model:
    return learn(features, np.where(known, labels, None).tolist())


def macro_f1(model: Model, truth: np.ndarray, known: Mask) -> float:
    return 100 * evaluate(truth[~known].tolist(), np.array(model.documents.labels, object)[~known].tolist()).macro_f1
