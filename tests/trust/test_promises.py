"""Short runs of benchmarks/promises.py, and the parts of the statistics that it does not reach."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from benchmarks.promises import broken_shares, evidence_of
from gssl.trust.check import Check, looks_like_a_batch
from gssl.trust.cutoffs import safe_confidences
from gssl.trust.drift import Reference
from gssl.trust.recall import search
from gssl.trust.splits import split


@pytest.mark.parametrize(
    ("case", "trials"),
    [
        ("1 answer among late arrivals", 80),
        ("150 answers among them, with skips", 40),
        ("ten looks, 93.5% right at any confidence", 20),
        ("1% sure false positives", 300),
        ("a search ranked by chance, one look", 300),
        ("a good ranking, with skips", 4),
        ("a good ranking, with late arrivals", 4),
    ],
)
def test_a_promise_is_seldom_broken(case, trials):
    assert max(broken_shares(case, trials).values()) <= 0.05


def test_a_skipped_suggestion_counts_as_a_missed_member():
    dry = [False] * 800
    assert search([True] * 86 + dry, 86, 886, 114).recall > 0.95
    skipping = search([True] * 86 + [None] * 14 + dry + [None] * 9, 86, 886, 114)
    assert skipping.skipped == 14 and 0.8 < skipping.recall <= 0.86


def test_a_search_says_nothing_of_documents_that_came_after_it():
    answers = [True] * 80 + [False] * 900
    assert search(answers, 80, 980, 40).reached
    assert search(answers, 80, 980, 40, [20] * 980).recall <= 0.8


@given(st.lists(st.sampled_from([True, False, False, None]), max_size=60), st.integers(0, 50))
def test_the_recall_lies_between_the_worst_case_and_all_but_the_skipped(answers, unoffered):
    found = answers.count(True) + 1
    unread = answers.count(None) + unoffered
    progress = search(answers, found, len(answers) - answers.count(None) + 1, unread)
    assert found / (found + unread) <= progress.recall <= found / (found + progress.skipped)


def batches(later_right):
    """1,000 coded documents that are 99% right, and 600 later ones."""
    rng = np.random.default_rng(0)
    is_right = rng.random(1600) < np.repeat([0.99, later_right], [1000, 600])
    known = np.arange(1600) < 1000
    return rng, Check.of_given(known[:1000], rng), known, is_right, rng.uniform(0.6, 1, 1600)


@pytest.mark.parametrize(("later_right", "answers", "is_safe"), [(0.7, 0, True), (0.99, 20, True), (0.7, 40, False)])
def test_later_documents_inherit_the_given_cutoff_unless_their_answers_object(later_right, answers, is_safe):
    rng, check, known, is_right, confidence = batches(later_right)
    if answers:
        check = check.extended(answers, known, rng)
        known[check.newest] = True
    least = safe_confidences(evidence_of(check, known, is_right, confidence), 0.95).least
    assert np.isfinite(least[1000:]).tolist() == [is_safe] * 600


def test_a_few_rounds_of_the_answers_that_it_asks_for_show_a_cutoff():
    rounds = []
    for rng in map(np.random.default_rng, range(9)):
        confidence = rng.uniform(0.5, 1, 5000)
        is_right = rng.random(5000) < np.where(confidence > 0.75, 0.99, 0.6)
        known = np.zeros(5000, bool)
        check = Check()
        sizes = [80]
        while sizes[-1]:
            check = check.extended(sizes[-1], known, rng)
            known[check.newest] = True
            found = safe_confidences(evidence_of(check, known, is_right, confidence), 0.95)
            sizes.append(found.more_needed)
        rounds.append((bool(found.cutoff), len(sizes) - 1, known.sum()))
    is_shown, draws, answers = np.median(rounds, axis=0)
    assert is_shown and draws <= 4 and answers < 800
    hopeless = evidence_of(check, known, np.arange(5000) % 2 == 0, confidence)
    assert safe_confidences(hopeless, 0.95).more_needed is None


@given(st.lists(st.booleans(), min_size=2, max_size=30).filter(any), st.integers(0, 5))
def test_taking_back_the_given_labels_leaves_only_what_was_drawn(flags, size):
    labelled = np.array(flags)
    check = Check.of_given(labelled, np.random.default_rng(0))
    assert sorted(check.given) == np.flatnonzero(labelled).tolist()
    drawn = []
    if size and not labelled.all():
        check = check.extended(size, labelled, np.random.default_rng(1))
        drawn = check.newest
    assert (check.without_given().drawn.tolist(), check.without_given().is_given) == (drawn, False)


def test_what_looks_like_a_whole_batch():
    rows = np.arange(3000)
    assert looks_like_a_batch(rows < 2400) and looks_like_a_batch((rows < 300) & (rows % 50 > 0) | (rows == 2000))
    assert not looks_like_a_batch(rows < 60) and not looks_like_a_batch(rows % 2 == 0)


def bags(rng, count, first):
    """Rows of 8 words, drawn by Zipf's law from 300 that start at `first`."""
    chances = 1 / np.arange(1, 301)
    columns = first + rng.choice(300, (count, 8), p=chances / chances.sum())
    return sparse.csr_array((np.ones(8 * count), (np.repeat(np.arange(count), 8), columns.ravel())), (count, 600))


@pytest.mark.parametrize("seed", range(5))
def test_foreign_rows_are_found_and_ordinary_ones_are_not(seed):
    rng = np.random.default_rng(seed)
    words = ["".join(chr(97 + int(digit)) for digit in str(number)) for number in range(600)]
    reference = Reference.of(words, bags(rng, 1000, 0))
    assert not reference.compare(words, bags(rng, 2500, 0)).is_unlike.any()
    mixed = sparse.vstack([bags(rng, 2400, 0), bags(rng, 100, 300)], "csr")
    is_unlike = reference.compare(words, mixed).is_unlike
    assert is_unlike[2400:].all() and is_unlike[:2400].mean() < 0.01
    assert not reference.compare([f"2027-{word}" for word in words], mixed).is_unlike.any()  # all are dates


def groups_of(values, is_member):
    known = np.ones(len(values), bool)
    evidence = evidence_of(Check(), known, is_member, np.full(len(values), 0.9))
    return split(evidence, values, lambda among: {}, {"a": (is_member, is_member)})


def test_numbers_are_in_their_order():
    values = ["10", "2", "-1.5", "week 10", "Week 2", "1"]
    assert list(groups_of(values, np.ones(6, bool))) == ["-1.5", "1", "2", "10", "Week 2", "week 10"]


def test_only_a_share_that_moved_by_more_than_chance_is_marked():
    months = np.repeat([f"2026-{month:02}" for month in range(1, 13)], 200).tolist()
    marks = []
    for rng in map(np.random.default_rng, range(20)):
        marks.append(any(group.moved for group in groups_of(months, rng.random(2400) < 0.2).values()))
    assert sum(marks) <= 1
    groups = groups_of(months, np.arange(2400) % np.repeat([5, 2], [2200, 200]) == 0)
    assert {name: str(group.moved["a"]) for name, group in groups.items() if group.moved} == {
        "2026-12": "moved up, from 20.0% to 50.0% of the labels"
    }
