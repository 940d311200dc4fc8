"""Bringing a graph of an earlier format up to this one.

Until one transaction gives it the next version, a migration only adds, so an interrupted one just starts again.
"""

from collections.abc import Iterator
from dataclasses import replace

from gssl.corpus.labelling.unfinished import Unfinished, finish
from gssl.corpus.records.last_propagation import LastPropagation
from gssl.corpus.records.own_nodes import OwnNodes, for_queries
from gssl.labels.upgrade import OldPiece, earlier_piece, old_classes, upgraded
from gssl.limits import NONE
from gssl.sources import Columns
from gssl.store import migration
from gssl.store.access import Writer
from gssl.store.batches import even_spans
from gssl.store.edges import set_probabilities
from gssl.store.history import now
from gssl.store.labels import class_sizes, given_labels
from gssl.store.ledger import Ledger
from gssl.store.nodes import KINDS, all_nodes, find_nodes
from gssl.store.phrases import create_phrases
from gssl.store.record import FORMAT_VERSION


def migrate(writer: Writer) -> None:
    """Bring the writer's corpus up to today's format, if it has an earlier one."""
    if not writer.exists or writer.record.format_version == FORMAT_VERSION:
        return
    if writer.record.format_version < 4:
        _identify_classes(writer)
    set_probabilities(writer, all_nodes(writer, "features"))
    writer.mark(format_version=FORMAT_VERSION, **for_queries(writer.record))


def _identify_classes(writer: Writer) -> None:
    """Give the classes ids. A graph of format 1 or 2 also gets a history, whose change 0 holds its labels."""
    record = writer.record
    if record.format_version < 3:
        ledger = Ledger(classes=old_classes(sorted(class_sizes(writer).keys() - {NONE}), {}))
        pieces = list(_labels_as_pieces(writer))
    else:
        ledger = Ledger.read(writer)
        pieces = migration.old_pieces(writer)
    history = upgraded(ledger.classes, pieces, migration.file_labels(writer), tags=ledger.tags)
    # The phrases of a removed class had lost their nodes, which now hold what an undo needs.
    create_phrases(writer, [word for kind, word in history.labels if kind == "features"])
    version = migration.store_history(writer, history)

    last = LastPropagation.of(record)
    if record.predictions != "none":
        class_ids = {each.name: each.id for each in history.classes.listed}
        may_be_merged = record.predictions != "current"
        last = replace(last, class_ids=class_ids, next_document=record.next_document, was_merged=may_be_merged)
    own_nodes = OwnNodes.of(record)
    changes = {
        "format_version": 4,
        "propagation": last.to_json(),
        "own_nodes": own_nodes.to_json() if own_nodes else "",
        "columns": Columns.from_json(record.columns).to_json(),
    }
    new_ledger = Ledger(max(ledger.version, version), ledger.changes, history.classes, ledger.tags)
    writer.transact(new_ledger.save, changes | Unfinished("tidy").on_record)
    finish(writer)


def _labels_as_pieces(writer: Writer) -> Iterator[OldPiece]:
    for kind in KINDS:
        labels = given_labels(writer, kind)
        keys = list(labels)
        for span in even_spans(len(keys)):
            nodes = find_nodes(writer, kind, keys[span])
            numbers = nodes.ids.tolist() if kind == "documents" else [0] * len(nodes)
            yield earlier_piece(kind, nodes.keys, numbers, [labels[key] for key in nodes.keys], now())
