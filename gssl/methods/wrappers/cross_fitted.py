"""Learning from a check's answers without spoiling them as a test."""

import zlib
from dataclasses import dataclass

import numpy as np

from gssl.arrays import shares
from gssl.features import Features
from gssl.methods.base import Labels, Method, Scores

PARTS = 3  # each costs a run of the method, which learns from the answers in the other parts


@dataclass(frozen=True)
class CrossFitted:
    """Cuts the corpus into parts by its texts alone, and labels each by a run that lacks that part's answers.

    A checked document is then scored exactly as its unchecked fellows are, so the check's figures hold for these very
    labels. A run that learned from all answers could not be tested by any of them. The wrapped method must give
    held-out scores. Without an answer to a check, it runs once.
    """

    method: Method

    def scores(self, features: Features, labels: Labels) -> Scores:
        """Return each document's scores from the run that lacked the answers in its part."""
        drawn = labels.check.drawn
        answers = drawn[labels.observed[drawn]]
        if not len(answers):
            return self.method.scores(features, labels)

        parts = np.array([zlib.crc32(text.encode(errors="replace")) % PARTS for text in features.texts])
        documents = np.zeros(labels.documents.shape, np.float32)
        unfamiliar = np.zeros(len(features), np.float32)
        word_scores = []
        for part in range(PARTS):
            known = labels.without(answers[parts[answers] == part])
            found = self.method.scores(features, known)
            found.documents[known.given] = found.held_out
            in_part = parts == part
            documents[in_part] = found.documents[in_part]
            if found.unfamiliar is not None:
                unfamiliar[in_part] = found.unfamiliar[in_part]
            if found.words is not None:
                word_scores.append(found.words)
        words = shares(np.sum(word_scores, axis=0)) if word_scores else None
        return Scores(documents, words, documents[labels.given], unfamiliar)
