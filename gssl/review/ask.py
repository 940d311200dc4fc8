"""Putting the documents that are worth labelling to a teacher, in rounds, and learning between them."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from numbers import Integral
from threading import Lock
from typing import Any

import numpy as np

from gssl.arrays import slices
from gssl.errors import InputError, TeacherError
from gssl.model.model import Model
from gssl.model.results import Asked, Id, Label
from gssl.progress import stage
from gssl.review import guessing
from gssl.review.chat import ChatModel
from gssl.review.quiz import Keep, Quiz, Teacher
from gssl.review.suggest import worth_labelling

FIRST_ROUND = 40  # documents, or two for each class if that is more
GROWTH = 0.5  # each later round asks this share of what was asked before it
LITTLE_CHANGE = 0.01  # the share of the labels that a round must change, for another to follow
DOUBT_POWER = 1  # less than for a person, since a teacher is most often wrong where the graph is unsure
TEXTS_AT_ONCE = 10  # for a teacher that is a function
HOPELESS = 20  # replies without a single answer, after which no more are paid for


@dataclass
class Asking:
    """One run of questions. Its caller says how an answer is stored, and how a model is learned from all so far."""

    teacher: Teacher | ChatModel
    descriptions: Mapping[Label, str]
    store: Callable[[Id, str, Any], None]  # takes a document's id, text and answer, which is None if it was dropped
    learn: Callable[[], Model]
    earlier_answers: Mapping[Id, Any] = field(default_factory=dict)  # those of this run before it was interrupted
    _sent: list[Id] = field(default_factory=list)
    _replies: dict[Id, Any] = field(default_factory=dict)  # each document's answer, or None if it was dropped
    _is_tested: bool = False  # by control questions
    _is_guessing: bool = False

    def run(self, model: Model, budget: int, asked_before: Collection[Id] = ()) -> tuple[Model, Asked]:
        """Ask about `budget` documents at most, starting from the `model`. Return the last model, and the counts."""
        rounds = 0
        has_settled = False
        while len(self._sent) < budget and not has_settled and not self._is_guessing:
            quiz = Quiz.of(model, self.descriptions)
            asked = {*asked_before, *self._sent}
            left = budget - len(self._sent)
            wanted = max(FIRST_ROUND, 2 * len(quiz.classes), round(GROWTH * len(asked)))
            # A remainder of under half a round is not worth a propagation of its own.
            size = left if left < 1.5 * wanted else wanted
            places = worth_labelling(model, size, asked, DOUBT_POWER)
            if not places:
                break
            rounds += 1
            answers_before = len(self._answers)
            if rounds == 1:
                self._ask_first_round(quiz, model, places)
            else:
                self._ask(quiz, model, places, f"Asking, round {rounds}")

            earlier, model = model, self.learn()
            # A round tells that only if it was answered, and if the one before had answers too.
            can_tell = len(self._answers) - answers_before > wanted / 2 and earlier.labels.answers is not None
            has_settled = len(self._sent) < budget and can_tell and _changed_share(earlier, model) < LITTLE_CHANGE
        if not self._is_tested:
            guessing.warn_if_untested(list(self._standing_answers.values()))
        dropped = len(self._replies) - len(self._answers)
        failed = sum(id not in self._replies for id in self._sent)
        return model, Asked(len(self._answers), dropped, failed, rounds, has_settled)

    @property
    def _answers(self) -> list[Any]:
        return [answer for answer in self._replies.values() if answer is not None]

    @property
    def _standing_answers(self) -> dict[Id, Any]:
        """The answers that the teacher is judged by, which include those from before an interruption."""
        replies = {**self.earlier_answers, **self._replies}
        return {id: answer for id, answer in replies.items() if answer is not None}

    def _ask_first_round(self, quiz: Quiz, model: Model, places: list[int]) -> None:
        """Ask about the `places`. If the first answers are nearly all alike, control questions replace the last few."""
        lacking = max(0, guessing.LEAST_ANSWERS - len(self.earlier_answers))
        start = places[:lacking]
        rest = places[lacking:]
        self._ask(quiz, model, start, "Asking, round 1")
        usual = guessing.usual_answer(list(self._standing_answers.values()))
        controls = guessing.control_documents(model, usual, len(rest)) if usual else []
        if usual and controls:
            self._test(quiz, model, controls, usual)
        if self._is_guessing:
            self._drop_answers(model)
        else:
            left = len(places) - len(self._sent)
            self._ask(quiz, model, rest[:left], "Asking, round 1")

    def _drop_answers(self, model: Model) -> None:
        answered = self._standing_answers
        for place, id in enumerate(model.ids):
            if id in answered:
                self._keep(model, place, None)

    def _test(self, quiz: Quiz, model: Model, controls: list[int], usual: frozenset[Label]) -> None:
        """Put the control questions, and find the teacher guessing if it gives its `usual` answer to them all."""
        texts = {model.features.texts[place] for place in controls}
        examples = [(text, label) for text, label in quiz.examples if text not in texts]
        unasked = [place for place in controls if model.ids[place] not in self.earlier_answers]
        self._ask(replace(quiz, examples=examples), model, unasked, "Testing the teacher")
        replies = [self._standing_answers.get(model.ids[place]) for place in controls]
        answers = [guessing.classes_in(reply) for reply in replies if reply is not None]
        self._is_tested = len(answers) >= guessing.LEAST_CONTROLS
        self._is_guessing = self._is_tested and set(answers) == {usual}
        if self._is_guessing:
            guessing.warn_of_guessing(usual, len(answers))

    def _ask(self, quiz: Quiz, model: Model, places: list[int], title: str) -> None:
        if not places:
            return
        self._sent += [model.ids[place] for place in places]
        texts = [model.features.texts[place] for place in places]
        turn = Lock()
        with stage(title, len(places)) as advance:

            def keep(number: int, reply: Any) -> None:
                with turn:
                    self._keep(model, places[number], quiz.answer_in(reply))
                    advance(1)

            def require_answers() -> None:
                with turn:
                    self._require_answers()

            if isinstance(self.teacher, ChatModel):
                self.teacher.ask(quiz, texts, keep, require_answers)
            else:
                _ask_function(self.teacher, quiz, texts, keep)

    def _keep(self, model: Model, place: int, answer: Any) -> None:
        self.store(model.ids[place], model.features.texts[place], answer)
        self._replies[model.ids[place]] = answer

    def _require_answers(self) -> None:
        if len(self._replies) >= HOPELESS and all(answer is None for answer in self._replies.values()):
            raise TeacherError(
                f"None of the first {len(self._replies)} replies named a class, so no more are asked for. The server "
                "may not hold its model to a JSON schema."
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


def _changed_share(earlier: Model, later: Model) -> float:
    """Return the share of the documents whose likeliest label differs, whatever cut-off the user has set."""
    if list(earlier.ids) != list(later.ids):
        return 1
    before = earlier.task.decide(earlier.probabilities, 0).labels
    after = later.task.decide(later.probabilities, 0).labels
    return float(np.mean([old != new for old, new in zip(before, after, strict=True)]))
