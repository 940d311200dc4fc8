"""From known labels to scores: run the views on all labels and on folds of them, then blend."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from threading import Lock

import numpy as np
from joblib import cpu_count
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from gssl.learn.default import blend, sampling
from gssl.learn.default.algebra import TINY, Floats, Mask, presence, row_sums, shares, softmax
from gssl.learn.default.examples import examples
from gssl.learn.default.groups import through_groups
from gssl.learn.default.views import ROUNDS, Spaces, Views
from gssl.learn.evidence import UNKNOWN, Evidence, Known, Scores
from gssl.progress import stage

FOLDS = 3
MAX_CELLS = 25_000_000  # documents times classes in one run of the views
MAX_HELD_OUT_CELLS = 2_000_000
SIZE_SAMPLE = 1500  # documents from which the blend reads the classes' sizes


@dataclass(frozen=True)
class Run:
    """The views' scores for some documents."""

    views: dict[str, Floats]
    allowed: Mask
    prior: Floats  # the views' weights before any label is held out
    offsets: Floats

    def only(self, documents: NDArray[np.intp]) -> "Run":
        views = {name: view[documents] for name, view in self.views.items()}
        return replace(self, views=views, allowed=self.allowed[documents])

    def stacked(self) -> Floats:
        return np.stack(list(self.views.values()), axis=-1)

    def probabilities(self, weights: Floats) -> Floats:
        return softmax(blend.blended(self.views, weights) + self.offsets, self.allowed)


def propagate(evidence: Evidence, known: Known) -> Scores:
    """Calibrated class probabilities for every document and word that a label reaches."""
    with threadpool_limits(1):  # the threads are ours, and no result depends on their number
        if len(known.documents) * known.n_classes <= MAX_CELLS:
            documents, held_out = _learn(evidence, known)
        else:
            documents, held_out = sampling.learn_on_sample(evidence, known, _learn, MAX_CELLS // known.n_classes)
    return Scores(_with_given(documents, known.documents), _word_scores(evidence, known, documents), held_out)


def _learn(evidence: Evidence, known: Known) -> tuple[Floats, Floats]:
    """The probabilities of all documents, and of the known ones with their labels hidden."""
    folds = _folds(known)
    whole, *parts = _runs(evidence, known, folds)
    given = np.flatnonzero(known.documents != UNKNOWN)
    held_out = np.zeros((len(given), known.n_classes), np.float32)
    reached = np.flatnonzero(whole.allowed.any(axis=1))
    corpus = whole.only(np.random.default_rng(0).permutation(reached)[:SIZE_SAMPLE]).stacked()

    def weights(chosen: list[int], prior: Floats) -> Floats:
        if not chosen:
            return prior
        truth = known.documents[np.concatenate([folds[i] for i in chosen])]
        targets = (truth[:, None] == np.arange(known.n_classes)) & np.concatenate([parts[i].allowed for i in chosen])
        usable = targets.any(axis=1)
        views = np.concatenate([parts[i].stacked() for i in chosen])
        return blend.fit_weights(views[usable], targets[usable].astype(np.float32), prior, corpus)

    every = list(range(len(folds)))
    for i, (fold, part) in enumerate(zip(folds, parts, strict=True)):
        # The weights come from the other folds, or the estimate of accuracy would flatter.
        held_out[np.searchsorted(given, fold)] = part.probabilities(weights(every[:i] + every[i + 1 :], part.prior))
    return whole.probabilities(weights(every, whole.prior)), held_out


def _folds(known: Known) -> list[NDArray[np.intp]]:
    """The labelled documents to hide in turn. A class's only example is never hidden."""
    given = np.flatnonzero(known.documents != UNKNOWN)
    sizes = np.bincount(known.documents[given], minlength=known.n_classes)
    sizes[known.words[known.words != UNKNOWN]] += 1
    given = np.random.default_rng(0).permutation(given[sizes[known.documents[given]] > 1])
    given = given[: MAX_HELD_OUT_CELLS // known.n_classes]
    # Classes in the order of their first documents, so that their names do not decide the folds.
    _, first, places = np.unique(known.documents[given], return_index=True, return_inverse=True)
    given = given[np.argsort(first[places], kind="stable")]
    return [given[i::FOLDS] for i in range(min(FOLDS, len(given)))]


def _runs(evidence: Evidence, known: Known, folds: list[NDArray[np.intp]]) -> list[Run]:
    """A run with every label, then for each fold the scores of its documents from a run without their labels."""
    spaces, lock = Spaces.of(evidence), Lock()

    def on_round() -> None:
        with lock:
            advance(1)

    def run(hidden: NDArray[np.intp]) -> Run:
        found = _run(evidence, known, Views(spaces, examples(evidence, known, hidden), on_round))
        return found.only(hidden) if len(hidden) else found

    threads = max(1, min(cpu_count(), 2 * MAX_CELLS // (len(known.documents) * known.n_classes)))
    with stage("Propagating labels", ROUNDS * (len(folds) + 1)) as advance, ThreadPoolExecutor(threads) as pool:
        *parts, whole = pool.map(run, [*folds, np.array([], np.intp)])  # last, as it holds the most memory
    return [whole, *parts]


def _run(evidence: Evidence, known: Known, source: Views) -> Run:
    views, allowed = source.all(), source.allowed
    even = blend.evenness(source.spaces.S, views["even rounds"], views["free rounds"])
    if evidence.groups:
        by_text = softmax(blend.blended(views, blend.prior_weights(views, even)), allowed)
        by_text[source.examples.given] = known.documents[source.examples.given, None] == np.arange(known.n_classes)
        for column, members in evidence.groups.items():
            views[f"link {column}"], linked = through_groups(members, by_text)
            allowed = allowed | linked
    return Run(views, allowed, blend.prior_weights(views, even), blend.offsets(source.examples.sizes()))


def _word_scores(evidence: Evidence, known: Known, documents: Floats) -> Floats:
    """The classes of a word's documents, as if all classes were of one size, and with one undecided document more."""
    counts = presence(evidence.blocks.DF).T @ documents
    seen = row_sums(counts)
    counts /= documents.sum(axis=0) + TINY
    counts = shares(counts)
    counts *= seen / (seen + 1)
    counts += (seen > 0) / (seen + 1) / known.n_classes
    return _with_given(counts, known.words)


def _with_given(probabilities: Floats, labels: NDArray[np.int64]) -> Floats:
    given = np.flatnonzero(labels != UNKNOWN)
    probabilities[given] = 0
    probabilities[given, labels[given]] = 1
    return probabilities
