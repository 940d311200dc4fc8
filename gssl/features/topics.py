"""Topics: the few directions in which documents differ most. `mass` is (documents,), each one's weight."""

import numpy as np
from scipy import sparse

from gssl.arrays import TINY, Floats, presence, scaled, unit
from gssl.progress import stage

ITERATIONS = 3
SPARE_DIMENSIONS = 16  # subspace iteration finds its last directions badly


def leading(rows: sparse.csr_array, mass: Floats, dimensions: int) -> Floats:
    """Return the (documents, dimensions) leading eigenvectors of rows @ rows.T, times their eigenvalues, centred.

    Frequent terms are damped. The diagonal is left out, since a document's likeness to itself says nothing of topics.
    """
    rows = scaled(rows, (mass @ rows + TINY) ** -0.25)
    diagonal = (rows.power(2) @ np.ones(rows.shape[1], np.float32))[:, None]
    root = np.sqrt(mass)[:, None]
    image = rows @ np.random.default_rng(0).standard_normal((rows.shape[1], dimensions + SPARE_DIMENSIONS), np.float32)
    with stage("Finding topics", ITERATIONS) as advance:
        for _ in range(ITERATIONS):  # make an orthonormal basis of the image, and multiply it by the matrix
            image *= root
            lengths, axes = np.linalg.eigh((image.T @ image).astype(np.float64))
            basis = image @ (axes / np.sqrt(np.maximum(lengths, 1e-5 * lengths[-1] + TINY))).astype(np.float32)
            np.multiply(basis, root, out=image)
            image = rows @ (rows.T @ image)
            image -= diagonal / root * basis
            advance(1)
    basis *= root
    values, axes = np.linalg.eigh(basis.T @ image)
    del basis
    return centred(image @ (axes * (values > 0))[:, -dimensions:], mass)


def centred(vectors: Floats, mass: Floats) -> Floats:
    """Turn each row, in place, into its direction from the mean direction, at unit length. Rows of zeros stay."""
    filled = vectors.any(axis=1)
    vectors = unit(vectors)
    vectors -= (mass @ vectors) / (mass @ filled + 1)  # the 1 leaves a direction to texts that are all alike
    vectors[~filled] = 0
    return unit(vectors)


def coherence(rows: sparse.csr_array, topics: Floats, mass: Floats) -> Floats:
    """Return for each term the root of the mean cosine between the topics of two documents that have it."""
    has = presence(rows)
    sums = has.T @ (mass[:, None] * topics)
    selves = mass**2 @ has
    cosines = (np.einsum("ij,ij->i", sums, sums) - selves) / np.maximum((mass @ has) ** 2 - selves, 1e-3)
    return np.sqrt(cosines.clip(0, 1))
