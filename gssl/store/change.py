"""Making a change of labels or classes. Each transaction locks the ledger, and stores its piece of the history."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from uuid import uuid4

from gssl.labels.classes import TYPED_NOW, Classes, Naming
from gssl.labels.history import Cell, Entry, relabelled
from gssl.labels.label import Label
from gssl.store.access import Reader, Run
from gssl.store.batches import even_spans
from gssl.store.history import Action, Author, entry_properties, now
from gssl.store.labels import labelled_nodes, write_labels
from gssl.store.ledger import Ledger
from gssl.store.nodes import Kind

Labels = Mapping[str, Label]  # by id or by word
Piece = dict[str, Any]  # the properties of a node of the history

_REPEATED_WITHIN = 10_000  # changes


@dataclass
class Change:
    """One step of the history, and what became of it. One that alters nothing leaves no trace."""

    reader: Reader
    author: Author
    key: str = field(default_factory=lambda: uuid4().hex)  # the same change, sent again, is not made again
    naming: Naming = TYPED_NOW
    number: int | None = None  # in the history, once its first piece is stored
    changed: int = 0  # labels so far
    refused: dict[str, Label] = field(default_factory=dict)  # the labels found in place of the expected ones
    spelled: dict[str, str] = field(default_factory=dict)  # each class as it was typed, and as it was stored
    _pieces: int = 0

    def relabel(
        self, kind: Kind, labels: Labels, expected: Labels | None = None, cells: Mapping[str, Cell] | None = None
    ) -> None:
        """Set the labels, in a transaction for each batch of them. That needs no claim on the corpus.

        A node keeps its label if that is not the `expected` one. The `cells` are remembered for the file's next load.
        """
        keys = list(labels)
        for span in even_spans(len(keys)):
            batch = {key: labels[key] for key in keys[span]}
            self.commit(partial(self._relabel_batch, kind, batch, expected or {}, cells or {}))

    def commit(
        self, work: Callable[[Run, Ledger], Piece | None], transact: Callable[[Callable[[Run], Any]], Any] | None = None
    ) -> None:
        """Do `work` in one transaction, by `transact` if given, and store the ledger and the piece that it returns.

        A piece is the node of the history that records one transaction of a change. `work` returns None if it altered
        nothing. If this piece is stored already, because the change was sent twice, `work` is not done again.
        """

        def transaction(run: Run) -> tuple[int | None, int]:
            ledger = Ledger.lock(run)
            piece_key = {"key": self.key, "place": self._pieces}
            if already_stored := run("history.repeated", after=ledger.changes - _REPEATED_WITHIN, **piece_key):
                return already_stored[0][0], already_stored[0][1]
            piece = work(run, ledger)
            if piece is None:
                return self.number, 0
            number = self.number or ledger.changes + 1
            about = {"number": number, "time": now(), "made_at": ledger.version}
            run("history.record", piece=self.author._asdict() | piece_key | about | piece)
            ledger.changes = max(ledger.changes, number)
            ledger.save(run)
            return number, piece["labels"]

        run_in_transaction = transact or self.reader.transact
        self.number, changed = run_in_transaction(transaction)
        self.changed += changed
        self._pieces += 1

    def _relabel_batch(
        self, kind: Kind, labels: Labels, expected: Labels, cells: Mapping[str, Cell], run: Run, ledger: Ledger
    ) -> Piece | None:
        nodes = labelled_nodes(run, kind, labels)
        stored = {key: node.stored for key, node in nodes.items()}
        outcome = relabelled(stored, labels, ledger.classes, self.naming, expected, of_words=kind == "features")
        self.refused |= outcome.refused
        self.spelled |= outcome.spelled
        entries = {
            key: Entry(nodes[key].number, before, after.class_ids, cells.get(key))
            for key, (before, after) in outcome.labels.items()
            if before != after.class_ids or key in cells
        }
        if not entries:
            return None
        new_labels = {nodes[key].handle: outcome.labels[key][1] for key in entries}
        write_labels(run, new_labels, as_lists=ledger.tags and kind == "documents")
        return {"action": "label", "kind": kind} | entry_properties(entries)


def piece_of_classes(
    action: Action, earlier: Classes, classes: Classes, old: str | None, new: str | None, labels: int = 0
) -> Piece | None:
    """Return the piece for a change from the `earlier` classes to these, or None if they are equal.

    `old` and `new` are the names that the history shows, and `labels` is how many now show another class.
    """
    before = classes.before_changes(earlier)
    ids = {each.id for each in before}
    if not ids:
        return None
    merged_into = (classes[id].merged_into for id in ids)
    targets = {target for target in merged_into if target is not None}
    about: Piece = {"action": action, "old": old, "new": new, "labels": labels, "keys": []}
    return about | {"classes_before": before.to_json(), "class_ids": sorted(ids | targets)}
