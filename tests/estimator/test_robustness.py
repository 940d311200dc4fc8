import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gssl import NONE, GraphClassifier
from gssl.errors import InputError
from gssl.methods import METHODS

every_method = pytest.mark.parametrize("method", METHODS)


@every_method
def test_a_group_that_no_label_reaches_gets_no_label(method, three, topics):
    texts, truth, labels = three
    island = topics(1, 20, prefix="far")[0]
    model = GraphClassifier(embedding=None, method=method).fit(texts + island, labels + [None] * 20)
    assert model.transduction_[90:].tolist() == [None] * 20
    assert not model.label_distributions_[90:].any()
    assert np.mean(model.transduction_[:90] == truth) > 0.95
    assert model.predict(island[:2]).tolist() == [None, None]
    assert "far0w1" not in model.word_labels_


@every_method
def test_a_new_text_of_unknown_words_gets_no_label(method, three):
    texts, truth, labels = three
    model = GraphClassifier(embedding=None, method=method).fit(texts, labels)
    new = ["zebra quagga", "", "?!", texts[50]]
    assert model.predict(new).tolist() == [None, None, None, truth[50]]
    assert not model.predict_proba(new)[:3].any()


@every_method
def test_given_labels_never_change(method, three):
    texts, truth, _ = three
    labels = ["c", *truth[1:60], *[None] * 30, "a", "b"]
    model = GraphClassifier(method=method, min_confidence=1).fit([*texts, "", texts[3]], labels)
    given = [place for place, label in enumerate(labels) if label]
    assert model.transduction_[given].tolist() == [labels[place] for place in given]
    assert set(model.confidence_[given]) == {1}


@pytest.mark.parametrize("seed", range(3))
def test_nine_labels_against_one_do_not_pull_everything_into_the_larger_class(seed, topics):
    texts, truth = topics(2, 100, seed=seed, length=8, own=0.5)
    labels = [label if place == 1 or (label == 0 and place < 18) else None for place, label in enumerate(truth)]
    found = GraphClassifier().fit_predict(texts, labels)
    assert np.mean(found[1::2] == 1) > 0.85
    assert np.mean(found[::2] == 0) > 0.85


def test_150_classes_with_one_label_each(topics):
    texts, truth = topics(150, 6, own=0.9)
    model = GraphClassifier().fit(texts, truth[:150] + [None] * 750)
    assert np.isfinite(model.label_distributions_).all()
    assert np.mean(model.transduction_ == truth) > 0.95


@every_method
def test_five_documents(method):
    texts = [
        "The cat chased a mouse.",
        "Stocks fell as markets closed.",
        "A cat sleeps.",
        "Markets rose.",
        "Mouse, cat",
    ]
    found = GraphClassifier(method=method).fit_predict(texts, ["pets", "money", None, None, None])
    assert found.tolist() == ["pets", "money", "pets", "money", "pets"]


@every_method
@pytest.mark.parametrize("texts", [["the and of", "of the", "it is the", "and it"], ["", " ", "...", "?"]])
def test_a_corpus_without_topical_words_gets_a_clear_message(method, texts):
    with pytest.raises(InputError, match="word"):
        GraphClassifier(embedding=None, method=method).fit(texts, ["a", "b", None, None])


ODD_TEXTS = {
    "blank": [""] * 200,
    "stop words": ["the of and"] * 50,
    "copies": ["c0w1 c0w2 cany3"] * 200,
    "copies of nothing known": ["lorem ipsum"] * 200,
    "one word repeated": ["c1w1 " * 50_000],
    "every word": [" ".join(f"c{label}w{word}" for label in range(3) for word in range(12))] * 2,
    "a long word": ["x" * 100_000],
    "symbols": ["\x00\ud800", "😀😀", "市场 股票", "\u202eabc", "1e999 nan inf", "$Start$ $End$"],
}


@pytest.mark.parametrize("name", ODD_TEXTS)
def test_odd_texts_do_not_spoil_the_others(name, three):
    (texts, truth, labels), odd = three, ODD_TEXTS[name]
    model = GraphClassifier().fit(texts + odd, labels + [None] * len(odd))
    assert np.isfinite(model.label_distributions_).all()
    assert np.isfinite(model.predict_proba(odd)).all()
    assert np.mean(model.transduction_[:90] == truth) > 0.97


def test_a_class_whose_only_text_is_blank_takes_no_other_text(three):
    texts, truth, labels = three
    assert GraphClassifier().fit_predict([*texts, ""], [*labels, "empty"]).tolist() == [*truth, "empty"]


def test_the_names_of_the_classes_do_not_matter(three):
    texts, _, labels = three
    renamed = [label and {"a": "z", "b": "y", "c": "x"}[label] for label in labels]
    first, second = (GraphClassifier().fit(texts, given).label_distributions_ for given in (labels, renamed))
    np.testing.assert_allclose(first, second[:, ::-1], atol=0.05)


WORDS = st.sampled_from(["cat", "dog", "stock", "bank", "rain", "the", "of", "7", "市场", "."])
ROWS = st.tuples(
    st.lists(WORDS, max_size=6).map(" ".join) | st.text(max_size=8), st.sampled_from([None, None, None, 0, 1, 2, NONE])
)


@every_method
@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=12, deadline=None)
@given(st.lists(ROWS, max_size=25))
def test_any_corpus_gives_probabilities_or_zeros(method, rows):
    texts, labels = zip(
        ("cat dog", 0), ("stock bank", 1), ("dog", None), ("bank", None), ("sun", None), *rows, strict=True
    )
    model = GraphClassifier(method=method).fit(texts, labels)
    for probabilities, found in (
        (model.label_distributions_, model.transduction_),
        (model.predict_proba(texts), model.predict(texts)),
    ):
        assert probabilities.min() >= 0
        assert probabilities.sum(axis=1).max() < 1 + 1e-4
        for row, label in zip(probabilities, found, strict=True):
            second, best = np.sort([*row, 1 - row.sum()])[-2:]
            if label not in (None, NONE):
                assert row[model.classes_.tolist().index(label)] == best > second
            else:  # none of these, or a tie
                assert row.max() < second + 1e-4
    assert all(given in (None, label) for given, label in zip(labels, model.transduction_, strict=True))
    picked = [texts[place] for place in model.suggest(30)]
    assert len(set(picked)) == len(picked)
    assert not set(picked) & {"", *(text for text, label in zip(texts, labels, strict=True) if label is not None)}
    assert all(doubt.label == labels[doubt.id] != doubt.suggested for doubt in model.audit(30))
