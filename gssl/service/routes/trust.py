"""The check, the report, and searches for one class."""

import re
from typing import Annotated, Any

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse

from gssl.corpus.labelling import sampling
from gssl.service.context import TheCorpus
from gssl.service.requests import Draw
from gssl.service.routes.review import shortened
from gssl.service.schemas import CheckState, Search
from gssl.trust.html import as_html

router = APIRouter(tags=["trust"])

Precision = Annotated[float | None, Query(ge=0.01, le=0.9999, description="For the cut-off. Default: 0.95.")]
By = Annotated[str | None, Query(description="One of the user's other columns, to split the shares by.")]


@router.get("/check")
def check_state(corpus: TheCorpus, top: Annotated[int, Query(ge=1, le=10_000)] = 200) -> CheckState:
    """List the drawn documents that have no label yet, without predictions. Answer them in order with PUT /labels."""
    drawn, waiting, questions = corpus.read(lambda reader: sampling.unanswered(reader, top), predictions=False)
    return CheckState(drawn=drawn, unanswered=waiting, questions=shortened(questions))


@router.post("/check")
def draw_check(corpus: TheCorpus, body: Draw) -> CheckState:
    """Draw more documents at random."""
    corpus.check(body.size)
    return check_state(corpus)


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
    stem = re.sub(r"[^\w-]+", "_", corpus.name, flags=re.A)
    return HTMLResponse(page, headers={"Content-Disposition": f'inline; filename="{stem}-report.html"'})


@router.get("/searches")
def list_searches(corpus: TheCorpus) -> list[Search]:
    """For each class that suggestions were asked to `find`, say how many are found, and what recall is shown."""
    found = corpus.read(sampling.searches, predictions=False)
    return [Search(label=label, reached=search.reached, **search._asdict()) for label, search in found.items()]
