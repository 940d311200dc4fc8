"""The three answers that guide labelling, and labels for new texts."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Query, Response

from gssl.corpus.labelling.sampling import note_offered
from gssl.progress import Listener, listening
from gssl.service.context import CorpusName, TheCorpus, TheService
from gssl.service.marks import Marker
from gssl.service.requests import NewTexts, ReviewQueue
from gssl.service.schemas import (
    Doubt,
    Explanation,
    Group,
    Point,
    Prediction,
    Reason,
    Suggestion,
    TagPrediction,
    TextPiece,
)

router = APIRouter(tags=["review"])

TEXT = 2000  # characters of each text in a list
EXCERPT = 240
MARKED = 50_000
Top = Annotated[int, Query(ge=1, le=500)]


@router.post("/predict")
def predict(corpus: TheCorpus, body: NewTexts, response: Response) -> list[TagPrediction] | list[Prediction]:
    """Label new texts by the last propagation, without storing them. Each id is the text's place, from 0."""
    with notes_in_header(response):
        return corpus.predict(body.texts, ids=range(len(body.texts)), min_confidence=body.min_confidence)


@contextmanager
def notes_in_header(response: Response) -> Iterator[None]:
    """Put the block's notes, such as one on unlike texts, into the header Gssl-Note, percent-encoded."""
    with listening(listener := Listener()):
        yield
    if listener.notes:
        response.headers["Gssl-Note"] = quote(" ".join(listener.notes), safe=" ,.:", errors="replace")


@router.get("/suggest")
def suggest(
    corpus: TheCorpus,
    top: Top = 10,
    find: Annotated[str | None, Query(description="A class: its likeliest members first.")] = None,
) -> list[Suggestion]:
    """List the documents to label next, which are uncertain and varied. It also works before there is any label."""
    return shortened(corpus.suggest(top, find=find))


@router.get("/discover")
def discover(corpus: TheCorpus, top: Annotated[int | None, Query(ge=1, le=100)] = None) -> list[Group]:
    """List the subjects that no class accounts for, with their typical documents. It needs no label."""
    return [Group(**row._replace(texts=[text[:TEXT] for text in row.texts])._asdict()) for row in corpus.discover(top)]


@router.get("/map")
def draw_map(
    corpus: TheCorpus, groups: Annotated[bool, Query(description="Also find each one's group.")] = False
) -> list[Point]:
    """Give positions in the plane for up to 1,500 documents, with like ones together."""
    return [point._replace(text=point.text[:EXCERPT]) for point in corpus.map(groups=groups)]


@router.post("/queue")
def queue(service: TheService, name: CorpusName, body: ReviewQueue) -> list[Suggestion]:
    """List suggestions that are in nobody else's queue, and reserve them for this person."""
    asked_at = time.monotonic()
    leases = service.review_leases
    shared = service.suggestions(name, body.find)
    with shared.turn:
        held = leases.of_others(name, body.person).union(body.kept)
        needed = body.top + len(held)
        by_id = {row.id: row for row in shared.at_least(needed, asked_at)}
        dealt = leases.deal(name, body.person, set(body.kept), body.top, list(by_id))
    if body.find is not None:
        note_offered(service.open_corpus(name).reader(), body.find, dealt, held | leases.of_others(name, body.person))
    return shortened([by_id[id] for id in dealt])


@router.get("/audit")
def audit(corpus: TheCorpus, top: Top = 10) -> list[Doubt]:
    """List the given labels that the rest of the graph contradicts, the most doubtful first."""
    return shortened(corpus.audit(top))


@router.get("/explain")
def explain(corpus: TheCorpus, id: str, top: Top = 10) -> Explanation:
    """Say why the last propagation gave a document its label."""
    why = corpus.explain(id, top)
    marked = [*why.words, *why.against, *(pair for tag in why.tags or () for pair in tag.words)]
    pieces = Marker(corpus.record().settings, [word for word, _ in marked]).pieces(why.text[:MARKED], why.body)

    def reasons(words: list[tuple[str, float]]) -> list[Reason]:
        return [Reason(word=word, weight=weight) for word, weight in words]

    return vars(why) | {
        "words": reasons(why.words),
        "against": reasons(why.against),
        "tags": [tag._asdict() | {"words": reasons(tag.words)} for tag in why.tags] if why.tags else None,
        "documents": shortened(why.documents),
        "pieces": [*pieces, TextPiece(text=why.text[MARKED:])] if len(why.text) > MARKED else pieces,
    }


def shortened(rows: list[Any]) -> list[Any]:
    """Return the rows with each text cut to the length that a list shows."""
    return [row._replace(text=row.text[:TEXT]) for row in rows]
