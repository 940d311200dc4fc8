"""Labels and classes: changing them, and taking changes back."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from gssl.corpus.browsing import documents
from gssl.corpus.labelling import classes, history, labels
from gssl.labels.classes import Naming
from gssl.labels.label import Label, as_label, listed
from gssl.progress import Listener, listening
from gssl.service.context import TheAuthor, TheCorpus
from gssl.service.requests import (
    Confirmations,
    DocumentLabelChanges,
    Given,
    LabelChanges,
    Moving,
    NewClass,
    Renaming,
    Tagging,
    Undoing,
    Watched,
)
from gssl.service.schemas import ClassCount, Conflict, DocumentLabels, Labelled, Step, UndoResult
from gssl.sources import read_label_rows
from gssl.sources.classes import read_parents

router = APIRouter(tags=["labels"])

NAMED_CONFLICTS = 5  # for these, the history is searched


@router.put("/labels")
def label_documents(corpus: TheCorpus, author: TheAuthor, body: DocumentLabelChanges) -> Labelled:
    """Set or clear documents' labels, by id. They count in the next propagation."""
    with listening(listener := Listener()):
        rows = read_label_rows(body.labels)
        change = corpus.change(author, body.key, _naming(body))
        count = labels.label_documents(change, rows, corpus.writing, _as_labels(body.expected))
    conflicts = [Conflict(id=name, label=listed(label, rows.tags), who=None) for name, label in change.refused.items()]
    for conflict in conflicts[:NAMED_CONFLICTS]:
        conflict.who = history.last_author(change.reader, conflict.id, change.refused[conflict.id])
    return Labelled(changed=count, notes=listener.notes, conflicts=conflicts)


@router.put("/seed-words")
def label_words(corpus: TheCorpus, author: TheAuthor, body: LabelChanges) -> Labelled:
    """Set or clear the labels of words or phrases."""
    with listening(listener := Listener()):
        typed = read_label_rows(body.labels, "word").labels
        change = corpus.change(author, body.key, _naming(body))
        return Labelled(changed=labels.label_words(change, typed, corpus.writing), notes=listener.notes)


@router.put("/confirmations", status_code=204)
def confirm(corpus: TheCorpus, body: Confirmations) -> None:
    """Keep doubted labels. An audit leaves them out until they change."""
    documents.confirm(corpus.reader(), _as_labels(body.labels))


@router.post("/standings")
def labels_of_documents(corpus: TheCorpus, body: Watched) -> list[DocumentLabels]:
    """Give the given and the predicted label of each of these documents that the corpus has."""
    return corpus.browse(documents.labels_of_documents, body.ids)


@router.get("/history")
def list_changes(
    corpus: TheCorpus,
    id: Annotated[str | None, Query(description="Only the changes of this document.")] = None,
    before: Annotated[int | None, Query(ge=0, lt=2**53, description="Only those of a lower number.")] = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> list[Step]:
    """List the changes of labels and classes, the newest first."""
    return corpus.history(limit, id=id, before=before)


@router.post("/undo")
def undo(corpus: TheCorpus, body: Undoing | None = None) -> UndoResult:
    """Take a change back. Labels that were changed again since stay."""
    body = body or Undoing()
    done = (
        history.undo_own(corpus.reader(), body.key, corpus.writing)
        if body.key is not None
        else corpus.undo(body.number)
    )
    return (
        UndoResult(change=done.step.change, restored=done.restored, kept=done.kept)
        if done
        else UndoResult(change=None, restored=0, kept=0)
    )


@router.get("/classes")
def list_classes(corpus: TheCorpus) -> list[ClassCount]:
    """List the classes in their order, each with its numbers of given and of predicted documents."""
    return corpus.classes()


@router.post("/classes")
def add_class(corpus: TheCorpus, author: TheAuthor, body: NewClass) -> dict[str, Any]:
    """Name a class before it has a label, or describe one. The answer has its stored `name`."""
    return {"name": classes.add(corpus.change(author, body.key), body.name, body.description)}


@router.post("/classes/move")
def move_class(corpus: TheCorpus, author: TheAuthor, body: Moving) -> dict[str, str]:
    """Make a class a sub-theme of another. The answer has the theme of each class that has one."""
    classes.move(corpus.change(author, body.key), read_parents({body.name: body.parent}))
    return corpus.parents()


@router.put("/tags", status_code=204)
def allow_tags(corpus: TheCorpus, body: Tagging) -> None:
    """Let a document have several labels, or only one again."""
    corpus.allow_tags(body.tags)


@router.post("/classes/rename")
def rename_class(corpus: TheCorpus, author: TheAuthor, body: Renaming) -> Labelled:
    """Rename, merge or remove a class, in the labels and in the predictions."""
    change = corpus.change(author, body.key)
    with corpus.writing() as writer:
        return Labelled(changed=classes.rename(writer, change, body.old, body.new), notes=[])


def _naming(body: LabelChanges) -> Naming:
    """A change with a key may have waited, or may be sent again, so its names may be older than a rename."""
    return Naming(body.class_ids, may_be_old=body.key is not None)


def _as_labels(labels: dict[str, Given]) -> dict[str, Label]:
    return {name: as_label(label) for name, label in labels.items()}
