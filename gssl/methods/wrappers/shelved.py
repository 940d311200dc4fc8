"""Very many classes. A document has few plausible ones, so like classes share a shelf, which is learned alone.

    p(class | document) = p(shelf | document) * p(class | document, shelf)

The first factor is a softmax of the cosines to the classes' mean documents (Rocchio's classifier), and the second is
the wrapped method's. The shelves are branches of Ward's tree of those means.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import ClusterNode, linkage, to_tree
from scipy.optimize import minimize_scalar
from scipy.spatial.distance import squareform

from gssl.arrays import Floats, Places, row_sums, slices, softmax, unit
from gssl.features import Features
from gssl.methods.base import Labels, Method, Scores, class_numbers
from gssl.methods.examples import examples
from gssl.progress import listening, stage

# Shelves cost accuracy where classes overlap, so they begin only past both of these.
MOST_TOGETHER = 128  # classes
MOST_CELLS = 4_000_000  # documents times classes
SHELF = 50  # classes, at most, once there are several
ROUNDS = 2
CELLS_AT_ONCE = 2_000_000
SHARPNESS = 20  # from cosines to log odds, until held-out labels tell it


@dataclass(frozen=True)
class Shelved:
    """With very many classes, runs the method on each shelf alone. The wrapped method must give held-out scores."""

    method: Method

    def scores(self, features: Features, labels: Labels) -> Scores:
        """Return the method's scores, found shelf by shelf if the classes are too many to learn together."""
        classes = len(labels.named)
        if classes <= MOST_TOGETHER or classes * len(features) <= MOST_CELLS or labels.tags:
            return self.method.scores(features, labels)
        return _by_shelves(self.method, features, labels)


def _by_shelves(method: Method, features: Features, labels: Labels) -> Scores:
    """Each class's mean document sends a document to a shelf, and says how sure that is. `method` divides it there."""
    named = len(labels.named)
    given = labels.given
    truth = class_numbers(labels.documents)
    rows = _rows(features)
    sums = _grown(rows, features, labels)
    shelves = list(_shelves(sums))
    shelf_of = np.empty(named, np.intp)
    for number, classes in enumerate(shelves):
        shelf_of[classes] = number

    hidden = _cosines_while_hidden(rows, features, labels)
    was_hidden = np.count_nonzero(hidden, axis=1) > 0
    is_test = was_hidden & (truth[given] < named)
    sharpness = _sharpness(hidden[is_test], truth[given][is_test])
    held_out = np.pad(_chances(hidden, sharpness), ((0, 0), (0, len(labels.classes) - named)))

    centres = _as_columns(sums)
    found = np.zeros((len(features), len(labels.classes)), np.float32)
    places = np.empty(len(features), np.intp)  # each document's shelf
    on_shelf = sparse.csr_array((np.ones(named, np.float32), (np.arange(named), shelf_of)))
    for batch in slices(len(features), max(1, CELLS_AT_ONCE // named)):
        found[batch, :named] = _chances(rows[batch] @ centres, sharpness)
        places[batch] = (found[batch, :named] @ on_shelf).argmax(axis=1)
    del centres, hidden
    seeds = examples(features, labels).tocsr()[:, :named]
    is_seed = np.diff(seeds.indptr) > 0
    places[is_seed] = shelf_of[seeds[is_seed].argmax(axis=1)]

    is_none = truth == named  # what is none of the classes is so on every shelf
    unfamiliar = np.zeros(len(features), np.float32)
    with stage("Propagating labels", len(shelves)) as advance:
        for number, classes in enumerate(shelves):
            members = np.flatnonzero((places == number) | is_none)
            columns = np.append(classes, range(named, len(labels.classes))).astype(np.intp)
            with listening(None):
                scores = method.scores(features.only(members), labels.only(members).among(columns))
            assert scores.held_out is not None
            is_own = places[members] == number
            _divide(found, members[is_own], columns, scores.documents[is_own])
            is_given = labels.observed[members]
            tried = np.searchsorted(given, members[is_given & is_own])
            _divide(held_out, tried, columns, scores.held_out[is_own[is_given]])
            if scores.unfamiliar is not None:
                unfamiliar[members[is_own]] = scores.unfamiliar[is_own]
            advance(1)
    return Scores(found, held_out=held_out * was_hidden[:, None], unfamiliar=unfamiliar)


def _rows(features: Features) -> sparse.csr_array:
    parts = [features.topical, features.wording]
    parts += [] if features.meanings is None else [sparse.csr_array(features.meanings)]
    return unit(sparse.hstack(parts, "csr"))


def _as_columns(sums: sparse.csr_array) -> Floats:
    """Return the classes' sums as (terms, classes), at unit length."""
    return unit(sums.copy()).T.toarray(order="C")


def _grown(rows: sparse.csr_array, features: Features, labels: Labels) -> sparse.csr_array:
    """Return the (classes, terms) sums of each class's examples and of the documents that are clearly nearest to it."""
    seeds = examples(features, labels).tocsr()[:, : len(labels.named)]
    mass = features.mass * ~labels.observed
    sums = sparse.csr_array(seeds.T @ rows)
    for _ in range(ROUNDS):
        centres = _as_columns(sums)
        nearest = np.empty(len(mass), np.intp)
        leads = np.empty(len(mass), np.float32)
        for batch in slices(len(mass), max(1, CELLS_AT_ONCE // seeds.shape[1])):
            chances = _chances(rows[batch] @ centres, SHARPNESS)
            nearest[batch] = chances.argmax(axis=1)
            leads[batch] = chances.max(axis=1)
        members = sparse.csr_array((mass * leads, (np.arange(len(mass)), nearest)), shape=seeds.shape)
        sums = sparse.csr_array((seeds + members / 2).T @ rows)
    return sums


def _shelves(sums: sparse.csr_array) -> Iterator[Places]:
    """Yield the classes of each shelf: branches of the classes' tree, with small neighbours put together."""
    centres = unit(sums.copy())
    distances = squareform((2 - 2 * (centres @ centres.T).toarray()).clip(0) ** 0.5, checks=False)
    waiting: list[ClusterNode] = [to_tree(linkage(distances, "ward"))]
    shelf: list[int] = []
    while waiting:
        if (branch := waiting.pop()).count > SHELF:
            waiting += [branch.left, branch.right]
            continue
        if len(shelf) + branch.count > SHELF and len(shelf) > 1 and (waiting or branch.count > 1):
            yield np.sort(shelf)
            shelf = []
        shelf += branch.pre_order()
    yield np.sort(shelf)


def _cosines_while_hidden(rows: sparse.csr_array, features: Features, labels: Labels) -> Floats:
    """Return (given documents, classes) cosines to means that were grown without the document, or else zeros."""
    cosines = np.zeros((len(labels.given), len(labels.named)), np.float32)
    for fold in labels.folds(features.recipe.folds):
        centres = _as_columns(_grown(rows, features, labels.without(fold)))
        cosines[np.searchsorted(labels.given, fold)] = rows[fold] @ centres
    return cosines


def _sharpness(cosines: Floats, truth: Places) -> float:
    """Return the factor from cosines to log odds under which the true classes are likeliest, near SHARPNESS."""
    step = max(1, cosines.size // CELLS_AT_ONCE)
    cosines = cosines[::step]
    truth = truth[::step]

    def loss(log: float) -> float:
        own = softmax(np.float32(np.exp(log)) * cosines)[np.arange(len(truth)), truth]
        return float(np.square(log - np.log(SHARPNESS)) - np.log(own + 1e-4).sum())

    return float(np.exp(minimize_scalar(loss, bounds=(1, 5), options={"xatol": 0.05}).x))


def _chances(cosines: Floats, sharpness: float) -> Floats:
    """Turn cosines into probabilities. A document that shares nothing with any class gets zeros."""
    return softmax(np.float32(sharpness) * cosines, np.count_nonzero(cosines, axis=1)[:, None] > 0)


def _divide(chances: Floats, rows: Places, columns: Places, within: Floats) -> None:
    """In place: a shelf's chance is divided as `within` says. What it finds to be none is so beyond the shelf too."""
    on_shelf = row_sums(chances[np.ix_(rows, columns)])
    on_shelf[~chances[rows].any(axis=1)] = 1
    chances[rows] *= row_sums(within)
    chances[np.ix_(rows, columns)] = within * on_shelf
