"""Two rankings of the documents for each class, from which the survey reads sizes. Both are (documents, classes)."""

import numpy as np
from scipy.special import logsumexp

from gssl.arrays import Floats, total
from gssl.methods.default.run import Run

RIVALRY = 1.5  # how sharply a higher score of another class counts against this one
NO_CLASS = 2  # in deviations: the score of a rival that stands for the rest of the corpus


def likeness_ranks(run: Run) -> Floats:
    """Each class against the corpus, and then against its rivals. It assumes nothing of the classes' sizes."""
    features, examples = run.features, run.examples.toarray()
    cosines = (rows @ (rows.T @ examples) for rows in (features.smooth_topics, features.topics, features.wording))
    parts = zip(run.recipe.likeness, [run.visits, *cosines], strict=True)
    scores = total(weight * run.z_scores(part) for weight, part in parts)
    best = np.logaddexp(logsumexp(RIVALRY * scores, axis=1, keepdims=True), RIVALRY * NO_CLASS) / RIVALRY
    return run.ranked(scores - best)


def grown_ranks(run: Run) -> Floats:
    """After every class has grown to an equal share, wherever it finds room."""
    recipe, scores = run.recipe, run.start()
    for _ in range(recipe.growth_rounds):
        scores = run.even_round(run.anchored(run.evened(scores, np.ones(scores.shape[1])), recipe.anchors[0]))
    return run.ranked(recipe.sharpness * scores - logsumexp(recipe.sharpness * scores, axis=1, keepdims=True))
