"""Telling a teacher that always says the same from a good one on a corpus where one class is nearly all.

Their answers look alike, so only *control questions* tell them apart: documents that the user gave another class.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from gssl.errors import some
from gssl.limits import NONE
from gssl.model.model import Model
from gssl.model.results import Label
from gssl.progress import warn

LEAST_ANSWERS = 20  # from which it can be said that nearly all are the same
NEARLY_ALL = 0.9
LEAST_CONTROLS = 2  # a good teacher may well miss one
MOST_CONTROLS = 5


def classes_in(answer: Any) -> frozenset[Label]:
    """Return the classes of an answer, which is one class or a list of tags. Having no tag is the class NONE."""
    return frozenset(answer or [NONE]) if isinstance(answer, list) else frozenset([answer])


def usual_answer(answers: Sequence[Any]) -> frozenset[Label] | None:
    """Return the classes of the answer that nearly all of the `answers` are, or None if they vary or are few."""
    if len(answers) < LEAST_ANSWERS * NEARLY_ALL:
        return None
    usual, count = Counter(map(classes_in, answers)).most_common(1)[0]
    return usual if count >= NEARLY_ALL * len(answers) else None


def control_documents(model: Model, usual: frozenset[Label], most: int) -> list[int]:
    """Return the places of up to `most` documents whose given labels rule out the `usual` answer.

    There are none if too few exist to judge a teacher by. None is from a check, which a teacher never answers.
    """
    labels = model.labels
    can_serve = labels.observed & ~labels.has_theme_alone
    can_serve[labels.check.drawn] = False
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(can_serve)).tolist()
    places = [place for place in shuffled if usual.isdisjoint(labels.classes_of(place))]
    places = places[: min(most, MOST_CONTROLS)]
    return places if len(places) >= LEAST_CONTROLS else []


def warn_of_guessing(usual: frozenset[Label], controls: int) -> None:
    """Say that a teacher gave its `usual` answer to that many control questions too."""
    warn(
        f"The teacher answered {some(sorted(usual, key=str))} for nearly every text, and for all {controls} that you "
        "had labelled otherwise. It is guessing, so its answers were dropped. Ask a better one."
    )


def warn_if_untested(answers: Sequence[Any]) -> None:
    """Warn if nearly all of the `answers` are the same, for a teacher that could be put no control question."""
    if usual := usual_answer(answers):
        warn(
            f"Nearly all of the {len(answers):,} answers are {some(sorted(usual, key=str))}. Unless nearly all of your "
            "texts are that, the teacher is guessing: undo its answers, and ask a better one. If you label two texts "
            "of other classes first, gssl tests that for you."
        )
