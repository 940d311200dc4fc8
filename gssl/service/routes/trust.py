"""The check, the report, and searches for one class."""

import re
from io import BytesIO
from typing import Annotated, Any

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse, Response

from gssl.corpus.labelling import sampling
from gssl.service.context import TheCorpus, TheService
from gssl.service.requests import Draw, GivenCheck, Queue
from gssl.service.routes.review import shortened
from gssl.service.schemas import CheckQueue, CheckState, Search
from gssl.trust.html import as_html
from gssl.trust.workbook import write_workbook

router = APIRouter(tags=["trust"])

WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

Precision = Annotated[float | None, Query(ge=0.01, le=0.9999, description="For the cut-off. Default: 0.95.")]
By = Annotated[list[str] | None, Query(description="The user's other columns, to split the shares by.")]


@router.get("/check")
def check_state(corpus: TheCorpus, top: Annotated[int, Query(ge=1, le=10_000)] = 200) -> CheckState:
    """List the drawn documents that have no label yet, without predictions. Answer them in order with PUT /labels."""

    def read(reader: Any) -> CheckState:
        drawn, waiting = sampling.unanswered(reader)
        questions = sampling.questions(reader, waiting.take(range(min(top, len(waiting)))))
        return CheckState(drawn=drawn, unanswered=len(waiting), questions=shortened(questions))

    return corpus.browse(read)


@router.post("/check")
def draw_check(corpus: TheCorpus, body: Draw) -> CheckState:
    """Draw more documents at random."""
    with corpus.writing():
        if body.drawn is None or body.drawn == check_state(corpus, 1).drawn:
            corpus.check(body.size)
    return check_state(corpus)


@router.put("/check/given")
def use_given_labels(corpus: TheCorpus, body: GivenCheck) -> CheckState:
    """Say that the given labels are a random sample or a whole batch, so that they serve as the check."""
    corpus.check(given=body.given)
    return check_state(corpus)


@router.post("/check/queue")
def check_queue(service: TheService, corpus: TheCorpus, body: Queue) -> CheckQueue:
    """List the first unanswered documents that are in nobody else's queue, and reserve them for this person."""

    def deal(reader: Any) -> CheckQueue:
        drawn, waiting = sampling.unanswered(reader)
        kept = set(body.kept)
        dealt = service.check_leases.deal(corpus.name, body.person, kept, body.top, waiting.keys)
        questions = sampling.questions(reader, waiting.take(waiting.places(dealt)))
        elsewhere = len(set(waiting.keys).difference(kept, dealt))
        return CheckQueue(drawn=drawn, unanswered=len(waiting), questions=shortened(questions), elsewhere=elsewhere)

    return corpus.browse(deal)


@router.get("/report")
def report(corpus: TheCorpus, precision: Precision = None, by: By = None) -> dict[str, Any]:
    """Say what the check shows of the predictions that the labels give now. It stores none: propagate for that."""
    return corpus.report(precision, by=by, renew=False).as_json()


@router.get("/report.html", response_class=HTMLResponse)
def report_file(
    corpus: TheCorpus, precision: Precision = None, by: By = None, inline_style: bool = True
) -> HTMLResponse:
    """Give the report as one HTML file to pass on. Without `inline_style`, the caller applies the styles."""
    report = corpus.report(precision, by=by, renew=False)
    page = as_html(report, corpus.name, inline_style=inline_style)
    return HTMLResponse(page, headers={"Content-Disposition": f'inline; filename="{_stem(corpus.name)}-report.html"'})


@router.get("/report.xlsx", response_class=Response)
def report_workbook(corpus: TheCorpus, precision: Precision = None, by: By = None) -> Response:
    """Give the report as an Excel workbook, with charts."""
    file = BytesIO()
    write_workbook(corpus.report(precision, by=by, renew=False), corpus.name, file)
    headers = {"Content-Disposition": f'attachment; filename="{_stem(corpus.name)}-report.xlsx"'}
    return Response(file.getvalue(), headers=headers, media_type=WORKBOOK)


def _stem(name: str) -> str:
    return re.sub(r"[^\w-]+", "_", name, flags=re.A)


@router.get("/searches")
def list_searches(corpus: TheCorpus) -> list[Search]:
    """For each class that suggestions were asked to `find`, say how many are found, and what recall is shown."""
    found = corpus.read(sampling.searches, predictions=False)
    return [Search(label=label, reached=search.reached, **search._asdict()) for label, search in found.items()]
