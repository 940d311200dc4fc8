"""The service and its corpora, as wholes."""

import json
from collections import defaultdict
from importlib.metadata import version
from typing import Any, Literal

from fastapi import APIRouter

from gssl.corpus import browse
from gssl.service.context import TheCorpus, TheService
from gssl.service.schemas import About, ClassSize, Listed, Overview
from gssl.text.languages import NAMES

router = APIRouter(tags=["corpora"])


@router.get("/health")
def health(service: TheService) -> dict[Literal["status"], Literal["ok"]]:
    """200 if Neo4j answers, and 503 if not. It needs no token."""
    service.database.connect().run("RETURN 1")
    return {"status": "ok"}


@router.get("/about")
def about(service: TheService) -> About:
    """The service's version and limits."""
    settings = service.settings
    return About(
        version=version("gssl"),
        max_upload=settings.max_upload,
        max_json=settings.max_json,
        embedding=settings.embedding is not None,
        languages=NAMES,
    )


@router.get("/corpora")
def list_corpora(service: TheService) -> list[Listed]:
    return [_listed(record) for record in service.database.corpora()]


@router.get("/corpus")
def overview(corpus: TheCorpus) -> Overview:
    """Class sizes, confidence and the accuracy estimate. It answers at once while the corpus is being written."""
    record, rows = browse.tallies(corpus)
    by_label = defaultdict(list)
    tenths = [0] * 10
    for row in rows:
        if row.label is not None:
            by_label[row.label].append(row)
        if row.source == "predicted":
            tenths[min(max(row.tenth or 0, 0), 9)] += row.documents
    classes = [_class_size(label, by_label[label]) for label in sorted(by_label)]
    last = json.loads(record.propagation)
    return Overview(
        **dict(_listed(record)),
        given=sum(size.given for size in classes),
        predicted=sum(tenths),
        new_labels=sum(row.new_labels for row in rows),
        classes=classes,
        confidence=tenths,
        estimate=last.get("estimate"),
        no_estimate=last.get("no_estimate"),
        partial=last.get("method", {}).get("partial", False),
    )


def _listed(record: Any) -> Listed:
    same = {name: getattr(record, name) for name in Listed.model_fields if name != "words"}
    return Listed(**same, words=record.features)


def _class_size(label: str, rows: list[browse.Tally]) -> ClassSize:
    predicted = [row for row in rows if row.source == "predicted"]
    size = sum(row.documents for row in predicted)
    confidence = round(sum(row.confidence for row in predicted) / size, 4) if size else None
    return ClassSize(
        label=label, given=sum(row.documents for row in rows) - size, predicted=size, confidence=confidence
    )
