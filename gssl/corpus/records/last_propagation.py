"""What a corpus's record says of its last propagation."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

import numpy as np

from gssl.labels.classes import NONE_ID, Class, Classes, Naming
from gssl.store.record import CorpusRecord


@dataclass(frozen=True)
class StoredSettings:
    """How it learned. The next propagation goes on with these, unless it names others."""

    name: str  # of the method
    options: Mapping[str, Any]
    model: str | None  # for embeddings
    min_confidence: float
    partial: bool = False
    min_precision: float = 0.0
    reads_layers: bool = False  # or else it took the model's vectors as they are pooled, as earlier releases did
    embedding_column: str | None = None  # that the corpus had then
    embeds_by_column: bool = False  # or else the user chose another embedding


@dataclass(frozen=True, kw_only=True)
class LastPropagation:
    """It keeps the classes' names of that time with their ids, so no rename has to rewrite it.

    A corpus that was never propagated has one with all defaults.
    """

    method: StoredSettings | None = None
    classes: list[str | None] = field(default_factory=list)  # in the order of the predictor's columns
    class_ids: Mapping[str, int] | None = None  # by those names; None in a graph that is not migrated yet
    next_document: int = 0  # the documents from this number on came later
    was_merged: bool = False  # a merge or a removal has since changed the stored predictions
    least_confidence: float | None = None  # for a new text to get a label, if that is not the settings' own
    least_for_themes: float | None = None  # and for it to get a theme alone
    cutoffs: Mapping[str, float] | None = None  # by tag
    estimate: Any = None  # the fields of an Estimate
    no_estimate: str | None = None
    unfamiliar: Any = None  # the fields of an Unfamiliar
    report: Any = None  # the check's Report as JSON

    @classmethod
    def of(cls, record: CorpusRecord) -> "LastPropagation":
        """Read it from the corpus's record, as any release wrote it."""
        stored = json.loads(record.propagation)
        known = {each.name: stored[each.name] for each in fields(cls) if stored.get(each.name) is not None}
        if "method" in known:
            known["method"] = StoredSettings(**known["method"])
        return cls(**known)

    def to_json(self) -> str:
        """Write it for the corpus's record."""
        return json.dumps(asdict(self), default=np.generic.item)

    def own_name(self, name: str, classes: Classes) -> str:
        """Return what one of its classes is called now, or was last called if it has been merged or removed."""
        found = self._find(name, classes)
        return found.name if found else name

    def renamed(self, classes: Classes) -> "LastPropagation":
        """Return it under the names that the `classes` have now.

        A column of the predictor then has the name of the class that its own has become, or None if that is no class.
        The check's figures no longer hold after a merge or a removal, and are left out.
        """
        cutoffs = {
            self.own_name(name, classes): least
            for name, least in (self.cutoffs or {}).items()
            if not self._is_gone(name, classes)
        }
        report = None
        if self.report and not self.was_merged:
            by_class = {self.own_name(name, classes): figures for name, figures in self.report["classes"].items()}
            report = {**self.report, "classes": by_class}
            if themes := report.get("themes"):
                by_theme = {self.own_name(name, classes): figures for name, figures in themes["classes"].items()}
                report["themes"] = {**themes, "classes": by_theme}
        columns = [name and self._name_become(name, classes) for name in self.classes]
        # A graph of an earlier format may hold an estimate that is from no check.
        return replace(
            self, classes=columns, cutoffs=cutoffs, report=report, estimate=self.estimate if report else None
        )

    def _find(self, name: str, classes: Classes) -> Class | None:
        return classes.find(name, Naming(self.class_ids or {}, may_be_old=self.class_ids is not None))

    def _is_gone(self, name: str, classes: Classes) -> bool:
        found = self._find(name, classes)
        return found is not None and found.is_gone

    def _name_become(self, name: str, classes: Classes) -> str | None:
        found = self._find(name, classes)
        if found is None:
            return name
        now = classes.become(found.id)
        return now.name if now and now.id != NONE_ID else None
