"""Summing up, for the user, the new rows that are unlike the documents which were checked."""

from gssl.model.results import Unlike
from gssl.model.typical import can_name_a_subject
from gssl.text import TextSettings, stop_words
from gssl.trust.drift import Drift

WORDS = 6


def described(drift: Drift, settings: TextSettings) -> Unlike | None:
    """Return how many rows a comparison found unlike, and what they are about; or None if it found none."""
    if not drift.is_unlike.any():
        return None
    left_out = stop_words(settings)
    words = [word for word, _ in drift.new_words.most_common()]
    telling = [word for word in words if can_name_a_subject(word, left_out)]
    return Unlike(int(drift.is_unlike.sum()), (telling or words)[:WORDS])
