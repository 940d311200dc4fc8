"""The indexes and the one constraint that all corpora share, and getting along with the user's own constraints."""

from collections.abc import Iterable
from zlib import crc32

from gssl.errors import DatabaseError, some
from gssl.store.connection import Connection
from gssl.store.record import CorpusRecord

LOCK = "gssl_lock"
INDEXES = ("gssl_document", "gssl_feature", "gssl_seed", "gssl_group", "gssl_change", LOCK)
MAX_INDEXED_BYTES = 7900  # with room for the other properties of a composite index

_RESULTS = "label predicted_label confidence in_weight out_weight"
# For each label and type that others may use too: what tells gssl's apart, and what else it may set.
_PROPERTIES = {
    "Document": (
        "corpus name",
        f"id gssl text digest class_ids class_names cells cell_types best_guess guess_confidence {_RESULTS} "
        "tag_confidences confirmed sought sought_at written asked_label asked_ids asked_by asked_in as_asked",
    ),
    "Feature": ("corpus word", f"id gssl class_ids class_names {_RESULTS}"),
    "Group": ("corpus column value", "gssl"),
    "Corpus": ("name", "gssl " + " ".join(CorpusRecord.__annotations__)),
    "is_in": ("", "weight norm_weight"),
    "followed_by": ("", "weight norm_weight probability"),
    "similar_to": ("", "weight"),
    "in_group": ("", ""),
    "typical": ("", "rank"),
}


def check_constraints(connection: Connection) -> None:
    """Refuse a database in which the user's constraints would stop a load halfway."""
    if found := [name for name, *rule in connection.named("schema.constraints") if binds_us(*rule)]:
        raise DatabaseError(
            f"The constraint {some(found)} of this database would also bind gssl's nodes and relationships "
            f"({', '.join(_PROPERTIES)}), so nothing was written. Use another database (NEO4J_DATABASE), drop the "
            "constraint, or put it on a label of your own."
        )


def check_indexes(connection: Connection, key: str, values: Iterable[str]) -> None:
    """Refuse `values` for the documents' property `key` that are too long for a range index of the user's on it."""
    ours = " ".join(_PROPERTIES["Document"]).split()
    indexes = connection.named("schema.range_indexes_of_documents")
    found = [name for name, properties in indexes if key in properties and set(properties) <= set(ours)]
    if found and (longest := max((len(value.encode()) for value in values), default=0)) > MAX_INDEXED_BYTES:
        raise DatabaseError(
            f"The index {some(found)} of this database is on Document.{key}, and so also holds gssl's documents. It "
            f"takes about {MAX_INDEXED_BYTES:,} bytes, and one of these has {longest:,}, so nothing was written. Use "
            "another database (NEO4J_DATABASE), make it a text or full-text index, or put it on a label of your own."
        )


def binds_us(kind: str, label: str, properties: list[str]) -> bool:
    """Say whether a constraint of that `kind`, on the `properties` of a `label` or type, could refuse gssl's writes."""
    if label not in _PROPERTIES:
        return False
    key, others = (set(names.split()) for names in _PROPERTIES[label])
    if "UNIQUENESS" in kind:
        is_kept = (key and key <= set(properties)) or (label == "Document" and "id" in properties)
        return not is_kept and set(properties) <= key | others
    return "PROPERTY_TYPE" not in kind or not set(properties).isdisjoint(key | others)


def id_base(connection: Connection, corpus: str) -> int:
    """Return what `corpus` adds to its documents' numbers to make their `id`.

    That is 0, unless a constraint of the user's is on `Document.id`. Then each corpus has a range of its own.
    """
    rules = connection.named("schema.constraints")
    is_bound = any(label == "Document" and "id" in properties for _, _, label, properties in rules)
    return (1 + crc32(corpus.encode()) % (2**21 - 1)) * 2**32 * is_bound  # under 2^53, which JavaScript can count to


def ensure_schema(connection: Connection) -> None:
    """Create any of gssl's indexes and constraints that are missing, and wait until all can be used."""
    for name in sorted(set(INDEXES) - _in_place(connection)):
        try:
            connection.named(f"schema.{name}")
        except DatabaseError:
            # Either another writer made it first, or a crash left the constraint's index without its constraint.
            if name == LOCK and name not in _in_place(connection):
                connection.named("schema.drop_lock_index")
            connection.named(f"schema.{name}")
    for name, state, _ in connection.named("schema.indexes"):
        if state != "ONLINE":
            connection.named("schema.await_index", name=name)


def _in_place(connection: Connection) -> set[str]:
    return {name for name, _, owned in connection.named("schema.indexes") if owned or name != LOCK}
