"""A labelled corpus as the experiments see it: its classes, seeded draws of labels, and the score."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import f1_score

from gssl import sources
from gssl.errors import GsslError, InputError, some
from gssl.features import Features
from gssl.methods.base import UNKNOWN, Labels
from gssl.methods.thesis.matrix import documents_with_words
from gssl.progress import stage
from gssl.text import TextSettings


@dataclass(frozen=True)
class Task:
    """A labelled corpus of two or more classes to run the experiments on, with the `seed` of its draws of labels."""

    name: str
    texts: list[str]
    labels: list[str | None]  # a text without one is in the graph, but is never drawn or scored
    splits: list[str | None] | None = None  # "train" or "test"
    language: str = "en"
    seed: int = 0

    def __post_init__(self) -> None:
        if len(self.classes) < 2:
            raise InputError(f"The experiments need texts of two or more classes, and found {len(self.classes)}.")

    @cached_property
    def classes(self) -> list[str]:
        """The names of the classes, sorted. A class's number is its place here."""
        return sorted({label for label in self.labels if label is not None})

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that the scores depend on, by which saved results are known to be this task's."""
        contents = [self.texts, self.labels, self.splits, self.language, self.seed]
        return hashlib.sha256(json.dumps(contents).encode()).hexdigest()

    def only(self, prefix: str) -> "Task":
        """Return the task of only those texts whose class starts with `prefix`."""
        rows = [row for row, label in enumerate(self.labels) if label and label.startswith(prefix)]
        if not rows:
            raise InputError(f"No class starts with {prefix!r}. The classes are {some(self.classes)}.")
        name = f"{self.name}-{''.join(filter(str.isalnum, prefix))}"
        splits = self.splits and [self.splits[row] for row in rows]
        texts = [self.texts[row] for row in rows]
        labels = [self.labels[row] for row in rows]
        return Task(name, texts, labels, splits, self.language, self.seed)

    @cached_property
    def features(self) -> Features:
        """The texts' features under the thesis's preprocessing."""
        return Features.from_texts(self.texts, TextSettings(language=self.language, preset="thesis"))

    @cached_property
    def rows(self) -> NDArray[np.int64]:
        """The positions of the texts that the preprocessing leaves with a word. Draws and scores cover these alone."""
        return documents_with_words(self.features.blocks)

    @cached_property
    def truth(self) -> NDArray[np.int64]:
        """The true class number of each of the `rows`, or `UNKNOWN`."""
        numbers = {None: UNKNOWN} | {label: number for number, label in enumerate(self.classes)}
        return np.array([numbers[self.labels[row]] for row in self.rows], np.int64)

    @cached_property
    def smallest_class(self) -> int:
        """The number of `rows` in the smallest class. With fewer than two, an `InputError` is raised."""
        sizes = np.bincount(self.truth[self.truth != UNKNOWN], minlength=len(self.classes))
        if sizes.min() < 2:
            raise InputError(
                f"The class {self.classes[sizes.argmin()]!r} has {sizes.min()} labelled texts with a word that the "
                "thesis keeps (one found in 10 texts or more), and needs 2. Use a larger, fully labelled corpus."
            )
        return int(sizes.min())

    def draw(self, per_class: int, number: int) -> NDArray[np.int64]:
        """Return the draw `number` of labels: class numbers for `per_class` rows of each class, and `UNKNOWN` for the
        rest.

        The shape is (rows,). A larger draw extends a smaller one of the same number.
        """
        order = np.random.default_rng([self.seed, number]).permutation(len(self.truth))
        drawn = np.full(len(self.truth), UNKNOWN)
        for label in range(len(self.classes)):
            drawn[order[self.truth[order] == label][:per_class]] = label
        return drawn

    def known(self, drawn: NDArray[np.int64], features: Features) -> Labels:
        """Return the labels `drawn`, as `draw` gives them, in the form that a method takes with these `features`."""
        given = np.full(len(self.texts), None)
        given[self.rows[drawn != UNKNOWN]] = drawn[drawn != UNKNOWN]
        return Labels.of(given.tolist(), {}, features.blocks.words)

    def macro_f1(self, drawn: NDArray[np.int64], scores: NDArray) -> float:
        """Return the macro-F1 in per cent of `scores` (rows, classes), over the rows that were not `drawn`.

        A row without scores counts as wrong.
        """
        scored = (drawn == UNKNOWN) & (self.truth != UNKNOWN)
        predicted = np.where(scores.any(axis=1), scores.argmax(axis=1), UNKNOWN)
        classes = np.arange(len(self.classes))
        return 100 * f1_score(self.truth[scored], predicted[scored], labels=classes, average="macro", zero_division=0)


def read_task(source: Path, language: str = "en", seed: int = 0) -> Task:
    """Read a task from a file with the columns text and label, and perhaps split, which says "train" or "test"."""
    try:
        documents = sources.read(source, link="split")
    except InputError:  # the column is optional; any other fault is raised again here
        documents = sources.read(source)
    splits = [split[0].lower() if split else None for split in documents.links.get("split", [])]
    has_split = {"train", "test"} <= set(splits)
    name = sources.default_name(source)
    return Task(name, list(documents.texts), documents.single_labels, splits if has_split else None, language, seed)


def fetch_newsgroups(seed: int = 0) -> Task:
    """Download the thesis's corpus: the training posts of 20 Newsgroups, without headers, footers and quotes."""
    from sklearn.datasets import fetch_20newsgroups

    try:
        with stage("Fetching 20 Newsgroups"):
            posts = fetch_20newsgroups(subset="train", remove=("headers", "footers", "quotes"))
    except OSError as error:
        raise GsslError(f"20 Newsgroups could not be fetched ({error}). Try again, or give a corpus file.") from error
    return Task("20newsgroups", list(posts.data), [posts.target_names[label] for label in posts.target], seed=seed)
