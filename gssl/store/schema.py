"""The indexes, and the one constraint, that all corpora of a database share."""

from gssl.errors import DatabaseError
from gssl.store.connection import Connection

LOCK = "gssl_lock"
INDEXES = ("gssl_document", "gssl_feature", "gssl_group", "gssl_change", LOCK)


def ensure_schema(connection: Connection) -> None:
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
