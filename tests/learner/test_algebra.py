import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, special
from sklearn.preprocessing import normalize

from gssl import arrays
from gssl.arrays import unit
from gssl.methods.default import blend
from gssl.methods.default.evidence import by_shared_words, log_shares, through_groups
from gssl.methods.default.ranks import SHARES, ranks
from gssl.methods.default.sizes import _stratified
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


@given(RANDOM, st.integers(1, 200))
def test_each_class_draws_every_size_as_often_as_its_chance_says(rng, count):
    chances = rng.random((5, len(SHARES))) * (rng.random((5, len(SHARES))) < 0.2) * 10.0 ** rng.integers(-30, 1, (5, 1))
    drawn = (_stratified(chances, count, rng)[:, :, None] == SHARES).sum(axis=0)
    assert not drawn[chances == 0].any()
    np.testing.assert_allclose(drawn.cumsum(axis=1), count * arrays.shares(chances).cumsum(axis=1), atol=1)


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
    for axis in (0, None):
        np.testing.assert_allclose(arrays.log_total(900 * scores, axis), special.logsumexp(900 * scores, axis), 1e-5)


def test_the_blend_finds_the_weights_that_made_the_labels():
    rng = np.random.default_rng(0)
    views, made = rng.normal(size=(6000, 4, 3)).astype(np.float32), np.array([2, 0, 0.5])
    targets = rng.multinomial(1, special.softmax(views @ made, axis=1)).astype(np.float32)
    np.testing.assert_allclose(blend.fit_weights(views, targets, np.ones(3, np.float32), 1.2), made, atol=0.1)


def test_the_blend_is_blind_to_how_many_labels_each_class_was_given():
    rng = np.random.default_rng(0)
    views = rng.normal(size=(20_000, 2, 2)).astype(np.float32)
    views[:, :, 1] = [1, -1]  # this view only says that the first class is the larger
    truth = rng.multinomial(1, special.softmax(views @ [2, 1], axis=1)).astype(np.float32)
    drawn = np.concatenate([np.flatnonzero(truth[:, label])[:3000] for label in range(2)])
    fit = (views[drawn], truth[drawn], np.array([1, 0.5], np.float32), 1.2)
    assert blend.fit_weights(*fit)[1] < 0.6
    np.testing.assert_allclose(blend.fit_weights(*fit, views), [2, 1], atol=0.25)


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


@given(RANDOM, st.integers(1, 12))
def test_a_rank_counts_the_higher_scores_and_half_of_the_equal_ones(rng, size):
    scores, reference = rng.integers(6, size=(15, 2)), rng.permutation(15)[:size]
    above = (np.sign(scores[reference] - scores[:, None]) + 1).sum(axis=1) / 2
    np.testing.assert_allclose(special.expit(ranks(scores, reference)), (above + 0.5) / (size + 1), rtol=1e-5)


@given(RANDOM, st.integers(0, 30))
def test_a_typical_word_is_outweighed_by_no_word_that_is_left_out(rng, size):
    columns = rng.integers(-1, 3, size), rng.random(size), rng.integers(9, size=size)
    every, first = typical_places(*columns, size), typical_places(*columns, 2)
    assert {place: number for number in every for place in every[number]} == {
        place: number for place, number in enumerate(columns[0]) if number >= 0
    }
    for number, weights in every.items():
        assert list(first[number].values()) == sorted(weights.values(), reverse=True)[:2]
