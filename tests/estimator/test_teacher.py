"""A teacher in the estimator, and what a language model is sent."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gssl import NONE, GraphClassifier, GsslError
from gssl.review.prompt import messages, reply_in, response_format
from gssl.review.quiz import Quiz
from tests.stored import tagged


class Knowing:
    """A teacher that looks each text up, and remembers what it was asked."""

    def __init__(self, texts, labels):
        self.labels = dict(zip(texts, labels, strict=True))
        self.asked = []

    def __call__(self, texts, classes):
        self.asked += texts
        self.classes = classes
        return [self.labels[text] for text in texts]


def taught(teacher, budget, **settings):
    return GraphClassifier(teacher=teacher, budget=budget, embedding=None, **settings)


def test_names_that_lead_nowhere_are_learned_from_a_teacher(three):
    texts, truth, _ = three
    teacher = Knowing(texts, [label.upper() for label in truth])
    model = taught(teacher, 15, classes={"a": "the first", "b": None, "c": ""}).fit(texts)
    assert teacher.classes == {"a": "the first", "b": "", "c": ""}
    assert len(set(teacher.asked)) == len(teacher.asked) == 15
    assert model.transduction_.tolist() == model.predict(texts).tolist() == truth
    assert model.answers_ == {place: truth[place] for place in np.flatnonzero(model.sources_ == "asked")}
    assert model.estimate_ is None and np.isnan(model.held_out_).all()


def test_the_graph_overrules_a_wrong_answer_and_the_audit_lists_it(three):
    texts, truth, labels = three
    said = [*truth[:40], "a", *truth[41:]]
    model = taught(Knowing(texts, said), 1000).fit(texts[:50], labels[:50])
    assert (truth[40], model.answers_[40], model.explain(40).answer) == ("b", "a", "a")
    assert (model.transduction_[40], model.sources_[40]) == ("b", "predicted")
    assert [(doubt.id, doubt.label, doubt.suggested, doubt.source) for doubt in model.audit()] == [
        (40, "a", "b", "asked")
    ]
    assert min(model.answers_) == 12 and set(model.sources_[:12]) == {"given"}


def test_a_teacher_that_always_says_the_same_fails_its_control_questions_and_changes_nothing(three):
    texts, truth, labels = three
    teacher = Knowing(texts, ["b"] * len(texts))
    with pytest.warns(UserWarning, match="answered 'b' for nearly every text, and for all 5 that you had labelled"):
        model = taught(teacher, 500).fit(texts, labels)
    assert len(teacher.asked) == 25 and not any(model.answers_.values())
    assert model.transduction_.tolist() == truth


def test_without_labels_to_test_it_by_such_a_teacher_is_named(three):
    with pytest.warns(UserWarning, match="Nearly all of the 30 answers are 'b'"):
        taught(lambda texts, _: ["b"] * len(texts), 30, classes=["a", "b", "c"]).fit(three[0])


@pytest.mark.filterwarnings("error")
def test_a_good_teacher_is_kept_where_one_class_is_nearly_all(topics):
    texts, numbers = topics(40, 5)
    truth = ["rare" if number == 0 else "usual" for number in numbers]
    labels = [label if place < 3 or place == 40 else None for place, label in enumerate(truth)]
    teacher = Knowing(texts, truth)
    model = taught(teacher, 30).fit(texts, labels)
    assert len(teacher.asked) == 30 and teacher.asked[20:22] in ([texts[0], texts[40]], [texts[40], texts[0]])
    assert list(model.answers_.values()).count("usual") >= 27


def test_it_stops_once_more_answers_change_little(topics):
    texts, truth = topics(3, 200)
    teacher = Knowing(texts, truth)
    model = taught(teacher, 500, classes=[0, 1, 2]).fit(texts)
    assert len(teacher.asked) == 80 and model.transduction_.tolist() == truth


def test_a_check_is_never_asked_about(three):
    texts, truth, labels = three
    check = GraphClassifier(embedding=None).fit(texts, labels).check(30, random_state=0)
    for place in check.newest[:20]:
        labels[place] = truth[place]
    model = taught(Knowing(texts, truth), 1000).fit(texts, labels, check=check)
    assert model.answers_ and set(model.answers_).isdisjoint(check.newest)
    assert model.report().checked == 20


def test_tags():
    texts, truth = map(list, zip(*tagged(160), strict=True))
    model = taught(Knowing(texts, truth), 50, classes=["blue", "green", "red"]).fit(texts, [[]] + [None] * 159)
    assert np.mean([found == tags for found, tags in zip(model.transduction_, truth, strict=True)]) > 0.9
    assert (
        {place for place, tags in model.answers_.items() if tags}
        >= {*np.flatnonzero(model.sources_ == "asked")}
        > set()
    )


def test_two_levels_and_none_of_these(topics):
    texts, numbers = topics(4, 30)
    truth = [["a", "b", "c", NONE][number] for number in numbers]
    teacher = Knowing(texts, truth)
    model = taught(teacher, 30, classes=["a", "b", "c", "x"], parents={"a": "x", "b": "x"}).fit(texts)
    assert teacher.classes == {"a": "A sub-theme of x.", "b": "A sub-theme of x.", "c": ""}
    assert model.transduction_.tolist() == ["a", "b", "c", None] * 30
    assert model.themes_.tolist() == ["x", "x", "c", None] * 30


@pytest.mark.parametrize(
    ("teacher", "budget", "message"),
    [("gpt", 5, "is a function"), (print, None, "budget"), (print, 0.05, "budget"), (lambda *_: "a", 5, "a list")],
)
def test_what_cannot_work_is_refused(three, teacher, budget, message):
    with pytest.raises(GsslError, match=message):
        taught(teacher, budget).fit(three[0], three[2])


JSON = st.recursive(
    st.none() | st.integers() | st.text() | st.sampled_from(["a", "B ", NONE]),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=5,
)


@given(JSON, st.booleans())
def test_any_reply_is_of_the_classes_or_is_dropped(reply, tags):
    answer = Quiz({"a": "", "b": ""}, tags).answer_in(reply_in(json.dumps(reply)))
    assert answer is None or (set(answer) <= {"a", "b"} if tags else answer in ("a", "b", NONE))


@given(st.text())
def test_a_text_stays_data(text):
    quiz = Quiz({"a": ""}, examples=[("an example", "a")])
    *same, last = messages(quiz, text)
    assert same == messages(quiz, "")[:-1] and json.loads(last["content"]) == {"text": text}


def test_the_schema_offers_none_only_where_some_texts_are_expected_to_be():
    def offered(**options):
        return response_format(Quiz({1: "", 2: ""}, **options))["json_schema"]["schema"]["properties"]

    assert offered()["label"]["enum"] == ["1", "2"]
    assert offered(may_be_none=True)["label"]["enum"] == ["1", "2", NONE]
    assert offered(tags=True, may_be_none=True)["labels"]["items"]["enum"] == ["1", "2"]
