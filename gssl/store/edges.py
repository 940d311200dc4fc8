"""The weighted edges into some targets, as a sparse matrix of targets by feature ids."""

from itertools import chain
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gssl.progress import stage
from gssl.store.access import Reader, Writer
from gssl.store.batches import Batch, even_spans, side_by_side, spans
from gssl.store.nodes import Handles, Nodes, degree_spans

EdgeType = Literal["is_in", "followed_by"]


def read_edges(reader: Reader, targets: Nodes) -> sparse.csr_array:
    """Return the weights of the edges into `targets`, as a sparse matrix of shape (targets, feature ids)."""
    width = reader.record.next_feature

    def read(span: slice) -> sparse.csr_array:
        places, lists = reader.rows("edges.incoming", targets=targets.handles[span].tolist())[0]
        rows = np.repeat(np.array(places, np.int32), list(map(len, lists)))
        # Each edge comes as one number: its source's id in the upper 32 bits, and its weight in the lower.
        packed = np.fromiter(chain.from_iterable(lists), np.int64, len(rows))
        columns = (packed >> 32).astype(np.int32)
        counts = packed.astype(np.int32)
        ours = (columns >= 0) & (columns < width) & (counts > 0)
        return sparse.csr_array((counts[ours], (rows[ours], columns[ours])), shape=(span.stop - span.start, width))

    parts = [sparse.csr_array((0, width), dtype=np.int32)]
    with stage("Reading edges", len(targets)) as advance:
        for part in side_by_side(read, spans(targets.in_weights, Batch.edges_read)):
            parts.append(part)
            advance(part.shape[0])
    return sparse.vstack(parts, "csr")


def still_stored(reader: Reader, targets: Nodes, edges: sparse.csr_array) -> bool:
    """Say whether the stored edges into `targets` have the same number and checksum as the rows of `edges`."""
    totals = edges.sum(axis=1)
    degrees = np.diff(edges.indptr)

    def matches(span: slice) -> bool:
        count, checksum = reader.rows("edges.checksum", targets=targets.handles[span].tolist())[0]
        return count == degrees[span].sum() and checksum == totals[span] @ np.arange(1, span.stop - span.start + 1)

    return all(side_by_side(matches, spans(degrees, Batch.edges_read)))


def write_edges(
    writer: Writer,
    kind: EdgeType,
    targets: Handles,
    features: Handles,
    stored: sparse.csr_array,
    wanted: sparse.csr_array,
) -> None:
    """Turn the `stored` edges of one `kind` into the `wanted` ones, writing only what differs.

    Both matrices have the shape (targets, feature ids), and `features` holds the words' handles by id. Each edge's
    `norm_weight` becomes its weight over the total weight into its target. A new edge between words also gets its
    `probability`, so the words' own weights must be stored first.
    """
    totals = wanted.sum(axis=1).astype(float)
    if stored.nnz:
        is_stored = stored.astype(bool)
        kept = sparse.csr_array(wanted.multiply(is_stored))
        _reweigh(writer, targets, stored, kept)
        _normalise(writer, targets, kept, totals)
        wanted = wanted - kept
    _create(writer, kind, targets, features, wanted, totals)


def set_probabilities(writer: Writer, words: Nodes) -> None:
    """Bring the `probability` of every edge out of these `words` into line with their numbers of uses."""
    used = words.handles[words.out_weights > 0]
    with stage("Setting probabilities", len(used)) as advance:
        for span in degree_spans(writer, used, "edges.successors"):
            writer.write("edges.set_probabilities", sources=used[span].tolist())
            advance(span.stop - span.start)


def _reweigh(writer: Writer, targets: Handles, stored: sparse.csr_array, kept: sparse.csr_array) -> None:
    differs = (stored != kept).tocoo()
    if not differs.nnz:
        return
    changes: dict[int, dict[str, int]] = {}
    for row, source, weight in zip(*(a.tolist() for a in (*differs.coords, kept[differs.coords])), strict=True):
        changes.setdefault(row, {})[str(source)] = weight
    rows = np.array(list(changes))
    with stage("Changing edges", len(rows)) as advance:
        for span in spans(np.bincount(differs.row)[rows], Batch.edges):
            at = rows[span]
            writer.write("edges.reweigh", targets=targets[at].tolist(), changes=[changes[row] for row in at])
            advance(len(at))


def _normalise(writer: Writer, targets: Handles, kept: sparse.csr_array, totals: NDArray[np.float64]) -> None:
    degrees = np.diff(kept.indptr)
    rows = np.flatnonzero(degrees)
    with stage("Normalising edges", len(rows)) as advance:
        # In one session: a commit also locks edges next to its own, so two would deadlock.
        for span in spans(degrees[rows], Batch.edges):
            writer.write("edges.normalise", targets=targets[rows[span]].tolist(), totals=totals[rows[span]].tolist())
            advance(span.stop - span.start)


def _create(
    writer: Writer,
    kind: EdgeType,
    targets: Handles,
    features: Handles,
    edges: sparse.csr_array,
    totals: NDArray[np.float64],
) -> None:
    rows = np.repeat(np.arange(len(targets), dtype=np.int32), np.diff(edges.indptr))

    def create(span: slice) -> int:
        at, offsets = np.unique(rows[span], return_index=True)
        writer.write(
            f"edges.create_{kind}",
            targets=targets[at].tolist(),
            totals=totals[at].tolist(),
            offsets=[*offsets.tolist(), span.stop - span.start],
            sources=features[edges.indices[span]].tolist(),
            weights=edges.data[span].tolist(),
        )
        return span.stop - span.start

    with stage(f"Writing {kind} edges", edges.nnz) as advance:
        # New edges take exclusive locks only as they commit, so one batch is built while the other commits.
        for done in side_by_side(create, even_spans(edges.nnz, Batch.edges)):
            advance(done)
