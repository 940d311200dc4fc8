import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from gssl import GraphClassifier
from gssl.errors import InputError
from gssl.features import Features
from gssl.methods import classic
from gssl.text import TextSettings


@st.composite
def connected_graphs(draw):
    """A dense weight matrix, and one-hot labels on its first rows."""
    n, classes = draw(st.integers(6, 40)), draw(st.integers(2, 4))
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    weights = np.triu(rng.random((n, n)) * (rng.random((n, n)) < 0.15), 1) + np.eye(n, k=1) / 2
    labels = np.zeros((n, classes))
    labels[np.arange(classes + 2), np.arange(classes + 2) % classes] = 1
    return weights + weights.T, labels


def harmonic(weights, labels):
    laplacian, free = np.diag(weights.sum(axis=1)) - weights, ~labels.any(axis=1)
    solution = labels.copy()
    solution[free] = np.linalg.solve(laplacian[np.ix_(free, free)], weights[free] @ labels)
    return solution


def spread(weights, labels):
    root = np.sqrt(weights.sum(axis=1))
    system = np.eye(len(weights)) - classic.ALPHA * weights / np.outer(root, root)
    return (1 - classic.ALPHA) * np.linalg.solve(system, labels)


def poisson(weights, labels):
    degrees, known = weights.sum(axis=1), labels.any(axis=1)
    sources = labels - np.outer(known, labels[known].mean(axis=0))
    solution = np.linalg.pinv(np.diag(degrees) - weights, rcond=1e-10) @ sources
    return solution - degrees @ solution / degrees.sum()


PAIRS = [(classic.label_propagation, harmonic), (classic.label_spreading, spread), (classic.poisson_learning, poisson)]


@pytest.mark.parametrize(("solver", "closed_form"), PAIRS)
@settings(max_examples=20, deadline=None)
@given(connected_graphs(), connected_graphs())
def test_each_solver_equals_its_closed_form_in_every_component(solver, closed_form, first, second):
    (weights, labels), stranded = first, second[0]
    graph = sparse.csr_array(sparse.block_diag([weights, stranded, np.zeros((1, 1))]))
    solution = solver(graph, np.pad(labels, ((0, len(stranded) + 1), (0, 0))))
    np.testing.assert_allclose(solution[: len(weights)], closed_form(weights, labels), atol=1e-5)
    assert not solution[len(weights) :].any()


@pytest.mark.parametrize(
    ("method", "closed_form"), [("propagation", harmonic), ("spreading", spread), ("poisson", poisson)]
)
def test_the_estimator_runs_the_named_method_on_the_neighbour_graph(method, closed_form, topics):
    texts, truth = topics(3, 20, own=0.4)
    weights = Features.from_texts(texts, TextSettings()).graph.toarray().astype(float)
    expected = closed_form(weights, np.pad(np.eye(3)[truth[:6]], ((0, 54), (0, 0))))[6:]
    model = GraphClassifier(method=method).fit(texts, truth[:6] + [None] * 54)
    assert model.transduction_[6:].tolist() == expected.argmax(axis=1).tolist()
    if method != "poisson":
        np.testing.assert_allclose(model.label_distributions_[6:], expected / expected.sum(axis=1)[:, None], atol=1e-5)


def test_poisson_learning_gives_a_component_with_one_class_that_class():
    pair = np.array([[0, 1.0], [1, 0]])
    labels = np.array([[1.0, 0], [0, 0], [0, 1], [0, 0]])
    probabilities = classic.poisson_probabilities(sparse.csr_array(sparse.block_diag([pair, pair])), labels)
    assert probabilities.tolist() == [[1, 0], [1, 0], [0, 1], [0, 1]]


def test_seed_words_are_refused_and_not_ignored(three):
    texts, _, labels = three
    with pytest.raises(InputError, match="cannot use seed words"):
        GraphClassifier(method="spreading", seed_words={"c0w1": "a"}).fit(texts, labels)
