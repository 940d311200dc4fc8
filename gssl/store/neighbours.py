"""The `similar_to` relationships from each document to its nearest ones, as a matrix of documents by documents."""

import numpy as np
from scipy import sparse

from gssl.progress import stage
from gssl.store.access import Reader, Writer
from gssl.store.batches import Batch, even_spans, side_by_side, spans
from gssl.store.nodes import Handles, Nodes

DOCUMENTS_AT_ONCE = 500  # with some dozens of relationships each


def read_neighbours(reader: Reader, documents: Nodes) -> sparse.csr_array:
    """Return the stored weights, with a row and a column for each of the corpus's `documents` in their order."""
    place_of_number = np.zeros(documents.ids.max(initial=0) + 1, np.int32)
    place_of_number[documents.ids] = np.arange(len(documents))

    def read(span: slice) -> sparse.csr_array:
        rows, numbers, weights = reader.rows("neighbours.read", nodes=documents.handles[span].tolist())[0]
        places = np.array(rows, np.int32), place_of_number[numbers]
        return sparse.csr_array((np.array(weights, float), places), shape=(span.stop - span.start, len(documents)))

    parts = side_by_side(read, even_spans(len(documents), 4 * DOCUMENTS_AT_ONCE))
    return sparse.vstack([sparse.csr_array((0, len(documents))), *parts], "csr")


def write_neighbours(writer: Writer, documents: Nodes, wanted: sparse.csr_array) -> None:
    """Make the stored relationships those of `wanted`. Only the documents whose row differs are written."""
    stored = read_neighbours(writer, documents)
    differs = (stored != wanted).sum(axis=1) > 0
    outdated = documents.handles[differs & (np.diff(stored.indptr) > 0)]
    for span in even_spans(len(outdated), DOCUMENTS_AT_ONCE):
        writer.write("neighbours.delete", nodes=outdated[span].tolist())

    handles = documents.handles[differs]
    rows = wanted[np.flatnonzero(differs)]
    with stage("Writing neighbours", rows.nnz) as advance:
        for span in spans(np.diff(rows.indptr), Batch.edges):
            batch = rows[span]
            writer.write(
                "neighbours.create",
                nodes=handles[span].tolist(),
                offsets=batch.indptr.tolist(),
                others=documents.handles[batch.indices].tolist(),
                weights=batch.data.tolist(),
            )
            advance(batch.nnz)


def delete_neighbours(writer: Writer, documents: Handles) -> None:
    """Delete the relationships from and to these documents."""
    for span in even_spans(len(documents), DOCUMENTS_AT_ONCE):
        writer.write("neighbours.delete_both_ways", nodes=documents[span].tolist())
