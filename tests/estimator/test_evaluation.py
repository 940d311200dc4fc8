import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support

from gssl.errors import InputError
from gssl.trust.evaluation import evaluate, evaluate_tags


@settings(max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from([*"abcd", None])), min_size=1))
def test_scores_equal_those_of_scikit_learn(pairs):
    truth, predicted = zip(*pairs, strict=True)
    result = evaluate(truth, predicted)
    guesses = [label or "none" for label in predicted]
    expected = precision_recall_fscore_support(truth, guesses, labels=sorted(set(truth)), zero_division=0)
    for name, values in zip(("precision", "recall", "f1", "documents"), expected, strict=True):
        assert [getattr(row, name) for row in result.per_class] == pytest.approx(values)
    assert result.macro_f1 == pytest.approx(expected[2].mean())
    assert result.accuracy == pytest.approx(sum(true == guess for true, guess in pairs) / len(pairs))


def test_the_report_shows_classes_and_their_confusion():
    result = evaluate(["cat", "cat", "cat", "dog"], ["cat", "dog", None, "dog"])
    lines = [" ".join(line.split()) for line in str(result).splitlines()]
    assert lines[0] == "Accuracy 50.0% and macro-F1 58.3% on 4 documents, of which 1 got no label."
    assert "cat 100.0% 33.3% 50.0% 3" in lines
    assert lines[-3:] == ["1 2 (none)", "1 cat 1 1 1", "2 dog 0 1 0"]


def test_many_classes_get_a_list_of_confusions():
    truth = [f"class {number}" for number in range(40)] + ["class 3"] * 2
    report = str(evaluate(truth, truth[:40] + ["class 7"] * 2))
    assert report.splitlines()[-1].split() == ["class", "3", "->", "class", "7", "2"]


def test_control_characters_stay_out_of_the_report():
    assert "\x1b" not in str(evaluate(["\x1b[2J"], ["\x1b[2J"]))


@pytest.mark.parametrize(("truth", "message"), [([], "no document to score"), (["a"], "1 true labels but 0")])
def test_nothing_to_compare(truth, message):
    with pytest.raises(InputError, match=message):
        evaluate(truth, [])


def test_single_labels_and_tags_are_scored_alike():
    single = evaluate(["a", "a", "b", "b"], ["a", "c", "b", None])
    tagged = evaluate_tags([["a"], ["a"], ["b"], ["b"]], [["a"], ["c"], ["b"], []])
    assert type(single) is type(tagged) and tagged.confusion is None
    for name in ("accuracy", "macro_f1", "micro_f1", "per_class", "documents", "classes"):
        assert getattr(single, name) == getattr(tagged, name)


@pytest.mark.filterwarnings("error")
def test_one_tag_or_none_can_be_scored():
    one = evaluate_tags([["a"], [], []], [["a"], ["a"], []])
    assert (one.accuracy, one.micro_f1, one.per_class) == (2 / 3, 2 / 3, [("a", 0.5, 1, 2 / 3, 1)])
    none = evaluate_tags([[], []], [[], []])
    assert (none.accuracy, none.macro_f1, none.micro_f1, none.per_class) == (1, 0, 0, [])
