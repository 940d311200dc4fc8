"""Learning from a teacher's answers, which are often wrong, beside a person's labels."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from gssl.arrays import row_sums
from gssl.features import Features
from gssl.methods.base import Labels, Method, Scores


@dataclass(frozen=True)
class WithAnswers:
    """Gives the method a teacher's answers as labels that weigh less, and lets the graph overrule each of them.

    With a document's answer a, its probabilities h while that answer was hidden, and the recipe's `answer_share` s,

        p = s * a + (1 - s) * h

    An answer to a document that has a given label counts for nothing. The wrapped method must give held-out scores.
    """

    method: Method

    def scores(self, features: Features, labels: Labels) -> Scores:
        """Return the method's scores, with held-out ones for the given labels alone."""
        is_answered = labels.is_answered
        if labels.answers is None or not is_answered.any():
            return self.method.scores(features, replace(labels, answers=None))

        answers = sparse.diags_array(is_answered, format="csr", dtype=int) @ labels.answers
        together = replace(
            labels,
            documents=labels.documents + answers,
            observed=labels.observed | is_answered,
            answers=None,
            worth=np.where(is_answered, features.recipe.answer_worth, 1),
        )
        scores = self.method.scores(features, together)
        assert scores.held_out is not None

        is_answer = is_answered[together.given]
        hidden = scores.held_out[is_answer]
        share = np.where(row_sums(hidden) > 0, features.recipe.answer_share, 1)  # a class's only example is not hidden
        scores.documents[is_answered] = share * answers[np.flatnonzero(is_answered)].toarray() + (1 - share) * hidden
        return replace(scores, held_out=scores.held_out[~is_answer])
