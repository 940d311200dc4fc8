import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.preprocessing import normalize

from gssl.features import neighbours
from gssl.features.neighbours import MIN_COSINE, nearest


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


@pytest.fixture
def approximate(monkeypatch):
    monkeypatch.setattr(neighbours, "MAX_EXACT_ROWS", 0)


def clustered(form, n=2000):
    """Rows of 12 columns, 8 of them from their cluster's 20."""
    rng = np.random.default_rng(0)
    columns = np.hstack(
        [20 * rng.integers(10, size=(n, 1)) + rng.integers(20, size=(n, 8)), rng.integers(201, size=(n, 4))]
    )
    rows = np.zeros((n, 201), np.float32)
    np.put_along_axis(rows, columns, rng.random(columns.shape) + 0.5, axis=1)
    return form(normalize(rows))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_the_approximate_search_finds_nearly_as_close_rows_on_any_number_of_cores(form, monkeypatch):
    rows = clustered(form)
    exact = nearest(rows, 10)
    monkeypatch.setattr(neighbours, "MAX_EXACT_ROWS", 0)
    found = []
    for cores in (1, 3):
        monkeypatch.setattr("gssl.features.exact.cpu_count", lambda cores=cores: cores)
        found.append(nearest(rows, 10))
    assert (found[0] != found[1]).nnz == 0
    assert found[0].sum() > 0.97 * exact.sum()


@settings(max_examples=20, deadline=None)
@given(st.integers(2, 200), st.integers(1, 40), st.integers(1, 20), st.sampled_from([0.01, 0.1, 1]), st.booleans())
def test_approximate_neighbours_are_other_rows_with_their_true_cosines(n, width, k, density, dense):
    rows = normalize(sparse.random_array((n, width), density=density, format="csr", dtype=np.float32, rng=n))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(neighbours, "MAX_EXACT_ROWS", 0)
        found = nearest(rows.toarray() if dense else rows, k).toarray()
    cosines = (rows @ rows.T).toarray()
    np.fill_diagonal(cosines, 0)
    np.testing.assert_allclose(found[found > 0], cosines[found > 0], atol=1e-5)
    assert (found > 0).sum(axis=1).max() <= k


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_copies_and_zero_rows_do_not_upset_the_approximate_search(form, approximate):
    rows = clustered(np.asarray, 1500)
    rows[:700], rows[700:900] = rows[0], 0
    found = nearest(form(rows), 5)
    counts = np.diff(found.indptr)
    assert found[:700].data == pytest.approx(1, abs=1e-5)
    assert set(counts[:700]) == set(counts[900:]) == {5}
    assert set(counts[700:900]) == {0}
