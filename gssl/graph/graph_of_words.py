"""Graph-of-words (Malliaros and Skianis 2015): a word weighs what its node's centrality is."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from operator import add

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gssl.errors import InputError
from gssl.graph.centrality import CENTRALITIES, centralities
from gssl.graph.tokens import Tokens, tally
from gssl.limits import check_choice, check_count
from gssl.progress import stage

_PAIRS_AT_ONCE = 500_000


@dataclass(frozen=True, kw_only=True)
class GraphOfWords:
    """How a text becomes a graph of its words, and which `centrality` weighs them (Malliaros and Skianis 2015).

    A word is joined to the next `window` - 1 words of its document, across sentence ends, but never to itself.
    """

    window: int = 3
    centrality: str = "degree"
    directed: bool = False
    weighted: bool = False

    def __post_init__(self) -> None:
        check_count("window", self.window, 2)
        check_choice("centrality", self.centrality, CENTRALITIES)
        if self.directed and self.centrality == "eigenvector":
            raise InputError(
                "Eigenvector centrality is not defined on a directed graph without cycles, as many texts give. "
                "Use the undirected graph, or the centrality 'pagerank'."
            )

    def in_documents(self, tokens: Tokens) -> sparse.csr_array:
        """Return each word's centrality in each document's own graph, as a sparse matrix (documents, words).

        A word that the document holds has an entry even if its centrality is 0.
        """
        n_words = max(len(tokens.words), 1)
        parts = []
        with stage("Weighing words", tokens.n_documents) as advance:
            for ids, documents, n_documents in self._batches(tokens):
                keys, nodes = np.unique(documents * n_words + ids, return_inverse=True)
                bounds = np.searchsorted(keys, np.arange(n_documents + 1) * n_words)
                values = self._centralities(self._edges(nodes.astype(np.int32), documents, len(keys)), bounds)
                rows = (values, (keys % n_words).astype(np.int32), bounds.astype(np.int32))
                parts.append(sparse.csr_array(rows, shape=(n_documents, len(tokens.words))))
                advance(n_documents)
        return sparse.vstack(parts, "csr") if parts else sparse.csr_array((0, len(tokens.words)))

    def in_corpus(self, tokens: Tokens) -> NDArray[np.float64]:
        """Return each word's centrality in the union of the documents' graphs, with the shape (words,)."""
        n_words = len(tokens.words)
        edges = sparse.csr_array((n_words, n_words), dtype=np.int32)
        for ids, documents, _ in self._batches(tokens):
            edges += self._edges(ids, documents, n_words)
        return self._centralities(edges, np.array([0, n_words]))

    def _centralities(self, edges: sparse.csr_array, bounds: NDArray[np.integer]) -> NDArray[np.float64]:
        return centralities(edges, bounds, self.centrality, directed=self.directed, weighted=self.weighted)

    def _batches(self, tokens: Tokens) -> Iterator[tuple[NDArray[np.int32], NDArray[np.int64], int]]:
        """Runs of whole documents: their word numbers, each token's document within the run, and how many they are."""
        batch = tokens.offsets[:-1] // max(_PAIRS_AT_ONCE // self.window, 1)
        for start, stop in pairwise([*np.flatnonzero(np.diff(batch, prepend=-1)), tokens.n_documents]):
            offsets = tokens.offsets[start : stop + 1]
            documents = np.repeat(np.arange(stop - start), np.diff(offsets))
            yield tokens.ids[offsets[0] : offsets[-1]], documents, int(stop - start)

    def _edges(self, nodes: NDArray[np.integer], documents: NDArray[np.int64], n_nodes: int) -> sparse.csr_array:
        """How often one node comes within the window before another."""
        lags = range(1, min(self.window, np.bincount(documents).max(initial=0)))
        step = max(_PAIRS_AT_ONCE // max(len(nodes), 1), 1)

        def count_pairs(first: int) -> sparse.csr_array:
            sources = []
            targets = []
            for lag in lags[first : first + step]:
                joined = (documents[:-lag] == documents[lag:]) & (nodes[:-lag] != nodes[lag:])
                sources.append(nodes[:-lag][joined])
                targets.append(nodes[lag:][joined])
            return tally(np.concatenate(sources), np.concatenate(targets), (n_nodes, n_nodes))

        if not lags:
            return sparse.csr_array((n_nodes, n_nodes), dtype=np.int32)
        return reduce(add, map(count_pairs, range(0, len(lags), step)))
