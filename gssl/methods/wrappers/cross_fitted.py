"""Learning from a check's answers without spoiling them as a test."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gssl.arrays import Floats, Mask, row_sums, shares
from gssl.features import Features
from gssl.methods.base import Labels, Method, Scores, with_given
from gssl.methods.wrappers.subsampled import Predict

PARTS = 3  # each costs a run of the method, which learns from the answers in the other parts
PARTS_OF_GIVEN = 5  # where all labels are answers, so that a run lacks fewer of them
METHOD_WEIGHT = 0.6  # in the mean with its imitation


@dataclass(frozen=True)
class CrossFitted:
    """Cuts the corpus into parts by its texts alone, and labels each by a run that lacks that part's answers.

    A checked document is then scored exactly as its unchecked fellows are, so the check's figures hold for these very
    labels. A run that learned from all answers could not be tested by any of them. The wrapped method must give
    held-out scores. Without an answer to a check, it runs once.

    `imitate` fits the linear model for new texts. With it, each part is also scored as if it were new, by a model
    of the other parts. Where the given labels are the check, the two scores are averaged: with that many labels, the
    linear model knows best which predictions are safe. The unlabelled documents then get a run with all labels, as in
    cross-validation, so that they do not go without a fifth of what the user knows.
    """

    method: Method
    imitate: Callable[[Features, Labels, Floats], Predict] | None = None

    def scores(self, features: Features, labels: Labels) -> Scores:
        """Return each document's scores from the run that lacked the answers in its part."""
        drawn = labels.check.drawn
        answers = drawn[labels.observed[drawn]]
        if not len(answers):
            return self.method.scores(features, labels)

        count = PARTS_OF_GIVEN if labels.check.is_given else PARTS
        parts = np.array([zlib.crc32(text.encode(errors="replace")) % count for text in features.texts])
        documents = np.zeros(labels.documents.shape, np.float32)
        as_new = np.zeros_like(documents) if self.imitate else None
        unfamiliar = np.zeros(len(features), np.float32)
        word_scores = []
        for part in np.unique(parts):
            in_part = parts == part
            known = labels.without(answers[in_part[answers]])
            found = self.method.scores(features, known)
            if as_new is not None:
                as_new[in_part] = self._as_new(features, known, found.documents, in_part)
            found.documents[known.given] = found.held_out
            documents[in_part] = found.documents[in_part]
            if found.unfamiliar is not None:
                unfamiliar[in_part] = found.unfamiliar[in_part]
            if found.words is not None:
                word_scores.append(found.words)
        if as_new is not None and labels.check.is_given:
            rest = ~labels.observed
            if rest.any():
                found = self.method.scores(features, labels)
                documents[rest] = found.documents[rest]
                as_new[rest] = self._as_new(features, labels, found.documents, rest)
            documents = _averaged(documents, as_new)
        words = shares(np.sum(word_scores, axis=0)) if word_scores else None
        return Scores(documents, words, documents[labels.given], unfamiliar, as_new)

    def _as_new(self, features: Features, known: Labels, probabilities: Floats, in_part: Mask) -> Floats | float:
        """Score one part's documents by a linear model that was fitted to the other parts alone."""
        members = np.flatnonzero(in_part)
        others = with_given(probabilities.copy(), known.documents) * ~in_part[:, None]
        if not (self.imitate and others.any()):
            return 0
        return self.imitate(features, known.without(members), others)(features.only(members))


def _averaged(own: Floats, imitated: Floats) -> Floats:
    """Return the weighted mean of two (documents, classes) probabilities, where neither row is all zeros."""
    has_both = (row_sums(own) > 0) & (row_sums(imitated) > 0)
    return np.where(has_both, METHOD_WEIGHT * own + (1 - METHOD_WEIGHT) * imitated, own)
