"""Classes that have a name, and perhaps no label."""

import numpy as np
import pytest
from sklearn.base import clone

from gssl import GraphClassifier
from gssl.errors import InputError

SUBJECTS = {
    "gardening": "gardener roses soil compost seeds weeds",
    "space_travel": "space rocket orbit launch moon crew",
    "cooking": "cook oven flour butter recipe simmer",
}
RNG = np.random.default_rng(0)
TRUTH = list(SUBJECTS) * 50
TEXTS = [
    " ".join([*RNG.choice(SUBJECTS[name].split(), 3), *RNG.choice(["today", "good", "people"], 2)]) for name in TRUTH
]


def right(model, truth=TRUTH):
    return np.mean(model.transduction_ == np.array(truth, object))


def test_names_alone_label_a_corpus_by_any_form_of_their_words():
    model = clone(GraphClassifier(classes=list(SUBJECTS))).fit(TEXTS)
    assert right(model) > 0.95 and model.estimate_ is None
    assert model.predict(["flour and butter"]).tolist() == ["cooking"]
    assert model.explain(0).label == "gardening"


def test_a_description_speaks_for_a_name_that_says_nothing():
    model = GraphClassifier(classes={1: "roses and weeds", 2: "The moon.", 3: "recipes"}).fit(TEXTS, [None] * 150)
    assert right(model, [1, 2, 3] * 50) > 0.95


def test_an_embedding_finds_a_name_that_no_text_holds():
    meanings = [
        [*words.split(), other] for words, other in zip(SUBJECTS.values(), ["botany", "nasa", "cuisine"], strict=True)
    ]

    def embedding(texts):
        return [[0.1 + sum(word in words for word in text.split()) for words in meanings] for text in texts]

    assert (
        right(
            GraphClassifier(classes=["botany", "nasa", "cuisine"], embedding=embedding).fit(TEXTS),
            ["botany", "nasa", "cuisine"] * 50,
        )
        > 0.95
    )


def test_labels_outweigh_misleading_names():
    model = GraphClassifier(
        classes={"gardening": "rocket orbit launch", "space_travel": "roses soil weeds", "cooking": None}
    )
    scores = [right(model.fit(TEXTS, TRUTH[:count] + [None] * (150 - count))) for count in (0, 30)]
    assert scores[0] < 0.5 and scores[1] > 0.95


def test_a_class_that_nothing_leads_to_is_listed_and_takes_no_document():
    labels = TRUTH[:9] + [None] * 141
    with pytest.warns(UserWarning, match="Nothing leads to 'other', 'zoology'"):
        model = GraphClassifier(embedding=None, classes=["zoology", "other"]).fit(TEXTS, labels)
    assert model.classes_.tolist() == ["cooking", "gardening", "other", "space_travel", "zoology"]
    assert model.transduction_.tolist() == GraphClassifier(embedding=None).fit_predict(TEXTS, labels).tolist()
    assert model.predict_proba(TEXTS)[:, [2, 4]].max() < 1e-9 and model.explain(20).runner_up in SUBJECTS


def test_a_name_and_a_label_that_differ_in_case_are_one_class():
    model = GraphClassifier(classes=["Cooking", "Space travel"]).fit(TEXTS, TRUTH[:3] + [None] * 147)
    assert model.classes_.tolist() == sorted(SUBJECTS)


def test_one_name_takes_only_its_own_documents():
    assert right(GraphClassifier(classes=["cooking"]).fit(TEXTS), [None, None, "cooking"] * 50) > 0.85


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"classes": ["zoology", "other"]}, "No text holds a telling word"),
        ({"classes": "cooking"}, "must be a list"),
        ({"classes": ["(None)"]}, "needs a name"),
        ({"classes": {"a": 3}}, "description"),
        ({"classes": list(SUBJECTS), "method": "spreading"}, "cannot use names"),
    ],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises(InputError, match=message):
        GraphClassifier(embedding=None, **options).fit(TEXTS)
