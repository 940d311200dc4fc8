"""Bringing a graph of an earlier format up to this one. It only adds, so an interrupted migration just starts again."""

from gssl.checks import NONE
from gssl.corpus import guesses
from gssl.store.access import Writer
from gssl.store.history import forget_changes, record_earlier
from gssl.store.labels import given_labels, labelled_rows
from gssl.store.ledger import Ledger
from gssl.store.nodes import Kind
from gssl.store.record import FORMAT_VERSION

KINDS: tuple[Kind, ...] = "documents", "features"


def migrate(writer: Writer) -> None:
    """Format 3 adds the history, the classes' order, and the kept predictions."""
    if not writer.exists or writer.record.format_version == FORMAT_VERSION:
        return
    forget_changes(writer)
    classes: set[str] = set()
    for kind in KINDS:
        given = given_labels(writer, kind)
        record_earlier(writer, kind, list(given))
        classes.update(given.values())
    writer.transact(Ledger(classes=sorted(classes - {NONE})).save)
    kept = {}
    if writer.record.predictions != "none":
        rows = [(row[1], row[3], row[4]) for row in labelled_rows(writer, "documents") if row[2] is None]
        kept = guesses.keep(writer, guesses.Guesses.of(rows, writer.record.next_document))
    writer.mark(format_version=FORMAT_VERSION, **kept)
