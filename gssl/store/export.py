"""Reading a corpus's graph back as blocks."""

import numpy as np
from scipy import sparse

from gssl.graph import END, START, Blocks
from gssl.store.access import Reader
from gssl.store.edges import read_edges, still_stored
from gssl.store.nodes import Nodes


def read_blocks(reader: Reader, documents: Nodes, features: Nodes) -> Blocks:
    """Read the stored edges as blocks with a row for each of the `documents`.

    `features` are all of the corpus's, sorted. A word that is in no document is left out.
    """
    words = features.take(i for i, word in enumerate(features.keys) if word not in (START, END))
    # The column past the last id stands in for a marker that is not stored.
    width = reader.record.next_feature + 1
    markers = features.places([START, END])
    marker_ids = np.append(features.ids, width - 1)[markers]

    df = read_edges(reader, documents)
    df.resize(len(documents), width)
    words = words.take(np.flatnonzero(np.bincount(df.indices, minlength=width)[words.ids]))
    columns = np.concatenate([marker_ids, words.ids])

    into_end = read_edges(reader, features.take(markers[1:] if markers[1] >= 0 else []))
    into_end.resize(1, width - 1)
    predecessors = sparse.vstack(
        [sparse.csr_array(into_end.shape, dtype=np.int32), into_end, read_edges(reader, words)]
    )
    predecessors.resize(len(columns), width)
    df = df[:, columns]
    ff = sparse.csr_array(predecessors)[:, columns].T.tocsr()
    df.sort_indices()
    return Blocks.from_markers([START, END, *words.keys], df, ff)


def are_current(reader: Reader, blocks: Blocks, documents: Nodes, features: Nodes, *, with_ff: bool) -> bool:
    """Say whether `blocks`, read earlier from these same nodes, still match the stored edges.

    Those between words are compared only `with_ff`.
    """
    words, df, ff = blocks.with_markers()
    if not still_stored(reader, documents, df):
        return False
    if not with_ff:
        return True
    at = features.places(words)
    stored = np.flatnonzero(at >= 0)
    return still_stored(reader, features.take(at[stored]), ff.T.tocsr()[stored])
