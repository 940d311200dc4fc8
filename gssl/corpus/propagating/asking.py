"""Asking a teacher about a stored corpus, with a propagation after each round."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from gssl.errors import NotReadyError
from gssl.labels.label import as_label
from gssl.model.model import Model
from gssl.model.results import Summary
from gssl.progress import listening, note
from gssl.review.ask import Asking
from gssl.review.chat import ChatModel
from gssl.review.quiz import Quiz, Teacher
from gssl.store.access import Reader
from gssl.store.answers import RunOfQuestions, stored_answers
from gssl.store.claims import claiming, holders
from gssl.store.history import Author
from gssl.store.ledger import Ledger

Propagate = Callable[[bool], tuple[Model, Summary]]  # True for the first, which takes the user's settings


def ask(reader: Reader, author: Author, teacher: Teacher | ChatModel, budget: int, propagate: Propagate) -> Summary:
    """Ask about `budget` documents at most, and return the summary of the last propagation.

    The corpus's claim is held only while it is propagated, so people can go on labelling. A run that was interrupted
    goes on with what is left of the budget.
    """
    with _only_asker(reader):
        model, summary = propagate(True)
        descriptions = {each.name: each.description or "" for each in Ledger.read(reader).classes.listed}
        examples = Quiz.of(model, descriptions).examples
        run = RunOfQuestions.continued(reader, author, _name_of(teacher))
        if run.number is not None:
            note(f"An interrupted run goes on. Its {run.earlier_replies:,} replies count toward the budget.")
        budget = max(0, budget - run.earlier_replies)
        if isinstance(teacher, ChatModel):
            beside = f", each with {len(examples)} of your labelled texts as examples" if examples else ""
            note(f"Sending up to {budget:,} texts to the model {teacher.name!r} at {teacher.url}{beside}.")

        def store(id: str, text: str, answer: Any) -> None:
            run.store(id, text, as_label(answer))

        def learn() -> Model:
            nonlocal summary
            with listening(None):  # the first propagation has given its notes
                model, summary = propagate(False)
            return model

        stored = stored_answers(reader)
        # Another teacher may know an answer where this one's reply was dropped.
        asked = [id for id, was in stored.items() if was.class_ids or was.teacher == run.teacher]
        earlier = {id: list(was.label) for id, was in stored.items() if was.label and was.run_number == run.number}
        _, counts = Asking(teacher, descriptions, store, learn, earlier).run(model, budget, asked)
        run.close()
        return replace(summary, asked=counts, changed=None)


@contextmanager
def _only_asker(reader: Reader) -> Iterator[None]:
    """Refuse while another run asks about this corpus, since both would pay for the same documents."""
    key = f"\nasking {reader.record.name}"  # no corpus has such a name
    with claiming(reader.connection, key) as claim:
        holder = holders(reader.connection, [key]).get(key)
        if (holder and holder.is_alive) or not claim.take(holder):
            raise NotReadyError(
                f"Corpus {reader.record.name!r} is being asked about already, by {holder or 'someone'}."
            )
        yield


def _name_of(teacher: Teacher | ChatModel) -> str:
    if isinstance(teacher, ChatModel):
        return teacher.name
    return getattr(teacher, "__name__", type(teacher).__name__)
