"""What a teacher is asked, and which of its replies count as answers.

A teacher is whatever labels texts in a person's place, most often a language model.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest
from typing import Any, Self

import numpy as np

from gssl.errors import InputError
from gssl.labels.spelling import class_key
from gssl.limits import NONE
from gssl.model.model import Model
from gssl.model.results import Label

MOST_EXAMPLES = 6

# From texts, and the classes with their descriptions, to a class for each text, a list of tags, or None.
Teacher = Callable[[list[str], dict[Any, str]], Sequence[Any]]
Keep = Callable[[int, Any], None]  # takes a text's place and the teacher's reply, as soon as that has come


@dataclass(frozen=True)
class Quiz:
    """The one question that a teacher gets for every text."""

    classes: Mapping[Label, str]  # to choose from, each with its description or ""
    tags: bool = False  # any number of them may be chosen
    may_be_none: bool = False  # some texts are expected to fit no class
    examples: Sequence[tuple[str, Any]] = ()  # texts with their given labels

    @classmethod
    def of(cls, model: Model, descriptions: Mapping[Label, str]) -> Self:
        """Ask for the model's classes. On two levels those are the sub-themes, each described with its theme."""
        labels = model.labels
        themes = {theme for name, theme in labels.parents.items() if name != theme} - set(labels.parents)
        described = {class_key(str(name)): description for name, description in descriptions.items()}
        classes = {}
        for name in labels.named:
            theme = labels.parents.get(name, name)
            of_theme = f"A sub-theme of {theme}." if theme != name else ""
            if name not in themes:
                classes[name] = f"{of_theme} {described.get(class_key(str(name))) or ''}".strip()
        if not classes:
            raise InputError("There are no classes to ask about. Name them, or label a few documents first.")
        has_none = NONE in labels.classes and labels.documents[:, [-1]].nnz > 0
        may_be_none = labels.tags or model.settings.partial or has_none or len(classes) == 1
        return cls(classes, labels.tags, may_be_none, _examples(model, [*classes, NONE]))

    def answer_in(self, reply: Any) -> Any:
        """Return the class or the list of tags that a teacher's reply names, or None if it names anything else."""
        is_list = isinstance(reply, list | tuple | set | np.ndarray)
        found = [self._class_named(name) for name in (reply if is_list else [reply])]
        if any(name is None for name in found):
            return None
        if self.tags:
            return [name for name in dict.fromkeys(found) if name != NONE]
        return found[0] if len(found) == 1 else None

    def _class_named(self, name: Any) -> Label | None:
        return None if name is None else self._by_key.get(class_key(str(name)))

    @cached_property
    def _by_key(self) -> dict[str, Label]:
        return {class_key(str(name)): name for name in [*self.classes, NONE]}


def _examples(model: Model, offered: Sequence[Label]) -> list[tuple[str, Any]]:
    """Return a few given labels with their texts, from the classes in turn.

    None is from a check, whose answers must not reach the predictions that they measure.
    """
    labels = model.labels
    by_class: dict[Label, list[tuple[str, Any]]] = {name: [] for name in offered}
    for document in np.setdiff1d(labels.given, labels.check.drawn).tolist():
        names = labels.classes_of(document)
        if all(name in by_class for name in names) and len(by_class[names[0]]) < MOST_EXAMPLES:
            label = [name for name in names if name != NONE] if labels.tags else names[0]
            by_class[names[0]].append((model.features.texts[document], label))
    in_turn = chain.from_iterable(zip_longest(*by_class.values()))
    return [example for example in in_turn if example][:MOST_EXAMPLES]
