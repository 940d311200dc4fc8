"""What clients send."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, StrictBool, StrictInt, StringConstraints

from gssl.limits import MAX_CLASSES
from gssl.methods import METHODS
from gssl.sources.classes import MAX_DESCRIPTION
from gssl.text.settings import LEMMATIZERS, PRESETS

Name = Annotated[str, StringConstraints(max_length=200)]
Names = Annotated[list[Name], Field(max_length=20)]
Key = Annotated[str, StringConstraints(max_length=100)]
Ids = Annotated[list[str], Field(max_length=10_000)]
Cell = str | StrictBool | StrictInt | FiniteFloat | None
Tags = Annotated[list[Cell], Field(max_length=MAX_CLASSES)]
Given = str | list[str] | None
Description = Annotated[str, StringConstraints(max_length=MAX_DESCRIPTION)]
Confidence = Annotated[float, Field(ge=0, le=1)]

DETACH = "Relationships that others made to the deleted nodes go too. Without it, they stop the job."


def one_of(choices: Iterable[str]) -> Any:
    """Return an optional field whose value must be one of the `choices`."""
    return Field(None, pattern=f"^({'|'.join(choices)})$")


class StrictRequest(BaseModel):
    """The base of all requests. A field that a request does not have is refused."""

    model_config = ConfigDict(extra="forbid")

    def named(self, *left_out: str) -> dict[str, Any]:
        """Return the fields that the client set to other than their defaults, without those `left_out`."""
        return self.model_dump(exclude_defaults=True, exclude=set(left_out))


class TextChoices(StrictRequest):
    """How texts become words. What is left out stays as the corpus has it."""

    language: Name | None = Field(None, description="For lemmas and stop words. A new corpus's default: en.")
    lemmatizer: str | None = one_of(LEMMATIZERS)
    preset: str | None = one_of(PRESETS)


class Loading(TextChoices):
    """The options of any load of documents."""

    unlabelled: Names = Field([], description="What marks a row without a label; an empty one for only an empty cell.")
    label_separator: Name | None = Field(None, description="Between several labels in a cell. If empty, each is one.")
    replace_texts: Literal["keep-labels", "drop-labels"] | None = Field(
        None, description="Let quite other texts replace those stored under the same ids."
    )
    remove_missing: bool = Field(False, description="Delete the stored documents that are not among these.")
    detach: bool = Field(False, description=DETACH)


class File(StrictRequest):
    """The corpus that a file is meant for, and how the file is read."""

    corpus: str
    filename: Name | None = Field(None, description="Its ending tells the format, and messages quote it.")
    encoding: Name | None = None
    format: Name | None = None
    sheet: Name | None = None
    no_header: bool = Field(False, description="The first row is a document. Name the columns by number.")


class Upload(File, Loading):
    """The options for loading a file of documents into a corpus."""

    text_column: Names = Field([], description="Default: as last time, or text. Several are joined.")
    id_column: Name | None = Field(None, description="Default: as last time, or id. If empty, ids come from the texts.")
    label_column: Annotated[list[Name], Field(max_length=MAX_CLASSES)] = Field(
        [], description="Default: as last time, or label. Several columns hold tags."
    )
    parent_column: Name | None = Field(None, description="The theme above each label.")
    link: Names = Field([], description="Relate documents that share a value in these columns. An empty name unlinks.")
    embedding_column: Name | None = Field(None, description="Vectors that the rows have already.")
    person: Key | None = None
    who: Key | None = Field(None, description="A name for the history.")


class Ingest(Loading):
    """Documents to load into a corpus, sent as JSON."""

    documents: list[dict[str, Cell | Tags]] = Field(
        min_length=1,
        description="Each has a `text`, and may have an `id`, a `label` and the fields that `link` names.",
        examples=[[{"id": "a", "text": "Where is my parcel?", "label": "delivery"}, {"id": "b", "text": "It broke."}]],
    )
    link: Names = []


class Propagation(StrictRequest):
    """The options for predicting a corpus's labels. What is left out stays as in its last propagation."""

    method: str | None = one_of(METHODS)
    options: Annotated[dict[Name, StrictBool | StrictInt | FiniteFloat | Name], Field(max_length=30)] | None = Field(
        None, description="Those of the method `thesis`, and of the weightings."
    )
    min_confidence: Confidence | None = Field(None, description="Less sure documents get no label.")
    min_precision: Confidence | None = Field(
        None, description="Label only where the check shows this precision. 0: off."
    )
    partial: StrictBool | None = Field(None, description="The classes cover only a part of the corpus.")
    classes: Tags | dict[Name, Description | None] | None = Field(
        None, description="Names that need no label, or a description for each. They replace those named before."
    )
    store_neighbours: StrictBool | None = Field(None, description="Keep each document's nearest ones, as similar_to.")
    parents: Annotated[dict[Name, Name | None], Field(max_length=MAX_CLASSES)] | None = Field(
        None, description="The theme of each of these classes."
    )


class Removal(StrictRequest):
    """The ids of the documents to delete."""

    ids: list[str | StrictInt] = Field(min_length=1)
    detach: StrictBool = Field(False, description=DETACH)


class Dropping(StrictRequest):
    """The options for deleting a whole corpus."""

    detach: StrictBool = Field(False, description=DETACH)


class Undoable(StrictRequest):
    """A change that goes into the history, and can be taken back."""

    key: Key | None = Field(
        None, description="Unique to this change. Sent again, it is not made again; and it undoes it."
    )


class LabelChanges(Undoable):
    """Labels to set or clear, by document id or by word."""

    labels: dict[str, Cell | Tags] = Field(
        description="Null clears a label. A list is a document's tags.", examples=[{"a": "delivery", "b": None}]
    )
    class_ids: dict[Name, StrictInt | None] = Field(
        {},
        max_length=2 * MAX_CLASSES,
        description="The ids that these names had in the overview, or null for a new class. A label then follows its "
        "class through a rename or a merge. With a `key`, any other former name does so too.",
    )


class DocumentLabelChanges(LabelChanges):
    """Labels to set or clear, by document id."""

    expected: dict[str, Given] = Field(
        {}, description="The given labels that these replace. A document that has another keeps it, as a conflict."
    )


class Confirmations(StrictRequest):
    """Given labels that were found right, by document id. An audit lists them no more."""

    labels: dict[str, Given] = Field(max_length=10_000, description="The labels that are right. Null takes that back.")


class Undoing(StrictRequest):
    """The change to take back, by its `number` in the history or its `key`.

    Without either, the last one that stands.
    """

    number: Annotated[StrictInt, Field(ge=0, lt=2**53)] | None = None
    key: Key | None = None


class NewClass(Undoable):
    """A class to name before it has a label, or to describe."""

    name: Name
    description: Description | None = Field(None, description="What its documents are about, in their own words.")


class Moving(Undoable):
    """A class to put under a theme."""

    name: Name
    parent: Name | None = Field(description="It may be a new class. Null leaves the class without a parent.")


class Tagging(StrictRequest):
    """A switch between one label for each document and several."""

    tags: StrictBool = Field(description="Whether a document may have several labels.")


class Renaming(Undoable):
    """A class to rename, to merge into another, or to remove."""

    old: Name
    new: Name | None = Field(description="One that exists takes `old` in. Null removes `old`, and clears its labels.")


class Watched(StrictRequest):
    """The ids of the documents whose labels a client wants to know."""

    ids: Ids


class Excerpted(StrictRequest):
    """The ids of the documents of which a client wants excerpts."""

    ids: Annotated[list[str], Field(max_length=200)]


class Queue(StrictRequest):
    """A request for `top` more documents for one person to label. The person's others are freed, unless `kept`."""

    person: Key
    kept: Annotated[list[str], Field(max_length=1000)] = Field([], description="Those that stay in the person's queue.")
    top: int = Field(15, ge=0, le=100)


class ReviewQueue(Queue):
    """A request for one person's next suggestions. With `find`, they are that class's likeliest members."""

    find: Name | None = None


class Draw(StrictRequest):
    """How many more documents to draw at random for a check."""

    size: int = Field(ge=1, le=100_000)
    drawn: Annotated[StrictInt, Field(ge=0)] | None = Field(
        None, description="How many were drawn so far. If that has changed, as when this is sent twice, none are drawn."
    )


class GivenCheck(StrictRequest):
    """Whether the given labels serve as the check."""

    given: StrictBool = Field(description="True replaces any earlier check, and false takes that back.")


class NewTexts(StrictRequest):
    """Texts to label without storing them."""

    texts: list[str] = Field(min_length=1, max_length=10_000)
    min_confidence: Confidence | None = None


Format = Literal["csv", "tsv", "jsonl", "json", "xlsx", "parquet"]
