"""Several labels a document."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.model_selection import KFold, cross_val_score

import gssl
from gssl import NONE, GraphClassifier
from gssl.errors import InputError
from gssl.methods.wrappers import subsampled
from gssl.model.tasks.tags import cutoffs
from gssl.trust.evaluation import evaluate_tags
from tests.stored import tagged

TEXTS, TRUTH = map(list, zip(*tagged(320), strict=True))
GIVEN = TRUTH[:40] + [None] * 280


def right(found, truth=TRUTH):
    return np.mean([one == other for one, other in zip(found, truth, strict=True)])


@pytest.fixture(scope="module")
def model():
    return GraphClassifier(embedding=None).fit([*TEXTS, "unheard of"], [*GIVEN, None])


def test_each_text_gets_any_number_of_tags(model):
    assert model.classes_.tolist() == ["blue", "green", "red"]
    assert right(model.transduction_[:-1]) > 0.95 and model.transduction_[-1] is None
    assert model.transduction_[40] == [] and model.transduction_[47] == ["blue", "green", "red"]
    chosen = model.label_distributions_ >= model.cutoffs_
    assert [model.classes_[row].tolist() for row in chosen[:-1]] == model.transduction_[:-1].tolist()
    assert model.word_labels_["red1"] == "red" and model.estimate_ is None and "check" in model.no_estimate_


def test_new_texts_are_tagged_alike_also_after_pickling(model):
    texts, truth = zip(*tagged(80, seed=1), strict=True)
    assert right(model.predict(texts), truth) == model.score(texts, truth) > 0.9
    assert pickle.loads(pickle.dumps(model)).predict(texts).tolist() == model.predict(texts).tolist()
    assert model.predict(["unheard"]).tolist() == [None]


@pytest.mark.parametrize(
    "spelled",
    [
        lambda tags: np.array(tags[::-1], str),
        set,
        lambda tags: tags[0] if len(tags) == 1 else tags * 2 or NONE,
    ],
)
def test_other_spellings_of_a_list_give_the_same(model, spelled):
    labels = pd.Series([np.nan if tags is None else spelled(tags) for tags in [*GIVEN, None]])
    assert (
        GraphClassifier(embedding=None).fit_predict([*TEXTS, "unheard of"], labels).tolist()
        == model.transduction_.tolist()
    )


def test_a_tag_that_labelled_documents_lack_is_learned_as_absent():
    labels = [tags and [tag for tag in tags if tag != "red" or "blue" in tags] for tags in TRUTH[:160]]
    found = GraphClassifier().fit_predict(TEXTS, labels + [None] * 160)
    assert np.mean(["red" in found[i] for i in range(160, 320) if TRUTH[i] == ["red"]]) < 0.3


def test_each_tag_has_its_reasons(model):
    why = model.explain(45)
    assert (why.label, why.runner_up, why.given) == (["blue", "red"], "green", None)
    assert {row.tag: row.words[0][0][:-1] for row in why.tags if row.chosen} == {"blue": "blue", "red": "red"}
    assert all({"blue", "red"} & set(row.label) for row in why.documents)
    assert model.explain(0).given == [] and model.explain(7).runner_up == NONE


def test_the_audit_finds_a_missing_tag_and_a_wrong_one():
    labels = [*TRUTH[:80], *[None] * 240]
    labels[3], labels[4] = ["blue"], ["green", "red"]
    assert {row.id: row.suggested for row in GraphClassifier().fit(TEXTS, labels).audit(2)} == {
        3: TRUTH[3],
        4: TRUTH[4],
    }


def test_suggestions_and_a_search_for_one_tag(model):
    assert min(model.suggest(5)) >= 40
    assert all("green" in TRUTH[i] for i in model.suggest(20, find="green"))


def test_a_check_gives_each_tags_share(model):
    check, labels = model.check(120, random_state=0), [*GIVEN, None]
    for i in check.newest:
        labels[i] = [*TRUTH, []][i]
    checked = GraphClassifier().fit([*TEXTS, "unheard of"], labels, check=check)
    report = checked.report(0.8, by=["early"] * 160 + ["late"] * 161)
    assert all(each.share.low < 0.5 < each.share.high and each.recall.value > 0.9 for each in report.classes.values())
    assert list(report.classes) == list(report.groups["late"].shares) == ["blue", "green", "red"]
    assert checked.estimate_.accuracy > 0.9 and "exactly the right" in str(report)


def test_names_links_and_seed_words_serve_tags_too():
    hollow = [f"common{i % 12} common{i % 7} alone{i}" for i in range(320)]
    linked = GraphClassifier(links={"desk": ["+".join(tags) or "none" for tags in TRUTH]})
    assert right(linked.fit_predict(hollow, TRUTH[:80] + [None] * 240)) > 0.8
    labels = [[]] + [None] * 319
    model = GraphClassifier(classes={"red": "red0 red1 red2"}, seed_words={"blue": ["blue0", "blue1"]}).fit(
        TEXTS, labels
    )
    assert right(model.transduction_, [[tag for tag in tags if tag != "green"] for tags in TRUTH]) > 0.7


def test_a_large_corpus_is_learned_from_a_sample(monkeypatch):
    monkeypatch.setattr(subsampled, "MAX_CELLS", 700)
    assert right(GraphClassifier().fit_predict(TEXTS, GIVEN)) > 0.9


def test_cross_validation_scores_the_labelled_rows():
    folds = KFold(2, shuffle=True, random_state=0)
    labels = TRUTH[:80] + [None] * 240
    assert (
        cross_val_score(GraphClassifier(), TEXTS, labels, cv=folds, scoring=gssl.scorer(), error_score="raise").min()
        > 0.9
    )


def test_joined_tags_and_other_methods_get_a_message():
    with pytest.warns(UserWarning, match="joined tags"):
        GraphClassifier().fit(TEXTS, [tags and ";".join(tags) or None for tags in GIVEN])
    with pytest.raises(InputError, match="For tags, choose"):
        GraphClassifier(method="poisson").fit(TEXTS, GIVEN)


@settings(max_examples=25)
@given(st.lists(st.none() | st.lists(st.integers(2, 4), max_size=3), min_size=1, max_size=12).filter(any))
def test_any_given_tags_stay_and_every_answer_can_be_asked(labels):
    model = GraphClassifier().fit(TEXTS[: len(labels)], labels)
    for i, tags in enumerate(labels):
        assert tags is None or model.transduction_[i] == model.explain(i).given == sorted(set(tags))
    assert ((model.label_distributions_ >= 0) & (model.label_distributions_ <= 1)).all()
    assert len(model.predict(TEXTS[:3])) == 3 and model.report().checked == 0
    assert all(row.label != row.suggested for row in model.audit())


@given(st.lists(st.floats(0, 1, width=32), min_size=1, max_size=30))
def test_no_other_cut_off_lets_one_expect_a_much_better_f1(chances):
    chances = np.array(chances, np.float32)

    def expected(least):
        return 2 * chances[chances >= least].sum() / (chances.sum() + (chances >= least).sum() + 1e-9)

    (found,) = cutoffs(chances[:, None], 0)
    assert max(expected(found - 0.006), expected(found + 0.006), expected(found)) >= max(map(expected, chances)) - 0.02


def test_tags_are_scored_one_by_one():
    scores = evaluate_tags([["a", "b"], ["a"], []], [["a"], ["a"], ["c"]])
    assert (scores.accuracy, scores.macro_f1, scores.micro_f1) == (1 / 3, 0.5, 2 / 3)
