"""What the service answers."""

from typing import Literal

from pydantic import BaseModel, Field

from gssl.learn.estimate import Estimate
from gssl.store.search import Source


class Problem(BaseModel):
    detail: str = Field(description="What happened, and what to do next.")


class Health(BaseModel):
    status: Literal["ok"]


class About(BaseModel):
    version: str
    max_upload: int = Field(description="Bytes.")
    max_json: int
    embedding: bool = Field(description="Whether the operator has named a model.")
    languages: dict[str, str]


class Listed(BaseModel):
    name: str
    documents: int
    words: int
    language: str
    status: str = Field(description="`state` and `predictions`, in words.")
    state: Literal["ready", "ingesting", "removing", "rebuilding", "dropping"]
    predictions: Literal["none", "writing", "current", "outdated"]
    revision: str = Field(description="New with each change of the documents, and each propagation.")


class ClassSize(BaseModel):
    label: str
    given: int
    predicted: int
    confidence: float | None = Field(description="The mean over its predicted documents.")


class Overview(Listed):
    """Unless `state` is ready, the counts of labels are zero."""

    given: int
    predicted: int
    new_labels: int = Field(description="Given since the last propagation.")
    classes: list[ClassSize]
    confidence: list[int] = Field(description="How many predictions have a confidence in each tenth from 0 to 1.")
    estimate: Estimate | None


class Piece(BaseModel):
    text: str
    word: str | None = Field(
        default=None, description="The stored word that this piece of a text stands for, if marked."
    )


class Prediction(BaseModel):
    id: str
    label: str | None
    confidence: float | None
    source: Source


class Document(Prediction):
    text: str


class Found(Prediction):
    excerpt: list[Piece] = Field(description="The start of the text, or its part around the first match.")


class Page(BaseModel):
    next: str | None = Field(description="Send it as `after` for the next page.")
    total: int | None = Field(description="On the first page only.")
    revision: str = Field(description="If it differs between two pages, the corpus has changed.")
    predictions: str = Field(description="While it is `writing`, a page can mix old predictions with new ones.")


class PredictionPage(Page):
    items: list[Prediction]


class DocumentPage(Page):
    items: list[Found]


class Labelled(BaseModel):
    changed: int
    notes: list[str]


class Suggestion(BaseModel):
    id: str
    predicted: str | None
    confidence: float | None
    text: str = Field(description="Its first 2,000 characters.")


class Doubt(BaseModel):
    id: str
    label: str
    suggested: str
    score: float
    text: str = Field(description="Its first 2,000 characters.")


class Reason(BaseModel):
    word: str
    weight: float


class Example(BaseModel):
    id: str
    label: str
    weight: float
    text: str = Field(description="Its first 2,000 characters.")


class Explanation(BaseModel):
    id: str
    given: str | None
    label: str
    confidence: float
    runner_up: str
    runner_up_confidence: float
    words: list[Reason] = Field(description="For the label, heaviest first.")
    against: list[Reason] = Field(description="For the runner-up.")
    documents: list[Example] = Field(description="The labelled documents that weighed most.")
    pieces: list[Piece] = Field(description="The text, with those words marked in its first 50,000 characters.")


class ClassWord(BaseModel):
    word: str
    count: int
    confidence: float
    given: bool = Field(description="Whether it is a seed word.")


class ClassWords(BaseModel):
    label: str
    words: list[ClassWord]


class Transition(BaseModel):
    word: str
    count: int
    share: float = Field(description="Of the uses of the word that was asked for.")


class Word(BaseModel):
    word: str
    label: str | None
    confidence: float | None
    source: Source
    count: int
    documents: int
    before: list[Transition]
    after: list[Transition]
    cypher: str = Field(description="The query for what follows it, to paste into Neo4j Browser.")
    browser_url: str | None = Field(description="Opens that query, if the service knows where Browser is.")
