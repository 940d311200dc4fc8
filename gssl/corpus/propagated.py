"""What the last propagation recorded, under the names that its classes have now."""

import json
from typing import Any

from gssl.checks import NONE
from gssl.labels.classes import Class, Classes, Naming
from gssl.store.record import CorpusRecord


class LastPropagation:
    """The record keeps the names of that time with their classes' ids, so no rename has to rewrite it."""

    def __init__(self, record: CorpusRecord, classes: Classes) -> None:
        self.stored: dict[str, Any] = json.loads(record.propagation)
        self._classes = classes
        self._naming = Naming(self.stored.get("class_ids", {}), may_be_old="class_ids" in self.stored)

    def own_name(self, name: str) -> str:
        """Return what the class is called now, or was last called if it has been merged or removed."""
        found = self._find(name)
        return found.name if found else name

    @property
    def classes(self) -> list[str | None]:
        """The name that each class of the stored predictor stands for now, or None if it stands for none."""
        names = []
        for name in self.stored.get("classes", []):
            found = self._find(name) if name else None
            now = self._classes.become(found.id) if found else None
            names.append(name if not found else now.name if now and now.name != NONE else None)
        return names

    @property
    def cutoffs(self) -> dict[str, float]:
        """With tags, the probability from which each is predicted."""
        cutoffs = (self.stored.get("cutoffs") or {}).items()
        return {self.own_name(name): least for name, least in cutoffs if not self._is_gone(name)}

    @property
    def report(self) -> dict[str, Any] | None:
        """The check's figures. They no longer hold once a class was merged or removed."""
        report = self.stored.get("report")
        if not report or self.stored.get("was_merged"):
            return None
        return report | {"classes": {self.own_name(name): figures for name, figures in report["classes"].items()}}

    def _find(self, name: str) -> Class | None:
        return self._classes.find(name, self._naming)

    def _is_gone(self, name: str) -> bool:
        return bool((found := self._find(name)) and found.is_gone)
