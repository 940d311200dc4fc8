"""A corpus at a glance. These reads do not wait for a writer, so a page can follow a load or a propagation."""

from typing import NamedTuple

from gssl.corpus.records.user_labels import changed_labels
from gssl.store.access import Reader, was_interrupted
from gssl.store.attachments import attachments
from gssl.store.labels import given_labels
from gssl.store.ledger import Ledger
from gssl.store.library import Parameter, Query, queries
from gssl.store.picture import mark_opened
from gssl.store.record import CorpusRecord, read_record
from gssl.store.search import Tally, tally

# With the store's own, since the fronts reach Neo4j only through a corpus.
__all__ = [
    "LabelCounts",
    "Parameter",
    "Query",
    "Tally",
    "attachments",
    "count_labels",
    "is_abandoned",
    "mark_opened",
    "queries",
    "stamp",
]


class LabelCounts(NamedTuple):
    """The labels of a corpus at one moment. While its documents are being changed, nothing is counted."""

    record: CorpusRecord
    ledger: Ledger
    tallies: list[Tally]  # the documents by label, source and confidence
    new_labels: int  # that were set, changed or cleared since the last propagation
    seeded: set[str]  # the classes that have a seed word


def stamp(reader: Reader) -> str:
    """Return a string that is new whenever gssl has changed the corpus, its labels or its classes. It costs little."""
    record = reader.record
    return f"{record.revision} {record.state} {record.predictions} {Ledger.read(reader).version} {record.checks}"


def is_abandoned(reader: Reader) -> bool:
    """Say whether a change of the corpus is unfinished, with no writer left to finish it."""
    return was_interrupted(reader.connection, reader.record)


def count_labels(reader: Reader) -> LabelCounts | None:
    """Count the labels. Return None if the corpus's record changed meanwhile, so that the caller must read again."""
    record = reader.record
    ledger = Ledger.read(reader)
    if record.state != "ready":
        return LabelCounts(record, ledger, [], 0, set())
    tallies = tally(reader)
    new_labels = 0 if record.predictions == "writing" else changed_labels(reader)
    seeded = {name for label in given_labels(reader, "features").values() for name in label}
    if read_record(reader.connection, record.name) != record:
        return None
    return LabelCounts(record, ledger, tallies, new_labels, seeded)
