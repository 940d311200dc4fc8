"""A stored corpus's check, and how far its searches for one class have come."""

import io
from typing import NamedTuple

import numpy as np

from gssl.labels.spelling import class_counts, spellings
from gssl.store.access import Reader, Writer
from gssl.store.documents import read_texts
from gssl.store.labels import class_sizes, given_labels, mark_sought, sought
from gssl.store.ledger import Ledger
from gssl.store.model import read_part, write_part
from gssl.store.nodes import Nodes, all_nodes
from gssl.store.record import CorpusRecord
from gssl.trust.check import Check, Stratum
from gssl.trust.recall import Search, search


class Question(NamedTuple):
    """A document that a check has drawn. It comes without its prediction, which would lead the answer."""

    id: str
    text: str


def check_part(record: CorpusRecord, later: int = 0) -> str:
    """Return the name under which the check is stored, or will be after `later` more draws.

    Each draw is stored under a new name, so that an interrupted one leaves the last as it was.
    """
    return f"check {record.checks + later}"


def read_check(reader: Reader, documents: Nodes) -> Check:
    """Read the corpus's check, with its documents known by their places among all `documents`."""
    if not reader.record.checks:
        return Check()
    arrays = list(np.load(io.BytesIO(read_part(reader, check_part(reader.record)))).values())
    strata = tuple(
        Stratum(order, tuple(sizes.tolist())) for order, sizes in zip(arrays[::2], arrays[1::2], strict=True)
    )
    places = np.full(reader.record.next_document, -1)
    places[documents.ids] = np.arange(len(documents))
    return Check(strata).renumbered(places)


def draw(writer: Writer, size: int, seed: int | None) -> list[Question]:
    """Draw `size` more documents at random, store the draw, and return those that have no label yet."""
    writer.require_whole()
    documents = all_nodes(writer, "documents")
    labelled = np.array([bool(label) for label in documents.labels], bool)
    check = read_check(writer, documents).extended(size, labelled, np.random.default_rng(seed))
    file = io.BytesIO()
    np.savez_compressed(file, *(np.array(part, np.int32) for s in check.renumbered(documents.ids).strata for part in s))
    write_part(writer, check_part(writer.record, 1), file.getvalue())
    # A drawn document that has a label is an answer, which the last propagation learned from as from any label.
    is_stale = labelled[check.newest].any() and writer.record.predictions == "current"
    writer.mark(checks=writer.record.checks + 1, **{"predictions": "outdated"} if is_stale else {})
    return questions(writer, documents.take(place for place in check.newest if not labelled[place]))


def unanswered(reader: Reader) -> tuple[int, Nodes]:
    """Return how many documents the check drew, and those that have no label yet, in the order of the draw."""
    documents = all_nodes(reader, "documents")
    drawn = read_check(reader, documents).drawn.tolist()
    return len(drawn), documents.take(place for place in drawn if not documents.labels[place])


def questions(reader: Reader, documents: Nodes) -> list[Question]:
    """Return the `documents` with their texts."""
    texts, _ = read_texts(reader, documents)
    return list(map(Question, documents.keys, texts))


def note_offered(reader: Reader, typed: str, ids: list[str]) -> None:
    """Note on these documents that they were offered, in this order, in the search for the class that was `typed`."""
    name = typed.strip()
    listed = Ledger.read(reader).classes.names
    if name not in listed:  # it has another spelling, or its labels were typed in Browser
        name = spellings({name: 1}, [*listed, *class_sizes(reader)])[name]
    mark_sought(reader, name, ids)


def searches(reader: Reader) -> dict[str, Search]:
    """Return the progress of the search for each class that `suggest` was asked to find."""
    by_class = sought(reader)
    given = given_labels(reader, "documents") if by_class else {}
    sizes = class_counts(given.values())
    read = len(given)
    return {
        label: search([label in answer for answer in answers], sizes[label], read, reader.record.documents - read)
        for label, answers in sorted(by_class.items())
        if sizes[label]
    }
