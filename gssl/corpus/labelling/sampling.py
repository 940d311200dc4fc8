"""A stored corpus's check, and how far its searches for one class have come."""

import io
from collections.abc import Collection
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

LISTED_SKIPPED = 10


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
    is_given = len(arrays) % 2 == 1 and bool(arrays.pop())
    strata = tuple(
        Stratum(order, tuple(sizes.tolist())) for order, sizes in zip(arrays[::2], arrays[1::2], strict=True)
    )
    places = np.full(reader.record.next_document, -1)
    places[documents.ids] = np.arange(len(documents))
    return Check(strata, is_given).renumbered(places)


def draw(writer: Writer, size: int, seed: int | None) -> list[Question]:
    """Draw `size` more documents at random, store the draw, and return those that have no label yet."""
    writer.require_whole()
    documents = all_nodes(writer, "documents")
    labelled = np.array([bool(label) for label in documents.labels], bool)
    check = read_check(writer, documents).extended(size, labelled, np.random.default_rng(seed))
    # A drawn document that has a label is an answer, which the last propagation learned from as from any label.
    _store(writer, check, documents, changes_predictions=bool(labelled[check.newest].any()))
    return questions(writer, documents.take(place for place in check.newest if not labelled[place]))


def use_given(writer: Writer, is_given: bool) -> None:
    """Let the given labels serve as the check, in place of any earlier one; or with False, take that back."""
    writer.require_whole()
    documents = all_nodes(writer, "documents")
    labelled = np.array([bool(label) for label in documents.labels], bool)
    earlier = read_check(writer, documents)
    check = Check.of_given(labelled, np.random.default_rng(0)) if is_given else earlier.without_given()
    if check != earlier:
        _store(writer, check, documents, changes_predictions=True)


def _store(writer: Writer, check: Check, documents: Nodes, *, changes_predictions: bool) -> None:
    """Store each stratum's order and sizes as two arrays, and one more array if the given labels are the first draw."""
    arrays = [np.array(part, np.int32) for stratum in check.renumbered(documents.ids).strata for part in stratum]
    if check.is_given:
        arrays.append(np.array(1, np.int32))
    file = io.BytesIO()
    np.savez_compressed(file, *arrays)
    write_part(writer, check_part(writer.record, 1), file.getvalue())
    is_stale = changes_predictions and writer.record.predictions == "current"
    writer.mark(checks=writer.record.checks + 1, **{"predictions": "outdated"} if is_stale else {})


def unanswered(reader: Reader) -> tuple[int, Nodes]:
    """Return how many documents the check drew, and those that have no label yet, in the order of the draw."""
    documents = all_nodes(reader, "documents")
    drawn = read_check(reader, documents).drawn.tolist()
    return len(drawn), documents.take(place for place in drawn if not documents.labels[place])


def questions(reader: Reader, documents: Nodes) -> list[Question]:
    """Return the `documents` with their texts."""
    texts, _ = read_texts(reader, documents)
    return list(map(Question, documents.keys, texts))


def note_offered(reader: Reader, typed: str, ids: list[str], held: Collection[str] = ()) -> None:
    """Note on these documents that they were offered, in this order, in the search for the class that was `typed`.

    Earlier offers that nobody reached are forgotten, unless they are still `held` in a queue.
    """
    name = typed.strip()
    listed = Ledger.read(reader).classes.names
    if name not in listed:  # it has another spelling, or its labels were typed in Browser
        name = spellings({name: 1}, [*listed, *class_sizes(reader)])[name]
    mark_sought(reader, name, ids, list(held))


def searches(reader: Reader) -> dict[str, Search]:
    """Return the progress of the search for each class that `suggest` was asked to find."""
    by_class = sought(reader)
    given = given_labels(reader, "documents") if by_class else {}
    # A search for a theme is one for any of its sub-themes.
    theme_of = Ledger.read(reader).classes.frame.theme_of
    sizes = class_counts(tuple({*label, *map(theme_of, label)}) for label in given.values())
    read = len(given)
    found = {}
    for label, offers in sorted(by_class.items()):
        if sizes[label]:
            answers = [
                label in (*offer.label, *map(theme_of, offer.label)) if offer.label else None for offer in offers
            ]
            arrived = [offer.arrived for offer in offers]
            progress = search(answers, sizes[label], read, reader.record.documents - read, arrived)
            skipped = [offer.id for offer in offers if not offer.label][: progress.skipped]
            found[label] = progress._replace(some_skipped=skipped[:LISTED_SKIPPED])
    return found
