"""Stop words that are evidence in this corpus, as "who" is where a class asks for people."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import entr, gammaln

from gssl.arrays import Floats, Mask, Places, presence, shares, softmax
from gssl.features import Features
from gssl.graph.tokens import tally

LEAST_ODDS = 10  # that a word's documents lean toward some classes, and were not drawn from all alike
LEAST_SHARE = 0.25  # of the doubt about a document's class that the word removes; in a large corpus, any word leans
TYPICAL_SHARE = 0.2  # of a class's documents


class TellingStopWords(NamedTuple):
    """The stop words whose documents lean toward some classes, with the counts that show it."""

    places: Places  # in Features.words
    counts: Floats  # (these words, classes) the documents that hold each
    sizes: Floats  # (classes,) their documents

    @classmethod
    def find(cls, features: Features, labelled: Mask, probabilities: Floats) -> "TellingStopWords":
        """Find them in the documents that have a class. One with a given label counts twice, even among copies."""
        places = np.flatnonzero(features.is_stop_word)
        reached = np.flatnonzero(probabilities.any(axis=1))
        members = tally(reached, probabilities.argmax(axis=1)[reached], probabilities.shape)
        members = sparse.diags_array(np.where(labelled, 2, features.mass)) @ members
        counts = (members.T @ presence(features.words.rows[:, places])).toarray().T
        sizes = members.sum(axis=0) + 1e-3
        prior = shares(sizes)
        seen = counts.sum(axis=1)
        # The Bayes factor of classes drawn from a Dirichlet around the prior, over classes drawn from the prior.
        log_odds = (gammaln(counts + prior) - gammaln(prior)).sum(axis=1) - gammaln(seen + 1) - counts @ np.log(prior)
        telling = log_odds > np.maximum(np.log(LEAST_ODDS), LEAST_SHARE * seen * entr(prior).sum())
        return cls(places[telling], counts[telling], sizes)

    def typical_of(self, classes: list[int]) -> Places:
        """Return the `places` of the words that a good part of one of these classes holds."""
        return self.places[(self.counts >= TYPICAL_SHARE * self.sizes)[:, classes].any(axis=1)]

    def probabilities(self, rows: sparse.csr_array) -> Floats:
        """Return (documents, classes) probabilities by naive Bayes, for rows of `Features.words`.

        A document without a telling stop word gets zeros.
        """
        held = presence(rows[:, self.places])
        prior = shares(self.sizes)
        lifts = np.log(shares(self.counts + prior) / prior)
        found = held.sum(axis=1)[:, None]
        # Stop words come in set phrases, so each further one says less.
        return softmax(np.log(prior) + held @ lifts / np.sqrt(found.clip(1)), found > 0)


def with_stop_word_evidence(features: Features, labelled: Mask, probabilities: Floats) -> Floats:
    """Give a class to the documents that no label reached, if they hold a telling stop word. It works in place."""
    unreached = np.flatnonzero(~probabilities.any(axis=1) & ~labelled)
    if len(unreached) and probabilities.any():
        telling = TellingStopWords.find(features, labelled, probabilities)
        probabilities[unreached] = telling.probabilities(features.words.rows[unreached])
    return probabilities
