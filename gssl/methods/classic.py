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
    """Return the harmonic scores F (documents, classes) of Zhu, Ghahramani and Lafferty (2003).

        F = Y on the labelled rows, and (D - W) F = 0 on the others

    W is the `graph` (documents, documents), D its degrees, and Y the one-hot `labels`, with zero rows for the
    unlabelled.
    """
    unlabelled = ~labels.any(axis=1)
    normalised, root_degrees = _normalised(graph)
    solution = labels.copy()
    solution[unlabelled] = (
        _solve(normalised[unlabelled][:, unlabelled], (normalised @ (root_degrees * labels))[unlabelled])
        / root_degrees[unlabelled]
    )
    return solution


def label_spreading(graph: sparse.csr_array, labels: Floats) -> Floats:
    """Return the scores F (documents, classes) of label spreading (Zhou and others, 2004).

        F = (1 - ALPHA) (I - ALPHA D^-1/2 W D^-1/2)^-1 Y

    W is the `graph`, D its degrees, and Y the one-hot `labels`. F is found by iteration.
    """
    return spread(_normalised(graph)[0], labels, ALPHA, SPREADING_STEPS)


def poisson_learning(graph: sparse.csr_array, labels: Floats) -> Floats:
    """Return the potentials U (documents, classes) of Poisson learning (Calder and others, 2020).

        (D - W) U = Y - mean(Y) on the labelled rows and 0 on the others, with 1' D U = 0

    W is the `graph`, D its degrees, and Y the one-hot `labels`. The equation holds within each connected component, so
    each has its own mean.
    """
    sources = labels - labels.any(axis=1, keepdims=True) * _component_shares(graph, labels)
    normalised, root_degrees = _normalised(graph)
    # Conjugate gradients from zero never leave the sources' subspace, in which 1' D U = 0.
    return _solve(normalised, sources / root_degrees) / root_degrees


def poisson_probabilities(graph: sparse.csr_array, labels: Floats) -> Floats:
    """Return a softmax of the potentials of `poisson_learning`, with the shape (documents, classes).

    A document can get only the classes that have a label in its connected component.
    """
    potentials = poisson_learning(graph, labels)
    present = _component_shares(graph, labels) > 0
    return softmax(POISSON_SHARPNESS * potentials / (np.abs(potentials).mean() or 1), present)


class Classic:
    """A method that runs `solve`, one of this module's solvers, on the documents' neighbour graph."""

    def __init__(self, solve: Callable[[sparse.csr_array, Floats], Floats]) -> None:
        self.solve = solve

    def scores(self, features: Features, labels: Labels) -> Scores:
        """Return each document's solution scaled to sum to 1, and score each word by its share of each class's words.

        Seed words are refused.
        """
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
    """Solve (I - S) X = sources for X by conjugate gradients, a column at a time. S is `normalised`."""
    system = sparse.eye_array(len(sources), format="csr") - normalised
    return np.column_stack([cg(system, column, rtol=TOLERANCE, atol=1e-12)[0] for column in sources.T])


def _component_shares(graph: sparse.csr_array, labels: Floats) -> Floats:
    """For each document, each class's share of the known labels in its connected component."""
    count, components = connected_components(graph > 0, directed=False)
    totals = np.zeros((count, labels.shape[1]))
    np.add.at(totals, components, labels)
    return shares(totals)[components]
