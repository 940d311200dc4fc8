"""What DF holds in place of counts: term weights, times a collection weight, over a pivoted length."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gssl.errors import InputError
from gssl.graph.blocks import Blocks, one_hot
from gssl.graph.graph_of_words import GraphOfWords
from gssl.graph.tokens import Tokens
from gssl.limits import check_choice, check_count, check_number

WEIGHTINGS = ("count", "tf", "tf-idf", "tw", "tw-idf", "tw-icw")


@dataclass(frozen=True, kw_only=True)
class Weighting:
    """The options that say what a word weighs in a document, after Malliaros and Skianis (2015).

    "tf" is its count over the document's length, and "tw" its centrality in the document's graph of words. "-idf" and
    "-icw" multiply that by a weight of the word in the corpus. With no `weighting` named, any option of the documents'
    graphs means "tw-idf", and none means "count".
    """

    weighting: str | None = None
    window: int | None = None  # 3
    centrality: str | None = None  # "degree"
    directed: bool = False
    weighted: bool = False
    pivot: float = 0.0
    max_terms: int | None = None
    corpus_centrality: str = "degree"

    def __post_init__(self) -> None:
        shapes_graph = self.window is not None or self.directed or self.weighted
        if self.weighting is None:
            object.__setattr__(self, "weighting", "tw-idf" if shapes_graph or self.centrality else "count")
        check_choice("weighting", self.weighting, WEIGHTINGS)
        check_number("pivot", self.pivot, 0, 1)
        if self.max_terms is not None:
            check_count("max_terms", self.max_terms, 1)
        if not self.by_centrality and (self.centrality or (shapes_graph and not self.max_terms)):
            raise InputError(
                f"The weighting {self.weighting!r} builds no graph of words, so it has no window, centrality or kind "
                "of edge. Use 'tw', 'tw-idf' or 'tw-icw', or leave those options out."
            )
        self.corpus_graph()  # checks the graphs' options

    @property
    def by_centrality(self) -> bool:
        """Whether a word's weight comes from its document's graph of words, and not from its count."""
        return self.weighting in ("tw", "tw-idf", "tw-icw")

    def document_graph(self) -> GraphOfWords:
        """Return the settings for each document's graph of words, with the defaults filled in."""
        return GraphOfWords(
            window=GraphOfWords.window if self.window is None else self.window,
            centrality=GraphOfWords.centrality if self.centrality is None else self.centrality,
            directed=self.directed,
            weighted=self.weighted,
        )

    def corpus_graph(self) -> GraphOfWords:
        """Return the settings for the whole corpus's graph of words, which "tw-icw" and `max_terms` use."""
        return replace(self.document_graph(), centrality=self.corpus_centrality)


def weigh(blocks: Blocks, get_tokens: Callable[[], Tokens], weighting: Weighting) -> sparse.csr_array:
    """Return DF under `weighting`, as a sparse matrix (documents, `blocks.words`).

        weight = term weight * the word's idf or icw / pivoted length

    `get_tokens` is called only if the order of the words is needed. A word that `max_terms` drops has an empty column.
    """
    if weighting == Weighting():
        return blocks.DF
    lengths = blocks.DF.sum(axis=1)
    if weighting.by_centrality:
        tokens = get_tokens()
        weights = weighting.document_graph().in_documents(tokens) @ one_hot(tokens.words, blocks.words)
    else:
        weights = blocks.DF if weighting.weighting == "count" else scale_rows(blocks.DF, 1 / np.maximum(lengths, 1))
    by_word = np.ones(len(blocks.words))
    if weighting.weighting in ("tf-idf", "tw-idf"):
        by_word = inverse_document_frequency(blocks.DF)
    if weighting.weighting == "tw-icw" or weighting.max_terms:
        tokens = get_tokens()
        central = weighting.corpus_graph().in_corpus(tokens) @ one_hot(tokens.words, blocks.words)
        if weighting.weighting == "tw-icw":
            by_word = inverse_collection_weight(central)
        by_word = by_word * most_central(central, weighting.max_terms)
    weights = weights @ sparse.diags_array(by_word)
    if weighting.weighting == "count" and not weighting.pivot:
        return weights.astype(blocks.DF.dtype).sorted_indices()
    return scale_rows(weights, 1 / pivoted(lengths, lengths.sum() / max(len(lengths), 1), weighting.pivot))


def scale_rows(matrix: sparse.csr_array, factors: NDArray) -> sparse.csr_array:
    """Return a copy of `matrix` with each row multiplied by its entry of `factors`."""
    return (sparse.diags_array(factors) @ matrix).tocsr().sorted_indices()


def inverse_document_frequency(counts: sparse.csr_array) -> NDArray[np.float64]:
    """Return log((N + 1) / df) for each word that is in df of N documents (Malliaros and Skianis 2015).

    `counts` has the shape (documents, words).
    """
    return np.log((counts.shape[0] + 1) / np.maximum(np.bincount(counts.indices, minlength=counts.shape[1]), 1))


def inverse_collection_weight(central: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return log(1 + the highest centrality / the word's) for each word's centrality in `central`.

    A word without any counts as the least central of the others.
    """
    positive = central[central > 0]
    if not len(positive):
        return np.ones(len(central))
    return np.log1p(positive.max() / np.maximum(central, positive.min()))


def most_central(central: NDArray[np.float64], most: int | None) -> NDArray[np.bool_]:
    """Return a mask of the `most` words with the highest centrality in `central`, or of all if `most` is None."""
    kept = np.zeros(len(central), bool)
    kept[np.argsort(-central, kind="stable")[:most]] = True
    return kept


def pivoted(lengths: NDArray, mean_length: float, slope: float) -> NDArray[np.float64]:
    """Return each document's pivoted length, 1 - slope + slope * length / mean_length, and 1 for an empty one."""
    return np.where(lengths > 0, 1 - slope + slope * lengths / (mean_length or 1), 1)
