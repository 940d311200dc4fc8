"""The parts of the default method, one at a time."""

from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from gssl.arrays import shares
from gssl.methods.calibration import with_doubt
from gssl.methods.default.em import expectation
from gssl.methods.modularity import neighbour_agreement
from gssl.recipe import Recipe

RANDOM = st.integers(0, 2**32 - 1).map(np.random.default_rng)


@given(RANDOM, st.integers(2, 6))
def test_the_expectation_step_gives_the_classes_the_sizes_that_are_asked_for(rng, classes):
    problem = SimpleNamespace(recipe=Recipe(), mass=np.ones(500, np.float32))
    scores = rng.normal(0, 0.5, (500, classes)).astype(np.float32)
    sizes = rng.uniform(1, 4, classes)
    fit = expectation(problem, scores, sizes)
    np.testing.assert_allclose(fit.probabilities.sum(axis=1), 1, rtol=1e-5)
    np.testing.assert_allclose(fit.probabilities.mean(axis=0), shares(sizes), atol=0.01)


@given(RANDOM)
def test_without_sizes_the_class_that_scores_higher_gets_the_higher_prior(rng):
    problem = SimpleNamespace(recipe=Recipe(), mass=np.ones(500, np.float32))
    scores = (rng.normal(0, 0.5, (500, 2)) + np.array([0.3, 0])).astype(np.float32)
    priors = expectation(problem, scores, None).priors
    assert priors[0] > priors[1]


@given(RANDOM)
def test_neighbour_agreement_is_the_share_of_a_classs_edge_weight_that_stays_inside(rng):
    weights = rng.random((12, 12))
    members = np.eye(3)[rng.permutation(12) % 3]
    between = members.T @ weights @ members
    inside, by_chance = neighbour_agreement(sparse.csr_array(weights), members)
    np.testing.assert_allclose(inside, between.diagonal() / between.sum(axis=1), rtol=1e-5)
    np.testing.assert_allclose(by_chance, between.sum(axis=1) / between.sum(), rtol=1e-5)


@given(RANDOM)
def test_doubt_lowers_the_confidence_and_changes_no_label(rng):
    probabilities = shares(rng.random((20, 4)) * (rng.random((20, 4)) < 0.7))
    doubted = with_doubt(probabilities, rng.uniform(0, 0.99, 20))
    assert (doubted.argmax(axis=1) == probabilities.argmax(axis=1)).all()
    assert (doubted.max(axis=1) <= probabilities.max(axis=1) + 1e-6).all()
    assert (doubted.any(axis=1) == probabilities.any(axis=1)).all()
    np.testing.assert_allclose(doubted.sum(axis=1), probabilities.sum(axis=1), atol=1e-6)
