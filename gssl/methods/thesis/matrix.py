"""The matrix W, whose rows are the documents that have words, and then the words."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from gssl.features import Features
from gssl.graph import Blocks
from gssl.graph.weighting import scale_rows
from gssl.methods.thesis.options import ThesisOptions
from gssl.methods.thesis.word_relations import word_relations


@dataclass(frozen=True)
class WeightMatrix:
    """The matrix W (nodes, nodes), as the sum of sparse `entries` and a dense `corner` at the bottom right.

    The corner holds FF where that is too full to be among the entries.
    """

    entries: sparse.csr_array
    corner: NDArray[np.float32] | None = None

    def __len__(self) -> int:
        return self.entries.shape[0]

    @property
    def _corner_start(self) -> int:
        """The first row and column of the corner."""
        return len(self) - (0 if self.corner is None else len(self.corner))

    def times(self, columns: NDArray, stop: int | None = None) -> NDArray:
        """Return W[:stop] @ columns, for `columns` of the shape (nodes, any)."""
        product = (self.entries if stop is None else self.entries[:stop]) @ columns
        first = self._corner_start
        if self.corner is not None and len(product) > first:
            product[first:] += self.corner[: len(product) - first] @ columns[first:].astype(np.float32, copy=False)
        return product

    def transposed(self) -> "WeightMatrix":
        """Return the transpose of W."""
        return WeightMatrix(self.entries.T.tocsr(), None if self.corner is None else self.corner.T)

    def rows(self, block: slice) -> NDArray[np.float32]:
        """Return the rows W[block] as a dense array."""
        rows = self.entries[block].toarray(order="F")
        first = self._corner_start
        if self.corner is not None and block.stop > first:
            start = max(block.start, first)
            rows[start - block.start :, first:] += self.corner[start - first : block.stop - first]
        return rows

    def diagonal(self) -> NDArray[np.float64]:
        """Return the diagonal of W, with the shape (nodes,)."""
        return self._plus_corner(self.entries.diagonal(), None if self.corner is None else self.corner.diagonal())

    def squared_norms(self) -> NDArray[np.float64]:
        """Return the squared length of each row of W, with the shape (nodes,)."""
        in_corner = None if self.corner is None else np.einsum("ij,ij->i", self.corner, self.corner)
        return self._plus_corner(self.entries.astype(np.float64).power(2).sum(axis=1), in_corner)

    def unit_rows(self) -> "WeightMatrix":
        """Return a copy of W with each row scaled to unit length. A row of zeros stays so."""
        norms = np.sqrt(self.squared_norms())
        factors = (1 / np.where(norms > 0, norms, 1)).astype(np.float32)
        corner = None if self.corner is None else self.corner * factors[-len(self.corner) :, None]
        return WeightMatrix(scale_rows(self.entries, factors), corner)

    @staticmethod
    def _plus_corner(values: NDArray, in_corner: NDArray | None) -> NDArray[np.float64]:
        values = values.astype(np.float64)
        if in_corner is not None:
            values[-len(in_corner) :] += in_corner
        return values


def documents_with_words(blocks: Blocks) -> NDArray[np.int64]:
    """Return the positions of the documents that hold at least one word. Only those have a row in W."""
    return np.flatnonzero(np.diff(blocks.DF.indptr))


def tf_idf(counts: sparse.csr_array) -> sparse.csr_array:
    """Return scikit-learn's Tf-Idf of `counts` (documents, words), with rows of unit length.

    A matrix of weights, not counts, has its own collection weights and gets no idf.
    """
    are_counts = np.issubdtype(counts.dtype, np.integer)
    return sparse.csr_array(TfidfTransformer(use_idf=are_counts).fit_transform(counts), dtype=np.float32)


def weight_matrix(features: Features, options: ThesisOptions, *, exact: bool) -> WeightMatrix:
    """Build W = [[DD, DF], [DF', FF]] of Widmann (2017), with each block times its weight in `options`.

    DD is the identity. DF holds Tf or Tf-Idf; under "tf+tf-idf" the documents' rows have Tf-Idf, and the words' rows
    Tf. FF is that of `word_relations`, which is pruned unless `exact`.
    """
    blocks = features.weighted
    counts = (blocks.with_markers()[1] if options.sentence_count else blocks.DF)[documents_with_words(blocks)]
    tf = normalize(counts.astype(np.float32), "l1")
    in_document_rows = tf if options.df == "tf" else tf_idf(counts)
    in_word_rows = in_document_rows if options.df == "tf-idf" else tf
    ff = word_relations(features, options, exact=exact)
    ff *= options.ff_weight
    corner = ff if isinstance(ff, np.ndarray) else None
    parts = [
        [options.dd_weight * sparse.eye_array(counts.shape[0]), options.df_weight * in_document_rows],
        [options.df_weight * in_word_rows.T, ff if corner is None else None],
    ]
    return WeightMatrix(sparse.block_array(parts, format="csr", dtype=np.float32), corner)
