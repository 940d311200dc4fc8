"""A corpus's blocks as files."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from gssl.errors import InputError
from gssl.graph import Blocks, tokenize
from gssl.store.access import Reader
from gssl.store.documents import read_texts
from gssl.store.export import read_blocks
from gssl.store.groups import Links, as_matrix, read_links
from gssl.store.nodes import Nodes, all_nodes
from gssl.tables import write_table


@dataclass(frozen=True)
class Export:
    documents: Nodes
    features: Nodes
    blocks: Blocks
    weights: sparse.csr_array  # DF under the chosen weighting
    links: Links


def read_export(reader: Reader, options: Mapping[str, Any]) -> Export:
    documents, features = all_nodes(reader, "documents"), all_nodes(reader, "features")
    blocks = read_blocks(reader, documents, features)
    weights = blocks.DF
    if options:
        from gssl.graph.weighting import Weighting, weigh

        settings = reader.record.settings
        weights = weigh(blocks, lambda: tokenize(read_texts(reader, documents)[0], settings), Weighting(**options))
    features = features.take(features.places(blocks.words))
    return Export(documents, features, blocks, weights, read_links(reader, documents.handles))


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error


def write_export(export: Export, folder: Path) -> None:
    """Row i of a matrix is row i of its table."""
    matrices = {"DD": export.blocks.DD, "DF": export.weights, "FF": export.blocks.FF}
    write_table(
        ["id", "label"], zip(export.documents.keys, export.documents.labels, strict=True), folder / "documents.csv"
    )
    write_table(
        ["word", "label"], zip(export.features.keys, export.features.labels, strict=True), folder / "features.csv"
    )
    groups = {column: as_matrix(values) for column, values in export.links.items()}
    if groups:
        matrices["DG"] = sparse.hstack([matrix for _, matrix in groups.values()], "csr", dtype=np.int32)
    if groups or (folder / "DG.npz").exists():  # an earlier export's links would pass for this one's
        matrices.setdefault("DG", sparse.csr_array((len(export.documents), 0), dtype=np.int32))
        rows = [(column, value) for column, (values, _) in groups.items() for value in values]
        write_table(["column", "value"], rows, folder / "groups.csv")
    for name, matrix in matrices.items():
        sparse.save_npz(folder / f"{name}.npz", matrix, compressed=False)
