"""What the service answers."""

from typing import Annotated, Any, Generic, Literal, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, create_model

from gssl import corpus
from gssl.corpus.browsing import documents
from gssl.corpus.labelling import classes, sampling
from gssl.model import results
from gssl.sources import preview
from gssl.trust import recall
from gssl.trust.estimate import Estimate

T = TypeVar("T")
Label = Annotated[str | list[str] | None, Field(description="In a corpus of tags, a list.")]
Start = Annotated[str, Field(description="Its first 2,000 characters.")]


def as_object(kind: type, name: str = "", **changes: Any) -> Any:
    """Return a schema with the fields of `kind`, one of the library's result types, so that a route can return one.

    The schema is called `name`, or else as `kind` is. `changes` add fields or replace their types, and None leaves one
    out.
    """
    as_stored: dict[Any, Any] = {results.Id: str, results.Label | None: str | None}
    fields = {field: as_stored.get(hint, hint) for field, hint in get_type_hints(kind).items()} | changes
    fields = {field: hint for field, hint in fields.items() if hint}
    return create_model(name or kind.__name__, __config__=ConfigDict(from_attributes=True), **fields)


class Refusal(BaseModel):
    """The answer to a request that was refused or failed."""

    detail: str = Field(description="What happened, and what to do next.")


class About(BaseModel):
    """The service's version, its limits, and the languages that it can read."""

    version: str
    max_upload: int = Field(description="Bytes.")
    max_json: int
    embedding: bool = Field(description="Whether the operator has named a model.")
    languages: dict[str, str]


class Listed(BaseModel):
    """A stored corpus, with its size and its state."""

    name: str
    documents: int
    words: int
    language: str
    status: str = Field(description="`state` and `predictions`, in words.")
    state: Literal["ready", "ingesting", "removing", "rebuilding", "dropping", "restoring"]
    predictions: Literal["none", "writing", "current", "outdated"]
    revision: str = Field(description="New with each change of the documents, and each propagation.")


class ClassOverview(BaseModel):
    """One class of a corpus, with how many documents have it as a given and as a predicted label."""

    label: str
    given: int
    predicted: int
    confidence: float | None = Field(description="The mean over its predicted documents.")
    description: str | None = Field(description="Null unless it was named by itself.")
    cutoff: float | None = Field(description="For a tag, the confidence from which it is given.")


class UnfamiliarPart(BaseModel):
    """The documents that no labelled example is near."""

    documents: int
    words: list[str] = Field(description="What they are about.")


class Overview(Listed):
    """A corpus with its classes and its last propagation. Unless `state` is ready, the counts of labels are zero."""

    given: int
    asked: int = Field(
        description="Documents whose label is a language model's answer. A class counts them as predicted."
    )
    predicted: int
    new_labels: int = Field(description="Set, changed or cleared since the last propagation, on documents and words.")
    version: int = Field(description="New with each change of labels or classes that gssl makes.")
    class_order: list[str | None] = Field(description="Null where a class was, so that the others keep their places.")
    emptied: list[str] = Field(description="The classes that have no label, seed word or description any more.")
    class_ids: dict[str, int] = Field(description="By name. An id stays with its class through renames.")
    class_names: dict[int, str | None] = Field(
        description="By id, what each class that there ever was has become. Null for a removed one."
    )
    parents: dict[str, str] = Field(description="The theme of each class that has one.")
    columns: list[str] = Field(description="The user's other columns.")
    format: str | None = Field(description="The ending of the last file that was loaded.")
    tags: bool = Field(description="A document may have several labels.")
    classes: list[ClassOverview]
    confidence: list[int] = Field(description="How many predictions have a confidence in each tenth from 0 to 1.")
    estimate: Estimate | None = Field(description="The accuracy. Only a check gives one.")
    no_estimate: str | None = Field(description="Without one, how many labels were predicted right while hidden.")
    unfamiliar: UnfamiliarPart | None = Field(description="A large part of the corpus that no example is near.")
    partial: bool = Field(description="As in the last propagation.")
    stores_neighbours: bool
    min_precision: float = Field(description="Likewise; 0 if there was none.")
    report: dict[str, Any] | None = Field(description="The check's figures for the last propagation.")


class CorpusPulse(BaseModel):
    """What a client polls to learn whether a corpus has changed."""

    stamp: str = Field(description="New whenever gssl changes the corpus, its labels or its classes.")
    interrupted: bool = Field(description="A change is unfinished, and nothing is writing it.")


class TextPiece(BaseModel):
    """A stretch of a text. The pieces of one text add up to it."""

    text: str
    word: str | None = Field(default=None, description="The stored word that this piece stands for, if it is marked.")


class Page(BaseModel, Generic[T]):
    """One page of a longer list."""

    items: list[T]
    next: str | None = Field(description="Send it as `after` for the next page.")
    total: int | None = Field(description="On the first page only.")
    revision: str = Field(description="If it differs between two pages, the corpus has changed.")
    predictions: str = Field(description="While it is `writing`, a page can mix old predictions with new ones.")


class Conflict(BaseModel):
    """A document that kept its label, because that was not the one expected."""

    id: str
    label: Label = Field(description="The given label that it has, and keeps.")
    who: str | None


class Labelled(BaseModel):
    """The outcome of a change of labels: how many changed, and which were refused."""

    changed: int
    notes: list[str]
    conflicts: list[Conflict] = []


class UndoResult(BaseModel):
    """The outcome of an undo: the change that was taken back, and how many labels were restored."""

    change: str | None = Field(description="In words. Null if the change of that key altered nothing, or is undone.")
    restored: int
    kept: int = Field(description="Labels that were changed again since.")


class ColumnValue(BaseModel):
    """A document's value in one of the user's own columns."""

    column: str
    value: str


class CellCount(BaseModel):
    """A value of one of the user's own columns, and how many documents have it."""

    value: str
    documents: int


class Reason(BaseModel):
    """A word of a document, and how much it weighs toward a label."""

    word: str
    weight: float


Prediction: Any = as_object(corpus.Prediction, label=Label)
TagPrediction: Any = as_object(corpus.TagPrediction)
Document: Any = as_object(corpus.Prediction, "Document", label=Label, text=str, cells=list[ColumnValue])
DocumentLabels: Any = as_object(documents.DocumentLabels)
Step: Any = as_object(corpus.Step)
ClassCount: Any = as_object(classes.ClassSize, "ClassCount")
PreviewedColumn: Any = as_object(preview.Column, "PreviewedColumn")
Preview: Any = as_object(preview.Preview, columns=list[PreviewedColumn])
Excerpt = Annotated[list[TextPiece], Field(description="The start of the text, or its part around the first match.")]
Found: Any = as_object(corpus.Prediction, "Found", label=Label, excerpt=Excerpt)
Suggestion: Any = as_object(results.Suggestion, predicted=Label, text=Start)
Group: Any = as_object(results.Group)
Point: Any = as_object(results.Point, text=Annotated[str, Field(description="Its first 240 characters.")])
Doubt: Any = as_object(results.Doubt, label=Label, suggested=Label, text=Start, source=Literal["given", "asked"])
Example: Any = as_object(results.Example, label=Label, text=Start)
TagReasons: Any = as_object(results.TagReasons, tag=str, words=list[Reason])
Explanation: Any = as_object(
    results.Explanation,
    given=Label,
    answer=Label,
    label=Label,
    tags=list[TagReasons] | None,
    text=None,
    words=Annotated[list[Reason], Field(description="For the label, heaviest first.")],
    against=Annotated[list[Reason], Field(description="For the runner-up.")],
    documents=Annotated[list[Example], Field(description="The labelled documents that weighed most.")],
    pieces=Annotated[
        list[TextPiece], Field(description="The text, with those words marked in its first 50,000 characters.")
    ],
)
ClassWord: Any = as_object(
    results.Word, "ClassWord", label=None, given=Annotated[bool, Field(description="A seed word.")]
)


Question: Any = as_object(sampling.Question, text=Start)
Search: Any = as_object(recall.Search, label=str, reached=bool)


class CheckState(BaseModel):
    """How many documents a check has drawn, and those that still need a label."""

    drawn: int
    unanswered: int
    questions: list[Question]


class CheckQueue(CheckState):
    """One person's next questions of a check."""

    elsewhere: int = Field(description="How many of the unanswered documents are not in this person's queue.")


class Matches(BaseModel):
    """The documents that match a search at one moment."""

    ids: list[str] = Field(description="The first of them, in their order.")
    total: int


class ClassWords(BaseModel):
    """The words that are most typical of one class."""

    label: str
    words: list[ClassWord]


class Transition(BaseModel):
    """A word that comes directly before or after another, and how often it does."""

    word: str
    count: int
    share: float = Field(description="Of the uses of the word that was asked for.")


class WordDetails(BaseModel):
    """A stored word or phrase: its label, how often it occurs, and the words that come before and after it."""

    word: str
    label: str | None
    confidence: float | None
    source: Literal["given", "predicted", "none"]
    count: int
    documents: int
    parts: list[str] = Field(description="The words of a phrase, which has no transitions.")
    before: list[Transition]
    after: list[Transition]
    cypher: str = Field(description="The query for what follows it, to paste into Neo4j Browser.")
    browser_url: str | None = Field(description="Opens that query, if the service knows where Browser is.")
