"""Three classic methods on the documents' neighbour graph W, with degrees D and one-hot known labels Y.

Each solver takes (W, Y), where the row of an unlabelled document is zero. S is D^-1/2 W D^-1/2.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import cg

from gssl.arrays import Floats, shares, softmax, spread
from gssl.errors import InputError
from gssl.features import Features
from gssl.methods.base import Labels, Scores, with_given

ALPHA = 0.8
SPREADING_STEPS = 80  # leaves an error of ALPHA ** 80, or 2e-8
TOLERANCE = 1e-7
POISSON_SHARPNESS = 2.0


def label_propagation(graph: sparse.csr_array, labels: Floats) -> Floats:
    """Zhu, Ghahramani and Lafferty (2003): F = Y on known rows, and (D - W) F = 0 on the others."""
    free = ~labels.any(axis=1)
    normalised, root = _normalised(graph)
    solution = labels.copy()
    solution[free] = _solve(normalised[free][:, free], (normalised @ (root * labels))[free]) / root[free]
    return solution


def label_spreading(graph: sparse.csr_array, labels: Floats) -> Floats:
    """Zhou and others (2004): F = (1 - a) (I - a S)^-1 Y."""
    return spread(_normalised(graph)[0], labels, ALPHA, SPREADING_STEPS)


def poisson_learning(graph: sparse.csr_array, labels: Floats) -> Floats:
    """Calder and others (2020): (D - W) U = Y - mean(Y) on known rows and 0 on the others, with 1' D U = 0.

    The equation holds within each connected component, so each has its own mean.
    """
    sources = labels - labels.any(axis=1, keepdims=True) * _component_shares(graph, labels)
    normalised, root = _normalised(graph)
    # Conjugate gradients from zero never leave the sources' subspace, in which 1' D U = 0.
    return _solve(normalised, sources / root) / root


def poisson_probabilities(graph: sparse.csr_array, labels: Floats) -> Floats:
    potentials = poisson_learning(graph, labels)
    present = _component_shares(graph, labels) > 0
    return softmax(POISSON_SHARPNESS * potentials / (np.abs(potentials).mean() or 1), present)


class Classic:
    def __init__(self, solve: Callable[[sparse.csr_array, Floats], Floats]) -> None:
        self.solve = solve

    def scores(self, features: Features, labels: Labels) -> Scores:
        """A word's scores are its shares of each class's words."""
        if labels.seeds.nnz:
            raise InputError("This method cannot use seed words. Choose 'default', or clear the words' labels.")
        solution = self.solve(features.graph.astype(np.float64), labels.documents.toarray().astype(np.float64))
        documents = with_given(shares(solution.clip(0)), labels.documents)
        words = shares(shares(documents.T @ features.weighted.DF).T)
        return Scores(documents.astype(np.float32), words.astype(np.float32))


Propagation = partial(Classic, label_propagation)
Spreading = partial(Classic, label_spreading)
Poisson = partial(Classic, poisson_probabilities)


def _normalised(graph: sparse.csr_array) -> tuple[sparse.csr_array, Floats]:
    """S, and D^1/2 as a column, with 1 for a document without neighbours."""
    degrees = graph.sum(axis=1)
    root = np.sqrt(np.where(degrees > 0, degrees, 1))
    scaling = sparse.diags_array(1 / root)
    return sparse.csr_array(scaling @ graph @ scaling), root[:, None]


def _solve(normalised: sparse.csr_array, sources: Floats) -> Floats:
    """(I - S) X = sources."""
    system = sparse.eye_array(len(sources), format="csr") - normalised
    return np.column_stack([cg(system, column, rtol=TOLERANCE, atol=1e-12)[0] for column in sources.T])


def _component_shares(graph: sparse.csr_array, labels: Floats) -> Floats:
    """For each document, each class's share of the known labels in its connected component."""
    count, components = connected_components(graph > 0, directed=False)
    totals = np.zeros((count, labels.shape[1]))
    np.add.at(totals, components, labels)
    return shares(totals)[components]
