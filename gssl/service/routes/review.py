"""Labelling, and the three answers that guide it."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Query

from gssl.progress import Listener, listening
from gssl.service.context import TheCorpus
from gssl.service.marks import Marker
from gssl.service.requests import Labels, NewTexts
from gssl.service.schemas import Doubt, Explanation, Labelled, Piece, Prediction, Reason, Suggestion

router = APIRouter(tags=["review"])

TEXT = 2000  # characters of each text in a list
MARKED = 50_000
Top = Annotated[int, Query(ge=1, le=500)]


@router.put("/labels")
def label_documents(corpus: TheCorpus, body: Labels) -> Labelled:
    """Set or clear documents' labels, by id. They count in the next propagation."""
    return _labelled(corpus.label, body)


@router.put("/seed-words")
def label_words(corpus: TheCorpus, body: Labels) -> Labelled:
    """Set or clear the labels of words or phrases."""
    return _labelled(corpus.label_words, body)


@router.post("/predict")
def predict(corpus: TheCorpus, body: NewTexts) -> list[Prediction]:
    """Label new texts by the last propagation, without storing them. Each id is the text's place, from 0."""
    return corpus.predict(body.texts, ids=range(len(body.texts)), min_confidence=body.min_confidence)


@router.get("/suggest")
def suggest(corpus: TheCorpus, top: Top = 10) -> list[Suggestion]:
    """The documents to label next: uncertain and varied. It also works before there is any label."""
    return _shortened(corpus.suggest(top))


@router.get("/audit")
def audit(corpus: TheCorpus, top: Top = 10) -> list[Doubt]:
    """The given labels that the rest of the graph contradicts, most doubtful first."""
    return _shortened(corpus.audit(top))


@router.get("/explain")
def explain(corpus: TheCorpus, id: str, top: Top = 10) -> Explanation:
    """Why the last propagation gave a document its label."""
    why = corpus.explain(id, top)
    pieces = Marker(corpus.record().settings, [word for word, _ in why.words + why.against]).pieces(why.text[:MARKED])
    return vars(why) | {
        "words": [Reason(word=word, weight=weight) for word, weight in why.words],
        "against": [Reason(word=word, weight=weight) for word, weight in why.against],
        "documents": _shortened(why.documents),
        "pieces": [*pieces, Piece(text=why.text[MARKED:])] if len(why.text) > MARKED else pieces,
    }


def _labelled(store: Callable[[dict[str, Any]], int], body: Labels) -> Labelled:
    with listening(listener := Listener()):
        return Labelled(changed=store(body.labels), notes=listener.notes)


def _shortened(rows: list[Any]) -> list[Any]:
    return [row._replace(text=row.text[:TEXT]) for row in rows]
