"""Exports of Label Studio, with what their annotators chose as columns. A model's predictions there are no labels."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from gssl.errors import some
from gssl.labels.frame import UNDER
from gssl.sources.columns import OWN_PARENT_COLUMN
from gssl.sources.values import DISPUTED, Unreadable

Task = dict[str, Any]
Path = tuple[Any, ...]  # a choice alone, or the way to a leaf of a taxonomy
Answer = tuple[Path, ...]  # what one annotation chose for one question, sorted


def is_task(record: dict[str, Any]) -> bool:
    """Say whether a JSON record is a task of Label Studio."""
    return isinstance(record.get("data"), dict) and "annotations" in record


@dataclass(frozen=True)
class Project:
    """What all tasks of an export together show of the labelling form."""

    questions: list[str]
    is_taxonomy: bool  # its only question has choices in levels

    @classmethod
    def of(cls, tasks: Iterable[Task]) -> "Project":
        """Look at every task, since any one may leave a question out."""
        depths: dict[str, int] = {}
        for task in tasks:
            for question, answers in _answers(task).items():
                depths[question] = max(depths.get(question, 0), *(len(path) for each in answers for path in each))
        return cls(list(depths), len(depths) == 1 and max(depths.values()) > 1)

    def with_columns(self, task: Task) -> Task:
        """Return the task with a column `label`, or with a column for each of several questions.

        A column that the task has already stays, as in a sheet that gssl wrote.
        """
        answers = _answers(task)
        if len(self.questions) > 1:
            added = {question: _cell(answers[question], slice(None)) for question in self.questions}
        elif self.is_taxonomy:
            chosen = answers[self.questions[0]]
            added = {OWN_PARENT_COLUMN: _cell(chosen, slice(1)), "label": _cell(chosen, slice(1, None))}
        else:
            added = {"label": _cell(next(iter(answers.values()), set()), slice(None))}
        return task | {name: cell for name, cell in added.items() if name not in task}


def _answers(task: Task) -> dict[str, set[Answer]]:
    """Return the distinct answers that the task's annotations gave to each question."""
    found = defaultdict(set)
    try:
        for annotation in task.get("annotations") or ():
            chosen = defaultdict(set)
            for question, path in _choices(annotation):
                chosen[question].add(path)
            for question, paths in chosen.items():
                found[question].add(tuple(sorted(paths)))
    except (AttributeError, TypeError):
        return defaultdict(set)
    return found


def _choices(annotation: dict[str, Any]) -> Iterator[tuple[str, Path]]:
    for result in () if annotation.get("was_cancelled") else annotation.get("result", ()):
        value = result.get("value", {})
        paths = [*([choice] for choice in value.get("choices", ())), *value.get("taxonomy", ())]
        yield from ((str(result.get("from_name", "label")), tuple(path)) for path in paths if path)


def _cell(answers: set[Answer], levels: slice) -> Any:
    """Return those `levels` of the one answer as a cell. Several answers are a dispute, and no list of tags."""
    if len(answers) > 1:
        spelled = (" and ".join(map(_spelled, answer)) for answer in answers)
        return Unreadable(DISPUTED + some(sorted(spelled)))
    names = [_spelled(path[levels] or path) for answer in answers for path in answer]
    return names if len(names) > 1 else next(iter(names), None)


def _spelled(path: Path) -> str:
    return UNDER.join(map(str, path))
