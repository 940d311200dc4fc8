"""What the default method loses without each of its views and numbers, in points of macro-F1.

python benchmarks/ablation.py --corpora DIR
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from draws import draw, learn, load, parser, seeds
from habits import Habit, at_random, bulk_of_hits, clear, first_rows, keyword_hits, shaped_corpus
from joblib import Parallel, delayed
from open_tasks import AS_IT_IS, FALLING, OTHER, PARTIAL, RARE

from gssl import NONE
from gssl.arrays import Mask
from gssl.features import Features
from gssl.methods.default import method, views
from gssl.methods.default.problem import Problem
from gssl.recipe import Recipe
from gssl.trust.evaluation import evaluate


def one_each(features: Features, truth: np.ndarray, rng: np.random.Generator) -> Mask:
    return draw(truth, 1, rng)


def hundred_each(features: Features, truth: np.ndarray, rng: np.random.Generator) -> Mask:
    return draw(truth, 100, rng)


def six_hundred_rows(features: Features, truth: np.ndarray, rng: np.random.Generator) -> Mask:
    return np.arange(len(truth)) < 600


class Task(NamedTuple):
    corpus: str
    habit: Habit = at_random
    shape: str = AS_IT_IS
    has_typo: bool = False  # whether one more document gets a class of its own

    def __str__(self) -> str:
        parts = [self.corpus, self.habit.__name__.replace("_", " ")]
        parts += [self.shape] if self.shape != AS_IT_IS else []
        parts += ["a typo"] if self.has_typo else []
        return ", ".join(parts)


GROUPS = {
    "random": [
        Task("agnews", one_each),
        Task("20ng-train", one_each),
        Task("r8-words"),
        Task("webkb"),
        Task("webkb", hundred_each),
        Task("trec"),
        Task("sst2", hundred_each),
        Task("sms", has_typo=True),
    ],
    "habits": [
        Task("agnews", keyword_hits),
        Task("20ng-train", keyword_hits),
        Task("banking77", keyword_hits),
        Task("r8-words", clear),
        Task("agnews", bulk_of_hits),
        Task("r8-words", first_rows),
        Task("sms", six_hundred_rows),
    ],
    "open": [
        Task("20ng-train", shape=FALLING),
        Task("20ng-train", shape=OTHER),
        Task("banking77", clear, OTHER),
        Task("agnews", keyword_hits, RARE),
        Task("agnews", shape=PARTIAL),
        Task("20ng-train", shape=PARTIAL),
    ],
    "others": [
        Task(corpus, habit) for corpus in ("app-reviews", "injuries", "cora") for habit in (keyword_hits, first_rows)
    ],
}
VIEWS = ["even EM", "ridge regression", "free EM", "wording EM", "walk", "wording regression"]  # in their order
USUAL = Recipe()
RECIPES = {
    "`folds` = 0": Recipe(folds=0),
    "`topic_weight` = 0": Recipe(topic_weight=0),
    "`walk_steps` = 2": Recipe(walk_steps=2),
    "`ridge_penalty` = 0.01": Recipe(ridge_penalty=0.01),
    "`rounds` = 5": Recipe(rounds=5),
    "`even_rounds` = 2": Recipe(even_rounds=2),
    "`sharpness` = 1": Recipe(sharpness=1),
    "`size_power` = 0": Recipe(size_power=0),
    "`minor_weight` = `main_weight`": Recipe(minor_weight=USUAL.main_weight),
    "`even_cut_cost` = 0": Recipe(even_cut_cost=0),
    "`even_odds` = 0": Recipe(even_odds=0),
    "`weight_penalty` = 0": Recipe(weight_penalty=0),
    "`ease_power` = 0": Recipe(ease_power=0),
    "counts of labels ignored": Recipe(quota_dispersion=np.inf),
    "`bias_power` = 0": Recipe(bias_power=0),
    "`quota_dispersion` = 0": Recipe(quota_dispersion=0),
    "no label is a slip": Recipe(slip_odds=-1000),
    "`broad_odds` = 0": Recipe(broad_odds=0),
    "`coherence_noise` = 0": Recipe(coherence_noise=0),
    "`coherence_spread` = 0": Recipe(coherence_spread=0),
    "`graph_weight` = 0": Recipe(graph_weight=0),
    "`partial_power` = 0": Recipe(partial_power=0),
    "`example_worth` = 0": Recipe(example_worth=0),
    "`broad_worth` = 10,000": Recipe(broad_worth=10_000),
    "`broad_fading` = 0": Recipe(broad_fading=0),
    "`likeness_slope` = 0": Recipe(likeness_slope=0),
    "terms not weighed by relevance": Recipe(least_relevance=1000),
}


def without_view(number: int) -> AbstractContextManager:
    def other_views(problem: Problem) -> views.Views:
        found = views.views_of(problem)
        found.scores[number] = 0
        return replace(found, prior_weights=found.prior_weights * (np.arange(len(found.scores)) != number) + 1e-6)

    return patch.object(method, "views_of", other_views)


def changes(features: Features) -> Iterator[AbstractContextManager]:
    """Yield each row's change. A recipe is swapped in place, so that the features need not be computed again."""
    yield from map(without_view, range(len(VIEWS)))
    for recipe in RECIPES.values():
        yield patch.dict(vars(features), recipe=recipe)


def scores(folder: Path, task: Task, seed: int) -> list[float]:
    """Return the macro-F1 of the whole method, and then under each change."""
    rng = np.random.default_rng(seed)
    features, truth = shaped_corpus(*load(folder, task.corpus), task.shape, seed)
    known = task.habit(features, truth, rng) & (truth != NONE)
    given = np.where(known, truth, None)
    if task.has_typo:
        given[rng.choice(np.flatnonzero(~known))] = "a typo"

    def score() -> float:
        model = learn(features, given.tolist(), partial=task.shape == PARTIAL)
        guesses = np.array([label or NONE for label in model.documents.labels], object)
        return 100 * evaluate(truth[~known].tolist(), guesses[~known].tolist()).macro_f1

    found = [score()]
    for change in changes(features):
        with change:
            found.append(score())
    return found


def main() -> None:
    args = parser(__doc__, draws=2).parse_args()
    tasks = [task for group in GROUPS.values() for task in group]
    runs = Parallel(n_jobs=-1)(delayed(scores)(args.corpora, task, seed) for task in tasks for seed in seeds(args))
    whole, *changed = np.reshape(runs, (len(tasks), args.draws, -1)).mean(axis=1).T
    ends = np.cumsum([len(group) for group in GROUPS.values()])[:-1]

    print(f"| change | {' | '.join(GROUPS)} | largest loss |\n" + "| --- " * (len(GROUPS) + 2) + "|")
    print(f"| none | {' | '.join(f'{group.mean():.1f}' for group in np.split(whole, ends))} | |")
    for name, found in zip([*(f"no {view}" for view in VIEWS), *RECIPES], changed, strict=True):
        gains = found - whole
        means = " | ".join(f"{group.mean():+z.1f}" for group in np.split(gains, ends))
        print(f"| {name} | {means} | {gains.min():+z.1f}: {tasks[gains.argmin()]} |")


if __name__ == "__main__":
    main()
