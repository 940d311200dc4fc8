"""A copy of a labelled text gets that text's label, whatever its words are."""

from dataclasses import dataclass, replace

import numpy as np

from gssl.arrays import Floats, Places, row_sums
from gssl.features import Features
from gssl.methods.base import Labels, Method, Scores

METHOD_WORTH = 0.05  # in labelled copies: enough for the method to decide where those disagree


@dataclass(frozen=True)
class CopiesAgree:
    """Gives a document the labels of its labelled copies. While its own label is hidden, only the others' count.

    The wrapped method must give held-out scores.
    """

    method: Method

    def scores(self, features: Features, labels: Labels) -> Scores:
        """Return the method's scores, averaged with the labels of each document's copies."""
        scores = self.method.scores(features, labels)
        assert scores.held_out is not None
        copies, text_numbers = _copies_of_labelled(features, labels)
        if not len(copies):
            return scores

        # A last column counts the labelled copies, since with tags the labels of one do not add up to 1.
        own = np.column_stack([labels.documents[copies].toarray(), labels.observed[copies]]).astype(np.float32)
        by_text = np.zeros((text_numbers.max() + 1, own.shape[1]), np.float32)
        np.add.at(by_text, text_numbers, own)
        others = by_text[text_numbers] - own

        is_given = labels.observed[copies]
        unlabelled = copies[~is_given]
        scores.documents[unlabelled] = _voted(scores.documents[unlabelled], others[~is_given])
        hidden = np.searchsorted(labels.given, copies[is_given])
        scores.held_out[hidden] = _voted(scores.held_out[hidden], others[is_given])
        if scores.unfamiliar is None:
            return scores
        unfamiliar = scores.unfamiliar.copy()
        unfamiliar[copies] = 0
        return replace(scores, unfamiliar=unfamiliar)


def _copies_of_labelled(features: Features, labels: Labels) -> tuple[Places, Places]:
    """Return the documents that share their text with a labelled other one, and a number for each one's text.

    Letter case, spacing and a closing full stop or exclamation mark make no difference. Blank texts are no copies.
    """
    first = features.first_copies  # by their word counts alone, so only these texts need to be compared
    has_copies = np.bincount(first, minlength=len(first))[first] > 1
    candidates = np.flatnonzero(has_copies & np.isin(first, first[labels.given]))
    by_text: dict[str, list[int]] = {}
    for document in candidates.tolist():
        if text := " ".join(features.body(document).casefold().split()):
            by_text.setdefault(text.rstrip(".! ") or text, []).append(document)
    groups = [group for group in by_text.values() if len(group) > 1 and labels.observed[group].any()]
    copies = np.array([document for group in groups for document in group], np.intp)
    return copies, np.repeat(np.arange(len(groups)), [len(group) for group in groups])


def _voted(probabilities: Floats, votes: Floats) -> Floats:
    """Average the method's probabilities with the copies' labels. The last column of `votes` counts those copies."""
    worth = METHOD_WORTH * (row_sums(probabilities) > 0)
    voters = votes[:, -1:] + worth
    return (votes[:, :-1] + worth * probabilities) / np.where(voters > 0, voters, 1)
