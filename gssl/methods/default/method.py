"""Run the views on all labels and on folds of them, then blend."""

from concurrent.futures import ThreadPoolExecutor
from threading import Lock

import numpy as np
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from gssl.arrays import Floats, Places
from gssl.features import Features
from gssl.methods.base import Labels, Scores
from gssl.methods.default.blend import Blend, fit_weights
from gssl.methods.default.views import Views
from gssl.progress import stage

CELLS_AT_ONCE = 50_000_000  # documents times classes, over all threads
SIZE_SAMPLE = 1500  # documents from which the blend reads the classes' sizes


class Default:
    @threadpool_limits.wrap(1)  # the threads are ours, and no result depends on their number
    def scores(self, features: Features, labels: Labels) -> Scores:
        folds = labels.folds(features.recipe.folds)
        *parts, whole = blends(features, labels, folds)
        reached = np.flatnonzero(whole.allowed.any(axis=1))
        corpus = whole.only(np.random.default_rng(0).permutation(reached)[:SIZE_SAMPLE]).stacked()

        def probabilities(blend: Blend) -> Floats:
            """A fold's weights come from the other folds, or the estimate of accuracy would flatter."""
            others = [(fold, part) for fold, part in zip(folds, parts, strict=True) if part is not blend]
            if not others:
                return blend.probabilities(blend.prior)
            targets = np.concatenate([labels.documents[fold].toarray() * part.allowed for fold, part in others])
            views, usable = np.concatenate([part.stacked() for _, part in others]), targets.any(axis=1)
            targets = targets[usable].astype(np.float32)
            return blend.probabilities(fit_weights(views[usable], targets, blend.prior, features.recipe.pull, corpus))

        held_out = np.zeros((len(labels.given), len(labels.classes)), np.float32)
        for fold, part in zip(folds, parts, strict=True):
            held_out[np.searchsorted(labels.given, fold)] = probabilities(part)
        return Scores(probabilities(whole), held_out=held_out)


def blends(features: Features, labels: Labels, folds: list[Places]) -> list[Blend]:
    """For each fold, the views of its documents while their labels are hidden. Last, those from all labels."""
    _ = features.wording, features.smooth_topics, features.components  # once, and not in each thread
    turn = Lock()

    def on_round() -> None:
        with turn:
            advance(1)

    def run(hidden: Places) -> Blend:
        blend = Views(features, labels.without(hidden), on_round).blend()
        return blend.only(hidden) if len(hidden) else blend

    threads = max(1, min(cpu_count(), CELLS_AT_ONCE // (len(features) * len(labels.classes))))
    rounds = sum(features.recipe.rounds) * (len(folds) + 1)
    with stage("Propagating labels", rounds) as advance, ThreadPoolExecutor(threads) as pool:
        return list(pool.map(run, [*folds, np.array([], np.intp)]))
