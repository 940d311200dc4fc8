"""What the learner derives from a corpus before it sees a label."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from gssl.errors import InputError
from gssl.learn.evidence import Evidence
from gssl.learn.neighbours import nearest
from gssl.text import stop_words

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Terms:
    rows: sparse.csr_array  # documents by terms, Tf-Idf with unit rows
    words: NDArray[np.intp]  # each term's place in Blocks.words
    idf: Floats


def terms(evidence: Evidence, with_stop_words: bool) -> Terms:
    counts, stops = evidence.blocks.DF, stop_words(evidence.settings)
    shared = np.bincount(counts.indices, minlength=counts.shape[1]) >= 2
    topical = shared & np.array([word not in stops for word in evidence.blocks.words], bool)
    if not topical.any():
        raise InputError("The documents share no word other than stop words. Add longer or more texts.")
    kept = np.flatnonzero(shared if with_stop_words else topical)
    weighting = TfidfTransformer(sublinear_tf=True)
    return Terms(sparse.csr_array(weighting.fit_transform(counts[:, kept].astype("f4"))), kept, weighting.idf_)


def _topics(evidence: Evidence) -> Floats:
    if evidence.vectors is not None:
        return normalize(evidence.vectors - evidence.vectors.mean(axis=0))
    x = evidence.derived(terms, False).rows
    return normalize(x @ randomized_svd(x, min(128, *x.shape), n_iter=2, random_state=0)[2].T)


def _graph(evidence: Evidence) -> sparse.csr_array:
    def normalized(near: sparse.csr_array) -> sparse.csr_array:
        near = near + near.T
        scale = sparse.diags_array(np.maximum(near.sum(axis=1), 1e-9) ** -0.5)
        return scale @ near @ scale

    spaces = (evidence.derived(terms, False).rows, topic_vectors(evidence))
    return sparse.csr_array(sum(normalized(nearest(rows, 15)) for rows in spaces) / 2, dtype=np.float32)


def topic_vectors(evidence: Evidence) -> Floats:
    return evidence.derived(_topics)


def graph(evidence: Evidence) -> sparse.csr_array:
    return evidence.derived(_graph)
