"""Labels as people give them: the hits of a keyword, a bulk of hits, a run of rows, and the answers to a check."""

import numpy as np
import pytest

from gssl import GraphClassifier
from gssl.methods.base import Labels
from gssl.methods.default.outside import remainder_of
from gssl.methods.default.problem import Problem
from gssl.trust.check import Check, Stratum


def fit(texts, labels, check=None):
    return GraphClassifier(embedding=None, lemmatizer="none").fit(texts, labels, check=check)


def hits(given, label, count):
    """The first documents of a class that hold its keyword."""
    found = [place for place, text in enumerate(given.texts) if f"c{label}w0" in text.split()]
    return [place for place in found if given.truth[place] == label][:count]


def only(given, places):
    labels = np.full(len(given.texts), None)
    labels[places] = given.truth[places]
    return labels


def sizes(model):
    return np.bincount(model.transduction_.astype(int), minlength=len(model.classes_))


def test_the_hits_of_one_keyword_for_each_class_label_the_whole_corpus(task):
    given = task([200] * 4, own=0.5)
    model = fit(given.texts, only(given, [place for label in range(4) for place in hits(given, label, 10)]))
    assert np.mean(model.transduction_ == given.truth) > 0.97


def test_the_hits_of_a_keyword_are_no_broad_class_even_if_they_differ_in_all_else(task):
    given = task([60] * 16, own=0.6)
    labels = np.array(given.labels(0), object)
    for label in (0, 1):
        labels[np.flatnonzero(given.truth == label)[:10]] = label
    scattered = np.flatnonzero(given.truth > 1)[:10]
    labels[scattered] = 2

    def remainder():
        features = given.features()
        return remainder_of(Problem(features, Labels.of(labels.tolist(), {}, features.blocks.words), lambda: None))

    assert remainder().owner == 2
    for place in scattered:
        given.texts[place] += " refund"
    assert remainder() is None


def test_a_bulk_of_hits_makes_its_class_neither_smaller_nor_larger(task):
    given = task([300] * 4, own=0.3)
    labels = np.array(given.labels(10), object)
    before = sizes(fit(given.texts, labels))
    labels[hits(given, 0, 40)] = 0
    np.testing.assert_allclose(sizes(fit(given.texts, labels)), before, atol=25)


def test_a_run_of_rows_tells_the_sizes_where_the_words_hardly_do(task):
    given = task([900, 200, 100], own=0.12, length=8)
    model = fit(given.texts, only(given, np.arange(150)))
    np.testing.assert_allclose(sizes(model), [900, 200, 100], atol=110)


def test_after_a_check_the_predicted_sizes_lie_inside_the_reports_intervals(task):
    given = task([800, 300, 70, 30], own=0.15, length=8)
    labels = only(given, [place for label in range(4) for place in hits(given, label, 5)])
    check = fit(given.texts, labels).check(200, random_state=0)
    labels[check.newest] = given.truth[check.newest]
    model = fit(given.texts, labels, check)
    for size, row in zip(sizes(model), model.report().classes.values(), strict=True):
        assert row.share.low <= size / 1200 <= row.share.high


def test_a_few_answers_that_are_of_one_class_by_chance_change_no_label(task):
    given = task([40] * 4, own=0.7)
    labels = only(given, [place for label in range(4) for place in np.flatnonzero(given.truth == label)[:4]])
    unlabelled = np.flatnonzero(np.equal(labels, None))
    order = unlabelled[np.argsort(given.truth[unlabelled], kind="stable")]
    check = Check((Stratum(order, (6,)),))
    labels[check.newest] = given.truth[check.newest]
    assert fit(given.texts, labels, check).transduction_.tolist() == given.truth.tolist()


@pytest.mark.parametrize("copy", ["Nothing", "nothing.", "NOTHING!", "n/a", "-"])
def test_a_copy_of_a_labelled_text_gets_its_label_even_if_it_is_all_stop_words(task, copy):
    given = task([100, 100], own=0.6)
    original = "Nothing" if "nothing" in copy.lower() else copy
    texts = [*given.texts, *[original] * 12, *[copy] * 250]
    model = fit(texts, [*given.labels(5), *[2] * 12, *[None] * 250])
    assert model.transduction_[200:].tolist() == [2] * 262
    assert np.mean(model.transduction_[:200] == given.truth) > 0.97


@pytest.mark.parametrize("labelled", [180, 210])
def test_one_class_on_most_or_all_of_the_texts(task, labelled):
    given = task([30] * 7)
    model = fit(given.texts, ["a"] * labelled + [None] * (210 - labelled))
    assert model.transduction_[:labelled].tolist() == ["a"] * labelled
    assert np.isfinite(model.label_distributions_).all()


def test_groups_are_found_beside_a_flood_of_copies(task):
    given = task([125] * 4, own=0.6)
    groups = GraphClassifier(embedding=None, lemmatizer="none").discover(
        texts=["thank you very much"] * 50_000 + given.texts
    )
    subjects = {group.words[0][:2] for group in groups}
    assert subjects >= {"c0", "c1", "c2", "c3"}
