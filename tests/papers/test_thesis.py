from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.semi_supervised import LabelSpreading

from gssl import GraphClassifier
from gssl.arrays import shares
from gssl.errors import InputError
from gssl.features import Features
from gssl.methods.base import UNKNOWN, Labels, Scores, class_numbers
from gssl.methods.thesis import kernels, method
from gssl.methods.thesis.matrix import weight_matrix
from gssl.methods.thesis.method import Thesis
from gssl.methods.thesis.options import DF_WEIGHTS, FF_WEIGHTS, ThesisOptions
from gssl.model.scoring import complete_scores
from gssl.model.settings import LearningSettings
from gssl.progress import listening
from gssl.text import TextSettings

PLAIN = TextSettings(lemmatizer="none")
MODULATIONS = ["none", "cos", "laplace", "cos+laplace", "rbf", "rbf+cos", "rbf+laplace", "rbf+cos+laplace"]


@pytest.fixture
def notes():
    heard = []
    with listening(SimpleNamespace(note=heard.append, update=lambda *_: None, finish=lambda _: None)):
        yield heard


@pytest.fixture(scope="module")
def corpus(topical):
    texts, truth = topical()
    return Features.from_texts(texts, PLAIN), truth


def known(features, labels, seed_words=None):
    given = [None if label == UNKNOWN else int(label) for label in labels]
    return Labels.of(given + [None] * (len(features) - len(given)), seed_words or {}, features.blocks.words)


def propagate(features, labels, options):
    scores = complete_scores(LearningSettings("thesis", vars(options)), features, labels)
    parts = scores.documents, scores.words, scores.held_out
    assert not any(part[:, -1].any() for part in parts)  # the thesis knows no none of these
    return Scores(*(part[:, :-1] for part in parts))


def dense(features, exact=True, **options):
    matrix = weight_matrix(features, ThesisOptions(**options), exact=exact)
    return matrix.rows(slice(0, len(matrix))).astype(np.float64)


def jaccard(sets):
    return np.array([[len(a & b) / max(len(a | b), 1) for b in sets] for a in sets])


def expected_ff(sentences, words, ff, normalise):
    """From the definitions, with $Start$ and $End$ counted in the totals and then cut."""
    names = [*words, "$Start$", "$End$"]
    counts = np.zeros((len(names), len(names)))
    for sentence in sentences:
        for a, b in zip(["$Start$", *sentence], [*sentence, "$End$"], strict=True):
            counts[names.index(a), names.index(b)] += 1
    steps = (counts / counts.sum(axis=0 if normalise == "incoming" else 1, keepdims=True).clip(1))[:-2, :-2]
    context = sum(jaccard([set(np.flatnonzero(row > 0.1)) for row in side]) for side in (steps, steps.T)) / 2
    return {
        "transitions": steps,
        "trigrams": steps @ steps,
        "context": context,
        "average": (steps + steps @ steps + context) / 3,
        "cooccurrence": jaccard([{i for i, sentence in enumerate(sentences) if word in sentence} for word in words]),
        "none": 0 * steps,
    }[ff]


@pytest.mark.parametrize("ff", FF_WEIGHTS)
@settings(max_examples=15)
@given(
    documents=st.lists(
        st.lists(st.text("abcdef", min_size=1, max_size=12), min_size=1, max_size=3), min_size=1, max_size=4
    ),
    normalise=st.sampled_from(["incoming", "outgoing"]),
    exact=st.booleans(),
)
def test_ff_follows_its_definition(ff, documents, normalise, exact):
    features = Features.from_texts([" ! ".join(map(" ".join, sentences)) for sentences in documents], PLAIN)
    n, sentences = len(documents), [sentence for sentences in documents for sentence in sentences]
    found = dense(features, exact, ff=ff, normalise=normalise)[n:, n:]
    assert found == pytest.approx(expected_ff(sentences, features.blocks.words, ff, normalise), abs=1e-6)


@pytest.mark.parametrize("df", DF_WEIGHTS)
def test_the_blocks_and_their_weights(corpus, df):
    features, n = corpus[0], 90
    counts = features.blocks.DF.toarray()
    tf, tf_idf = counts / counts.sum(axis=1, keepdims=True), TfidfTransformer().fit_transform(counts).toarray()
    upper, lower = {"tf": (tf, tf), "tf-idf": (tf_idf, tf_idf), "tf+tf-idf": (tf_idf, tf)}[df]
    expected = np.block([[2 * np.eye(n), 3 * upper], [3 * lower.T, 0.5 * dense(features)[n:, n:]]])
    assert np.allclose(dense(features, df=df, dd_weight=2, df_weight=3, ff_weight=0.5), expected, atol=1e-6)


def test_sentence_count_gives_the_norm_weights_of_the_thesis_example():
    texts = [
        "just happy chicago beat toronto overtime friday",
        "classic chicago fan. playoff detroit toronto game best",
    ]
    features = Features.from_texts(texts, PLAIN)
    matrix = dense(features, df="tf", ff="transitions", sentence_count=True)
    start, chicago, classic = 2, 4 + features.blocks.words.index("chicago"), 4 + features.blocks.words.index("classic")
    assert matrix[[1, 1, classic, start], [chicago, start, chicago, classic]] == pytest.approx([1 / 12, 2 / 12, 0.5, 1])


@pytest.mark.parametrize("algorithm", ["propagation", "spreading"])
@pytest.mark.parametrize("modulation", MODULATIONS)
@pytest.mark.parametrize("ff", ["transitions", "trigrams"])  # one is held sparse and one dense
def test_each_modulation_equals_the_dense_formulas(corpus, monkeypatch, ff, modulation, algorithm):
    monkeypatch.setattr("gssl.methods.thesis.pruning._MOST_ROWS", 50)
    features, truth = corpus
    kernel = dense(features, ff=ff)
    if "cos" in modulation:
        kernel = cosine_similarity(kernel)
    if "rbf" in modulation:
        kernel = np.exp(-5 * cdist(kernel, kernel, "sqeuclidean"))
    if "laplace" in modulation:
        np.fill_diagonal(kernel, 0)
        step = kernel / np.sqrt(np.outer(kernel.sum(axis=1), kernel.sum(axis=1)))
    else:
        step = kernel / kernel.sum(axis=1, keepdims=True)
    start = np.zeros((len(kernel), 3))
    start[:9] = np.eye(3)[truth[:9]]
    if algorithm == "spreading":
        expected = np.linalg.solve(np.eye(len(step)) - 0.2 * step, start)
    else:
        expected = start
        for _ in range(20):
            expected = np.vstack([start[:9], (step @ expected)[9:]])
    options = ThesisOptions(ff=ff, modulation=modulation, algorithm=algorithm)
    scores = propagate(features, known(features, truth[:9]), options)
    error = np.vstack([scores.documents, scores.words])[9:] - shares(expected)[9:]
    assert np.abs(error).mean() < 1e-3
    assert np.abs(error).max() < (1e-4 if algorithm == "propagation" else 2e-2)


def test_the_defaults_equal_scikit_learns_label_spreading(corpus):
    features, truth = corpus
    labels = known(features, truth[:9])
    peer = LabelSpreading(gamma=5, alpha=0.2, tol=1e-12).fit(
        dense(features), np.r_[class_numbers(labels.documents), class_numbers(labels.words)]
    )
    found = propagate(features, labels, ThesisOptions()).documents
    assert np.allclose(found[9:], peer.label_distributions_[9:90], atol=1e-3)
    assert (found.argmax(axis=1) == truth).mean() > 0.8


def test_the_sparse_form_is_exact_when_it_keeps_every_pair(corpus, monkeypatch):
    monkeypatch.setattr(kernels, "NEIGHBOURS", 1000)
    monkeypatch.setattr(kernels, "ENTRIES_PER_ROW", 1000)
    features, labels = corpus[0], known(corpus[0], corpus[1][:9])
    exact, sparse = (propagate(features, labels, ThesisOptions(ff="transitions", memory=gb)) for gb in (2, 0))
    assert np.allclose(sparse.documents, exact.documents, atol=1e-4)


def test_past_the_budget_the_sparse_form_agrees_and_says_so(topical, notes):
    texts, truth = topical(n=600, vocabulary=40)
    features = Features.from_texts(texts, PLAIN)
    exact, sparse = (propagate(features, known(features, truth[:60]), ThesisOptions(memory=gb)) for gb in (2, 0.001))
    assert len(notes) == 1 and "sparse form" in notes[0]
    assert (exact.documents.argmax(axis=1) == sparse.documents.argmax(axis=1)).mean() > 0.97


def test_free_memory_never_changes_the_kernel(monkeypatch, notes):
    options = ThesisOptions()
    needed = kernels.exact_gigabytes(5000, 5000, options) * 1e9
    monkeypatch.setattr(method.psutil, "virtual_memory", lambda: SimpleNamespace(available=1.1 * needed))
    assert method.fits_exactly(5000, 5000, options) and not notes
    monkeypatch.setattr(method.psutil, "virtual_memory", lambda: SimpleNamespace(available=0.9 * needed))
    with pytest.raises(InputError, match="GB are free.*--memory 0"):
        method.fits_exactly(5000, 5000, options)
    assert not method.fits_exactly(5000, 5000, replace(options, memory=0))


def test_scores_that_cannot_fit_memory_are_refused(corpus):
    with pytest.raises(InputError, match="fewer classes"):
        Thesis().scores(corpus[0], replace(known(corpus[0], [0, 1]), classes=range(10**9)))


def test_uneven_labels_do_not_hand_everything_to_one_class(corpus):
    features, truth = corpus
    labels = np.where((truth == 0) & (np.arange(90) < 60) | (np.arange(90) < 12), truth, UNKNOWN)
    found = propagate(features, known(features, labels), ThesisOptions()).documents.argmax(axis=1)
    assert (found == truth)[labels == UNKNOWN].mean() > 0.8


def test_seed_words_label_documents_alone_and_with_labels(corpus):
    features, truth = corpus
    seeds = {f"c{label}w{i}": label for label in range(3) for i in range(10)}
    alone = propagate(features, known(features, [], seeds), ThesisOptions())
    assert (alone.documents.argmax(axis=1) == truth).mean() > 0.8
    third_by_words = {word: label for word, label in seeds.items() if label == 2}
    mixed = propagate(features, known(features, [0, 1, UNKNOWN] * 4, third_by_words), ThesisOptions())
    assert (mixed.documents.argmax(axis=1) == truth).mean() > 0.7


def test_what_no_label_reaches_gets_no_scores():
    features = Features.from_texts(["a b", "c d", "a e", "", "x y", ""], PLAIN)
    scores = propagate(features, known(features, [0, 1, UNKNOWN, 1]), ThesisOptions())
    assert scores.documents.sum(axis=1) == pytest.approx([1, 1, 1, 1, 0, 0])
    assert scores.documents[2, 0] > 0.5
    assert scores.words.any(axis=1).tolist() == [True] * 5 + [False] * 2


def test_held_out_scores_do_not_see_their_own_label(corpus):
    features, truth = corpus
    labels = known(features, truth[:9])
    fold = labels.folds(method.FOLDS)[0]
    with_all, without_first_fold = (
        propagate(features, each, ThesisOptions()) for each in (labels, labels.without(fold))
    )
    assert np.allclose(with_all.held_out[fold], without_first_fold.documents[fold], atol=1e-3)


def test_gamma_auto_takes_the_best_on_held_out_labels(corpus, monkeypatch, notes):
    features, truth = corpus
    monkeypatch.setattr(method, "GAMMAS", (1000.0, 3.0))  # the first joins nothing
    found = propagate(features, known(features, truth[:18]), ThesisOptions(gamma="auto"))
    assert "chose gamma 3." in notes[0]
    assert np.array_equal(
        found.documents, propagate(features, known(features, truth[:18]), ThesisOptions(gamma=3)).documents
    )
    with pytest.raises(InputError, match="2 or more labelled"):
        propagate(features, known(features, truth[:3]), ThesisOptions(gamma="auto"))


@settings(max_examples=120)
@given(
    texts=st.lists(st.text("abcd !", max_size=12), min_size=2, max_size=6),
    options=st.builds(
        ThesisOptions,
        df=st.sampled_from(DF_WEIGHTS),
        ff=st.sampled_from(FF_WEIGHTS),
        sentence_count=st.booleans(),
        dd_weight=st.sampled_from([0, 1, 100]),
        ff_weight=st.sampled_from([0, 1, 100]),
        modulation=st.sampled_from(MODULATIONS),
        gamma=st.sampled_from([0.001, 5, 1000]),
        memory=st.sampled_from([0, 2]),
    ),
)
@pytest.mark.filterwarnings("error")
def test_any_setting_gives_probabilities_or_nothing(texts, options):
    features = Features.from_texts([*texts, "b"], PLAIN)
    scores = propagate(features, known(features, [0, 1]), options)
    rows = np.vstack([scores.documents, scores.words])
    assert (rows >= 0).all() and np.isin(rows.sum(axis=1).round(4), [0, 1]).all()
    assert scores.documents[:2].tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("name", ["thesis", "default"])
def test_graph_of_words_weights_reach_the_learners(topical, name):
    texts, truth = topical()
    labels = [*truth[:15].tolist(), *[None] * 75]
    counted, weighted = (GraphClassifier(method=name, options=each).fit(texts, labels) for each in ({}, {"window": 4}))
    assert (weighted.transduction_ == truth).mean() > 0.8
    assert not np.allclose(counted.label_distributions_, weighted.label_distributions_)


@pytest.mark.parametrize(
    "options",
    [
        {"df": "bm25"},
        {"modulation": "none+rbf"},
        {"gamma": "high"},
        {"gamma": float("nan")},
        {"alpha": 1},
        {"rounds": 0},
    ],
)
def test_a_wrong_option_is_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        ThesisOptions(**options)
