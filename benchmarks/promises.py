"""Whether the report keeps its promises where that is hardest. The corpora are simulated, so the truth is known.

python benchmarks/promises.py [--trials 1000]

Each function plays one user once, and returns for each promise whether it was broken. All are made at a risk of 5%.
"""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np

from gssl.trust.check import Check
from gssl.trust.cutoffs import safe_confidences
from gssl.trust.intervals import Evidence
from gssl.trust.recall import search

FIRST_SEED = 100_000  # the constants were chosen on lower ones
PRECISION = 0.95
Broken = dict[str, bool]


def evidence_of(check: Check, known: np.ndarray, is_right: np.ndarray, confidence: np.ndarray) -> Evidence:
    """Pose it as two classes, of which every document is predicted to have the first."""
    truth = np.where(known, ~is_right, -1)
    return Evidence(check.sample(known), truth, np.column_stack([confidence, 1 - confidence]), np.zeros_like(truth))


def answer(check: Check, known: np.ndarray, is_right: np.ndarray, skips: bool, rng: np.random.Generator) -> None:
    """Label the newest draw. One who skips does so for half of the wrong predictions, and for few of the others."""
    drawn = np.array(check.newest, int)
    known[drawn] = rng.random(len(drawn)) >= skips * np.where(is_right[drawn], 0.01, 0.5)


def late_arrivals(rng: np.random.Generator, *, answers: int, skips: bool = False) -> Broken:
    """After a check of 2,000 documents, 500 more arrive. A third of those are of a new subject, with sure labels."""
    confidence = rng.beta(12, 0.5, 2500)
    is_right = rng.random(2500) < confidence
    is_right[2000:] &= rng.random(500) > 1 / 3
    known = np.zeros(2500, bool)
    check = Check().extended(400, known[:2000], rng)
    answer(check, known, is_right, skips, rng)
    check = check.extended(answers, known, rng)
    answer(check, known, is_right, skips, rng)

    evidence = evidence_of(check, known, is_right, confidence)
    is_safe = confidence >= safe_confidences(evidence, PRECISION).least
    broken = {}
    for name, among in {"accuracy": confidence > 0, "accuracy above the cut-off": is_safe}.items():
        interval = evidence.precision(among)
        broken[name] = bool(interval and not interval.low <= is_right[among & ~known].mean() <= interval.high)
    batches = np.split(np.where(is_safe & ~known, is_right, np.nan), [2000])
    broken["cut-off"] = any(np.isfinite(batch).any() and np.nanmean(batch) < PRECISION for batch in batches)
    share = evidence.shares(confidence > 0)[0]
    return broken | {"share": not share.low <= is_right.mean() <= share.high}


def looks_until_a_cutoff(rng: np.random.Generator, *, right: float | None) -> Broken:
    """Draw 100 more documents, up to ten times, until a cut-off shows.

    `right` is the share of right predictions at every confidence. For None, the confidence is a little too high.
    """
    confidence = rng.beta(12, 0.8, 5000)
    is_right = rng.random(5000) < (confidence - 0.03 if right is None else right)
    known = np.zeros(5000, bool)
    check = Check()
    for _ in range(10):
        check = check.extended(100, known, rng)
        known[check.newest] = True
        least = safe_confidences(evidence_of(check, known, is_right, confidence), PRECISION).least
        if (is_safe := ~known & (confidence >= least)).any():
            return {"cut-off": is_right[is_safe].mean() < PRECISION}
    return {"cut-off": False}


def sure_false_positives(rng: np.random.Generator, *, errors: float, skips: bool = False) -> Broken:
    """A class has 40% of the documents. The predictions are sure and right, but for that share of false positives."""
    is_member = rng.random(5000) < 0.4
    is_wrong = ~is_member & (rng.random(5000) < errors / 0.6)
    chance = np.where(is_member | is_wrong, 0.995, 0.005)
    known = np.zeros(5000, bool)
    check = Check().extended(200, known, rng)
    answer(check, known, ~is_wrong, skips, rng)
    share = evidence_of(check, known, is_member, chance).shares(chance > 0)[0]
    return {"share": not share.low <= is_member.mean() <= share.high}


def searching(rng: np.random.Generator, *, skill: float, skips: float = 0, late: int = 0, once: bool = False) -> Broken:
    """Read suggestions, and look after every 50, until the search may stop. 8% of 1,000 documents are members.

    `skips` is the share of the members that is skipped. `late` documents, half of them members, arrive near the end.
    With `once`, there is only one look, at a random time.
    """
    is_member = np.arange(1000) < 80
    ranked = is_member[np.argsort(-skill * is_member - rng.normal(size=1000))]
    answers = [None if member and rng.random() < skips else bool(member) for member in ranked]

    def look(offered: int, arrived: int = 0) -> tuple[float, float, bool]:
        found = answers[:offered].count(True)
        read = offered - answers[:offered].count(None)
        progress = search(answers[:offered], found, read, 1000 + arrived - read, [arrived] * offered)
        return progress.recall, found / (80 + arrived // 2), progress.reached

    shown, true, _ = look(int(rng.integers(100, 1000)), late)
    broken = {"at least, at one look": shown > true}
    if once:
        return broken
    looks = []
    for offered in range(100, 1001, 50):
        looks.append(look(offered, late * (offered > 700)))
        if looks[-1][2]:
            break
    for target in (0.5, 0.8, 0.95):
        true = next((true for shown, true, _ in looks if shown >= target), 1)
        broken[f"stopping at {target:.0%}"] = true < target
    return broken


CASES: dict[str, Callable[[np.random.Generator], Broken]] = {
    "1 answer among late arrivals": partial(late_arrivals, answers=1),
    "20 answers among them": partial(late_arrivals, answers=20),
    "150 answers among them, with skips": partial(late_arrivals, answers=150, skips=True),
    "ten looks, a little too sure": partial(looks_until_a_cutoff, right=None),
    "ten looks, 93.5% right at any confidence": partial(looks_until_a_cutoff, right=0.935),
    "ten looks, 94.5% right at any confidence": partial(looks_until_a_cutoff, right=0.945),
    "1% sure false positives": partial(sure_false_positives, errors=0.01),
    "2% of them": partial(sure_false_positives, errors=0.02),
    "1% of them, with skips": partial(sure_false_positives, errors=0.01, skips=True),
    "a search ranked by chance, one look": partial(searching, skill=0, once=True),
    "a search ranked by chance": partial(searching, skill=0),
    "a fair ranking": partial(searching, skill=1.5),
    "a good ranking, with skips": partial(searching, skill=3, skips=0.12),
    "a good ranking, with late arrivals": partial(searching, skill=3, late=20),
}


def broken_shares(case: str, trials: int, first_seed: int = FIRST_SEED) -> dict[str, float]:
    """Return, for each promise, the share of the trials that broke it."""
    outcomes = [CASES[case](np.random.default_rng(first_seed + trial)) for trial in range(trials)]
    return {promise: float(np.mean([each[promise] for each in outcomes])) for promise in outcomes[0]}


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--trials", type=int, default=1000)
    options.add_argument("--seed", type=int, default=FIRST_SEED)
    args = options.parse_args()
    print("| case | broken |\n| --- | --- |")
    for case in CASES:
        shares = broken_shares(case, args.trials, args.seed)
        print(f"| {case} | {'; '.join(f'{promise} {share:.1%}' for promise, share in shares.items())} |", flush=True)


if __name__ == "__main__":
    main()
