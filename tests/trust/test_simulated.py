"""The statistics, against corpora whose truth is known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gssl.errors import InputError
from gssl.sources.months import months_or_values
from gssl.trust.check import Check
from gssl.trust.cutoffs import safe_confidences
from gssl.trust.estimate import wilson
from gssl.trust.intervals import Evidence
from gssl.trust.recall import search

SHARES = np.array([0.55, 0.3, 0.12, 0.025, 0.005])
TRIALS = 300


def corpus(model, size=3000):
    """True classes, and probabilities that are good, sure and skewed, or noise."""
    rng = np.random.default_rng(0)
    truth = rng.choice(len(SHARES), size, p=SHARES)
    signal = {"good": 3, "skewed": 2, "useless": 0}[model]
    scores = rng.normal(size=(size, len(SHARES))) + signal * np.eye(len(SHARES))[truth]
    odds = np.exp(3 * scores) * (SHARES if model == "good" else 1)
    return truth, np.pad(odds / odds.sum(axis=1, keepdims=True), ((0, 0), (0, 1)))


def evidence(check, truth, probabilities, known):
    return Evidence(check.sample(known), np.where(known, truth, -1), probabilities, probabilities.argmax(axis=1))


def plain(truth, probabilities, rng):
    known = np.arange(len(truth)) < 30
    check = Check().extended(200, known, rng)
    known[check.newest] = True
    return check, known


def half_done(truth, probabilities, rng):
    check, known = plain(truth, probabilities, rng)
    known[check.newest[100:]] = False
    return check, known


def hard_ones_skipped(truth, probabilities, rng):
    check, known = plain(truth, probabilities, rng)
    drawn = np.array(check.newest)
    known[drawn[(probabilities.argmax(axis=1) != truth)[drawn] & (rng.random(200) < 0.7)]] = False
    return check, known


def hard_ones_labelled_later(truth, probabilities, rng):
    check, known = plain(truth, probabilities, rng)
    known[np.argsort(probabilities.max(axis=1))[:600]] = True
    check = check.extended(100, known, rng)
    known[check.newest] = True
    return check, known


def with_later_documents(truth, probabilities, rng):
    """They are of one class, and get their own draw."""
    early, known = np.flatnonzero((truth != 1) | (np.arange(len(truth)) % 3 == 0)), np.zeros(len(truth), bool)
    check = Check().extended(200, known[early], rng).renumbered(early)
    known[check.newest] = True
    if rng.random() < 0.8:
        check = check.extended(30, known, rng)
        known[check.newest] = True
    return check, known


@pytest.mark.parametrize("model", ["good", "skewed", "useless"])
@pytest.mark.parametrize("user", [plain, half_done, hard_ones_skipped, hard_ones_labelled_later, with_later_documents])
def test_intervals_hold_the_truth_and_cut_offs_their_promise(model, user):
    truth, probabilities = corpus(model)
    true, right, everything = np.bincount(truth) / len(truth), probabilities.argmax(axis=1) == truth, truth >= 0
    held, values, kept = [], [], []
    for rng in map(np.random.default_rng, range(TRIALS)):
        check, known = user(truth, probabilities, rng)
        found = evidence(check, truth, probabilities, known)
        accuracy, shares = found.precision(everything), np.array(found.shares(everything))[:-1]
        held.append(
            [accuracy.low <= right[~known].mean() <= accuracy.high, *(shares[:, 1] <= true) & (true <= shares[:, 2])]
        )
        values.append(shares[:, 0])
        if (is_safe := ~known & (found.confidence >= safe_confidences(found, 0.9).least)).any():
            kept.append(right[is_safe].mean() >= 0.9)
    assert np.mean(held) > 0.935 and np.mean(held, axis=0).min() > 0.9
    assert kept.count(False) <= 0.05 * TRIALS
    if user in (plain, half_done, hard_ones_labelled_later):
        assert np.mean(values, axis=0) == pytest.approx(true, abs=0.008)
        assert np.sum(values, axis=1) == pytest.approx(1, abs=0.02)
    if (model, user) == ("good", plain):
        assert len(kept) > 0.9 * TRIALS


@pytest.mark.parametrize(("model", "most"), [("good", 0.6), ("useless", 1.05)])
def test_predictions_narrow_the_shares_and_never_widen_them_much(model, most):
    truth, probabilities = corpus(model)
    check, known = plain(truth, probabilities, np.random.default_rng(0))
    share = evidence(check, truth, probabilities, known).shares(truth >= 0)[1]
    assert share.high - share.low < most * np.ptp(wilson(np.mean(truth[check.newest] == 1), 200))


def test_recall_and_a_groups_shares_hold_the_truth():
    truth, probabilities = corpus("skewed")
    group, held = (truth == 2) | (np.arange(len(truth)) % 5 == 0), []
    for rng in map(np.random.default_rng, range(TRIALS)):
        check, known = plain(truth, probabilities, rng)
        found = evidence(check, truth, probabilities, known)
        recall, share = found.recall(2), found.shares(group)[2]
        true_recall = np.mean(probabilities.argmax(axis=1)[truth == 2] == 2)
        held.append([recall.low <= true_recall <= recall.high, share.low <= np.mean(truth[group] == 2) <= share.high])
    assert np.mean(held, axis=0).min() > 0.92


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(1, 15), st.integers(0, 5)), min_size=1, max_size=5))
def test_each_draw_gives_new_unlabelled_documents(steps):
    rng, check, known, seen = np.random.default_rng(0), Check(), np.zeros(0, bool), set()
    for added, size, labelled in steps:
        known = np.append(known, np.zeros(added, bool))
        known[rng.permutation(len(known))[:labelled]] = True
        free = set(np.flatnonzero(~known).tolist()) - seen
        if not free:
            with pytest.raises(InputError, match="nothing more"):
                check.extended(size, known, rng)
            continue
        check = check.extended(size, known, rng)
        asked = [i for i in check.newest if not known[i]]
        assert len(set(asked)) == len(asked) == min(size, len(free)) and free.issuperset(asked)
        seen.update(check.newest)
        assert sorted(check.drawn) == sorted(seen)


@pytest.mark.parametrize(("skill", "most_wrong"), [(0, 0.05), (1, 0.05), (2.5, 0.02)])
def test_the_stopping_rule_seldom_stops_early(skill, most_wrong):
    wrong, shares = [], []
    for rng in map(np.random.default_rng, range(40)):
        members = np.arange(1000) < 80
        answers = members[np.argsort(-skill * members - rng.normal(size=1000))]
        read = next(n for n in range(400, 1001, 40) if search(answers[:n], answers[:n].sum(), n, 1000 - n).reached)
        wrong.append(answers[:read].sum() < 0.95 * 80)
        shares.append(read / 1000)
    assert np.mean(wrong) <= most_wrong and (skill < 2 or np.mean(shares) < 0.8)


@pytest.mark.parametrize(
    "cells",
    [
        ["2026-01-31 09:00:00", "2026-02-03T10:00:00Z"],
        ["31/01/2026", "3/2/2026 10:00"],
        ["1/31/26 9:00 AM", "2/3/26"],
        ["05.01.2026", "03.02.2026"],
        ["31/Jan/26 9:00 AM", "03/Feb/26 1:00 PM"],
        ["January 31, 2026", "February 3, 2026"],
    ],
)
def test_dates_are_grouped_by_month(cells):
    assert months_or_values("When", [*cells, " "]) == ["2026-01", "2026-02", "(blank)"]


def test_other_values_stay_and_ambiguous_dates_are_refused():
    assert months_or_values("Who", ["2026-01-31", "soon "]) == ["2026-01-31", "soon"]
    with pytest.raises(InputError, match="day or the month first"):
        months_or_values("When", ["01/02/2026", "03/04/2026"])
