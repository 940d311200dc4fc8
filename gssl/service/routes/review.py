"""Labelling, and the three answers that guide it."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Query

from gssl.progress import listening
from gssl.service.context import TheCorpus
from gssl.service.marks import Marker
from gssl.service.requests import Labels, NewTexts
from gssl.service.schemas import Doubt, Example, Explanation, Labelled, Piece, Prediction, Reason, Suggestion

router = APIRouter(tags=["review"])

TEXT = 2000  # characters of each text in a list
MARKED = 50_000
Top = Annotated[int, Query(ge=1, le=500)]


class _Notes:
    def __init__(self) -> None:
        self.messages: list[str] = []

    def update(self, name: str, done: int, total: int | None) -> None: ...

    def finish(self, name: str) -> None: ...

    def note(self, message: str) -> None:
        self.messages.append(message)


@router.put("/labels")
def label_documents(corpus: TheCorpus, body: Labels) -> Labelled:
    """Set or clear documents' labels, by id. They count in the next propagation."""
    return _labelled(corpus.label, body)


@router.put("/seed-words")
def label_words(corpus: TheCorpus, body: Labels) -> Labelled:
    """Set or clear words' labels, by word."""
    return _labelled(corpus.label_words, body)


@router.post("/predict")
def predict(corpus: TheCorpus, body: NewTexts) -> list[Prediction]:
    """Label new texts by the last propagation, without storing them. Each id is the text's place, from 0."""
    rows = corpus.predict(body.texts, ids=range(len(body.texts)), min_confidence=body.min_confidence)
    return [Prediction(**row._asdict()) for row in rows]


@router.get("/suggest")
def suggest(corpus: TheCorpus, top: Top = 10) -> list[Suggestion]:
    """The documents to label next: uncertain and varied. It also works before there is any label."""
    return [Suggestion(**_shortened(row)) for row in corpus.suggest(top)]


@router.get("/audit")
def audit(corpus: TheCorpus, top: Top = 10) -> list[Doubt]:
    """The given labels that the rest of the graph contradicts, most doubtful first."""
    return [Doubt(**_shortened(row)) for row in corpus.audit(top)]


@router.get("/explain")
def explain(corpus: TheCorpus, id: str, top: Top = 10) -> Explanation:
    """Why the last propagation gave a document its label."""
    why = corpus.explain(id, top)
    pieces = Marker(corpus.record().settings, [word for word, _ in why.words + why.against]).pieces(why.text[:MARKED])
    parts: dict[str, Any] = {
        "words": [Reason(word=word, weight=weight) for word, weight in why.words],
        "against": [Reason(word=word, weight=weight) for word, weight in why.against],
        "documents": [Example(**_shortened(example)) for example in why.documents],
        "pieces": [*pieces, Piece(text=why.text[MARKED:])] if len(why.text) > MARKED else pieces,
    }
    return Explanation(**vars(why) | parts)


def _labelled(store: Callable[[dict[str, Any]], int], body: Labels) -> Labelled:
    with listening(notes := _Notes()):
        return Labelled(changed=store(body.labels), notes=notes.messages)


def _shortened(row: Any) -> dict[str, Any]:
    return row._asdict() | {"text": row.text[:TEXT]}
