"""The (:Corpus) node: a corpus's format, text settings and state."""

from dataclasses import dataclass, fields
from typing import Any, Literal

from gssl.errors import DatabaseError
from gssl.store.connection import Connection
from gssl.text.settings import TextSettings

FORMAT_VERSION = 5  # an earlier graph is read as it is, and migrated before its first change

_PREDICTIONS = {
    "none": "not propagated",
    "writing": "unfinished (propagating)",
    "current": "propagated",
    "outdated": "changed since propagated",
}


@dataclass(frozen=True, kw_only=True)
class CorpusRecord:
    """The properties of a corpus's own node: its text settings, its sizes, and whether a change is under way."""

    name: str
    format_version: int = FORMAT_VERSION
    language: str = "en"
    lemmatizer: str = "simplemma"
    lemmatizer_version: str = ""
    preset: str = "default"
    state: Literal["ready", "ingesting", "removing", "rebuilding", "dropping", "restoring"] = "ingesting"
    predictions: Literal["none", "writing", "current", "outdated"] = "none"
    revision: str = ""  # new with every change of the graph or its predictions
    documents: int = 0
    features: int = 0
    next_document: int = 0
    next_feature: int = 0
    propagation: str = "{}"  # JSON: the settings and accuracy estimate of the last one
    unfinished: str = ""  # JSON: a change of labels that takes several transactions, until its last
    checks: int = 0  # how many draws were ever made
    columns: str = "{}"  # JSON: those of the user's table
    own_nodes: str = ""  # JSON: which of the user's nodes are that table's rows, if any are
    node_label: str = ""  # of those nodes, and the property with their ids, for queries that cannot read JSON
    node_key: str = ""
    stores_neighbours: bool = False

    @property
    def status(self) -> str:
        """The state in words. Whether an unfinished change is running or was interrupted, only its lock tells."""
        if self.format_version > FORMAT_VERSION:
            return "needs a newer gssl"
        if self.state != "ready":
            return f"unfinished ({self.state})"
        return "unfinished (changing labels)" if self.unfinished else _PREDICTIONS[self.predictions]

    @property
    def must_be_discarded(self) -> bool:
        """Whether a drop or a restore was cut off, so that what it left must be deleted before the name is used."""
        return self.state in ("dropping", "restoring")

    @property
    def settings(self) -> TextSettings:
        """The settings by which the corpus's texts become words."""
        return TextSettings(language=self.language, lemmatizer=self.lemmatizer, preset=self.preset)


def read_record(connection: Connection, name: str) -> CorpusRecord | None:
    """Return the record of the corpus `name`, or None if there is none. One in a newer format is refused."""
    found = connection.named("corpus.one", corpus=name)
    if not found:
        return None
    record = _record(found[0][0])
    if record.format_version > FORMAT_VERSION:
        raise DatabaseError(
            f"Corpus {name!r} is stored in format version {record.format_version}, and this gssl knows versions up to "
            f"{FORMAT_VERSION}. Upgrade gssl to open it."
        )
    return record


def all_records(connection: Connection) -> list[CorpusRecord]:
    """Return the record of every corpus in the database, whatever its format."""
    return [_record(properties) for (properties,) in connection.named("corpus.all")]


def _record(properties: dict[str, Any]) -> CorpusRecord:
    return CorpusRecord(
        **{field.name: properties[field.name] for field in fields(CorpusRecord) if field.name in properties}
    )
