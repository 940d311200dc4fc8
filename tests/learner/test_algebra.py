import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, special
from sklearn.preprocessing import normalize

from gssl import arrays
from gssl.arrays import unit
from gssl.methods.calibration import fit_weights
from gssl.methods.default.links import through_groups
from gssl.methods.naive_bayes import by_shared_words, log_shares
from gssl.model.typical import typical_places

RANDOM = st.integers(0, 2**32 - 1).map(np.random.default_rng)


@given(RANDOM)
def test_ridge_reaches_the_closed_form(rng):
    left, right = rng.random((20, 4), np.float32), rng.random((20, 3), np.float32)
    targets, weights = rng.random((20, 2), np.float32), rng.random(20, np.float32)
    problem, rows = ([sparse.csr_array(left), right], targets, weights, 0.5), np.hstack([left, right])
    weighted = rows.T * weights
    expected = np.linalg.solve(weighted @ rows + 0.5 * np.eye(7), weighted @ targets)
    np.testing.assert_allclose(np.vstack(arrays.ridge(*problem, 30)), expected, atol=1e-4)
    np.testing.assert_allclose(np.vstack(arrays.exact_ridge(*problem)), expected, atol=1e-4)


@given(RANDOM, st.integers(1, 3))
def test_common_columns_come_first_and_rare_ones_go(rng, least):
    rows = rng.random((6, 12)) * (rng.random((6, 12)) < 0.3)
    found, kept = arrays.common_first(sparse.csr_array(rows), least), rows[:, (rows > 0).sum(axis=0) >= least]
    assert (np.diff(arrays.holders(found)) <= 0).all()
    np.testing.assert_allclose((found @ found.T).toarray(), kept @ kept.T)


@given(RANDOM)
def test_spreading_reaches_the_closed_form(rng):
    graph, start = arrays.shares(rng.random((8, 8))), rng.random((8, 3))
    expected = 0.4 * np.linalg.solve(np.eye(8) - 0.6 * graph, start)
    np.testing.assert_allclose(arrays.spread(sparse.csr_array(graph), start, 0.6, 60), expected)


@given(RANDOM, st.sampled_from([0, 1, 1e4]))
def test_softmax_shares_everything_among_the_allowed_classes(rng, scale):
    scores, allowed = (scale * rng.normal(size=(6, 4))).astype(np.float32), rng.random((6, 4)) < 0.5
    found = arrays.softmax(scores, allowed)
    np.testing.assert_allclose(found.sum(axis=1), allowed.any(axis=1), atol=1e-6)
    assert not found[~allowed].any()
    np.testing.assert_allclose(arrays.softmax(scores), special.softmax(scores, axis=1), atol=1e-6)


def test_the_stack_finds_the_weights_that_made_the_labels():
    rng = np.random.default_rng(0)
    views = rng.normal(size=(3, 6000, 4)).astype(np.float32)
    true_weights = np.array([2, 0, 0.5])
    targets = rng.multinomial(1, special.softmax(np.tensordot(true_weights, views, 1), axis=1))
    np.testing.assert_allclose(fit_weights(views, targets, np.ones(3, np.float32), 1.2), true_weights, atol=0.1)


def test_with_offsets_the_stack_is_blind_to_how_many_labels_each_class_was_given():
    rng = np.random.default_rng(0)
    views = rng.normal(size=(2, 20_000, 2)).astype(np.float32)
    views[1] = [1, -1]  # this view only says that the first class is the larger, which it is not
    truth = rng.multinomial(1, special.softmax(2 * views[0], axis=1))
    drawn = np.concatenate([np.flatnonzero(truth[:, 0])[:5000], np.flatnonzero(truth[:, 1])[:500]])
    fit = (views[:, drawn], truth[drawn], np.array([1, 0.5], np.float32), 1.2)
    assert fit_weights(*fit)[1] > 1
    np.testing.assert_allclose(fit_weights(*fit, np.log([5000, 500], dtype=np.float32)), [2, 0], atol=0.15)


@given(RANDOM)
def test_a_document_alone_in_its_group_learns_nothing_from_it(rng):
    probabilities = arrays.shares(rng.random((5, 3), np.float32))
    scores, linked = through_groups(sparse.csr_array(np.eye(4)[[0, 0, 1, 2, 3]]), probabilities)
    assert linked[:2].any(axis=1).all() and not linked[2:].any()
    np.testing.assert_allclose(scores[2:], 0, atol=1e-6)


@given(st.integers(0, 1000), st.sampled_from([np.float32, np.float64, np.int32]), st.booleans())
def test_unit_rows_are_scikit_learns(seed, dtype, is_sparse):
    rows = (9 * np.random.default_rng(seed).random((6, 5)) * (np.arange(6) > 0)[:, None]).astype(dtype)
    rows = sparse.csr_array(rows) if is_sparse else rows
    assert abs(unit(rows.copy()) - normalize(rows)).max() == 0


@given(RANDOM)
def test_smoothing_the_masses_is_smoothing_the_counts(rng):
    rows, masses = sparse.random_array((9, 20), density=0.3, format="csr", rng=rng), rng.random((9, 3))
    masses[:, 2] = 0
    np.testing.assert_allclose(by_shared_words(rows)(masses), rows @ log_shares(rows.T @ masses), rtol=1e-6)


@given(RANDOM, st.integers(0, 30))
def test_a_typical_word_is_outweighed_by_no_word_that_is_left_out(rng, size):
    columns = rng.integers(-1, 3, size), rng.random(size), rng.integers(9, size=size)
    every, first = typical_places(*columns, size), typical_places(*columns, 2)
    assert {place: number for number in every for place in every[number]} == {
        place: number for place, number in enumerate(columns[0]) if number >= 0
    }
    for number, weights in every.items():
        assert list(first[number].values()) == sorted(weights.values(), reverse=True)[:2]
