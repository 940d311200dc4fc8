"""Telling from its examples that a class is a broad one, such as "other", which holds many subjects."""

import numpy as np
from scipy.special import bdtrc

from gssl.arrays import TINY, Floats, Places, holders
from gssl.methods.default.problem import Problem

LEAST_EXAMPLES = 3  # for their coherence to be measured
LEAST_CHANCE = 0.3  # to be broad; a class has up to 0.28 where the coherences say nothing either way


def broad_class(problem: Problem) -> tuple[int, float] | None:
    """Return the number of the class whose examples least resemble each other, and its chance to be a broad one.

    A class's coherence is the mean cosine between the topics of two of its examples. That of a broad class is about
    zero, as for any two documents. That of a usual class is about as high as some other class's.
    Returns None if no class seems broad.
    """
    recipe = problem.recipe
    topics = problem.features.smooth_topics
    has_topics = topics.any(axis=1)  # an example such as "-" resembles nothing, and says nothing of its class's breadth
    counts = has_topics @ problem.labels.documents
    measured = np.flatnonzero(counts >= LEAST_EXAMPLES)
    if len(measured) < 2:
        return None
    given = problem.labels.documents[:, measured].astype(np.float32)
    pairs = counts[measured] * (counts[measured] - 1) / 2
    cosine_sums = (np.square(given.T @ topics).sum(axis=1) - given.T @ np.square(topics).sum(axis=1)) / 2
    # In units of the deviation of the cosine between two random documents, so that chance adds 1 / pairs of variance.
    sample = topics[problem.sample]
    coherence = np.maximum(cosine_sums / pairs, 0) / (np.linalg.norm(sample.T @ sample / len(sample)) + 1e-6)
    variances = 1 / pairs

    loosest = np.argmin(coherence + np.sqrt(variances))
    if _share_a_keyword(problem, given[:, [loosest]].tocoo().row):
        return None
    others = np.arange(len(measured)) != loosest
    if_broad = _normal_density(coherence[loosest], variances[loosest] + recipe.coherence_noise**2)
    spreads = variances[loosest] + variances[others] + np.square(recipe.coherence_spread * coherence[others])
    if_usual = _normal_density(coherence[loosest] - coherence[others], spreads).mean()
    odds = recipe.broad_odds / len(counts) * if_broad / (if_usual + TINY)
    odds = np.sqrt(odds)  # the densities are rough, so their evidence counts by half
    chance = float(odds / (1 + odds))
    return (int(measured[loosest]), chance) if chance >= LEAST_CHANCE else None


def _share_a_keyword(problem: Problem, documents: Places) -> bool:
    """Say whether most of the documents hold one word that chance does not explain, as the hits of a search do.

    Such hits may differ in all else, but nobody searches for a word to find examples of "other". A stop word, such
    as "did" among questions, counts only if all of them hold it, since long texts share many.
    """
    features = problem.features
    holders_here = holders(features.words.rows[documents])
    least_holders = np.where(features.is_stop_word, len(documents), len(documents) // 2 + 1)
    words = np.flatnonzero(holders_here >= least_holders)
    corpus_shares = holders(features.words.rows)[words] / len(features)
    p_values = bdtrc(holders_here[words] - 1, len(documents), corpus_shares)  # the binomial distribution's tail
    return bool((p_values < 0.01 / len(holders_here)).any())  # with Bonferroni's correction


def _normal_density(gaps: Floats, variances: Floats) -> Floats:
    return np.exp(-np.square(gaps) / (2 * variances)) / np.sqrt(2 * np.pi * variances)
