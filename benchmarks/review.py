"""What `suggest` gains over random picks, how many wrong labels `audit` finds, and whether `explain` is faithful.

python benchmarks/review.py --corpora DIR suggest
python benchmarks/review.py --corpora DIR audit agnews
python benchmarks/review.py --corpora DIR explain agnews --draws 1
"""

import numpy as np
from draws import Mask, draw, learn_from, load, macro_f1, parser, seeds

from gssl.features import Features
from gssl.model.model import Model
from gssl.review.audit import audit
from gssl.review.explain import explain
from gssl.review.suggest import suggest
from gssl.text import Analyzer, stop_words

LABELS_A_CLASS = 5
AUDITED_A_CLASS, FLIPPED_SHARE = 100, 0.1
EXPLAINED, EXPLAINED_FROM, CUT_WORDS = 100, 10, 3  # documents, labels a class, words


def follow(features: Features, truth: np.ndarray, known: Mask, model: Model, picks: int, rounds: int) -> float:
    known = known.copy()
    for _ in range(rounds):
        known[[row.id for row in suggest(model, picks // rounds)]] = True
        model = learn_from(features, truth, known)
    return macro_f1(model, truth, known)


def suggesting(features: Features, truth: np.ndarray, draws: range) -> dict[str, float]:
    """Macro-F1 at LABELS_A_CLASS in total, from one label a class and from none."""
    classes, runs = len(set(truth)), []
    picks = (LABELS_A_CLASS - 1) * classes
    for rng in map(np.random.default_rng, draws):
        start = draw(truth, 1, rng)
        first, at_random = learn_from(features, truth, start), start.copy()
        at_random[rng.choice(np.flatnonzero(~start), picks, replace=False)] = True
        blind = rng.permutation(len(truth)) < picks + classes
        runs.append(
            [
                macro_f1(learn_from(features, truth, at_random), truth, at_random),
                follow(features, truth, start, first, picks, 1),
                follow(features, truth, start, first, picks, LABELS_A_CLASS - 1),
                macro_f1(learn_from(features, truth, blind), truth, blind),
            ]
        )
    names = ("random", "one batch", "four rounds", "no start: random")
    nothing = np.zeros(len(truth), bool)
    unaided = follow(features, truth, nothing, learn_from(features, truth, nothing), picks + classes, 1)
    return dict(zip(names, np.mean(runs, axis=0), strict=True)) | {"no start: one batch": unaided}


def auditing(features: Features, truth: np.ndarray, draws: range) -> dict[str, float]:
    """The list is as long as there are flipped labels; a place left empty is a miss."""
    runs = []
    for rng in map(np.random.default_rng, draws):
        known, labels = draw(truth, AUDITED_A_CLASS, rng), truth.copy()
        flipped = rng.choice(np.flatnonzero(known), round(FLIPPED_SHARE * known.sum()), replace=False)
        labels[flipped] = [rng.choice(sorted(set(truth) - {label})) for label in truth[flipped]]
        model = learn_from(features, labels, known)
        found = [doubt for doubt in audit(model, len(flipped)) if doubt.id in flipped]
        mended = [doubt.suggested == truth[doubt.id] for doubt in found]
        runs.append([len(flipped), 100 * len(found) / len(flipped), 100 * np.mean(mended)])
    return dict(zip(("top", "% flipped", "% of those with the true class"), np.mean(runs, axis=0), strict=True))


def explaining(features: Features, truth: np.ndarray, draws: range) -> dict[str, float]:
    """The probability of some documents' labels, learned again after their named words or as many others are cut."""
    runs, analyzer = [], Analyzer(features.settings)
    words = list(map(analyzer.lemmas, features.texts))
    for rng in map(np.random.default_rng, draws):
        known = draw(truth, EXPLAINED_FROM, rng)
        model, cuts = learn_from(features, truth, known), [list(features.texts) for _ in range(2)]
        documents = rng.choice(np.flatnonzero(~known), EXPLAINED, replace=False)
        for i in documents:
            named = dict(explain(model, i, CUT_WORDS).words).keys()
            others = rng.permutation(sorted(set(words[i]) - named - stop_words(features.settings)))[: len(named)]
            for texts, cut in zip(cuts, (named, set(others)), strict=True):
                texts[i] = " ".join(word for word in words[i] if word not in cut)
        again = [learn_from(Features.from_texts(texts, features.settings), truth, known) for texts in cuts]
        winners = model.probabilities[documents].argmax(axis=1)
        runs.append([100 * each.probabilities[documents, winners].mean() for each in (model, *again)])
    return dict(zip(("whole", "without named words", "without others"), np.mean(runs, axis=0), strict=True))


def main() -> None:
    measures = {"suggest": suggesting, "audit": auditing, "explain": explaining}
    options = parser(__doc__)
    options.add_argument("measure", choices=measures)
    options.add_argument("names", nargs="*", default=["agnews", "r8-words", "20ng-train"])
    args = options.parse_args()
    for name in args.names:
        figures = measures[args.measure](*load(args.corpora, name), seeds(args))
        print(f"{name:12}", " | ".join(f"{what} {value:.1f}" for what, value in figures.items()), flush=True)


if __name__ == "__main__":
    main()
