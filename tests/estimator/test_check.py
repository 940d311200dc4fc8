"""A check and its report, without a database."""

import json

import numpy as np
import pytest

import gssl
from gssl import GraphClassifier
from gssl.errors import InputError, NotFoundError
from gssl.trust.html import as_html
from tests.stored import tagged


@pytest.fixture(scope="module")
def answered(topics):
    texts, numbers = topics(3, 200, own=0.17)
    truth = ["abc"[number] for number in numbers]
    labels = truth[:9] + [None] * 591
    check = GraphClassifier().fit(texts, labels).check(250, random_state=0)
    for i in check.newest:
        labels[i] = truth[i]
    return texts, truth, labels, check


def test_the_report_speaks_of_the_labels_that_are_given_out(answered):
    texts, truth, labels, check = answered
    model = GraphClassifier().fit(texts, labels, check=check)
    report, rest = model.report(by=np.arange(600) % 2), np.array([label is None for label in labels])
    accuracy = np.mean((model.transduction_ == np.array(truth))[rest])
    assert report.checked == 250 and report.accuracy.low <= accuracy <= report.accuracy.high < 1
    assert (model.estimate_.accuracy, model.estimate_.at_random) == (report.accuracy.value, True)
    assert all(figures.share.low <= 1 / 3 <= figures.share.high for figures in report.classes.values())
    assert [group.documents for group in report.groups.values()] == [300, 300]
    found = json.loads(json.dumps(report.as_json()))
    assert set(found["accuracy"]) == set(found["classes"]["a"]["recall"]) == {"value", "low", "high"}
    assert not {doubt.id for doubt in model.audit(100)} & set(check.newest)


def test_no_answer_reaches_its_own_score_but_it_teaches_others(answered):
    texts, _, labels, check = answered
    one, changed = check.newest[0], list(labels)
    changed[one] = "a new class"
    before, after = (GraphClassifier().fit(texts, each, check=check) for each in (labels, changed))
    assert after.classes_.tolist() == ["a", "a new class", "b", "c"]
    assert after.held_out_[one].tolist() == np.insert(before.held_out_[one], 1, 0).tolist()
    assert after.label_distributions_[:, 1].sum() > 1


def test_a_least_precision_leaves_the_unsure_and_the_unchecked_without_a_label(answered, topics):
    texts, truth, labels, check = answered
    later = topics(3, 10, seed=1)[0]
    model = GraphClassifier(min_precision=0.9).fit(texts + later, labels + [None] * 30, check=check)
    cutoff, rest = model.report().cutoff, np.array([label is None for label in labels])
    predicted = model.transduction_[:600].astype(bool) & rest
    assert predicted.sum() == round(cutoff.coverage * (rest.sum() + 30)) > 100
    assert np.mean((model.transduction_[:600] == np.array(truth))[predicted]) >= 0.9
    assert model.transduction_[600:].tolist() == [None] * 30 and model.report().unchecked == 30
    strict = GraphClassifier(min_precision=0.999).fit(texts, labels, check=check)
    assert strict.transduction_.tolist() == labels and "No cut-off" in str(strict.report())
    with pytest.raises(InputError, match="needs a check"):
        GraphClassifier(min_precision=0.9).fit(texts, labels)


def test_without_a_check_nothing_is_claimed(three):
    report = GraphClassifier().fit(three[0], three[2]).report()
    found = report.as_json()
    assert (found["checked"], found["accuracy"], found["cutoff"], found["classes"]["a"]["share"]) == (
        0,
        None,
        None,
        None,
    )
    assert "not known" in str(report) and f"About {report.needed} documents" in as_html(report, "x")


def test_one_class_is_found_from_its_members_alone_and_the_report_says_when_to_stop(topics):
    texts, numbers = topics(8, 50, own=0.5)
    labels, read = ["rare", *[None] * 399], []
    for _ in range(14):
        batch = GraphClassifier().suggest(20, find="rare", texts=texts, labels=labels)
        read += batch
        for i in batch:
            labels[i] = gssl.NONE if numbers[i] else "rare"
    assert np.mean([numbers[i] == 0 for i in read[:40]]) > 0.8
    model = GraphClassifier().fit(texts, labels)
    assert model.report(read={"rare": read}).searches["rare"][:3] == (50, 281, 119)
    assert [model.report(read={"rare": some}).searches["rare"].reached for some in (read[:80], read)] == [False, True]
    with pytest.raises(NotFoundError, match="'rare'"):
        model.suggest(find="absent")


def test_given_tags_serve_as_the_check_and_the_headline_counts_whole_lists():
    texts, truth = zip(*tagged(400), strict=True)
    labels = [*truth[:300], *[None] * 100]
    model = GraphClassifier(embedding=None).fit(texts, labels)
    assert "whole batch" in model.no_estimate_
    model.set_params(min_precision=0.9).fit(texts, labels, check=model.check(given=True))
    assert "exactly right lists of tags" in str(model.estimate_)
    assert "have exactly the right tags" in as_html(model.report(), "tags")
    for found in (model.transduction_[300:], model.predict(texts[300:])):
        assert np.mean([tags == true for tags, true in zip(found, truth[300:], strict=True)]) > 0.8
