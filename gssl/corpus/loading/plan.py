"""What an ingest must write: the rows of its source, compared with the stored documents."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from gssl.corpus.labelling.returned import file_key, new_cells
from gssl.corpus.loading import mismatch
from gssl.corpus.records.own_nodes import OwnNodes
from gssl.corpus.records.vectors import Vectors
from gssl.corpus.tables.sheet import CellPlan, columns_of
from gssl.errors import some
from gssl.labels.history import Cell
from gssl.labels.label import Label, as_label
from gssl.progress import note
from gssl.sources import Columns, Documents
from gssl.sources.columns import EarlierColumns
from gssl.sources.header import folded
from gssl.sources.spool import spooled_rows
from gssl.store import groups
from gssl.store.access import Writer
from gssl.store.attachments import check_unattached
from gssl.store.batches import paged
from gssl.store.documents import Cells, counted_digests, digest, read_cells, read_texts
from gssl.store.model import COLUMN_VECTORS
from gssl.store.nodes import Counts, Nodes, find_nodes
from gssl.store.schema import check_indexes


class Changes(NamedTuple):
    """What an ingest did with the rows of its source."""

    added: int
    changed: int
    unchanged: int

    def __str__(self) -> str:
        return f"{self.added:,} documents added, {self.changed:,} changed, {self.unchanged:,} unchanged."


@dataclass(frozen=True)
class IngestPermissions:
    """What the user allows an ingest beside adding and editing."""

    replace_texts: mismatch.ReplaceTexts | None = None
    remove_missing: bool = False
    detach: bool = False  # the user's relationships to removed documents go too
    only_if_related: bool = False  # the corpus was chosen by the file's name, which an unrelated file may share


@dataclass
class Plan:
    """What differs between a source and the corpus. Rows are known by their places in the source."""

    writer: Writer
    source: Documents
    stored: Nodes
    at: Counts  # each row's place in `stored`, or -1
    columns: Columns
    added: list[int] = field(default_factory=list)
    edited: list[int] = field(default_factory=list)
    old_texts: list[str] = field(default_factory=list)  # of the edited rows
    edited_by_hand: bool = False  # one of those texts was changed in Neo4j since its words were counted
    labels: dict[str, Cell] = field(default_factory=dict)  # those to set or clear, by id
    regrouped: dict[str, list[int]] = field(default_factory=dict)  # by linked column, the rows whose value changed
    unlinked: list[str] = field(default_factory=list)  # the columns whose links go
    vectors: Vectors | None = None  # all that the embedding column has after this load, if that differs
    revectored: list[int] = field(default_factory=list)  # the rows whose vector changed
    missing: dict[str, Label] = field(default_factory=dict)  # the given labels of the documents that it lacks

    @classmethod
    def of(cls, writer: Writer, source: Documents, permissions: IngestPermissions) -> "Plan":
        """Compare the two without writing anything, and refuse a source that the `permissions` do not cover."""
        stored = find_nodes(writer, "documents", source.ids if writer.exists else [])
        stored = stored.take(place for place in stored.places(source.ids) if place >= 0)
        plan = cls(writer, source, stored, stored.places(source.ids), source.columns)
        plan._compare_texts()
        if permissions.only_if_related and not source.has_ids:
            mismatch.check_related(writer.record, len(stored), len(source.ids))
        plan._compare_labels()
        plan._compare_links()
        plan._compare_vectors()
        plan._compare_cells()
        plan._check_edits(permissions.replace_texts)
        check_indexes(writer.connection, "text", (source.texts[row] for row in plan.added + plan.edited))
        check_indexes(writer.connection, "cells", ("  ".join(cells.texts) for _, cells in plan.cells))
        plan._find_missing(permissions.remove_missing)
        if permissions.remove_missing and not permissions.detach:
            check_unattached(writer, find_nodes(writer, "documents", list(plan.missing)).handles.tolist())
        return plan

    @property
    def changes(self) -> Changes:
        """How many rows are new, how many differ in anything, and how many do not."""
        relabelled = (row for row, name in enumerate(self.source.ids) if name in self.labels)
        changed = (
            set(self.edited)
            .union(relabelled, self._recelled, self.revectored, *self.regrouped.values())
            .difference(self.added)
        )
        return Changes(len(self.added), len(changed), len(self.at) - len(self.added) - len(changed))

    def note_missing(self) -> None:
        """Tell the user of the stored documents that the file lacks, unless it is a new batch, which lacks most."""
        count = self.writer.record.documents - len(self.at)
        labelled = sum(map(bool, self.missing.values()))
        is_new_batch = len(self.at) - len(self.added) < count
        if count > 0 and not is_new_batch and (self.source.file or self.missing):
            which = f" ({labelled:,} with a given label; ids {some(self.missing, 3)})" if self.missing else ""
            edits = "" if self.source.has_ids else " Without an id column, an edited text is a new document."
            note(
                f"The corpus has {count:,} documents that are not in this file{which}. They stay, and are learned from."
                f"{edits} To delete them, add --remove-missing."
            )

    @property
    def _file_key(self) -> str:
        column = self.source.sheet.layout.labels.first
        return file_key(self.source.location, column.name if column else "")

    def _compare_texts(self) -> None:
        counted = counted_digests(self.writer, self.stored)
        for row, (place, text) in enumerate(zip(self.at.tolist(), self.source.texts, strict=True)):
            if place < 0:
                self.added.append(row)
            elif digest(text) != counted[place]:
                self.edited.append(row)

    def _compare_labels(self) -> None:
        source = self.source
        marks = source.columns.unlabelled or ()
        self.labels = new_cells(
            self.writer,
            self.stored,
            self._file_key,
            source.plain_labels,
            source.returned_by_id,
            marks,
            is_whole=source.is_whole,
        )

    def _compare_links(self) -> None:
        stored_links = groups.read_links(self.writer, self.stored.handles) if self.source.links else {}
        for column, values in self.source.links.items():
            was = [*stored_links.get(column, [()] * len(self.stored)), ()]
            self.regrouped[column] = [row for row, place in enumerate(self.at.tolist()) if values[row] != was[place]]
        own_nodes = OwnNodes.of(self.writer.record)
        # The types of relationship that link the user's nodes are no columns, so a file leaves them alone.
        relationships = own_nodes.relationships if own_nodes and not self.source.is_whole else ()
        kept = set(map(folded, [*self.source.links, *self.columns.links, *relationships]))
        if self.source.replaces_links:
            self.unlinked = [column for column in groups.linked_columns(self.writer) if folded(column) not in kept]

    def _compare_vectors(self) -> None:
        """An edited text loses its old vector, and an empty cell leaves any other as it is."""
        source = self.source
        stored = Vectors.read(self.writer, COLUMN_VECTORS)
        wanted = stored
        if stored and (self.edited or not self.columns.embedding):
            wanted = stored.without(
                {source.ids[row] for row in self.edited} if self.columns.embedding else set(stored.ids)
            )
        if source.vectors is not None:
            rows = np.flatnonzero(source.vectors.any(axis=1))
            new = Vectors([source.ids[row] for row in rows], source.vectors[rows])
            is_comparable = wanted is not None and wanted.rows.shape[1] == new.rows.shape[1]
            differs = (wanted.of(new.ids) != new.rows).any(axis=1) if wanted and is_comparable else slice(None)
            self.revectored = rows[differs].tolist()
            if self.revectored:
                wanted = wanted.updated(new) if wanted else new
        self.vectors = None if wanted is stored else wanted

    def _compare_cells(self) -> None:
        def stored() -> Iterator[Cells | None]:
            cells = read_cells(self.writer, self.stored)
            return (next(cells) if place >= 0 else None for place in self.at.tolist())

        plan = CellPlan(self.source, columns_of(self.writer).names)
        self.columns = replace(self.columns, names=tuple(plan.names), earlier=self._earlier_columns())
        self.cells = spooled_rows(plan.changed(stored()))  # each with its row
        self._recelled = [row for row, _ in self.cells] if len(self.stored) else []

    def _earlier_columns(self) -> tuple[EarlierColumns, ...]:
        """If this file has its texts, ids or labels in other columns, remember where the stored documents had them."""
        was = columns_of(self.writer)
        now = self.columns
        if not was.texts or (was.texts, was.id or now.id, was.label or now.label) == (now.texts, now.id, now.label):
            return was.earlier
        label = was.label if was.tag_layout.shape == "cell" else None
        return *was.earlier, EarlierColumns(self.writer.record.next_document, was.texts[0], was.id, label)

    def _check_edits(self, replace_texts: mismatch.ReplaceTexts | None) -> None:
        source = self.source
        edited = self.stored.take(self.at[self.edited])
        self.old_texts, by_hand = read_texts(self.writer, edited)
        self.edited_by_hand = bool(by_hand)
        if replace_texts == "keep-labels" or not self.edited:
            return
        new_texts = [source.texts[row] for row in self.edited]
        likeness = mismatch.likenesses(self.old_texts, new_texts, self.writer.record.settings)
        if replace_texts is None:
            labelled = {name for name, label in zip(edited.keys, edited.labels, strict=True) if label}
            by_id = dict(zip(edited.keys, likeness, strict=True))
            mismatch.check_same_documents(self.writer.record, by_id, labelled, len(self.stored))
            return
        for row, value in zip(self.edited, likeness, strict=True):
            if value < mismatch.EDITED:
                self.labels[source.ids[row]] = Cell(self._file_key, source.labels[row])

    def _find_missing(self, removing: bool) -> None:
        record = self.writer.record
        was = columns_of(self.writer).id
        id = self.source.sheet.layout.id
        other_ids = self.added and (not was or not id or folded(was) != folded(id.name))
        # A file of new documents alone is an addition, for which the whole corpus need not be read.
        has_some_of_corpus = self.source.file and 0 < len(self.stored) < record.documents
        if not (self.writer.exists and (removing or other_ids or has_some_of_corpus)):
            return
        known = set(self.stored.keys)
        rows = [row for row in paged(self.writer, "documents.digests") if row[0] not in known]
        if other_ids and not removing:
            mismatch.check_same_ids(record, self.source, self.added, {name: counted for name, counted, _ in rows}, was)
        if removing or (self.source.file and known):
            self.missing = {name: as_label(label) for name, _, label in rows}
