"""Corpora with a broad class, a rare one, a mistyped label, or subjects that nobody labelled."""

import numpy as np
import pytest

from gssl import NONE, GraphClassifier


def labelled(given, names, per_class=10):
    """The first labels of each name, where `names` has one or None for each subject. And the right answers."""
    truth = np.array(names, object)[given.truth]
    labels = np.full(len(truth), None)
    for name in set(names) - {None}:
        labels[np.flatnonzero(truth == name)[:per_class]] = name
    return labels, truth


def accuracy(found, truth):
    return np.mean(np.asarray(found, object) == truth)


def fit(given, labels, **options):
    return GraphClassifier(embedding=None, lemmatizer="none", **options).fit(given.texts, labels)


@pytest.fixture(scope="module")
def missed(task):
    given = task([150] * 4, own=0.6)
    labels, truth = labelled(given, ["a", "b", "c", None], 15)
    return given, labels, truth, fit(given, labels)


def test_a_subject_that_nobody_labelled_gets_its_best_labels_with_a_low_confidence(missed):
    given, _, truth, model = missed
    is_missed = given.truth == 3
    assert None not in model.transduction_.tolist()
    assert accuracy(model.transduction_[~is_missed], truth[~is_missed]) > 0.97
    assert np.quantile(model.confidence_[is_missed], 0.9) < 0.7
    assert np.median(model.confidence_[~is_missed]) > 0.9


def test_the_summary_says_what_that_subject_is_about_and_suggest_asks_for_it_first(missed):
    given, _, _, model = missed
    assert model.unfamiliar_.documents == pytest.approx(150, abs=30)
    assert {word[:2] for word in model.unfamiliar_.words} == {"c3"}
    assert given.truth[model.suggest(5)[0]] == 3


def test_with_partial_that_subject_gets_no_label_also_in_new_texts(missed, task):
    given, labels, truth, _ = missed
    model = fit(given, labels, partial=True)
    assert accuracy(model.transduction_, truth) > 0.95
    later = task([50] * 4, own=0.6, seed=1)
    assert accuracy(model.predict(later.texts), labelled(later, ["a", "b", "c", None])[1]) > 0.93


def test_the_summary_and_an_explanation_say_what_none_of_these_is_about(missed):
    given, labels, _, _ = missed
    model = fit(given, labels, partial=True)
    summary = model._model.summary()
    assert summary.none_of_these.predicted == summary.unlabelled == pytest.approx(150, abs=20)
    assert {word[:2] for word in summary.none_of_these.words} == {"c3"}
    why = model.explain(int(np.flatnonzero(given.truth == 3)[0]))
    assert (why.label, why.words[0][0][:2]) == (NONE, "c3")


def test_labels_of_none_leave_their_subject_without_a_label(missed):
    given, labels, truth, _ = missed
    labels, nones = labels.copy(), np.flatnonzero(given.truth == 3)
    labels[nones[:10]] = [NONE] * 9 + ["(None)"]
    model = fit(given, labels)
    assert model.classes_.tolist() == ["a", "b", "c"]
    assert model.transduction_[nones[:10]].tolist() == [NONE] * 10
    assert accuracy(np.delete(model.transduction_, nones[:10]), np.delete(truth, nones[:10])) > 0.97
    assert model.score([given.texts[i] for i in nones], [NONE] * 150) > 0.95


def test_one_odd_text_that_is_none_of_these_takes_hardly_any_others_with_it(task):
    given = task([200] * 6, own=0.6)
    labels, truth = labelled(given, list("abcdef"))
    given.texts[-1], labels[-1] = "c6w1 c6w2 c6w3", NONE
    assert accuracy(fit(given, labels).transduction_, truth) > 0.97


def test_one_label_takes_the_subject_that_had_none(missed):
    given, labels, _, _ = missed
    labels, subject = labels.copy(), np.flatnonzero(given.truth == 3)
    labels[subject[0]] = "d"
    assert accuracy(fit(given, labels).transduction_[subject], "d") > 0.9


@pytest.mark.parametrize("own", [0, 0.6])
def test_a_mistyped_label_takes_next_to_nothing(task, own):
    given = task([200, 200], own=own)
    labels, _ = labelled(given, ["yes", "no"])
    labels[-1] = "yse"
    assert accuracy(fit(given, labels).transduction_, "yse") < 0.03


def test_without_signal_the_class_with_one_label_does_not_win():
    things = ["kettle", "toaster", "blender", "mixer", "grinder", "scale"]
    faults = ["is late", "broke", "leaks", "rattles", "smells", "is dented", "lacks parts", "costs double"]
    texts = [f"{thing} {fault}" for thing in things for fault in faults]
    confidences = []
    taken = []
    for seed in range(12):
        labels = np.random.default_rng(seed).permutation(["routine"] * 12 + ["urgent"] * 8 + ["spam"] + [None] * 27)
        model = GraphClassifier(embedding=None).fit(texts, labels)
        taken.append(model.transduction_.tolist().count("spam") - 1)
        confidences += model.confidence_[labels == None].tolist()  # noqa: E711
    assert np.count_nonzero(taken) <= 1 and max(taken) < 27 / 3
    assert np.mean(confidences) < 0.68  # 0.6 is the commonest class's share; a single draw can hold a pattern


@pytest.mark.parametrize("broad", ["other", "a"])
def test_a_broad_class_takes_the_subjects_without_labels_whatever_its_name(task, broad):
    given = task([60] * 16, own=0.6)
    labels, truth = labelled(given, ["m", "n", *[broad] * 14])
    assert accuracy(fit(given, labels).transduction_, truth) > 0.95


def test_a_broad_class_is_sure_of_the_documents_far_from_the_others(task):
    given = task([60] * 16, own=0.6)
    labels, _ = labelled(given, ["m", "n", *["other"] * 14])
    assert np.median(fit(given, labels).confidence_[given.truth > 1]) > 0.85


def test_a_rare_class_stays_rare(task):
    given = task([40, *[100] * 12], own=0.6)
    labels, _ = labelled(given, ["rare", *["rest"] * 12])
    found = fit(given, labels).transduction_ == "rare"
    assert found[given.truth == 0].mean() > 0.7 and found[given.truth > 0].sum() < 5


@pytest.mark.parametrize(("names", "partial"), [(["a", "b"], True), (["a", None], False)])
def test_partial_classes_or_a_single_one_keep_to_their_subjects(task, names, partial):
    given = task([100] * 6, own=0.6)
    labels, truth = labelled(given, [*names, *[None] * 4])
    model = fit(given, labels, partial=partial)
    assert accuracy(model.transduction_, truth) > 0.93
    assert accuracy(model.predict(given.texts), truth) > 0.93


@pytest.mark.parametrize("per_class", [1, 3, 10])
def test_a_closed_corpus_is_labelled_whole(task, per_class):
    given = task([100] * 4, own=0.6)
    labels, truth = labelled(given, list("abcd"), per_class)
    model = fit(given, labels)
    assert accuracy(model.transduction_, truth) > 0.98
    assert model.unfamiliar_ is None


@pytest.mark.parametrize("method", ["default", "spreading"])
def test_an_exact_tie_is_no_label(method):
    model = GraphClassifier(embedding=None, method=method).fit(["cat", "dog", "cat dog"], ["a", "b", None])
    assert model.transduction_.tolist() == ["a", "b", None]
    assert model.predict(["dog cat", "cat"]).tolist() == [None, "a"]


def test_the_classes_names_decide_nothing(task):
    given = task([120, 60, 60], own=0.4)
    one, other = (fit(given, labelled(given, names)[0]) for names in (list("abc"), list("cba")))
    np.testing.assert_allclose(one.label_distributions_, other.label_distributions_[:, ::-1], atol=0.01)


def test_hundreds_of_labels_of_a_broad_class_do_not_shrink_the_other_class(task):
    given = task([500] + [20] * 55, own=0.4, length=8)
    truth = np.where(given.truth == 0, "named", "other")
    labels = [*truth[:400].tolist(), *[None] * 1200]
    found = GraphClassifier(embedding=None, lemmatizer="none").fit_predict(given.texts, labels)
    assert np.mean(found[400:] == truth[400:]) > 0.98


def test_partial_classes_of_very_different_sizes_keep_their_traffic(task):
    given = task([400, 40, 40, 40] + [20] * 15, own=0.6, length=6)
    labels = [label if label in (0, 1, 2, 3) else None for label in given.labels(20)]
    found = GraphClassifier(embedding=None, lemmatizer="none", partial=True).fit_predict(given.texts, labels)
    assert np.mean(found[given.truth == 0] == 0) > 0.85
    assert np.mean(np.equal(found[given.truth > 3], None)) > 0.85


def test_words_spread_along_links_to_texts_that_say_little(task):
    given = task([200] * 3, own=0.12, length=8)
    rng = np.random.default_rng(0)
    fellows = [np.flatnonzero(given.truth == label) for label in range(3)]
    cites = [[paper, *rng.choice(fellows[label], 2).tolist()] for paper, label in enumerate(given.truth)]
    model = GraphClassifier(embedding=None, lemmatizer="none", links={"cites": cites})
    assert np.mean(model.fit_predict(given.texts, given.labels(10)) == given.truth) > 0.9


@pytest.mark.parametrize("sharing", [0, 2])
def test_a_link_whose_values_hardly_any_documents_share_does_no_harm(task, sharing):
    given = task([60] * 3, own=0.4, length=8)
    authors = ["shared" if place < sharing else f"author {place}" for place in range(180)]
    alone, linked = (
        GraphClassifier(embedding=None, lemmatizer="none", links=links).fit_predict(given.texts, given.labels(5))
        for links in (None, {"author": authors})
    )
    assert np.mean(linked == given.truth) >= np.mean(alone == given.truth) - 0.01
