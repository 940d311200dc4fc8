"""A corpus's classes in their order, on the node that every change of labels locks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from gssl.errors import NotFoundError
from gssl.labels.classes import Classes
from gssl.labels.upgrade import old_classes
from gssl.store.access import Reader, Run


@dataclass
class Ledger:
    """What all labels of a corpus share: the classes, and the counters of the history.

    It is one node, which every change of labels locks, so that such changes take turns.
    """

    version: int = 0  # grows with every transaction that changes labels or classes
    changes: int = 0  # the last change's number
    classes: Classes = field(default_factory=Classes)
    tags: bool = False  # a document's label is a list

    @classmethod
    def read(cls, reader: Reader) -> "Ledger":
        """Read it as it stands. A corpus that is not stored has an empty one."""
        return next((cls.of(row[0]) for row in reader.rows("history.ledger")), cls())

    @classmethod
    def lock(cls, run: Run) -> "Ledger":
        """Read it under a new version, and keep all other changes of labels waiting until this transaction ends."""
        found = run("history.lock")
        if not found:
            raise NotFoundError("The corpus was dropped meanwhile.")
        return cls.of(found[0][0])

    @classmethod
    def of(cls, properties: Mapping[str, Any]) -> "Ledger":
        """Read the node's properties. In graph format 3, those list the classes by name."""
        if "declared" in properties:
            descriptions = zip_longest(properties["declared"], properties.get("descriptions", ()), fillvalue="")
            classes = old_classes(properties["classes"], dict(descriptions))
        else:
            classes = Classes.from_json(properties["classes"])
        return cls(properties["version"], properties["changes"], classes, bool(properties.get("tags")))

    @property
    def properties(self) -> dict[str, Any]:
        """The ledger as the properties of its node."""
        return vars(self) | {"classes": self.classes.to_json()}

    def save(self, run: Run) -> None:
        """Store it, in the transaction that locked it."""
        run("history.set_ledger", ledger=self.properties)
