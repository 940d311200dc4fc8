"""Scores for hidden labels, from a method that gives none itself."""

from dataclasses import dataclass, replace

import numpy as np

from gssl.features import Features
from gssl.methods.base import Labels, Method, Scores

FOLDS = 5


@dataclass(frozen=True)
class WithHeldOut:
    """Runs the method again for each fold of the labels, with that fold hidden, unless it has done so itself."""

    method: Method

    def scores(self, features: Features, labels: Labels) -> Scores:
        """Return the method's scores, together with those of each given document while its label was hidden."""
        scores = self.method.scores(features, labels)
        if scores.held_out is not None:
            return scores
        held_out = np.zeros((len(labels.given), len(labels.classes)), np.float32)
        for fold in labels.folds(FOLDS):
            without_fold = self.method.scores(features, labels.without(fold))
            held_out[np.searchsorted(labels.given, fold)] = without_fold.documents[fold]
        return replace(scores, held_out=held_out)
