"""A corpus under one set of labels: what every part of the default method starts from."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from gssl.arrays import TINY, Floats, Mask, Places, row_sums, spread, unit
from gssl.features import Features
from gssl.methods.base import Labels
from gssl.methods.examples import examples

SAMPLE = 5000  # documents that stand for the corpus
LEAST_UNLABELLED = 30  # with fewer, labelled documents stand for it too
VISIT_FLOOR = 0.1  # in average visits, so that a document which no walk reaches has a finite score


class Problem:
    """The method solves one problem with all labels, and one for each fold, in which that fold's labels are hidden.

    `on_round` is called after each round of EM, to show progress and to let the user cancel.
    """

    def __init__(self, features: Features, labels: Labels, on_round: Callable[[], None]) -> None:
        self.features = features
        self.recipe = features.recipe
        self.labels = labels
        self.on_round = on_round
        self.examples = examples(features, labels)

        # (documents, classes) whether anything leads from the document to an example of the class.
        self.allowed: Mask = self._joined_by_words()
        has_company = (np.bincount(features.components) > 1)[features.components]
        is_like_bare_example = self._like_bare_examples()
        self.allowed[is_like_bare_example] = True
        # (documents,) whether the method can score the document at all.
        self.reached: Mask = (self.allowed.any(axis=1) & has_company) | is_like_bare_example
        # (documents,) whether the document is in a language that no example is in.
        self.is_foreign: Mask = self._in_other_languages()
        # (documents,) how much each one counts. Copies count once together, and one that is out of reach not at all.
        self.mass: Floats = features.mass * (self.reached & ~self.is_foreign)

        sample = features.sample[self.mass[features.sample] > 0]
        unlabelled = sample[~labels.observed[sample]]
        self.sample: Places = (unlabelled if len(unlabelled) >= LEAST_UNLABELLED else features.sample)[:SAMPLE]

    @property
    def terms(self) -> sparse.csr_array:
        """Return the (documents, terms) matrix for EM: `heavy_terms` or `wording`, whichever is sparser.

        That is the wording for short texts, in which every word counts, and the heavy terms for long ones.
        """
        return min(self.features.heavy_terms, self.features.wording, key=lambda rows: rows.nnz)

    def _joined_by_words(self) -> Mask:
        """Say for each document and class whether a chain of shared words, not stop words, joins it to an example."""
        components = self.features.components
        has_example = np.zeros((components.max() + 1, len(self.labels.classes)), bool)
        has_example[components[self.examples.row], self.examples.col] = True
        return has_example[components]

    def _in_other_languages(self) -> Mask:
        """Find the documents in a language that no example is in. A few shared names are all that leads to them."""
        if not (votes := self.features.languages):
            return np.zeros(len(self.features), bool)
        is_foreign = votes.are_outside(votes.languages_of(self.examples.row), self.features.graph)
        is_foreign[self.examples.row] = False
        return is_foreign

    def _like_bare_examples(self) -> Mask:
        """Find the texts of stop words alone that share one with an example of that kind, such as "Nothing".

        Such an example has no other words, so its stop words must be what the user labelled it for.
        """
        words = self.features.words.rows
        is_bare = (words @ ~self.features.is_stop_word == 0) & (words.sum(axis=1) > 0)
        bare_examples = self.examples.row[is_bare[self.examples.row]]
        return is_bare & (words @ (words[bare_examples].sum(axis=0) > 0) > 0)

    def walk(self, starts: Floats) -> Floats:
        """Return the log of how often a random walk on the neighbour graph visits each document.

        `starts` is (documents, classes), and says where each class's walks begin. Visits are counted in units of
        their class's average, so the number of examples does not matter. With the graph S and the recipe's
        `walk_share` a, the result is log(F / mean F + VISIT_FLOOR) after `walk_steps` steps of

            F = a S F + (1 - a) starts
        """
        visits = spread(self.features.graph, starts, self.recipe.walk_share, self.recipe.walk_steps)
        average = (self.mass @ visits) / (self.mass.sum() + TINY)
        return np.log(visits / (average + TINY) + VISIT_FLOOR)

    def standardised(self, scores: Floats) -> Floats:
        """Centre each row of (documents, classes) scores and scale all to unit deviation, in place.

        Scores of different origins can then be added.
        """
        scores[~self.reached] = 0
        scores -= row_sums(scores) / scores.shape[1]
        variance = (self.mass @ np.square(scores)).mean() / (self.mass.sum() + TINY)
        scores /= np.sqrt(variance) + 1e-6
        return scores

    def z_scores(self, scores: Floats) -> Floats:
        """Return each column in deviations from its own mean over the corpus."""
        sample = scores[self.sample]
        return (scores - sample.mean(axis=0)) / (sample.std(axis=0) + 1e-6)


def cosines_to_means(vectors: Floats, members: Floats) -> Floats:
    """Return each document's cosine to each class's mean vector. `members` holds (documents, classes) weights."""
    return vectors @ unit(members.T @ vectors).T
