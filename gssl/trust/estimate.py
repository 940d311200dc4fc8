"""What can be said of the accuracy: an estimate from a check, or else only how the given labels fared while hidden."""

from dataclasses import dataclass

import numpy as np

Z_95 = 1.96


@dataclass(frozen=True)
class Estimate:
    """The share of right labels among the predicted ones, with its 95% interval, from the answers to a check."""

    accuracy: float
    low: float
    high: float
    held_out: int  # the number of answers
    at_random: bool = True
    of_whole_lists: bool = False  # with tags, a prediction is right only if it has exactly the right ones
    from_given: bool = False  # the given labels served as the check

    def __str__(self) -> str:
        what = "Estimated share of exactly right lists of tags" if self.of_whole_lists else "Estimated accuracy"
        source = "labels, each hidden in turn" if self.from_given else "documents checked at random"
        return (
            f"{what}: {self.accuracy:.0%} (95% interval: {self.low:.0%} to {self.high:.0%}), "
            f"from {self.held_out:,} {source}."
        )


def held_out_fact(right: int, hidden: int, given: int) -> str:
    """Say how many labels were predicted right while hidden. People choose their examples, so that is no accuracy."""
    if not hidden:
        return "No label could be hidden to test the others. Only a random check tells the accuracy."
    which = f"your {given:,} labels" if hidden == given else f"the {hidden:,} labels that could be hidden"
    verb = "was" if right == 1 else "were"
    return f"{right:,} of {which} {verb} predicted right while hidden. Only a random check tells the accuracy."


def wilson(share: float, size: float) -> tuple[float, float]:
    """Return Wilson's 95% interval (low, high) for a `share` p that was seen in a sample of `size` n. With z = 1.96:

    (n p + z^2 / 2 ± z sqrt(n p (1 - p) + z^2 / 4)) / (n + z^2)
    """
    centre = (size * share + Z_95**2 / 2) / (size + Z_95**2)
    margin = Z_95 * max(size * share * (1 - share) + Z_95**2 / 4, 0) ** 0.5 / (size + Z_95**2)
    return float(np.clip(centre - margin, 0, share)), float(np.clip(centre + margin, share, 1))
