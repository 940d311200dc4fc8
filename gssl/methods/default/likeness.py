"""Two rankings of the documents for each class, from which the survey reads sizes. Both are (documents, classes)."""

import numpy as np
from scipy.special import logsumexp

from gssl.arrays import Floats, row_maxima, row_sums, total
from gssl.methods.default.run import Run

RIVALRY = 1.5  # how sharply a higher score of another class counts against this one
NO_CLASS = 2  # in deviations: the score of a rival that stands for the rest of the corpus


def likeness_ranks(run: Run) -> Floats:
    """Each class against the corpus, and then against its rivals. It assumes nothing of the classes' sizes."""
    features, some = run.features, np.unique(run.examples.row)
    examples, kinds = run.examples.tocsr()[some].toarray(), (features.smooth_topics, features.topics, features.wording)
    cosines = (rows @ (rows[some].T @ examples) for rows in kinds)
    parts = zip(run.recipe.likeness, [run.visits, *cosines], strict=True)
    scores = total(weight * run.z_scores(part) for weight, part in parts)
    top = np.maximum(row_maxima(scores), NO_CLASS)
    rivals = row_sums(np.exp(RIVALRY * (scores - top))) + np.exp(RIVALRY * (NO_CLASS - top))
    return run.ranked(scores - top - np.log(rivals) / RIVALRY)


def grown_ranks(run: Run) -> Floats:
    """After every class has grown to an equal share, wherever it finds room."""
    recipe, scores = run.recipe, run.start()
    for _ in range(recipe.growth_rounds):
        scores = run.even_round(run.anchored(run.evened(scores, np.ones(scores.shape[1])), recipe.anchors[0]))
    return run.ranked(recipe.sharpness * scores - logsumexp(recipe.sharpness * scores, axis=1, keepdims=True))
