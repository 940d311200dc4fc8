"""Bringing the stored features and edges in line with the counts of the texts."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gssl.graph import END, START, Blocks
from gssl.progress import stage
from gssl.store.access import Writer
from gssl.store.batches import even_spans, in_order
from gssl.store.edges import read_edges, set_probabilities, write_edges
from gssl.store.nodes import Counts, Handles, Nodes, all_nodes, find_nodes, set_weights


class EditedByHand(Exception):
    """The stored edges do not hold the counts that a change takes away."""


@dataclass(frozen=True)
class _Counted:
    """Blocks with their markers, over a vocabulary that may hold more words than theirs."""

    is_in: sparse.csr_array  # documents by words
    followed_by: sparse.csr_array  # a word by its predecessor

    @classmethod
    def over(cls, blocks: Blocks, words: list[str]) -> "_Counted":
        """Return the counts of `blocks`, with a place for each of the `words`."""
        own_words, df, ff = blocks.with_markers()
        place = {word: i for i, word in enumerate(words)}
        places = np.array([place[word] for word in own_words])
        size = len(words)
        return cls(_move_columns(df, places, size), _move_rows(_move_columns(ff.T.tocsr(), places, size), places, size))

    @property
    def in_weights(self) -> Counts:
        """The total weight of the edges into each word."""
        return self.followed_by.sum(axis=1)

    @property
    def out_weights(self) -> Counts:
        """The total weight of the edges out of each word, to words and to documents."""
        return self.followed_by.sum(axis=0) + self.is_in.sum(axis=0)


def write_difference(writer: Writer, old: Blocks, new: Blocks, edited: Nodes, added: Handles) -> Nodes:
    """Take the counts `old` out of the stored graph, and put in `new`.

    The rows of `new` are the `edited` documents and then the `added` ones. The result holds the words of both.
    `EditedByHand` is raised if the stored edges lack counts that are to be taken out.
    """
    words = _vocabulary(old.words, new.words)
    before = _Counted.over(old, words)
    after = _Counted.over(new, words)
    found = find_nodes(writer, "features", words if writer.record.features else [])
    stored_places = found.places(words)
    features = _write_features(
        writer,
        words,
        found,
        in_weights=_or_zero(found.in_weights, stored_places) + after.in_weights - before.in_weights,
        out_weights=_or_zero(found.out_weights, stored_places) + after.out_weights - before.out_weights,
    )
    handles_by_id = _handles_by_id(writer, features)
    width = writer.record.next_feature

    documents = np.concatenate([edited.handles, added])
    stored = _move_rows(read_edges(writer, edited), np.arange(len(edited)), len(documents))
    write_edges(writer, "is_in", documents, handles_by_id, stored, _move_columns(after.is_in, features.ids, width))

    change = _move_columns(after.followed_by - before.followed_by, features.ids, width)
    touched = np.flatnonzero((np.diff(change.indptr) > 0) & (stored_places >= 0))
    stored = _move_rows(read_edges(writer, features.take(touched)), touched, len(words))
    wanted = stored + change
    if (wanted.data < 0).any():
        raise EditedByHand
    write_edges(writer, "followed_by", features.handles, handles_by_id, stored, wanted)
    has_other_successors = np.isin(features.ids, change.indices) & (stored_places >= 0)
    set_probabilities(writer, features.take(np.flatnonzero(has_other_successors)))
    _delete_unused(writer, features)
    return features


def write_all(writer: Writer, blocks: Blocks, documents: Nodes) -> None:
    """Make the stored graph that of `blocks`, whose rows are the `documents`.

    It may be in any state, and only what differs is written.
    """
    found = all_nodes(writer, "features")
    words = _vocabulary(blocks.words, found.keys)
    counted = _Counted.over(blocks, words)
    features = _write_features(writer, words, found, counted.in_weights, counted.out_weights)
    by_id = _handles_by_id(writer, features)
    width = writer.record.next_feature

    set_weights(writer, documents, counted.is_in.sum(axis=1), np.zeros(len(documents), np.int64))
    wanted = _move_columns(counted.is_in, features.ids, width)
    write_edges(writer, "is_in", documents.handles, by_id, read_edges(writer, documents), wanted)

    at = np.flatnonzero(found.places(words) >= 0)
    stored = _move_rows(read_edges(writer, features.take(at)), at, len(words))
    wanted = _move_columns(counted.followed_by, features.ids, width)
    write_edges(writer, "followed_by", features.handles, by_id, stored, wanted)
    if stored.nnz:
        set_probabilities(writer, features.take(at))
    _delete_unused(writer, features)


def _write_features(writer: Writer, words: list[str], found: Nodes, in_weights: Counts, out_weights: Counts) -> Nodes:
    """One row for each word. An unused word that is not stored gets no node, and the handle None."""
    at = found.places(words)
    stored = np.flatnonzero(at >= 0)
    handles = np.full(len(words), None)
    ids = np.zeros(len(words), np.int64)
    handles[stored] = found.handles[at[stored]]
    ids[stored] = found.ids[at[stored]]
    set_weights(writer, found.take(at[stored]), in_weights[stored], out_weights[stored])
    missing = np.flatnonzero((at < 0) & (out_weights > 0))
    with stage("Writing words", len(missing)) as advance:
        for span in even_spans(len(missing)):
            new = missing[span]
            first = writer.record.next_feature
            ids[new] = first + np.arange(len(new))
            made = writer.write(
                "features.create",
                {"next_feature": first + len(new)},
                first=first,
                words=[words[i] for i in new],
                in_weights=in_weights[new].tolist(),
                out_weights=out_weights[new].tolist(),
            )
            handles[new] = in_order(made)
            advance(len(new))
    return Nodes(words, handles, ids, in_weights, out_weights, [()] * len(words))


def _delete_unused(writer: Writer, features: Nodes) -> None:
    unused = list(filter(None, features.handles[features.out_weights <= 0]))
    for span in even_spans(len(unused)):
        writer.write("features.delete_unused", nodes=unused[span])


def _handles_by_id(writer: Writer, features: Nodes) -> Handles:
    by_id = np.full(writer.record.next_feature, None)
    stored = features.handles.astype(bool)
    by_id[features.ids[stored]] = features.handles[stored]
    return by_id


def _vocabulary(some: Iterable[str], others: Iterable[str]) -> list[str]:
    return [START, END, *sorted({*some, *others} - {START, END})]


def _or_zero(values: Counts, at: Counts) -> Counts:
    """Return `values` at the places `at`, with 0 where a place is -1."""
    return np.append(values, 0)[at]


def _move_columns(matrix: sparse.csr_array, to: Counts, width: int) -> sparse.csr_array:
    """Return `matrix` widened to `width` columns, with its column j moved to `to[j]`."""
    parts = matrix.data.copy(), to.astype(np.int32)[matrix.indices], matrix.indptr
    moved = sparse.csr_array(parts, shape=(matrix.shape[0], width))
    moved.sort_indices()
    return moved


def _move_rows(matrix: sparse.csr_array, to: Counts, height: int) -> sparse.csr_array:
    """Return `matrix` lengthened to `height` rows, with its row i moved to `to[i]`. `to` must be ascending."""
    lengths = np.zeros(height + 1, matrix.indptr.dtype)
    lengths[to + 1] = np.diff(matrix.indptr)
    parts = matrix.data, matrix.indices, np.cumsum(lengths, dtype=lengths.dtype)
    return sparse.csr_array(parts, shape=(height, matrix.shape[1]))
