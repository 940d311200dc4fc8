"""The service and its corpora, as wholes."""

from collections import defaultdict
from importlib.metadata import version
from typing import Any, Literal

from fastapi import APIRouter

from gssl.corpus.browsing import overview as glance
from gssl.corpus.records.last_propagation import LastPropagation
from gssl.limits import NONE
from gssl.service.context import Person, TheCorpus, TheService
from gssl.service.schemas import About, ClassOverview, CorpusPulse, Listed, Overview
from gssl.sources import Columns
from gssl.text.languages import NAMES

router = APIRouter(tags=["corpora"])


@router.get("/health")
def health(service: TheService) -> dict[Literal["status"], Literal["ok"]]:
    """200 if Neo4j answers, and 503 if not. It needs no token."""
    service.database.connect().run("RETURN 1")
    return {"status": "ok"}


@router.get("/about")
def about(service: TheService) -> About:
    """Give the service's version and limits."""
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
    """List the stored corpora, with their sizes and states."""
    return [_listed(record) for record in service.database.corpora()]


@router.get("/corpus")
def overview(corpus: TheCorpus) -> Overview:
    """Give the class sizes, the confidence and the accuracy. It answers at once while the corpus is being written."""
    while not (counts := glance.count_labels(corpus.peek())):
        pass
    record, ledger, rows, new_labels, seeded = counts
    by_label: dict[str, list[glance.Tally]] = defaultdict(list, {name: [] for name in ledger.classes.names})
    tenths = [0] * 10
    for row in rows:
        for label in row.classes:
            by_label[label].append(row)
        if row.source == "predicted":
            tenths[min(max(row.tenth or 0, 0), 9)] += row.documents
    last = LastPropagation.of(record).renamed(ledger.classes)
    cutoffs = last.cutoffs or {}
    columns = Columns.from_json(record.columns)
    given = [row for row in rows if row.source == "given"]
    descriptions = {each.name: each.description for each in ledger.classes.listed}
    classes = [
        _class_size(label, by_label[label], descriptions.get(label), cutoffs.get(label)) for label in sorted(by_label)
    ]
    # A class that was typed in Browser has no stored place.
    unplaced = sorted({label for row in given for label in row.classes} - {*ledger.classes.names, NONE})
    in_use = (
        {label for row in rows if row.source != "predicted" for label in row.classes}
        | seeded
        | set(ledger.classes.wordings)
    )
    parents = ledger.classes.parents
    in_use |= {theme for name, theme in parents.items() if name in in_use}
    return Overview(
        **dict(_listed(record)),
        given=sum(row.documents for row in given),
        asked=sum(row.documents for row in rows if row.source == "asked"),
        predicted=sum(tenths),
        new_labels=new_labels,
        version=ledger.version,
        class_order=[*ledger.classes.order, *unplaced],
        emptied=[name for name in ledger.classes.names if name not in in_use],
        class_ids={each.name: each.id for each in ledger.classes.listed},
        class_names={each.id: now.name if (now := ledger.classes.become(each.id)) else None for each in ledger.classes},
        parents=parents,
        columns=list(dict.fromkeys(columns.others.values())),
        format=columns.format,
        tags=ledger.tags,
        classes=classes,
        confidence=tenths,
        estimate=last.estimate,
        no_estimate=last.no_estimate,
        unfamiliar=last.unfamiliar,
        partial=last.method.partial if last.method else False,
        min_precision=last.method.min_precision if last.method else 0,
        stores_neighbours=record.stores_neighbours,
        report=last.report,
    )


@router.get("/attachments")
def attachments(corpus: TheCorpus) -> dict[str, int]:
    """Count, by type, the relationships that others made to the corpus's nodes, which a drop would delete."""
    return glance.attachments(corpus.peek())


@router.get("/pulse")
def pulse(service: TheService, corpus: TheCorpus, person: Person = None) -> CorpusPulse:
    """Cheap enough to ask every second. It also keeps the `person`'s queues theirs."""
    if person:
        service.review_leases.renew(corpus.name, person)
        service.check_leases.renew(corpus.name, person)
    reader = corpus.peek()
    is_interrupted = not service.jobs.any_active(corpus.name) and glance.is_abandoned(reader)
    return CorpusPulse(stamp=glance.stamp(reader), interrupted=is_interrupted)


def _listed(record: Any) -> Listed:
    same = {name: getattr(record, name) for name in Listed.model_fields if name != "words"}
    return Listed(**same, words=record.features)


def _class_size(label: str, rows: list[glance.Tally], description: str | None, cutoff: float | None) -> ClassOverview:
    predicted = [row for row in rows if row.source != "given"]
    size = sum(row.documents for row in predicted)
    confidence = round(sum(row.confidence for row in predicted) / size, 4) if size else None
    return ClassOverview(
        label=label,
        given=sum(row.documents for row in rows) - size,
        predicted=size,
        confidence=confidence,
        description=description,
        cutoff=cutoff,
    )
