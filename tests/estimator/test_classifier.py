import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import accuracy_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from gssl import GraphClassifier
from gssl.errors import InputError, NotFoundError
from gssl.text import TextSettings
from gssl.text.phrases import count_phrases
from gssl.text.seeds import stored_words


def test_a_few_labels_spread_to_texts_new_texts_and_words(three, topics):
    texts, truth, labels = three
    model = GraphClassifier().fit(texts, labels)
    assert model.classes_.tolist() == ["a", "b", "c"]
    assert model.transduction_.tolist() == truth
    assert model.label_distributions_.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert [model.word_labels_[f"c{number}w5"] for number in range(3)] == ["a", "b", "c"]
    new = topics(3, 5, seed=1)[0]
    assert model.predict(new).tolist() == truth[:15]
    assert model.predict_proba(new).sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert model.score([*new[:4], "zebra"], ["a", "b", "a", None, "a"]) == 0.5
    assert model.predict([]).shape == (0,)


def test_a_clone_and_a_pickle_give_the_same_answers(three):
    texts, _, labels = three
    model = GraphClassifier(seed_words={"c0w1": "a"}, min_confidence=0.2).fit(texts, labels)
    for other in (clone(model).fit(texts, labels), pickle.loads(pickle.dumps(model))):
        np.testing.assert_array_equal(other.label_distributions_, model.label_distributions_)
        np.testing.assert_array_equal(other.predict_proba(texts), model.predict_proba(texts))
        assert (other.explain(40), other.suggest(), other.audit()) == (
            model.explain(40),
            model.suggest(),
            model.audit(),
        )


def test_in_a_pipeline_and_a_grid_search(three):
    texts, truth, labels = three
    pipeline = make_pipeline(FunctionTransformer(np.char.upper), GraphClassifier())
    assert pipeline.fit_predict(texts, labels).tolist() == truth
    search = GridSearchCV(pipeline, {"graphclassifier__method": ["default", "spreading"]}, cv=2, error_score="raise")
    assert search.fit(texts, truth).best_score_ > 0.95


@pytest.mark.parametrize(
    "form",
    [
        tuple,
        iter,
        lambda values: np.array(values, object),
        lambda values: np.array([value or "" for value in values]),
        lambda values: [value or float("nan") for value in values],
        lambda values: [value or " " for value in values],
        lambda values: pd.Series(values, index=range(len(values), 0, -1)),
        lambda values: pd.Series(values, dtype="string"),
        lambda values: pd.Series(values, dtype="category"),
        lambda values: pd.DataFrame({"anything": values}),
    ],
)
def test_any_kind_of_column_and_of_missing_value(form, three):
    texts, truth, labels = three
    model = GraphClassifier(method="spreading").fit(form([*texts, None]), form([*labels, None]))
    assert model.transduction_.tolist() == [*truth, None]


@pytest.mark.parametrize(
    ("classes", "form"),
    [
        ([-1, 0, 1], list),
        ([-1, 0, 1], lambda labels: pd.Series(labels, dtype="Int64")),
        ([-1.0, 0.0, 1.5], lambda labels: np.array(labels, float)),
        (["-1", "0", "NA"], list),
        ([False, True, "unsure"], list),
        ([1, "1", ("a", 2)], list),
        ([0, 2**63, -(2**63)], list),
    ],
)
def test_labels_come_back_in_their_type(classes, form, topics):
    texts, numbers = topics(3, 15)
    truth = [classes[number] for number in numbers]
    model = GraphClassifier(method="spreading").fit(texts, form(truth[:6] + [None] * 39))
    for found in (model.transduction_, model.predict(texts)):
        assert [(label, type(label)) for label in found.tolist()] == [(label, type(label)) for label in truth]


def test_numbers_go_straight_into_the_metrics_of_scikit_learn(topics):
    texts, truth = topics(3, 15)
    assert accuracy_score(truth, GraphClassifier().fit_predict(texts, truth[:6] + [None] * 39)) == 1


def test_minus_one_as_no_label_gets_a_warning(topics):
    texts, truth = topics(2, 10)
    with pytest.warns(UserWarning, match="Mark unlabelled texts with None"):
        GraphClassifier().fit(texts, truth[:2] + [-1] * 18)


def test_a_least_confidence_leaves_the_rest_unlabelled(topics):
    texts, truth = topics(3, 40, own=0.25)
    labels = truth[:9] + [None] * 111
    everything = GraphClassifier().fit(texts, labels)
    least = float(np.median(everything.confidence_))
    model = GraphClassifier(min_confidence=least).fit(texts, labels)
    sure = everything.confidence_.astype(float) >= least
    assert model.transduction_.tolist() == np.where(sure, everything.transduction_, None).tolist()
    unsure = model.predict_proba(texts).max(axis=1).astype(float) < least
    assert unsure.any()
    assert [label is None for label in model.predict(texts)] == unsure.tolist()


@pytest.mark.parametrize(
    "seed_words",
    [{"C0W1": "a", "c1w1": "b", "c2w1": "c", "absent": "c"}, {"a": ["c0w1"], "b": ["c1w1", "c1w2"], "c": ["c2w1"]}],
)
def test_seed_words_need_no_labelled_text(seed_words, three):
    texts, truth, _ = three
    model = GraphClassifier(seed_words=seed_words).fit(texts)
    assert np.mean(model.transduction_ == truth) > 0.95
    assert model.word_labels_["c0w1"] == "a"


def test_seed_words_are_read_like_the_texts():
    vocabulary = ["game", "government", "stock"]
    typed = {" Governments": "world", "GAMES": "sport", "stock": None}
    count = partial(count_phrases, [], TextSettings())
    assert stored_words(typed, TextSettings(), vocabulary, count) == {
        "government": "world",
        "game": "sport",
        "stock": None,
    }
    with pytest.raises(InputError, match="'game' is given to both"):
        stored_words({"game": "sport", "games": "world"}, TextSettings(), vocabulary, count)


def test_links_label_texts_that_words_cannot(topics):
    texts, truth = topics(2, 60)
    texts[100:] = [""] * 20
    table = pd.DataFrame({"text": texts, "author": [f"author {number % 10}" for number in range(119)] + [None]})
    labels = truth[:20] + [None] * 100
    for links, data in ((["author"], table), ({"author": table["author"].tolist()}, texts)):
        assert GraphClassifier(links=links).fit_predict(data, labels).tolist() == [*truth[:119], None]


def test_weighting_options_reach_the_method(three):
    texts, truth, labels = three
    plain, weighted = (GraphClassifier(options=chosen).fit(texts, labels) for chosen in (None, {"window": 2}))
    assert np.mean(weighted.transduction_ == truth) > 0.95
    assert not np.array_equal(plain.label_distributions_, weighted.label_distributions_)


def test_an_explanation_names_the_words_and_texts_of_the_class(three):
    texts, truth, labels = three
    model = GraphClassifier().fit([*texts, ""], [*labels, None])
    why = model.explain(40, top=3)
    assert why.label == truth[40] != why.runner_up
    assert why.words[0][0].startswith("c1w")
    assert {labels[example.id] for example in why.documents} == {"b"}
    with pytest.raises(InputError, match="nothing to explain"):
        model.explain(90)
    with pytest.raises(NotFoundError, match="from 0 to 90"):
        model.explain(91)


TEXTS = ["cat dog", "cat mouse", "stock bank", "bank market"]
LABELS = ["a", None, "b", None]


@pytest.mark.parametrize(
    ("settings", "texts", "labels", "message"),
    [
        ({"method": "spreading"}, TEXTS, ["a", "a", None, None], "Every label is 'a'"),
        ({"method": "spreading", "partial": True}, TEXTS, LABELS, "cannot be partial"),
        ({"partial": "no"}, TEXTS, LABELS, "must be True or False"),
        ({}, TEXTS, ["(none)", None, None, None], r"Every label is \(none\)"),
        ({}, TEXTS, [1, float("inf"), None, None], "infinity"),
        ({}, TEXTS, None, "Nothing has a label"),
        ({}, TEXTS, ["a", "b"], "4 texts but 2 labels"),
        ({}, TEXTS, [{"a": 1}, "b", None, None], "single value"),
        ({}, ["cat"] * 1001, range(1001), "the limit is 1,000"),
        ({}, [], [], "no texts"),
        ({}, "cat dog", LABELS, "not a str"),
        ({}, np.ones((4, 3)), LABELS, "one column"),
        ({}, [1, 2, 3, 4], LABELS, "must be strings"),
        ({}, pd.DataFrame({"title": TEXTS, "body": TEXTS}), LABELS, "no column 'text'"),
        ({"method": "magic"}, TEXTS, LABELS, "Choose from: default"),
        ({"options": {"magic": 1}}, TEXTS, LABELS, "no option 'magic'"),
        ({"language": "elvish"}, TEXTS, LABELS, "no language"),
        ({"min_confidence": 90}, TEXTS, LABELS, "from 0 to 1"),
        ({"min_confidence": float("nan")}, TEXTS, LABELS, "from 0 to 1"),
        ({"links": ["author"]}, TEXTS, LABELS, "no column 'author'"),
        ({"links": {"author": [1]}}, TEXTS, LABELS, "4 texts but 1 values"),
        ({"seed_words": {"zebra": "c"}}, TEXTS, LABELS, "any seed word of 'c'"),
        ({"seed_words": {"market cat": "c"}}, TEXTS, LABELS, "any seed word of 'c'"),
        ({"seed_words": {"stock market " * 20: "b"}}, TEXTS, LABELS, "over 200 characters"),
        ({"seed_words": ["cat"]}, TEXTS, LABELS, "word: label"),
        ({"embedding": np.ones((3, 2))}, TEXTS, LABELS, "shape"),
        ({"embedding": np.full((4, 2), np.nan)}, TEXTS, LABELS, "NaN"),
    ],
)
def test_a_mistake_is_named(settings, texts, labels, message):
    with pytest.raises(InputError, match=message):
        GraphClassifier(**settings).fit(texts, labels)


def test_before_fitting():
    with pytest.raises(NotFittedError):
        GraphClassifier().predict(TEXTS)


def test_spellings_of_a_class_are_one_as_in_a_corpus():
    texts = ["add money", "add cash", "add funds", "broken lid", "broken cable", "broken plug"]
    labels = ["Top up", "top-up", "Top up", "faults", "faults.", "ｆａｕｌｔｓ"]
    model = GraphClassifier(embedding=None, seed_words={"money": "TOP_UP"}).fit(texts, labels)
    assert model.classes_.tolist() == ["Top up", "faults"]
    assert model.score(texts, labels) == 1
