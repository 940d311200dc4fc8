import numpy as np
import pytest

from gssl import GraphClassifier
from gssl.review import suggest


@pytest.mark.parametrize("sample", [suggest.SAMPLE, 60])
def test_from_no_labels_the_first_picks_cover_every_topic(sample, topics, monkeypatch):
    monkeypatch.setattr(suggest, "SAMPLE", sample)
    texts, truth = topics(6, 25)
    picks = GraphClassifier().suggest(6, texts=texts)
    assert sorted(truth[pick] for pick in picks) == list(range(6))


def test_with_one_class_labelled_the_picks_are_of_the_others(three):
    texts, truth, _ = three
    picks = GraphClassifier().suggest(2, texts=texts, labels=["a"] + [None] * 89)
    assert sorted(truth[pick] for pick in picks) == ["b", "c"]


def test_a_group_that_no_label_reaches_comes_first_and_a_lone_text_last(three, topics):
    texts, _, labels = three
    model = GraphClassifier(embedding=None).fit(
        [*texts, *topics(1, 20, prefix="far")[0], "zebra"], labels + [None] * 21
    )
    picks = model.suggest(1000)
    assert 90 <= picks[0] < 110
    assert picks[-1] == 110
    assert model.suggest(5) == picks[:5]


@pytest.mark.parametrize("sample", [suggest.SAMPLE, 20])
def test_no_pick_is_labelled_blank_or_a_copy(sample, three, monkeypatch):
    monkeypatch.setattr(suggest, "SAMPLE", sample)
    texts, _, labels = three
    more = ["", " ?", texts[0].upper(), f"{texts[50]}!", texts[50], texts[60]]
    model = GraphClassifier().fit(texts + more, labels + [None] * 5 + ["a"])
    assert sorted(model.suggest(1000)) == [place for place in range(12, 90) if place != 60]
    assert model.suggest(0) == []


def test_with_many_labels_the_picks_are_uncertain(topics):
    texts, truth = topics(3, 100, own=0.3, length=8)
    model = GraphClassifier().fit(texts, truth[:60] + [None] * 240)
    assert model.confidence_[model.suggest(10)].mean() < model.confidence_[60:].mean() - 0.1


def test_nothing_is_left_to_suggest(three):
    texts, truth, _ = three
    assert GraphClassifier().fit(texts, truth).suggest() == []


@pytest.mark.parametrize("method", ["default", "spreading"])
def test_the_audit_finds_the_flipped_labels_and_no_others(method, topics):
    texts, truth = topics(3, 50)
    flipped = {4: 0, 17: 1, 33: 2}
    labels = [flipped.get(place, label) for place, label in enumerate(truth[:60])] + [None] * 90
    model = GraphClassifier(method=method).fit(texts, labels)
    doubts = model.audit(20)
    assert {doubt.id: doubt.label for doubt in doubts} == flipped
    assert all(doubt.suggested == truth[doubt.id] for doubt in doubts)
    assert np.all(np.diff([1, *(doubt.score for doubt in doubts), 0.5]) <= 0)
    assert model.audit(2) == doubts[:2]


def test_the_only_label_of_a_class_is_not_doubted(three):
    texts, truth, _ = three
    assert GraphClassifier().fit(texts, truth[:3] + [None] * 87).audit() == []


def test_without_the_named_words_a_label_falls_further_than_without_others(topics):
    texts, truth = topics(3, 80, own=0.35)
    labels, documents = truth[:24] + [None] * 216, range(100, 112)
    model = GraphClassifier().fit(texts, labels)
    without_named, without_others = list(texts), list(texts)
    for document in documents:
        words, named = texts[document].split(), dict(model.explain(document, top=3).words)
        others = [word for word in dict.fromkeys(words) if word not in named][: len(named)]
        without_named[document] = " ".join(word for word in words if word not in named)
        without_others[document] = " ".join(word for word in words if word not in others)
    named_left, others_left = (
        GraphClassifier().fit(cut, labels).label_distributions_[documents, model.transduction_[documents]].mean()
        for cut in (without_named, without_others)
    )
    whole = model.confidence_[documents].mean()
    assert whole - named_left > max(0.05, 3 * (whole - others_left))
