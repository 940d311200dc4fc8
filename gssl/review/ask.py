"""Putting the documents that are worth labelling to a teacher, in rounds, and learning between them."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from numbers import Integral
from threading import Lock
from typing import Any

import numpy as np

from gssl.arrays import slices
from gssl.errors import InputError, TeacherError, some
from gssl.model.model import Model
from gssl.model.results import Asked, Id, Label
from gssl.progress import stage, warn
from gssl.review.chat import ChatModel
from gssl.review.quiz import Keep, Quiz, Teacher
from gssl.review.suggest import worth_labelling

FIRST_ROUND = 40  # documents, or two for each class if that is more
GROWTH = 0.5  # each later round asks this share of what was asked before it
LITTLE_CHANGE = 0.01  # the share of the labels that a round must change, for another to follow
DOUBT_POWER = 1  # less than for a person, since a teacher is most often wrong where the graph is unsure
TEXTS_AT_ONCE = 10  # for a teacher that is a function
MOSTLY = 0.9  # the share of equal answers that is worth a warning
HOPELESS = 20  # replies without a single answer, after which no more are paid for


@dataclass
class Asking:
    """One run of questions. Its caller says how an answer is stored, and how a model is learned from all so far."""

    teacher: Teacher | ChatModel
    descriptions: Mapping[Label, str]
    store: Callable[[Id, str, Any], None]  # takes a document's id, text and answer, which is None if it was dropped
    learn: Callable[[], Model]
    _answers: int = 0
    _dropped: int = 0

    def run(self, model: Model, budget: int, asked_before: Collection[Id] = ()) -> tuple[Model, Asked]:
        """Ask about `budget` documents at most, starting from the `model`. Return the last model, and the counts."""
        asked = set(asked_before)
        rounds = 0
        has_settled = False
        while budget > 0 and not has_settled:
            quiz = Quiz.of(model, self.descriptions)
            wanted = max(FIRST_ROUND, 2 * len(quiz.classes), round(GROWTH * len(asked)))
            # A remainder of under half a round is not worth a propagation of its own.
            size = budget if budget < 1.5 * wanted else wanted
            places = worth_labelling(model, size, asked, DOUBT_POWER)
            if not places:
                break
            ids = [model.ids[place] for place in places]
            rounds += 1
            answers_before = self._answers
            self._ask(quiz, ids, [model.features.texts[place] for place in places], f"Asking, round {rounds}")
            asked.update(ids)
            budget -= len(ids)

            earlier, model = model, self.learn()
            # A round tells that only if it was answered, and if the one before had answers too.
            can_tell = self._answers - answers_before > wanted / 2 and earlier.labels.answers is not None
            has_settled = budget > 0 and can_tell and _changed_share(earlier, model) < LITTLE_CHANGE
        _warn_of_one_answer(model)
        failed = len(asked) - len(asked_before) - self._answers - self._dropped
        return model, Asked(self._answers, self._dropped, failed, rounds, has_settled)

    def _ask(self, quiz: Quiz, ids: list[Id], texts: list[str], title: str) -> None:
        turn = Lock()
        with stage(title, len(ids)) as advance:

            def keep(place: int, reply: Any) -> None:
                answer = quiz.answer_in(reply)
                with turn:
                    self.store(ids[place], texts[place], answer)
                    self._answers += answer is not None
                    self._dropped += answer is None
                    advance(1)

            if isinstance(self.teacher, ChatModel):
                self.teacher.ask(quiz, texts, keep, self._require_answers)
            else:
                _ask_function(self.teacher, quiz, texts, keep)

    def _require_answers(self) -> None:
        if self._dropped >= HOPELESS and not self._answers:
            raise TeacherError(
                f"None of the first {self._dropped} replies named a class, so no more are asked for. The server may "
                "not hold its model to a JSON schema."
            )


def check_request(teacher: Any, budget: Any) -> None:
    """Refuse a teacher that cannot be asked, and a budget that is no number of texts."""
    if not (callable(teacher) or isinstance(teacher, ChatModel)):
        raise InputError("A teacher is a function from a list of texts and {class: description} to a list of classes.")
    if isinstance(budget, bool) or not isinstance(budget, Integral) or budget < 1:
        raise InputError(f"The budget is how many texts the teacher may be asked about, 1 or more, and not {budget!r}.")


def _ask_function(teacher: Teacher, quiz: Quiz, texts: list[str], keep: Keep) -> None:
    for span in slices(len(texts), TEXTS_AT_ONCE):
        returned = teacher(texts[span], dict(quiz.classes))
        is_list = hasattr(returned, "__iter__") and not isinstance(returned, str | Mapping)
        replies = list(returned) if is_list else []
        if len(replies) != len(texts[span]):
            raise TeacherError(
                f"The teacher got {len(texts[span])} texts, and must return a list with a class or None for each."
            )
        for place, reply in enumerate(replies, span.start):
            keep(place, reply)


def _warn_of_one_answer(model: Model) -> None:
    """A model that is too small for its task gives every text the same class. So does a good one, for a rare class."""
    labels = model.labels
    answered = labels.is_answered.sum()
    if labels.answers is None or answered < HOPELESS:
        return
    counts = labels.is_answered @ labels.answers
    if counts.max() >= MOSTLY * answered:
        warn(
            f"{counts.max():,} of the {answered:,} answers are {some([labels.classes[counts.argmax()]])}. Unless "
            "nearly all of your texts are that, the teacher is guessing: undo its answers, and ask a better one."
        )


def _changed_share(earlier: Model, later: Model) -> float:
    """Return the share of the documents whose likeliest label differs, whatever cut-off the user has set."""
    if list(earlier.ids) != list(later.ids):
        return 1
    before = earlier.task.decide(earlier.probabilities, 0).labels
    after = later.task.decide(later.probabilities, 0).labels
    return float(np.mean([old != new for old, new in zip(before, after, strict=True)]))
