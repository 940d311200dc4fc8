"""Adding a source's rows to a corpus, and updating those that changed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from shlex import quote
from typing import TypeVar

import numpy as np

from gssl.corpus.labels import check_new_classes
from gssl.corpus.results import Changes
from gssl.corpus.upkeep import apply_difference, begin_change, finish_change, needs_recount, recount
from gssl.errors import InputError
from gssl.graph import Blocks, Tokens, count, tokenize
from gssl.progress import note
from gssl.sources import Documents
from gssl.store import groups
from gssl.store.access import Writer
from gssl.store.documents import as_last_ingested, create_documents, digest, read_texts, set_file_labels, set_texts
from gssl.store.drop import drop
from gssl.store.nodes import Counts, Handles, Nodes, find_nodes
from gssl.text import TextSettings
from gssl.text.guess import misreading, other_language
from gssl.text.lemmas import lemmatizer

T = TypeVar("T")


@dataclass
class _Plan:
    """Rows of the source, by what must be written for them."""

    stored: Nodes
    at: Counts  # each row's place in `stored`, or -1
    added: list[int] = field(default_factory=list)
    edited: list[int] = field(default_factory=list)
    relabelled: list[int] = field(default_factory=list)
    regrouped: dict[str, list[int]] = field(default_factory=dict)

    @property
    def changes(self) -> Changes:
        changed = set(self.edited).union(self.relabelled, *self.regrouped.values()).difference(self.added)
        return Changes(len(self.added), len(changed), len(self.at) - len(self.added) - len(changed))


def ingest(
    writer: Writer,
    source: Documents,
    asked: Mapping[str, str],
    tokens: Tokens | None = None,
    on_new_corpus: Callable[[TextSettings, Tokens, Blocks], None] | None = None,
) -> tuple[Changes, Handles, Nodes | None]:
    """`asked` holds the text settings that the user named, and `tokens` the whole source under them, if at hand.

    Also returns the added documents, and the words of the added and edited ones unless all were counted again.
    """
    if writer.record.state == "dropping":
        drop(writer)
    is_new, settings = not writer.exists, _settings(writer, asked)
    _note_other_language(writer.record.name, source.texts, settings.language)
    plan = _plan(writer, source)
    check_new_classes(
        writer,
        replaced=_pick(plan.stored.labels, plan.at[plan.relabelled].tolist()),
        new=_pick(source.labels, plan.added + plan.relabelled),
    )
    edited = plan.stored.take(plan.at[plan.edited])
    old_texts, edited_by_hand = read_texts(writer, edited)
    texts_change = bool(plan.added or plan.edited)
    count_all = not is_new and bool(edited_by_hand or needs_recount(writer, texts_change))
    if not (is_new or count_all or plan.changes.added or plan.changes.changed):
        return plan.changes, np.empty(0, object), None
    if not is_new and writer.record.state != "ready":
        note("An earlier change to this corpus was interrupted. If it was another one than this, run it again too.")

    # With `count_all` the texts are counted once they are stored, with all the others.
    rows = plan.edited + plan.added
    if not (is_new and tokens):
        tokens = tokenize([""] * len(rows) if count_all else _pick(source.texts, rows), settings)
    new = count(tokens)
    in_weights = new.DF.sum(axis=1) + 2 * new.sentences

    begin_change(writer, "ingesting", settings)
    if is_new and on_new_corpus:
        on_new_corpus(settings, tokens, new)
    added = _write_rows(writer, source, plan, in_weights)
    features = None
    if count_all:
        recount(writer)
    elif texts_change:
        features = apply_difference(writer, old_texts, new, edited, added)
    finish_change(writer)
    return plan.changes, added, features


def _settings(writer: Writer, asked: Mapping[str, str]) -> TextSettings:
    stored = writer.record.settings
    wanted = replace(stored, **asked)
    if writer.exists and wanted != stored:
        differing = {name: value for name, value in asdict(wanted).items() if value != getattr(stored, name)}
        has = " and ".join(f"{name} {getattr(stored, name)!r}" for name in differing)
        options = " ".join(f"--{name} {value}" for name, value in differing.items())
        raise InputError(
            f"Corpus {writer.record.name!r} was built with {has}. Leave out {options}, or first rebuild the corpus, "
            f"keeping its labels: gssl rebuild --corpus {writer.record.name!r} {options}"
        )
    lemmatizer(wanted)  # refuses a missing one before anything is written
    return wanted


def _note_other_language(corpus: str, texts: Sequence[str], language: str) -> None:
    if likely := other_language(texts, language):
        command = f"gssl rebuild --corpus {quote(corpus)} --language {likely}"
        note(f"{misreading(likely, language)} To change that and keep the labels, run: {command}")


def _plan(writer: Writer, source: Documents) -> _Plan:
    stored = find_nodes(writer, "documents", source.ids if writer.exists else [])
    plan = _Plan(stored, stored.places(source.ids))
    last, places = as_last_ingested(writer, stored), plan.at.tolist()
    for row, (place, text, label) in enumerate(zip(places, source.texts, source.labels, strict=True)):
        if place < 0:
            plan.added.append(row)
            continue
        last_digest, last_label = last[place]
        if digest(text) != last_digest:
            plan.edited.append(row)
        if label not in (None, last_label):
            plan.relabelled.append(row)
    stored_links = groups.read_links(writer, stored.handles) if source.links else {}
    for column, values in source.links.items():
        was = [*stored_links.get(column, [None] * len(stored)), None]
        plan.regrouped[column] = [row for row, place in enumerate(places) if values[row] != was[place]]
    return plan


def _write_rows(writer: Writer, source: Documents, plan: _Plan, in_weights: Counts) -> Handles:
    """`in_weights` are those of the edited rows and then the added ones. Returns the added documents."""
    handles = np.append(plan.stored.handles, np.array([None]))[plan.at]
    edited_weights, added_weights = np.split(in_weights, [len(plan.edited)])
    names, texts = _pick(source.ids, plan.added), _pick(source.texts, plan.added)
    handles[plan.added] = create_documents(writer, names, texts, _pick(source.labels, plan.added), added_weights)
    set_texts(writer, handles[plan.edited], _pick(source.texts, plan.edited), edited_weights)
    set_file_labels(writer, handles[plan.relabelled], _pick(source.labels, plan.relabelled))
    for column, rows in plan.regrouped.items():
        groups.move(writer, column, handles[rows], _pick(source.links[column], rows))
    return handles[plan.added]


def _pick(column: Sequence[T], rows: list[int]) -> Sequence[T]:
    """The column itself for all its rows, so that a whole source's texts stay on disk."""
    return column if rows == list(range(len(column))) else [column[row] for row in rows]
