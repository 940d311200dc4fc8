"""The default method's steps, each run on all labels and on folds of them."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import replace
from importlib import import_module
from itertools import cycle, islice
from threading import Lock

import numpy as np
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from gssl.arrays import Floats, Places, shares, total
from gssl.features import Features
from gssl.methods.base import Labels, Scores, class_numbers
from gssl.methods.default.blend import Blend, fit_weights
from gssl.methods.default.cores import core_scores, sweep_cuts
from gssl.methods.default.coverage import Coverage, trust
from gssl.methods.default.likeness import grown_ranks, likeness_ranks
from gssl.methods.default.ranks import places
from gssl.methods.default.run import Run
from gssl.methods.default.sizes import Sizes, survey
from gssl.methods.default.tags import tag_scores
from gssl.methods.default.views import Unsized, blend_of
from gssl.progress import stage

CELLS_AT_ONCE = 100_000_000  # documents times classes, named or not, over all threads
BEGUN_CELLS = 1_000_000  # past this, views that are begun early cost memory, and save no time worth having
SIZE_SAMPLE = 1500  # documents from which the blend reads the classes' sizes


class Default:
    def scores(self, features: Features, labels: Labels) -> Scores:
        if len(labels.classes) < 2 * features.recipe.most_clusters and not labels.tags:
            import_module("sklearn.cluster")  # before the limit is set, or its threads would escape it
        with threadpool_limits(1):  # the threads are ours, and no result depends on their number
            return self._scores(features, labels)

    def _scores(self, features: Features, labels: Labels) -> Scores:
        _ = features.wording, features.smooth_topics, features.components, features.sample  # once, not in each thread
        recipe, turn = features.recipe, Lock()
        folds = labels.folds(recipe.tag_folds if labels.tags else recipe.folds)

        def on_round() -> None:
            with turn:
                advance(1)

        widest = len(features) * (len(labels.classes) + recipe.most_unnamed)
        threads = max(1, min(cpu_count(), CELLS_AT_ONCE // widest))
        rounds = 1 if labels.tags else recipe.open_rounds + sum(recipe.rounds) * (len(labels.classes) > 1)
        with stage("Propagating labels", rounds * (len(folds) + 1)) as advance, ThreadPoolExecutor(threads) as pool:
            runs = list(pool.map(lambda known: Run(features, known, on_round), [*map(labels.without, folds), labels]))
            return tag_scores(runs, folds, pool) if labels.tags else Runs(runs, folds, pool).scores()


class Runs:
    """One run for each fold, with that fold's labels hidden, and a last one with all labels."""

    def __init__(self, runs: list[Run], folds: list[Places], pool: Executor) -> None:
        self.runs, self.whole, self.folds, self.pool = runs, runs[-1], folds, pool
        self.features, self.recipe, self.labels = self.whole.features, self.whole.recipe, self.whole.labels
        self.hidden = np.concatenate([np.array([], np.intp), *folds])
        self.truth = class_numbers(self.labels.documents)[self.hidden]
        self.begun: dict[Run, Future[Unsized]] = {}
        _ = self.features.gist  # once, not in each thread

    def scores(self) -> Scores:
        likeness = list(self.pool.map(likeness_ranks, self.runs))
        ranks = places(self.while_hidden(likeness))
        self.begin_views(self.whole)
        sizes = survey(self.labels, self.whole.examples, ranks, self.truth, self.grown_ranks, self.recipe)
        core_ranks, hidden_core_ranks = self.core_ranks(likeness, sizes)
        del likeness  # before the views, which need the most memory
        self.begin_views(self.runs[0])
        cuts = sweep_cuts(self.features.graph, places(core_ranks).ravel())
        coverage = Coverage.of(sizes, places(hidden_core_ranks).ravel(), self.truth, cuts, self.recipe)

        plain, hidden_plain = self.among_classes(coverage.sizes)
        corpus, hidden = coverage.split(plain, core_ranks), coverage.split(hidden_plain, hidden_core_ranks)
        share = sizes.worth.max() * trust(hidden, self.truth, corpus.only(self.whole.reference), self.recipe)
        held_out = np.zeros((len(self.labels.given), len(self.labels.classes)), np.float32)
        held_out[np.searchsorted(self.labels.given, self.hidden)] = hidden.mixed(share)
        return Scores(corpus.mixed(share), held_out=held_out)

    def begin_views(self, run: Run) -> None:
        """Work for a second core, during a step that takes only one."""
        classes = len(self.labels.classes)
        if classes > 1 and len(self.features) * classes <= BEGUN_CELLS and run not in self.begun:
            self.begun[run] = self.pool.submit(Unsized.of, run)

    def blend(self, run: Run, sizes: Sizes) -> Blend:
        return blend_of(run, sizes, self.begun.pop(run).result() if run in self.begun else Unsized.of(run))

    def while_hidden(self, by_run: Sequence[Floats]) -> Floats:
        """The rows of the `hidden` documents, each from the run in which it was hidden."""
        return np.concatenate([by_run[0][:0], *(rows[fold] for rows, fold in zip(by_run, self.folds, strict=False))])

    def grown_ranks(self) -> Places:
        return places(self.while_hidden(list(self.pool.map(grown_ranks, self.runs[:-1]))))

    def core_ranks(self, likeness: list[Floats], sizes: Sizes) -> tuple[Floats, Floats]:
        """Of all documents, and of the hidden ones. The folds try smaller and larger cores, as sizes are unsure."""
        scales, cores = [*islice(cycle(self.recipe.core_scales), len(self.folds)), 1], sizes.typical(sizes.cores)
        scores = list(self.pool.map(core_scores, self.runs, likeness, [scale * cores for scale in scales]))
        by_run = [run.ranked(found) for run, found in zip(self.runs, scores, strict=True)]
        return self.whole.ranked(scores[-1] + total(scores) / len(scores)), self.while_hidden(by_run)

    def among_classes(self, sizes: Sizes) -> tuple[Floats, Floats]:
        """The probabilities if some class fits: of all documents, and of the hidden ones."""
        if len(self.labels.classes) == 1:
            allowed = [run.allowed.astype(np.float32) for run in self.runs]
            return allowed[-1], self.while_hidden(allowed)

        # While labels are few, one more can turn the rounds around. The runs that lack some labels steady the result.
        steadying = self.recipe.steadying * (1 - float(sizes.worth.max()))

        def hidden_part(run: Run, fold: Places) -> tuple[Blend, Floats | float]:
            blend = self.blend(run, sizes)
            return blend.only(fold), steadying and blend.probabilities(blend.prior)

        waiting = self.pool.submit(self.blend, self.whole, sizes)
        by_fold, whole = list(self.pool.map(hidden_part, self.runs, self.folds)), waiting.result()
        if not by_fold:
            found = whole.probabilities(whole.prior)
            return found, found[:0]
        parts, by_prior = zip(*by_fold, strict=True)
        whole = replace(whole, mix=np.mean([blend.mix for blend in (*parts, whole)], axis=0))
        found, *hidden = self.weighed([whole, *parts], self.recipe.pull / sizes.worth.max())
        return shares((1 - steadying) * found + steadying * sum(by_prior) / len(parts)), np.concatenate(hidden)

    def weighed(self, blends: list[Blend], pull: float) -> Iterator[Floats]:
        """The probabilities by the whole run's blend, and then by each fold's.

        A fold's weights come from the other folds, or the estimate of accuracy would flatter.
        """
        whole, *parts = blends
        reached = np.flatnonzero(whole.allowed.any(axis=1))
        corpus = whole.only(np.random.default_rng(0).permutation(reached)[:SIZE_SAMPLE]).stacked()
        for blend in blends:
            weights = blend.prior
            if others := [(fold, part) for fold, part in zip(self.folds, parts, strict=True) if part is not blend]:
                targets = np.vstack([self.labels.documents[fold].toarray() * part.allowed for fold, part in others])
                stacked, usable = np.concatenate([part.stacked() for _, part in others]), targets.any(axis=1)
                weights = fit_weights(stacked[usable], targets[usable].astype(np.float32), weights, pull, corpus)
            yield blend.probabilities(weights)
