import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from gssl import GraphOfWordsVectorizer
from gssl.errors import InputError
from gssl.graph import count, graph_of_words, tokenize
from gssl.graph.centrality import CENTRALITIES
from gssl.graph.weighting import Weighting, weigh
from gssl.text import TextSettings

corpora = st.lists(st.text("abcdefgh", max_size=14), min_size=1, max_size=4).filter(any)
TEXTS = ["aa bb cc aa dd", "bb ee. bb aa", "", "ff"]


def networkx_graph(documents, window, directed):
    graph = nx.DiGraph() if directed else nx.Graph()
    for words in documents:
        graph.add_nodes_from(words)
        for i, a in enumerate(words):
            for b in words[i + 1 : i + window]:
                if a != b:
                    weight = graph.get_edge_data(a, b, {"weight": 0})["weight"] + 1
                    graph.add_edge(a, b, weight=weight, length=1 / weight)
    return graph


def networkx_centrality(documents, centrality, window=3, directed=False, weighted=False):
    graph = networkx_graph(documents, window, directed or centrality in ("in-degree", "out-degree"))
    weight, length = ("weight", "length") if weighted or centrality == "weighted-degree" else (None, None)
    if weight and centrality.endswith("degree") and len(graph) > 1:
        degrees = getattr(graph, centrality.removeprefix("weighted-").replace("-", "_"))(weight=weight)
        return {word: degree / (len(graph) - 1) for word, degree in degrees}
    return {
        "degree": lambda: nx.degree_centrality(graph),
        "weighted-degree": lambda: nx.degree_centrality(graph),
        "in-degree": lambda: nx.in_degree_centrality(graph),
        "out-degree": lambda: nx.out_degree_centrality(graph),
        "closeness": lambda: nx.closeness_centrality(graph, distance=length),
        "clustering": lambda: nx.clustering(graph, weight=weight),
        "pagerank": lambda: nx.pagerank(graph, weight=weight, tol=1e-10, max_iter=1000),
        "eigenvector": lambda: nx.eigenvector_centrality(graph, weight=weight, tol=1e-10, max_iter=10_000),
        "betweenness": lambda: nx.betweenness_centrality(graph, weight=length),
    }[centrality]()


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("centrality", "directed"),
    [
        (name, directed)
        for name in CENTRALITIES
        for directed in (False, True)
        if (name, directed) != ("eigenvector", True)
    ],
)
@settings(max_examples=15)
@given(documents=corpora, window=st.integers(2, 5))
def test_each_centrality_equals_networkx(centrality, directed, weighted, documents, window):
    documents = [*documents, "abcabdaefbagha", "a", "ab", ""]
    options = {"centrality": centrality, "window": window, "directed": directed, "weighted": weighted}
    vectorizer = GraphOfWordsVectorizer(analyzer=list, use_idf=False, **options)
    for row, letters in zip(vectorizer.fit_transform(documents).toarray(), documents, strict=True):
        expected = networkx_centrality([letters], **options) if letters else {}
        assert row == pytest.approx([expected.get(word, 0) for word in vectorizer.vocabulary_], abs=1e-6)


@pytest.mark.parametrize("centrality", ["degree", "pagerank", "closeness", "betweenness", "clustering"])
@settings(max_examples=15)
@given(documents=corpora)
def test_the_corpus_graph_is_the_union_of_the_documents_graphs(centrality, documents):
    tokens = tokenize([" ".join(letters) for letters in documents], TextSettings(lemmatizer="none"))
    expected = networkx_centrality(documents, centrality)
    found = graph_of_words.GraphOfWords(centrality=centrality).in_corpus(tokens)
    assert found == pytest.approx([expected[word] for word in tokens.words], abs=1e-6)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("centrality", ["closeness", "betweenness", "pagerank", "eigenvector"])
def test_a_text_of_hundreds_of_words_equals_networkx(centrality, weighted, monkeypatch):
    monkeypatch.setattr("gssl.graph.centrality._PATH_EDGES", 100_000)
    words = [f"w{number}" for number in np.random.default_rng(0).zipf(1.1, 450) % 400]
    options = {"centrality": centrality, "weighted": weighted}
    vectorizer = GraphOfWordsVectorizer(analyzer=list, use_idf=False, **options)
    row, expected = vectorizer.fit_transform([words, ["w1"]]).toarray()[0], networkx_centrality([words], **options)
    assert len(expected) > 200
    # NetworkX compares lengths exactly, so it misses ties such as 1/2 + 1/3 + 1/6 = 1.
    assert row == pytest.approx([expected[word] for word in vectorizer.vocabulary_], abs=2e-3 if weighted else 1e-6)


@pytest.mark.parametrize("window", [3, 10**9])
def test_batches_do_not_change_the_weights(topical, monkeypatch, window):
    texts = topical(n=12)[0]
    vectorizer = GraphOfWordsVectorizer(window=window, weighted=True, use_icw=True)
    at_once = vectorizer.fit_transform(texts).toarray()
    monkeypatch.setattr(graph_of_words, "_PAIRS_AT_ONCE", 90)
    assert vectorizer.fit_transform(texts).toarray() == pytest.approx(at_once)


def test_idf_and_pivot_come_from_the_training_texts():
    vectorizer = GraphOfWordsVectorizer(pivot=0.5).fit(TEXTS)
    row = vectorizer.transform(["aa unseen cc ff"]).toarray()[0]
    degrees, idf = np.array([2, 0, 3, 0, 0, 2]) / 3, np.log(5 / np.array([2, 2, 1, 1, 1, 1]))
    assert list(vectorizer.get_feature_names_out()) == ["aa", "bb", "cc", "dd", "ee", "ff"]
    assert row == pytest.approx(degrees * idf / (0.5 + 0.5 * 4 / 2.5))


def test_idf_counts_a_word_whose_centrality_is_zero():
    vectorizer = GraphOfWordsVectorizer(centrality="in-degree").fit(["aa bb", "bb aa"])
    assert vectorizer.collection_weights_ == pytest.approx(np.log([1.5, 1.5]))


def test_the_corpus_graph_chooses_and_weighs_terms():
    vectorizer = GraphOfWordsVectorizer(window=2, use_icw=True, max_terms=2).fit(TEXTS)
    assert vectorizer.vocabulary_ == {"aa": 0, "bb": 1}
    everything = GraphOfWordsVectorizer(window=2, use_icw=True).fit(TEXTS)
    assert everything.collection_weights_ == pytest.approx(np.log1p(3 / np.array([3, 3, 2, 1, 1, 1])))
    assert vectorizer.transform(TEXTS).toarray() == pytest.approx(everything.transform(TEXTS).toarray()[:, :2])


def test_it_is_a_scikit_learn_transformer(topical):
    texts, truth = topical()
    vectorizer = GraphOfWordsVectorizer(norm="l2", max_terms=80)
    assert cross_val_score(make_pipeline(vectorizer, LinearSVC()), pd.Series(texts), truth, cv=3).mean() > 0.9
    with pytest.raises(NotFittedError):
        clone(vectorizer).transform(texts)
    rows = vectorizer.fit_transform(iter(texts)).toarray()
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1)
    assert pickle.loads(pickle.dumps(vectorizer)).transform(texts).toarray() == pytest.approx(rows)
    assert vectorizer.transform([]).shape == (0, 80)
    assert vectorizer.transform(["", "unseen"]).nnz == 0


def test_the_lemma_analyzer():
    assert list(GraphOfWordsVectorizer(analyzer="lemma").fit(["Mice ran. A mouse!"]).vocabulary_) == [
        "a",
        "mouse",
        "run",
    ]


@pytest.mark.parametrize(
    ("options", "texts", "message"),
    [
        ({"window": 1}, TEXTS, "window must be a whole number, 2 or more"),
        ({"centrality": "katz"}, TEXTS, "Choose from: degree"),
        ({"centrality": "eigenvector", "directed": True}, TEXTS, "pagerank"),
        ({"pivot": 2}, TEXTS, "from 0 to 1"),
        ({"norm": "max"}, TEXTS, "l1, l2"),
        ({"analyzer": "char"}, TEXTS, "word, lemma"),
        ({}, "one text", "a list or one column"),
        ({}, pd.DataFrame({"text": TEXTS}), "a list or one column"),
        ({}, ["aa", None], "Text 2 is None"),
        ({}, ["", "?"], "no words"),
    ],
)
def test_mistakes_are_named(options, texts, message):
    with pytest.raises(InputError, match=message):
        GraphOfWordsVectorizer(**options).fit(texts)


def weighed(texts, tokenized=None, **options):
    plain = TextSettings(lemmatizer="none")
    return weigh(
        count(tokenize(texts, plain)), lambda: tokenize(tokenized or texts, plain), Weighting(**options)
    ).toarray()


@pytest.mark.parametrize(
    ("options", "same"),
    [
        ({"weighting": "tw", "window": 2}, {"use_idf": False, "window": 2}),
        ({"centrality": "pagerank", "directed": True, "pivot": 0.2},) * 2,
        (
            {"weighting": "tw-icw", "corpus_centrality": "closeness"},
            {"use_icw": True, "corpus_centrality": "closeness"},
        ),
    ],
)
def test_the_df_weighting_equals_the_vectorizer(options, same):
    assert weighed(TEXTS, **options) == pytest.approx(GraphOfWordsVectorizer(**same).fit_transform(TEXTS).toarray())


def test_weightings_by_frequency():
    assert weighed(TEXTS)[0].tolist() == [2, 1, 1, 1, 0, 0]
    assert weighed(TEXTS, weighting="tf-idf")[1] == pytest.approx(
        [np.log(2.5) / 4, np.log(2.5) / 2, 0, 0, np.log(5) / 4, 0]
    )
    cut = weighed(TEXTS, max_terms=2, window=2)
    assert cut[:, :2].any() and not cut[:, 2:].any()
    assert weighed(TEXTS, max_terms=2)[0].tolist() == [2, 1, 0, 0, 0, 0]
    with pytest.raises(InputError, match="builds no graph"):
        Weighting(weighting="tf", centrality="degree")


def test_an_edited_text_keeps_the_stored_columns():
    assert weighed(["bb cc", "dd"], ["aa bb cc", "zz"], weighting="tw", window=2).tolist() == [[1, 0.5, 0], [0, 0, 0]]
