"""Graph-of-words weights as a scikit-learn transformer."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import compress, count
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from gssl.errors import InputError, some
from gssl.graph import Tokens
from gssl.graph.centrality import CENTRALITIES
from gssl.graph.graph_of_words import GraphOfWords
from gssl.graph.weighting import inverse_collection_weight, inverse_document_frequency, most_central, pivoted
from gssl.limits import check_choice, check_count, check_number
from gssl.text import Analyzer, TextSettings


class GraphOfWordsVectorizer(TransformerMixin, BaseEstimator):
    """Texts to TW or TW-IDF (Malliaros and Skianis 2015): each word's centrality in its text's graph of words.

    window: a word is joined to the next `window` - 1 words.
    centrality: degree, in-degree, out-degree, weighted-degree, closeness, clustering, pagerank, eigenvector or
        betweenness, scaled as in NetworkX.
    directed, weighted: whether edges follow the text, and whether they count their co-occurrences.
    use_idf: multiply by log((N + 1) / df).
    use_icw: multiply instead by log(1 + highest / own centrality in the corpus graph).
    max_terms: keep only this many words, the most central in the corpus graph.
    corpus_centrality: the centrality for those two.
    pivot: b in the divisor 1 - b + b * length / mean length.
    norm: None, "l1" or "l2".
    analyzer: "word" (scikit-learn's tokens), "lemma" (gssl's lemmas in `language`), or a function such as `str.split`.

    A word without a column is still a node of its text's graph, so a weight does not depend on the vocabulary.
    """

    def __init__(
        self,
        *,
        window: int = 3,
        centrality: str = "degree",
        directed: bool = False,
        weighted: bool = False,
        use_idf: bool = True,
        use_icw: bool = False,
        max_terms: int | None = None,
        corpus_centrality: str = "degree",
        pivot: float = 0.0,
        norm: str | None = None,
        analyzer: str | Callable[[Any], Iterable[str]] = "word",
        language: str = "en",
    ) -> None:
        self.window = window
        self.centrality = centrality
        self.directed = directed
        self.weighted = weighted
        self.use_idf = use_idf
        self.use_icw = use_icw
        self.max_terms = max_terms
        self.corpus_centrality = corpus_centrality
        self.pivot = pivot
        self.norm = norm
        self.analyzer = analyzer
        self.language = language

    def fit(self, X: Iterable[str], y: Any = None) -> "GraphOfWordsVectorizer":
        """Learn the vocabulary and each word's weight in the corpus from the texts `X`. `y` is ignored."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str], y: Any = None) -> sparse.csr_matrix:
        """Fit to the texts `X`, and return their weights as a sparse matrix (texts, words). `y` is ignored."""
        graph = self._checked_graph()
        tokens = _alphabetical(self._tokens(X, {}))
        if not tokens.words:
            raise InputError("The texts have no words. Check them, and the analyzer.")
        in_documents = graph.in_documents(tokens)
        by_word = np.ones(len(tokens.words))
        in_corpus = by_word
        if self.use_icw or self.max_terms:
            in_corpus = replace(graph, centrality=self.corpus_centrality).in_corpus(tokens)
        if self.use_icw:
            by_word = inverse_collection_weight(in_corpus)
        elif self.use_idf:
            by_word = inverse_document_frequency(in_documents)
        kept = most_central(in_corpus, self.max_terms)
        self.vocabulary_ = dict(zip(compress(tokens.words, kept.tolist()), count()))
        self.collection_weights_ = by_word[kept]
        self.mean_length_ = len(tokens.ids) / tokens.n_documents
        return self._scaled(in_documents if kept.all() else in_documents[:, kept], tokens)

    def transform(self, X: Iterable[str]) -> sparse.csr_matrix:
        """Return the weights of the texts `X` as a sparse matrix (texts, words), with the fitted words as columns."""
        check_is_fitted(self)
        tokens = self._tokens(X, self.vocabulary_)
        return self._scaled(self._checked_graph().in_documents(tokens)[:, : len(self.vocabulary_)], tokens)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return the word of each column, in alphabetical order. `input_features` is ignored."""
        check_is_fitted(self)
        return np.array(list(self.vocabulary_), dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags

    def _checked_graph(self) -> GraphOfWords:
        check_choice("corpus_centrality", self.corpus_centrality, CENTRALITIES)
        check_number("pivot", self.pivot, 0, 1)
        if self.norm is not None:
            check_choice("norm", self.norm, ("l1", "l2"))
        if self.max_terms is not None:
            check_count("max_terms", self.max_terms, 1)
        return GraphOfWords(
            window=self.window, centrality=self.centrality, directed=self.directed, weighted=self.weighted
        )

    def _scaled(self, centralities: sparse.csr_array, tokens: Tokens) -> sparse.csr_matrix:
        weights = sparse.csr_matrix(centralities)
        weights.eliminate_zeros()
        divisors = pivoted(np.diff(tokens.offsets), self.mean_length_, self.pivot)
        weights.data *= self.collection_weights_[weights.indices] / np.repeat(divisors, np.diff(weights.indptr))
        return normalize(weights, self.norm, copy=False) if self.norm and weights.nnz else weights

    def _tokens(self, texts: Iterable[str], vocabulary: Mapping[str, int]) -> Tokens:
        """Words outside `vocabulary` are numbered after it."""
        if isinstance(texts, str | bytes) or getattr(texts, "ndim", 1) != 1:
            raise InputError(f"Give a list or one column of texts, not a {type(texts).__name__}.")
        analyze = self._analyzer()
        numbers = defaultdict(count(len(vocabulary)).__next__, vocabulary)
        ids = array("i")
        offsets = [0]
        for text in texts:
            if not isinstance(text, str) and not callable(self.analyzer):
                raise InputError(f"Text {len(offsets)} is {some([text])}, not a string. Give '' for a missing text.")
            ids.fromlist(list(map(numbers.__getitem__, analyze(text))))
            offsets.append(len(ids))
        return Tokens(list(numbers), np.asarray(ids, np.int32), np.zeros(len(ids), bool), np.array(offsets))

    def _analyzer(self) -> Callable[[str], Iterable[str]]:
        if callable(self.analyzer):
            return self.analyzer
        check_choice("analyzer", self.analyzer, ("word", "lemma"))
        if self.analyzer == "word":
            return CountVectorizer().build_analyzer()
        return Analyzer(TextSettings(language=self.language)).lemmas


def _alphabetical(tokens: Tokens) -> Tokens:
    order = sorted(range(len(tokens.words)), key=tokens.words.__getitem__)
    return replace(
        tokens, words=[tokens.words[word] for word in order], ids=np.argsort(order).astype(np.int32)[tokens.ids]
    )
