"""The documents that stand for each class: the labelled ones, and those that hold a seed word."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gssl.learn.default.algebra import Floats, Mask
from gssl.learn.evidence import UNKNOWN, Evidence, Known

SEED_DOCUMENTS = 100  # that stand for one seed word, at most
SEED_WORTH = 5  # labelled documents that one seed word is worth, at most


@dataclass(frozen=True)
class Examples:
    targets: sparse.coo_array  # documents by classes: 1 for a label, less for a seed word
    given: NDArray[np.intp]  # the labelled documents

    def sizes(self) -> Floats:
        """How many labelled documents each class's examples are worth."""
        return self.targets.sum(axis=0)

    def allowed(self, components: NDArray[np.int32]) -> Mask:
        """Documents by classes: whether an example of the class is in the document's part of the corpus."""
        present = np.zeros((components.max() + 1, self.targets.shape[1]), bool)
        present[components[self.targets.row], self.targets.col] = True
        return present[components]

    def pinned(self, probabilities: Floats, mass: Floats, share: float) -> Floats:
        """Each document's mass by class. Together the examples weigh at least `share` of the corpus."""
        pinned = probabilities * mass[:, None]
        pinned[self.given] = 0
        boost = max(1, share * mass.sum() / self.targets.data.sum())
        pinned[self.targets.row, self.targets.col] += boost * self.targets.data
        return pinned


def examples(evidence: Evidence, known: Known, hidden: NDArray[np.intp]) -> Examples:
    """The examples, as if the `hidden` documents had no label."""
    is_given = known.documents != UNKNOWN
    is_given[hidden] = False
    given = np.flatnonzero(is_given)
    entries = [(given, known.documents[given], np.ones(len(given)))]
    seeds, counts = np.flatnonzero(known.words != UNKNOWN), evidence.blocks.DF
    of_seeds, lengths = counts[:, seeds].T.tocsr(), np.diff(counts.indptr)
    for label, start, end in zip(known.words[seeds], of_seeds.indptr[:-1], of_seeds.indptr[1:], strict=True):
        documents = of_seeds.indices[start:end]
        documents = documents[np.argsort(-of_seeds.data[start:end] / lengths[documents], kind="stable")]
        documents = documents[~is_given[documents]][:SEED_DOCUMENTS]
        weight = SEED_WORTH / max(len(documents), SEED_WORTH)
        entries.append((documents, np.full(len(documents), label), np.full(len(documents), weight)))
    rows, classes, weights = map(np.concatenate, zip(*entries, strict=True))
    targets = sparse.coo_array((weights.astype(np.float32), (rows, classes)), shape=(len(is_given), known.n_classes))
    targets.sum_duplicates()
    return Examples(targets, given)
