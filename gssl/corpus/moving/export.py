"""A corpus's blocks as files."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from scipy import sparse

from gssl.corpus.loading.upkeep import has_older_words
from gssl.corpus.records.user_labels import note_if_stale
from gssl.corpus.tables.sheet import tag_style
from gssl.errors import InputError
from gssl.graph import Blocks, Tokens, tokenize
from gssl.graph.blocks import memberships
from gssl.graph.weighting import Weighting, weigh
from gssl.progress import note
from gssl.sources.streams import check_local
from gssl.sources.tables import write_table
from gssl.sources.tag_cells import TagStyle
from gssl.store.access import Reader
from gssl.store.documents import read_texts
from gssl.store.export import read_blocks
from gssl.store.groups import read_links
from gssl.store.neighbours import read_neighbours
from gssl.store.nodes import Nodes, all_nodes


def read_graph(reader: Reader) -> tuple[Blocks, Nodes, Nodes]:
    """Read the graph's count matrices, and return them with the nodes of their documents and of their words."""
    documents = all_nodes(reader, "documents")
    features = all_nodes(reader, "features")
    blocks = read_blocks(reader, documents, features)
    return blocks, documents, features.take(features.places(blocks.words))


def export(reader: Reader, options: Mapping[str, Any], folder: Path) -> None:
    """Write the matrices and their tables into the folder, under the weighting that the `options` name.

    Row i of a matrix is row i of its table.
    """
    weighting = Weighting(**options)
    settings = reader.record.settings
    check_local(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    blocks, documents, words = read_graph(reader)

    def tokens() -> Tokens:
        if has_older_words(reader):
            note("Another release counted this corpus's words, so some may get no weight. `gssl rebuild` mends that.")
        return tokenize(read_texts(reader, documents)[0], settings)

    weights = weigh(blocks, cache(tokens), weighting)
    groups = {
        column: memberships(list(map(list, values))) for column, values in read_links(reader, documents.handles).items()
    }
    style = tag_style(reader) or TagStyle()
    matrices = {"DD": blocks.DD, "DF": weights, "FF": blocks.FF, "probability": blocks.probabilities}
    if reader.record.stores_neighbours:
        note_if_stale(reader)
        matrices["similar_to"] = read_neighbours(reader, documents)
    else:  # an earlier export's would pass for this one's
        (folder / "similar_to.npz").unlink(missing_ok=True)
    sentences = zip(words.keys, blocks.starts.tolist(), blocks.ends.tolist(), strict=True)
    write_table(["word", "starts", "ends"], sentences, folder / "sentences.csv")
    write_table(
        ["id", "label"], zip(documents.keys, map(style.cell, documents.labels), strict=True), folder / "documents.csv"
    )
    write_table(["word", "label"], zip(words.keys, map(style.cell, words.labels), strict=True), folder / "features.csv")
    if groups or (folder / "DG.npz").exists():  # an earlier export's links would pass for this one's
        matrices["DG"] = sparse.hstack([blocks.DD[:, :0], *(matrix for _, matrix in groups.values())], "csr")
        rows = [(column, value) for column, (values, _) in groups.items() for value in values]
        write_table(["column", "value"], rows, folder / "groups.csv")
    for name, matrix in matrices.items():
        sparse.save_npz(folder / f"{name}.npz", matrix, compressed=False)
