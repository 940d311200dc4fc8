"""Adding a source's rows to a corpus, and updating those that changed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from shlex import quote
from typing import TypeVar

import numpy as np

from gssl.corpus.labelling.labels import allow_tags, check_new_classes, holding, relabel
from gssl.corpus.labelling.returned import stored_ids
from gssl.corpus.labelling.unfinished import settle
from gssl.corpus.loading import upkeep
from gssl.corpus.loading.mismatch import ReplaceTexts
from gssl.corpus.loading.plan import Changes, IngestPermissions, Plan
from gssl.corpus.loading.room import note_size, with_advice
from gssl.corpus.nodes.sink import check_source
from gssl.corpus.nodes.source import ELEMENT_ID
from gssl.corpus.records.own_nodes import OwnNodes, for_queries
from gssl.corpus.records.vectors import forget_column_vectors, store_column_vectors
from gssl.errors import InputError, QuotaError, some
from gssl.graph import Blocks, Tokens, count, tokenize
from gssl.labels.classes import FROM_FILE
from gssl.progress import note
from gssl.sources import Documents
from gssl.store import groups
from gssl.store.access import Writer
from gssl.store.change import Change
from gssl.store.documents import create_documents, set_cells, set_texts
from gssl.store.history import Author
from gssl.store.labels import add_parents
from gssl.store.neighbours import delete_neighbours
from gssl.store.nodes import Counts, Handles, delete_nodes, find_nodes
from gssl.text import TextSettings
from gssl.text.guess import misreading, other_language
from gssl.text.lemmas import lemmatizer

T = TypeVar("T")
OnNewCorpus = Callable[[Tokens, Blocks], None]  # gets a new corpus's counts before they are stored


@dataclass(frozen=True)
class Load:
    """A source that has been read, with all that the user said of it."""

    source: Documents
    settings: Mapping[str, str]  # the text settings that the user named
    permissions: IngestPermissions
    author: Author
    own_nodes: OwnNodes | None = None  # if the source is the user's nodes
    tokens: Tokens | None = None  # the whole source under those settings, if at hand


def under_stored_ids(writer: Writer, load: Load) -> Load:
    """Give each row the id under which the corpus has its document, where that is spelled or numbered otherwise."""
    source = load.source
    if not writer.exists or writer.record.must_be_discarded or load.own_nodes:
        return load
    others = stored_ids(writer, source.ids, source.returned_by_id, has_ids=source.has_ids)
    return replace(load, source=replace(source, ids=[others.get(id, id) for id in source.ids]))


def ingest(writer: Writer, load: Load, on_new_corpus: OnNewCorpus | None = None) -> Changes:
    """Compare the source with the corpus, and write what differs. A source that is refused changes nothing."""
    source = load.source
    if writer.record.must_be_discarded:
        upkeep.drop(writer)
    settings = _settings(writer, load.settings)
    _note_other_language(writer.record.name, source.texts, settings.language)
    permissions = load.permissions
    check_source(writer, source, load.own_nodes, may_replace=permissions.remove_missing)
    if load.own_nodes:
        # Neo4j gives a deleted node's element id to a new one, which must not get its label.
        way: ReplaceTexts = "drop-labels" if source.columns.id == ELEMENT_ID else "keep-labels"
        permissions = replace(permissions, remove_missing=True, replace_texts=permissions.replace_texts or way)

    plan = Plan.of(writer, source, permissions)
    _carry_out(writer, load, plan, settings, on_new_corpus)
    if source.tags:  # also where no row has changed
        allow_tags(writer)
    add_parents(writer, source.parents)
    if not permissions.remove_missing:
        plan.note_missing()
    elif plan.missing:
        upkeep.remove(writer, list(plan.missing), detach=True)
        why = "whose nodes are gone" if load.own_nodes else "that are not in this file"
        note(f"Removed the {len(plan.missing):,} documents {why}: {some(plan.missing, 3)}.")
    return plan.changes


def _carry_out(
    writer: Writer, load: Load, plan: Plan, settings: TextSettings, on_new_corpus: OnNewCorpus | None
) -> None:
    """Write the plan's documents, labels and word counts. If nothing differs, only the source's columns are stored.

    The edges' counts are changed by the difference that the new and edited texts make. Where the stored counts cannot
    be built on, as after an edit in Neo4j Browser, all texts are counted again.
    """
    source = load.source
    is_new = not writer.exists
    texts_change = bool(plan.added or plan.edited)
    change = Change(writer, load.author.of_file(source.file), naming=FROM_FILE)
    check_new_classes(change, [cell.label for cell in plan.labels.values()])
    count_all = not is_new and (plan.edited_by_hand or upkeep.needs_recount(writer, texts_change))
    remembered = {"columns": plan.columns.to_json()}
    if load.own_nodes:
        remembered["own_nodes"] = load.own_nodes.to_json()
        remembered |= for_queries(
            replace(writer.record, columns=remembered["columns"], own_nodes=remembered["own_nodes"])
        )
    changes = plan.changes
    features_change = bool(plan.unlinked or plan.vectors) or any(plan.regrouped.values())
    if not (is_new or count_all or features_change or changes.added or changes.changed):
        if any(getattr(writer.record, name) != value for name, value in remembered.items()):
            writer.mark(**remembered)
        return
    if not is_new and writer.record.state != "ready":
        note("An earlier change to this corpus was interrupted. If it was another one than this, run it again too.")

    # With `count_all` the texts are counted once they are stored, with all the others.
    rows = plan.edited + plan.added
    tokens = load.tokens
    if not (is_new and tokens):
        tokens = tokenize([""] * len(rows) if count_all else _pick(source.texts, rows), settings)
    blocks = count(tokens)

    outdates = texts_change or count_all or features_change
    if texts_change and not count_all:
        note_size(plan, blocks)
    upkeep.begin_change(writer, "ingesting", settings, outdates=outdates, **remembered)
    if is_new and on_new_corpus:
        on_new_corpus(tokens, blocks)
    upkeep.forget_vectors(lambda: plan.old_texts)
    in_weights = blocks.DF.sum(axis=1) + 2 * blocks.sentences  # each sentence adds a start and an end marker
    try:
        added = _write_rows(writer, plan, change, in_weights)
        if count_all:
            upkeep.recount(writer)
        elif texts_change:
            edited = plan.stored.take(plan.at[plan.edited])
            upkeep.apply_difference(writer, plan.old_texts, blocks, edited, added)
    except QuotaError as error:
        _take_back(writer, plan, is_new=is_new)
        tokens = tokenize(_pick(source.texts, rows), settings) if count_all else tokens
        raise with_advice(error, writer, tokens, count(tokens)) from error
    upkeep.finish_change(writer)


def _take_back(writer: Writer, plan: Plan, *, is_new: bool) -> None:
    """Leave the corpus with the texts that it had before the plan was begun. A new one is dropped."""
    if is_new:
        upkeep.drop(writer, detach=True)
        return
    settle(writer)
    added = find_nodes(writer, "documents", _pick(plan.source.ids, plan.added))
    delete_nodes(writer, added.handles)
    edited = plan.stored.take(plan.at[plan.edited])
    set_texts(writer, edited.handles, plan.old_texts, edited.in_weights)
    forget_column_vectors(writer, [*added.keys, *edited.keys])
    upkeep.recount(writer)
    upkeep.finish_change(writer)


def _settings(writer: Writer, asked: Mapping[str, str]) -> TextSettings:
    stored = writer.record.settings
    wanted = replace(stored, **asked)
    if writer.exists and wanted != stored:
        differing = {name: value for name, value in asdict(wanted).items() if value != getattr(stored, name)}
        has = " and ".join(f"{name} {getattr(stored, name)!r}" for name in differing)
        options = " ".join(f"--{name} {value}" for name, value in differing.items())
        raise InputError(
            f"Corpus {writer.record.name!r} was built with {has}. Leave out {options}, or first rebuild the "
            f"corpus, keeping its labels: gssl rebuild --corpus {writer.record.name!r} {options}"
        )
    lemmatizer(wanted)  # refuses a missing one before anything is written
    return wanted


def _note_other_language(corpus: str, texts: Sequence[str], language: str) -> None:
    if likely := other_language(texts, language):
        command = f"gssl rebuild --corpus {quote(corpus)} --language {likely}"
        note(f"{misreading(likely, language)} To change that and keep the labels, run: {command}")


def _write_rows(writer: Writer, plan: Plan, change: Change, in_weights: Counts) -> Handles:
    """Store the plan's documents, labels, texts, other cells and links, and return the added documents' element ids.

    `in_weights` has the total weight of the edges into each document, for the edited rows and then the added ones.
    """
    source = plan.source
    # The element id of each row's node. A new row's place is -1, which picks the None at the end.
    handles = np.append(plan.stored.handles, np.array([None]))[plan.at]
    edited_weights, added_weights = np.split(in_weights, [len(plan.edited)])
    new_ids = _pick(source.ids, plan.added)
    handles[plan.added] = create_documents(writer, new_ids, _pick(source.texts, plan.added), added_weights)
    if source.tags:
        allow_tags(writer)
    # Before the texts: after an interruption, only the old text shows that a label must go.
    labels = {id: cell.label for id, cell in plan.labels.items()}
    relabel(change, "documents", labels, holding(writer), cells=plan.labels)
    if plan.vectors:
        store_column_vectors(writer, plan.vectors)
    if writer.record.stores_neighbours:
        delete_neighbours(writer, handles[plan.edited])
    set_texts(writer, handles[plan.edited], _pick(source.texts, plan.edited), edited_weights)
    set_cells(writer, ((handles[row], cells) for row, cells in plan.cells))
    for column in plan.unlinked:
        groups.unlink(writer, column)
    for column, rows in plan.regrouped.items():
        groups.move(writer, column, handles[rows], _pick(source.links[column], rows))
    return handles[plan.added]


def _pick(column: Sequence[T], rows: list[int]) -> Sequence[T]:
    """Return these `rows` of the column. For all rows that is the column itself, so that its texts stay on disk."""
    return column if rows == list(range(len(column))) else [column[row] for row in rows]
