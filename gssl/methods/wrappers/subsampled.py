"""Running a method within bounded memory, however large the corpus is."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gssl.arrays import Floats, slices
from gssl.features import Features
from gssl.methods.base import Labels, Method, Scores, with_given
from gssl.methods.examples import examples
from gssl.progress import note, stage

MAX_CELLS = 25_000_000  # documents times classes that the method is given
PREDICTED_CELLS = 20_000_000  # at a time

Predict = Callable[[Features], Floats]  # from some documents to their (documents, classes) probabilities


@dataclass(frozen=True)
class Subsampled:
    """Past `MAX_CELLS`, runs the method on the classes' examples and random other documents.

    `imitate` takes that sample's features, labels and probabilities, and returns a function that labels the rest.
    """

    method: Method
    imitate: Callable[[Features, Labels, Floats], Predict]

    def scores(self, features: Features, labels: Labels) -> Scores:
        """Return the method's scores for the sample, and its imitation's for the other documents."""
        classes = len(labels.classes)
        if len(features) * classes <= MAX_CELLS:
            return self.method.scores(features, labels)

        chosen = labels.observed.copy()
        chosen[examples(features, labels).row] = True
        size = MAX_CELLS // classes
        others = np.random.default_rng(0).permutation(np.flatnonzero(~chosen))
        chosen[others[: max(size - chosen.sum(), size // 4)]] = True
        sample = np.flatnonzero(chosen)
        note(f"With {classes:,} classes, the graph holds {len(sample):,} documents; their words label the rest.")

        sample_features = features.only(sample)
        sample_labels = labels.only(sample)
        scores = self.method.scores(sample_features, sample_labels)
        probabilities = np.zeros((len(features), classes), np.float32)
        probabilities[sample] = with_given(scores.documents, sample_labels.documents)
        unfamiliar = np.zeros(len(features), np.float32)
        if scores.unfamiliar is not None:
            unfamiliar[sample] = scores.unfamiliar

        predict = self.imitate(sample_features, sample_labels, probabilities[sample])
        rest = np.flatnonzero(~chosen)
        with stage("Labelling the rest", len(rest)) as advance:
            for batch in slices(len(rest), PREDICTED_CELLS // classes):
                probabilities[rest[batch]] = predict(features.only(rest[batch]))
                advance(len(rest[batch]))
        return Scores(probabilities, held_out=scores.held_out, unfamiliar=unfamiliar)
