"""Learning themes and their sub-themes together."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from gssl.arrays import TINY, Floats, row_sums, shares
from gssl.features import Features
from gssl.methods.base import Labels, Method, Scores


@dataclass(frozen=True)
class WithThemes:
    """Runs the method on the sub-themes, and again on their themes, and lets the second run correct the first.

    A broad theme is easier to learn as its parts, while the run on themes has more examples for each class, and also
    has the rows that were coded with a theme alone. With the two runs' probabilities s and t, and with S the sum of s
    over a theme's sub-themes,

        p(theme) is proportional to S^(1 - w) * t^w
        p(sub-theme) = p(theme) * s / S

    The weight w starts at the recipe's `theme_weight`, and grows with the share of the labels that name a theme alone.
    The wrapped method must give held-out scores.
    """

    method: Method

    def scores(self, features: Features, labels: Labels) -> Scores:
        """Return the sub-themes' probabilities. A theme that has sub-themes gets none of its own."""
        if labels.tags or not labels.parents:  # tags do not compete, so a theme's cannot correct them
            return self.method.scores(features, labels)
        fine_labels = _without_themes(labels)
        fine = self.method.scores(features, fine_labels)
        fine_blind = fine_labels.blind(fine.documents, fine.held_out)
        coarse_labels = labels.by_theme
        if len(coarse_labels.named) < 2:  # a lone theme tells nothing of its parts
            return replace(fine, held_out=fine_blind[labels.given])

        coarse = self.method.scores(features, coarse_labels)
        alone_share = 1 - len(fine_labels.given) / max(len(labels.given), 1)
        least = features.recipe.theme_weight
        weight = least + (1 - least) * alone_share**2
        members = labels.theme_members * fine_labels.is_in_use[:, None]
        found = _corrected(fine_blind, coarse_labels.blind(coarse.documents, coarse.held_out), members, weight)
        unfamiliar = None if fine.unfamiliar is None else coarse.unfamiliar
        return Scores(found, fine.words, found[labels.given], unfamiliar)


def _without_themes(labels: Labels) -> Labels:
    """Return the labels without any example of a theme whose sub-themes are learned."""
    is_kept = ~labels.is_divided
    keeping = sparse.diags_array(is_kept, format="csr", dtype=int)
    hidden = labels.without(np.flatnonzero(labels.has_theme_alone))
    return replace(
        hidden,
        words=labels.words @ keeping,
        phrases={phrase: number for phrase, number in labels.phrases.items() if is_kept[number]},
        hints=None if labels.hints is None else labels.hints @ keeping,
    )


def _corrected(fine: Floats, coarse: Floats, members: Floats, weight: float) -> Floats:
    """Combine the two runs' probabilities. `members` is (classes, themes), with a 1 where a class is in a theme.

    Where only one of the runs has reached a document, that run decides alone.
    """
    summed = fine @ members
    from_fine = np.where(row_sums(summed) > 0, summed, coarse)
    from_coarse = np.where(row_sums(coarse) > 0, coarse, summed)
    any_class = (1 - weight) * row_sums(from_fine) + weight * row_sums(from_coarse)
    themes = any_class * shares((from_fine + TINY) ** (1 - weight) * (from_coarse + TINY) ** weight)
    within = (fine + TINY) * members.any(axis=1)
    within /= (within @ members) @ members.T + TINY**2
    return (within * (themes @ members.T)).astype(np.float32)
