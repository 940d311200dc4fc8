"""The tasks on which accuracy is measured: a corpus, a way to draw labels, and a number of labels for each class."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from draws import Mask, load

from gssl.features import Features


@dataclass(frozen=True)
class Cell:
    corpus: str
    per_class: int
    even: bool = True  # or else one label for each class, and the rest at random

    def __str__(self) -> str:
        return f"{self.corpus}, {self.per_class}{'' if self.even else ' at random'}"

    def draws(self, truth: np.ndarray, seeds: range) -> Iterator[Mask]:
        for rng in map(np.random.default_rng, seeds):
            members = [rng.permutation(np.flatnonzero(truth == label)) for label in np.unique(truth)]
            if self.even:
                drawn = [some[: min(self.per_class, max(1, len(some) // 2))] for some in members]
            else:
                rest = rng.permutation(np.concatenate([some[1:] for some in members]))
                drawn = [*(some[:1] for some in members), rest[: (self.per_class - 1) * len(members)]]
            yield np.isin(np.arange(len(truth)), np.concatenate(drawn))


def load_corpus(folder: Path, name: str) -> tuple[Features, np.ndarray]:
    """As `draws.load`; "rec4" is the four `rec.*` groups of 20ng-train."""
    if name != "rec4":
        return load(folder, name)
    whole, truth = load(folder, "20ng-train")
    kept = np.flatnonzero([label.startswith("rec.") for label in truth])
    return Features.from_texts([whole.texts[i] for i in kept], whole.settings), truth[kept]
