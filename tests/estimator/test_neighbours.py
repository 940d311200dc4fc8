import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.preprocessing import normalize

from gssl.learn.neighbours import MIN_COSINE, nearest


def assert_nearest(rows, k):
    dense = rows.toarray() if sparse.issparse(rows) else rows
    cosines = dense @ dense.T
    np.fill_diagonal(cosines, 0)
    cosines[cosines <= MIN_COSINE] = 0
    found = nearest(rows, k).toarray()
    np.testing.assert_allclose(found[found > 0], cosines[found > 0], atol=1e-5)
    np.testing.assert_allclose(np.sort(found)[:, -k:], np.sort(cosines)[:, -k:], atol=2 * MIN_COSINE)
    assert (found > 0).sum(axis=1).max() <= k


@settings(max_examples=30, deadline=None)
@given(st.integers(1, 400), st.integers(1, 60), st.integers(1, 20), st.sampled_from([0.02, 0.1, 1]), st.booleans())
def test_the_exact_search_finds_the_largest_cosines(n, width, k, density, dense):
    rows = normalize(sparse.random_array((n, width), density=density, format="csr", dtype=np.float32, rng=n))
    assert_nearest(rows.toarray() if dense else rows, k)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_rows_searched_in_several_blocks(form):
    rows = sparse.random_array((1800, 200), density=0.065, dtype=np.float32, rng=0).toarray()
    assert_nearest(form(normalize(rows)), 7)


def test_zero_and_opposite_rows_have_no_neighbours():
    rows = np.array([[1, 0], [1, 0], [0, 0], [-1, 0]], np.float32)
    assert nearest(rows, 3).todok().keys() == {(0, 1), (1, 0)}
