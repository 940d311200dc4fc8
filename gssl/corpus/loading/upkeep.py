"""Keeping a stored graph equal to a fresh load of its documents, as they come and go."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace

import numpy as np

from gssl.corpus.labelling.labels import find_documents
from gssl.corpus.labelling.returned import remember_removal
from gssl.corpus.records.vectors import forget_column_vectors
from gssl.features import kept
from gssl.graph import Blocks, count, tokenize
from gssl.home import embeddings_home
from gssl.store.access import Reader, Writer, half_written
from gssl.store.attachments import check_unattached
from gssl.store.counts import EditedByHand, write_all, write_difference
from gssl.store.documents import read_texts, set_texts
from gssl.store.drop import delete_corpus
from gssl.store.groups import delete_empty_groups
from gssl.store.nodes import Handles, Nodes, all_nodes, delete_nodes, find_nodes
from gssl.text import TextSettings
from gssl.text.analyzer import analyzer_version
from gssl.text.lemmas import lemmatizer


def needs_recount(writer: Writer, texts_change: bool) -> bool:
    """Say whether all texts must be counted again, since counting the changed ones would give a wrong graph."""
    record = writer.record
    if record.state != "ready" or tuple(writer.rows("corpus.sizes")[0]) != (record.documents, record.features):
        return True
    return texts_change and (record.preset == "thesis" or has_older_words(writer))


def has_older_words(reader: Reader) -> bool:
    """Say whether the graph was counted by an analyzer that may split texts differently from today's."""
    return reader.record.lemmatizer_version != analyzer_version(reader.record.settings)


def begin_change(writer: Writer, state: str, settings: TextSettings, *, outdates: bool = True, **changes: str) -> None:
    """Mark the corpus as being in that `state`, with further `changes` to its record.

    A change that `outdates` the predictions also ends the features that are kept on disk.
    """
    if outdates:
        kept.forget(writer.record.name)
    predictions = "outdated" if outdates and writer.record.predictions == "current" else writer.record.predictions
    version = {} if writer.exists else {"lemmatizer_version": analyzer_version(settings)}
    writer.begin(state=state, predictions=predictions, **asdict(settings), **version, **changes)


def finish_change(writer: Writer) -> None:
    """Mark the corpus as ready, with its new sizes."""
    delete_empty_groups(writer)
    documents, features = writer.rows("corpus.sizes")[0]
    writer.mark(state="ready", documents=documents, features=features)


def apply_difference(writer: Writer, old_texts: list[str], new: Blocks, edited: Nodes, added: Handles) -> None:
    """Take the `old_texts`' counts off the graph, and add the `new` ones of the `edited` and the `added` documents."""
    try:
        write_difference(writer, count(tokenize(old_texts, writer.record.settings)), new, edited, added)
    except EditedByHand:
        recount(writer)


def recount(writer: Writer) -> None:
    """Count all the stored texts again, and write whatever differs."""
    settings = writer.record.settings
    documents = all_nodes(writer, "documents")
    texts, edited = read_texts(writer, documents)
    write_all(writer, count(tokenize(texts, settings)), documents)
    if edited:
        now = find_nodes(writer, "documents", [documents.keys[i] for i in edited])
        set_texts(writer, now.handles, read_texts(writer, now)[0], now.in_weights)
    writer.mark(lemmatizer_version=analyzer_version(settings))


def rebuild(writer: Writer, asked: Mapping[str, str]) -> None:
    """Count the stored texts again, under the corpus's text settings as changed by the `asked` ones."""
    _require_undropped(writer)
    settings = replace(writer.record.settings, **asked)
    lemmatizer(settings)  # refuses a missing one before anything is written
    begin_change(writer, "rebuilding", settings)
    recount(writer)
    finish_change(writer)


def remove(writer: Writer, ids: list[str], *, detach: bool) -> int:
    """Delete the documents of these ids, and return their number. The user's relationships to them need `detach`."""
    _require_undropped(writer)
    if writer.record.state == "removing":  # some of them may be gone already
        doomed = find_nodes(writer, "documents", ids)
    else:
        writer.require_whole()
        doomed = find_documents(writer, ids, "Nothing was removed.")
        if not ids:
            return 0
    if not detach:
        check_unattached(writer, doomed.handles.tolist())
    texts, edited_by_hand = read_texts(writer, doomed)
    count_all = bool(edited_by_hand) or needs_recount(writer, texts_change=True)
    begin_change(writer, "removing", writer.record.settings)
    forget_vectors(lambda: texts)
    remember_removal(writer, doomed.keys)
    forget_column_vectors(writer, doomed.keys)
    delete_nodes(writer, doomed.handles[np.argsort(doomed.ids)])
    if count_all:
        recount(writer)
    else:
        nothing = count(tokenize([], writer.record.settings))
        apply_difference(writer, texts, nothing, doomed.take([]), np.empty(0, object))
    finish_change(writer)
    return len(doomed)


def drop(writer: Writer, *, detach: bool = False) -> None:
    """Delete the corpus, with all that is kept of it on disk. The user's relationships to its nodes need `detach`."""
    if not (detach or writer.record.state == "dropping"):
        check_unattached(writer)
    forget_vectors(lambda: read_texts(writer, all_nodes(writer, "documents"))[0])
    kept.forget(writer.record.name)
    delete_corpus(writer)


def forget_vectors(texts: Callable[[], list[str]]) -> None:
    """Delete the cached embeddings of the texts that `texts` returns, since a vector gives much of its text away."""
    if any(embeddings_home().glob("*.sqlite")):
        from gssl.features.embedding import forget

        forget(texts())


def _require_undropped(writer: Writer) -> None:
    writer.require_corpus()
    if writer.record.must_be_discarded:
        raise half_written(writer.record)
