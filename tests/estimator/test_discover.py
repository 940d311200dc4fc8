from collections import Counter
from pathlib import Path

import numpy as np
import pandas
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gssl import GraphClassifier

EXAMPLES = Path(__file__).parents[2] / "examples"
SUBJECTS = ["parcel courier late", "invoice refund charge", "password login locked", "screen battery cracked"]
MORE = ["depot driver van", "bank card fee", "email reset code", "charger cable button"]


@pytest.fixture
def corpus():
    rng, truth = np.random.default_rng(0), np.repeat(np.arange(4), [90, 70, 50, 30])
    words = [f"{one} {more}".split() for one, more in zip(SUBJECTS, MORE, strict=True)]
    return [" ".join(["the", *rng.choice(words[subject], 5), f"no{i}"]) for i, subject in enumerate(truth)], truth


def subjects(groups, truth):
    return [Counter(truth[group.ids].tolist()).most_common(1)[0][0] for group in groups]


@pytest.mark.parametrize("top", [4, None])
def test_each_subject_is_a_group_with_its_size_and_words(corpus, top):
    texts, truth = corpus
    groups = GraphClassifier().discover(top, texts=texts)
    assert [(group.group, group.size) for group in groups] == [(1, 90), (2, 70), (3, 50), (4, 30)]
    for subject, group in enumerate(groups):
        assert truth[group.ids].tolist() == [subject] * 10 and group.texts == [texts[i] for i in group.ids]
        assert len(group.words) > 2 and all(
            word in f"{SUBJECTS[subject]} {MORE[subject]} lock crack" for word in " ".join(group.words).split()
        )


def test_with_labels_only_the_missing_subjects_are_left(corpus):
    texts, truth = corpus
    labels = [f"class {subject}" if subject < 2 and i % 9 == 0 else None for i, subject in enumerate(truth)]
    assert subjects(GraphClassifier().fit(texts, labels).discover(2), truth) == [2, 3]


def test_naming_the_groups_labels_the_whole_corpus():
    """The most central documents alone would teach that each class is tiny."""
    texts, truth = (pandas.read_csv(EXAMPLES / file, index_col="id") for file in ("messages.csv", "messages-truth.csv"))
    texts, truth, labels = texts.text.tolist(), truth.label[texts.index].to_numpy(object), np.full(len(texts), None)
    groups = GraphClassifier().discover(texts=texts)
    for group, name in zip(groups, subjects(groups, truth), strict=True):
        labels[[i for i in group.ids if truth[i] == name]] = name
    assert np.mean(GraphClassifier().fit(texts, labels).transduction_ == truth) > 0.7


def test_markup_and_signatures_make_no_group(corpus):
    texts, truth = corpus
    extras = [
        '&lt;a href="http://example.org/quote.aspx?ticker=x"&gt;&lt;/a&gt; it #39;s',
        "\nThis message is confidential, and meant for its addressee alone.\nSent from my phone, so excuse any typos.",
        "",
    ]
    groups = GraphClassifier().discover(texts=[f"{text} {extras[i % 3]}" for i, text in enumerate(texts)])
    assert [group.size for group in groups] == [90, 70, 50, 30] and subjects(groups, truth) == [0, 1, 2, 3]
    assert not {"href", "39", "confidential", "typo"} & {w for group in groups for w in " ".join(group.words).split()}


def test_a_check_s_documents_are_not_shown(corpus):
    texts, truth = corpus
    labels = ["late" if i < 8 else None for i in range(len(texts))]
    check = GraphClassifier().fit(texts, labels).check(100, random_state=0)
    groups = GraphClassifier().fit(texts, labels, check=check).discover(3)
    assert sorted(subjects(groups, truth)) == [1, 2, 3]
    assert not set(check.newest) & {i for group in groups for i in group.ids}


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(
        st.lists(st.sampled_from(["cat", "dog", "van", "the", "7", "<b>", "猫", "."]), max_size=4).map(" ".join),
        min_size=1,
        max_size=25,
    ),
    st.none() | st.integers(0, 30),
)
def test_any_texts_give_groups_that_do_not_overlap(texts, top):
    texts = [*texts, "word"]
    groups = GraphClassifier().discover(top, texts=texts)
    typical = [i for group in groups for i in group.ids]
    assert len(set(typical)) == len(typical) and len(groups) <= (30 if top is None else top)
    assert all(0 < len(group.ids) <= group.size for group in groups)
    assert sum(group.size for group in groups) <= len(texts)
