"""From the probabilities of sub-themes to labels on two levels. A row's last column is for none of the classes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import block_diag

from gssl.arrays import Floats, Mask, row_maxima
from gssl.methods.base import theme_members
from gssl.model.decision import Decision
from gssl.model.tasks import Tags

LEAD = 1e-3  # by which the chosen class and its theme end up ahead


@dataclass(frozen=True)
class Themes:
    """The themes of a model's classes. A class without a parent is a theme by itself."""

    names: list[Any]
    members: Floats  # (classes + 1, themes + 1) 1 where a class is in a theme; none of these stands alone

    @classmethod
    def of(cls, named: Sequence[Any], parents: Mapping[Any, Any]) -> "Themes":
        """Group the `named` classes by their `parents`."""
        names, members = theme_members(named, parents)
        return cls(names, block_diag(members, 1).astype(np.float32))

    def summed(self, probabilities: Floats, *, tags: bool = False) -> Floats:
        """Return the themes' probabilities. Among `tags`, a theme is as likely as its likeliest tag."""
        if not tags:
            return (probabilities @ self.members).clip(max=1)
        likeliest = [probabilities[:, column > 0].max(axis=1) for column in self.members.T[:-1]]
        return Tags.completed(np.column_stack(likeliest), len(self.names))

    def agreeing(self, probabilities: Floats) -> Floats:
        """Return probabilities under which each row's likeliest class lies in its likeliest theme.

        Where it does not, the class is chosen that is expected to be right on most levels: that with the highest
        p(class) + p(its theme). The row then moves toward that class, just far enough for it to win on both levels.
        """
        themes = self.summed(probabilities)
        theme_of = self.members.argmax(axis=1)
        rows = np.flatnonzero(theme_of[probabilities.argmax(axis=1)] != themes.argmax(axis=1))
        own = probabilities[rows]
        own_themes = themes[rows]
        chosen = (own + own_themes[:, theme_of]).argmax(axis=1)

        each = np.arange(len(rows))
        class_gap = row_maxima(own).ravel() - own[each, chosen]
        theme_gap = row_maxima(own_themes).ravel() - own_themes[each, theme_of[chosen]]
        gap = np.maximum(class_gap, theme_gap) + LEAD
        own[each, chosen] += gap
        found = probabilities.copy()
        found[rows] = own / (1 + gap[:, None])
        return found

    def divided(self, probabilities: Floats, is_divided: Mask) -> Floats:
        """Hand the probability of each class that `is_divided` on to its sub-themes, in proportion to their own."""
        is_theme = np.append(is_divided[: len(self.members) - 1], False)
        fellows = self.members @ self.members.T
        of_subthemes = probabilities * ~is_theme
        subthemes_total = of_subthemes @ fellows
        can_divide = subthemes_total > 0
        growth = (probabilities @ fellows) / np.where(can_divide, subthemes_total, 1)
        return np.where(can_divide, of_subthemes * growth, probabilities)


def with_themes_alone(classes: Decision, themes: Decision) -> Decision:
    """Give its theme alone to each row that is sure enough of that, but not of any class in it."""
    is_alone = [label is None and theme is not None for label, theme in zip(classes.labels, themes.labels, strict=True)]
    labels = [
        theme if alone else label for label, theme, alone in zip(classes.labels, themes.labels, is_alone, strict=True)
    ]
    return Decision(labels, np.where(is_alone, themes.confidence, classes.confidence))
