"""Three classic methods on the documents' neighbour graph W, with degrees D and one-hot known labels Y.

Each solver takes (W, Y), where the row of an unlabelled document is zero. S is D^-1/2 W D^-1/2.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import cg
from scipy.special import softmax

from gssl.errors import InputError
from gssl.learn import default
from gssl.learn.evidence import UNKNOWN, Evidence, Known, Scores

Matrix = NDArray[np.float64]

ALPHA = 0.8
SPREADING_STEPS = 80  # leaves an error of ALPHA ** 80, or 2e-8
TOLERANCE = 1e-7
POISSON_SHARPNESS = 2.0


def label_propagation(graph: sparse.csr_array, labels: Matrix) -> Matrix:
    """Zhu, Ghahramani and Lafferty (2003): F = Y on known rows, and (D - W) F = 0 on the others."""
    free = ~labels.any(axis=1)
    normalised, root = _normalised(graph)
    solution = labels.copy()
    solution[free] = _solve(normalised[free][:, free], (normalised @ (root * labels))[free]) / root[free]
    return solution


def label_spreading(graph: sparse.csr_array, labels: Matrix) -> Matrix:
    """Zhou and others (2004): F = (1 - a) (I - a S)^-1 Y."""
    step, source = ALPHA * _normalised(graph)[0], (1 - ALPHA) * labels
    solution = source
    for _ in range(SPREADING_STEPS):
        solution = step @ solution + source
    return solution


def poisson_learning(graph: sparse.csr_array, labels: Matrix) -> Matrix:
    """Calder and others (2020): (D - W) U = Y - mean(Y) on known rows and 0 on the others, with 1' D U = 0.

    The equation holds within each connected component, so each has its own mean.
    """
    sources = labels - labels.any(axis=1, keepdims=True) * _component_shares(graph, labels)
    normalised, root = _normalised(graph)
    # Conjugate gradients from zero never leave the sources' subspace, in which 1' D U = 0.
    return _solve(normalised, sources / root) / root


def _poisson_probabilities(graph: sparse.csr_array, labels: Matrix) -> Matrix:
    potentials, present = poisson_learning(graph, labels), _component_shares(graph, labels) > 0
    scale = np.abs(potentials).mean() or 1
    return softmax(np.where(present, POISSON_SHARPNESS * potentials / scale, -1e300), axis=1) * present


SOLVERS: dict[str, Callable[[sparse.csr_array, Matrix], Matrix]] = {
    "propagation": label_propagation,
    "spreading": label_spreading,
    "poisson": _poisson_probabilities,
}


def propagate(evidence: Evidence, known: Known, method: str) -> Scores:
    """A word's scores are its shares of each class's words."""
    if (known.words != UNKNOWN).any():
        raise InputError(f"The method {method!r} cannot use seed words. Choose 'default', or clear the words' labels.")
    labels = (known.documents[:, None] == np.arange(known.n_classes)).astype(np.float64)
    graph = sparse.csr_array(default.graph(evidence), dtype=np.float64)
    documents = _shares(SOLVERS[method](graph, labels).clip(0), axis=1)
    documents = np.where(labels.any(axis=1, keepdims=True), labels, documents)
    words = _shares(_shares(evidence.blocks.DF.T @ documents, axis=0), axis=1)
    return Scores(documents.astype(np.float32), words.astype(np.float32))


def _normalised(graph: sparse.csr_array) -> tuple[sparse.csr_array, Matrix]:
    """S, and D^1/2 as a column, with 1 for a document without neighbours."""
    degrees = graph.sum(axis=1)
    root = np.sqrt(np.where(degrees > 0, degrees, 1))
    scaling = sparse.diags_array(1 / root)
    return sparse.csr_array(scaling @ graph @ scaling), root[:, None]


def _solve(normalised: sparse.csr_array, sources: Matrix) -> Matrix:
    """(I - S) X = sources."""
    system = sparse.eye_array(len(sources), format="csr") - normalised
    return np.column_stack([cg(system, column, rtol=TOLERANCE, atol=1e-12)[0] for column in sources.T])


def _component_shares(graph: sparse.csr_array, labels: Matrix) -> Matrix:
    """For each document, each class's share of the known labels in its connected component."""
    count, components = connected_components(graph > 0, directed=False)
    totals = np.zeros((count, labels.shape[1]))
    np.add.at(totals, components, labels)
    return _shares(totals, axis=1)[components]


def _shares(values: Matrix, axis: int) -> Matrix:
    sums = values.sum(axis=axis, keepdims=True)
    return values / np.where(sums > 0, sums, 1)
