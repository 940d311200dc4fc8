"""A corpus's classes in their order, on the node that every change of labels locks."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from itertools import zip_longest

from gssl.errors import NotFoundError
from gssl.store.access import Reader, Run
from gssl.text.class_names import class_words


@dataclass
class Ledger:
    version: int = 0  # new with every change, and with every undo
    changes: int = 0  # the last one's number
    classes: list[str] = field(default_factory=list)  # "" where one was, so that the others keep their keys
    # Those that were named by themselves, not by a label, each with its description or "".
    declared: dict[str, str] = field(default_factory=dict)
    tags: bool = False  # a document's label is a list

    @classmethod
    def read(cls, reader: Reader) -> "Ledger":
        return next((cls._of(row[0]) for row in reader.rows("history.ledger")), cls())

    @classmethod
    def lock(cls, run: Run) -> "Ledger":
        if not (found := run("history.lock")):
            raise NotFoundError("The corpus was dropped meanwhile.")
        return cls._of(found[0][0])

    @classmethod
    def _of(cls, properties: dict) -> "Ledger":
        declared = dict(zip_longest(properties["declared"], properties.get("descriptions", ()), fillvalue=""))
        return cls(properties["version"], properties["changes"], properties["classes"], declared, "tags" in properties)

    def save(self, run: Run) -> None:
        lists = {"declared": list(self.declared), "descriptions": list(self.declared.values())}
        run("history.set_ledger", ledger=asdict(self) | lists | {"tags": self.tags or None})

    @property
    def names(self) -> list[str]:
        return list(filter(None, self.classes))

    @property
    def class_words(self) -> dict[str, str]:
        return {name: class_words(name, description) for name, description in self.declared.items()}

    def add(self, names: Iterable[str], place: int | None = None) -> list[str]:
        """Returns the new ones. Each takes `place` if that is free, or else the first free one."""
        new = [name for name in dict.fromkeys(names) if name not in self.classes]
        for name in new:
            self.classes += [""] * (max(place or 0, len(self.classes)) + 1 - len(self.classes))
            self.classes[place if place is not None and not self.classes[place] else self.classes.index("")] = name
        self._trim()
        return new

    def rename(self, old: str, new: str | None) -> None:
        """A class that exists keeps its own place. None removes `old`."""
        taking_over = "" if new is None or new in self.classes else new
        self.classes = [taking_over if name == old else name for name in self.classes]
        if (description := self.declared.pop(old, None)) is not None and taking_over:
            self.declared[taking_over] = description
        self._trim()

    def _trim(self) -> None:
        while self.classes[-1:] == [""]:
            self.classes.pop()
