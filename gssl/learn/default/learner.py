"""From known labels to scores."""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from gssl.learn.default.structure import Floats, graph, terms
from gssl.learn.evidence import Evidence, Known, Scores

PRIOR = np.array([0.1, 0.1, 0.2, 0.4, 0.9, 0.1])
FOLDS = 3


def standardized(z: Floats) -> Floats:
    z = z - z.mean(axis=1, keepdims=True)
    return z / (z.std() or 1)


def spread(s: sparse.csr_array, z: Floats, share: float, steps: int) -> Floats:
    f = z
    for _ in range(steps):
        f = share * (s @ f) + (1 - share) * z
    return f


def views(evidence: Evidence, y: Floats) -> Floats:
    x, a, s = evidence.derived(terms, False).rows, evidence.derived(terms, True).rows, graph(evidence)
    shown = y.any(axis=1)
    boost = max(1, 0.1 * len(y) / shown.sum())

    def through_words(p: Floats) -> Floats:
        w = normalize(x.T @ np.where(shown[:, None], boost * y, p), "l1", axis=0)
        return standardized(x @ np.log(w + w.mean(axis=1, keepdims=True) / 2 + 0.1 / len(w)))

    ridge, ridge_all = (standardized(Ridge(0.5).fit(r[shown], y[shown]).predict(r)) for r in (x, a))
    z = ridge
    for _ in range(6):
        p = np.where(shown[:, None], y, softmax(3 * standardized(spread(s, z, 0.6, 4)), axis=1))
        z = standardized(x @ normalize(normalize(x.T @ p, axis=0) + 0.3 * normalize(x.T @ y, axis=0), axis=0))
    long, short = normalize(normalize(spread(s, y, 0.85, 20), "l1", axis=0), "l1") ** 4, 0 * y
    long = normalize(long, "l1")
    for _ in range(6):
        long = softmax(3 * standardized(spread(s, through_words(long), 0.5, 3)), axis=1)
        for _ in range(10):
            long = normalize(long * (y.mean(axis=0) / (long.mean(axis=0) + 1e-9) * len(y) / y.sum()) ** 0.7, "l1")
    for _ in range(3):
        short = softmax(3 * through_words(short), axis=1)
    found = [ridge, ridge_all, spread(s, ridge, 0.7, 6), spread(s, z + 0.5 * ridge, 0.6, 4)]
    found += [spread(s, through_words(p), 0.5, 3) for p in (long, short)]
    return np.stack([standardized(view) for view in found], axis=-1)


def propagate(evidence: Evidence, known: Known) -> Scores:
    words, one_hot = evidence.derived(terms, False), np.eye(known.n_classes + 1, known.n_classes, dtype=np.float32)
    rows = np.flatnonzero(known.documents >= 0)
    truth = known.documents[rows]
    y = normalize(one_hot[known.words].T @ evidence.blocks.DF.T, "l1", axis=0).T.astype(np.float32)
    y[rows] = one_hot[truth]

    weights, held_out = PRIOR, None
    if np.bincount(truth, minlength=known.n_classes).min() >= 2:
        folds = np.argsort(np.argsort(truth, kind="stable")) % FOLDS
        hidden = np.zeros((len(rows), known.n_classes, len(PRIOR)))
        for fold in range(FOLDS):
            shown = y.copy()
            shown[rows[folds == fold]] = 0
            hidden[folds == fold] = views(evidence, shown)[rows[folds == fold]]

        def loss(w: Floats) -> float:
            return -(log_softmax(hidden @ w, axis=1) * y[rows]).sum() + 3 * np.square(w - PRIOR).sum()

        weights = minimize(loss, PRIOR, bounds=[(0, None)] * len(PRIOR)).x
        held_out = softmax(hidden @ weights, axis=1).astype(np.float32)

    reached = sparse.csgraph.connected_components(graph(evidence))[1]
    p = softmax(views(evidence, y) @ weights, axis=1).astype(np.float32)
    p *= np.isin(reached, reached[y.any(axis=1)])[:, None]
    p[rows] = y[rows]
    of_words = normalize(normalize(evidence.blocks.DF.T @ p, "l1", axis=0), "l1").astype(np.float32)
    return Scores(p, of_words, held_out, trace=normalize(words.rows.T @ p, "l1", axis=0))
