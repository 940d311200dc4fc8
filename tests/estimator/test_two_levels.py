"""Themes above the classes, and tags as lists of 0 and 1."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gssl import GraphClassifier, load
from gssl.errors import InputError
from gssl.model.themes import Themes
from tests.frames import coded

PARENTS = {"Staff Manner": "Staff", "Staff Other": "Staff", "Site Food": "Site", "Site Other": "Site"}


@pytest.fixture(scope="module")
def answers():
    rows = coded("two levels")[0][1:]
    return [row[1] for row in rows], [" ".join(row[3:]) for row in rows]


def fitted(texts, labels, **settings):
    padded = [*labels, *[None] * (len(texts) - len(labels))]
    return GraphClassifier(embedding=None, **{"parents": PARENTS} | settings).fit(texts, padded)


def test_an_unsure_text_gets_its_theme_alone_only_under_a_cutoff(answers):
    texts, truth = answers
    between = "rude polite uniform badge"
    assert fitted([*texts, between], truth[:12]).transduction_[-1] in ("Staff Manner", "Staff Other")
    model = fitted([*texts, between], truth[:12], min_confidence=0.8)
    assert model.transduction_.tolist() == [*truth, "Staff"]
    assert model.themes_.tolist() == [*map(PARENTS.get, truth), "Staff"]
    assert model.predict([between]).tolist() == ["Staff"]


def test_a_theme_alone_counts_and_is_not_doubted(answers):
    texts, truth = answers
    labels = [truth[0], "Staff", "Site", "Site"] * 3  # no label names a sub-theme of the second kind of text
    model = fitted(texts, labels)
    assert model.transduction_[:12].tolist() == labels
    assert model.themes_.tolist() == list(map(PARENTS.get, truth))
    assert "Staff" not in {*model.transduction_[12:], *model.predict(texts)}
    assert model.audit() == []
    assert {truth[place][:5] for place in model.suggest(40, find="Staff")} == {"Staff"}


def test_a_check_of_themes_alone_says_nothing_of_the_subthemes(answers):
    texts, truth = answers
    model = fitted(texts, truth[:12])
    check = model.check(30, random_state=0)
    labels = [PARENTS[name] if i in check.newest else name if i < 12 else None for i, name in enumerate(truth)]
    report = model.fit(texts, labels, check=check).report()
    assert (report.checked, report.themes.checked, report.themes.accuracy.value) == (0, 30, 1)
    assert "No answer names a sub-theme" in str(report) and model.estimate_ is None


def test_a_class_may_be_its_own_parent_but_there_is_no_third_level(answers):
    texts, truth = answers
    model = fitted(texts, truth[:12], parents={"Site Food": "Site Other", "Site Other": "Site Other"})
    assert model.transduction_.tolist() == truth and len(set(model.themes_)) == 3
    with pytest.raises(InputError, match="two levels at most"):
        fitted(texts, truth[:12], parents={**PARENTS, "Site": "All"})


@given(st.integers(0, 1000))
def test_the_likeliest_class_lies_in_the_likeliest_theme(seed):
    rng = np.random.default_rng(seed)
    themes = Themes.of(range(7), {name: f"theme {rng.integers(3)}" for name in range(6)})
    before = rng.dirichlet(np.ones(8), 50).astype(np.float32)
    after = themes.agreeing(before)
    assert np.array_equal(themes.members[after.argmax(axis=1)].argmax(axis=1), themes.summed(after).argmax(axis=1))
    assert np.allclose(after.sum(axis=1), 1) and np.array_equal(themes.agreeing(after), after)


@pytest.mark.parametrize("as_matrix", [False, True])
def test_lists_of_zero_and_one_are_tags_by_their_places(as_matrix, tmp_path):
    rows = coded("ticks")[0][1:]
    texts = [row[1] for row in rows]
    truth = [row[3:] for row in rows]
    labels = [*truth[:18], *[[np.nan] * 3 if as_matrix else None] * 102]
    model = GraphClassifier(embedding=None).fit(texts, np.array(labels) if as_matrix else labels)
    assert model.classes_.tolist() == [0, 1, 2] and model.transduction_.tolist() == truth
    model.save(tmp_path / "flags.model")
    assert load(tmp_path / "flags.model").predict(texts[:6]).tolist() == truth[:6]
    assert model.score(texts, truth) == 1
