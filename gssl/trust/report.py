"""What a check shows, as one object that prints, and gives JSON."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from gssl.arrays import Mask
from gssl.errors import shown
from gssl.limits import NONE
from gssl.trust.cutoffs import Cutoff, least_sample, safe_confidences
from gssl.trust.estimate import Z_95
from gssl.trust.evaluation import table
from gssl.trust.intervals import Evidence, Interval
from gssl.trust.recall import Search
from gssl.trust.splits import GroupShares, split

USUAL_PRECISION = 0.95
USUAL_MARGIN = 0.05
CURVE_POINTS = 20
TRADE_COVERAGES = 0.1, 0.25, 0.5, 0.75, 1  # at which the curve is told in words

Splits = Mapping[str, Sequence[str]]  # by the name of a column, each document's value in it


class ClassFigures(NamedTuple):
    """One class in a report: how many documents have it as a given and as a predicted label, and its estimates."""

    given: int
    predicted: int
    share: Interval | None
    precision: Interval | None
    recall: Interval | None
    words: Sequence[str] = ()
    examples: Sequence[str] = ()


class CurvePoint(NamedTuple):
    """The precision of the predictions from one `confidence` up, and the share of the unlabelled that they cover."""

    confidence: float
    coverage: float
    precision: Interval


@dataclass(frozen=True, kw_only=True)
class Report:
    """What a check shows of the predictions and the classes' shares.

    Every interval is a 95% one, and None stands for what is not known yet.
    """

    documents: int
    checked: int  # answers that count
    skipped: int  # drawn among those, and not answered
    unchecked: int  # documents without a label that no check stands for
    needed: int  # documents to check, for the accuracy to within about USUAL_MARGIN
    accuracy: Interval | None  # of the predicted labels
    classes: dict[Any, ClassFigures]
    precision: float  # that was asked for
    cutoff: Cutoff | None
    curve: list[CurvePoint]  # by falling confidence
    confusion: Counter[tuple[Any, Any]]  # the answers, by their label and the predicted one
    is_given: bool = False  # the given labels serve as the check
    assumed: int = 0  # later documents without a label, which are taken to be like the given ones
    waiting: int = 0  # documents without a label, in checked strata that have no cut-off
    more_needed: int | None = None  # about so many more answers would show one for those; None if none would
    splits: dict[str, dict[str, GroupShares]] = field(default_factory=dict)  # by column, and then by its value
    searches: Mapping[Any, Search] = field(default_factory=dict)
    # Only with tags. A prediction is then right if it has exactly the right ones.
    tag_cutoffs: Mapping[Any, float] | None = None
    # Only if classes have parents. All else is then of the sub-themes.
    themes: "Report | None" = None
    parents: Mapping[Any, Any] = field(default_factory=dict)

    @property
    def by_size(self) -> list[Any]:
        """The classes, the largest first."""

        def size(label: Any) -> float:
            figures = self.classes[label]
            return figures.share.value if figures.share else figures.given + figures.predicted

        return sorted(self.classes, key=size, reverse=True)

    def moves(self, column: str) -> list[str]:
        """Return a sentence for each share that moved from one month of the `column` to the next."""
        groups = self.splits[column]
        return [f"In {name}, {label} {move}." for name, group in groups.items() for label, move in group.moved.items()]

    @property
    def by(self) -> str | None:
        """The first column that the shares are split by."""
        return next(iter(self.splits), None)

    @property
    def groups(self) -> dict[str, GroupShares]:
        """The shares within each value of the column `by`."""
        return next(iter(self.splits.values()), {})

    @property
    def trade(self) -> list[CurvePoint]:
        """A few points of the curve, which show what precision costs in coverage."""
        if not self.curve:
            return []
        nearest = (min(self.curve, key=lambda point: abs(point.coverage - share)) for share in TRADE_COVERAGES)
        return list(dict.fromkeys(nearest))

    def as_json(self) -> dict[str, Any]:
        """Return the figures as plain dicts, without the confusion matrix and the examples' texts."""

        def plain(value: Any) -> Any:
            value = value._asdict() if hasattr(value, "_asdict") else value
            return {str(key): plain(each) for key, each in value.items()} if isinstance(value, dict) else value

        names = [
            "documents",
            "checked",
            "skipped",
            "unchecked",
            "needed",
            "accuracy",
            "classes",
            "cutoff",
            "by",
            "groups",
            "splits",
            "is_given",
            "assumed",
            "waiting",
            "more_needed",
        ]
        found = {name: plain(getattr(self, name)) for name in names}
        found["trade"] = list(map(plain, self.trade))
        for figures in found["classes"].values():
            del figures["examples"]
        searches = {str(label): plain(each) | {"reached": each.reached} for label, each in self.searches.items()}
        if self.themes:
            found |= {"themes": self.themes.as_json(), "parents": plain(dict(self.parents))}
        return found | {"searches": searches} | ({"tag_cutoffs": plain(self.tag_cutoffs)} if self.tag_cutoffs else {})

    @property
    def findings(self) -> list[str]:
        """Sentences that say what is known, and what is not."""
        searches = [f"Searching for {label!r}: {search}" for label, search in self.searches.items()]
        if self.themes and self.themes.checked and not self.checked:
            return [*self.themes.findings, "Those figures are of the themes. No answer names a sub-theme.", *searches]
        if not self.checked:
            return [
                "No check has been answered, so the accuracy, the classes' shares and a safe cut-off are not known. "
                "Counts of predictions are biased, and the given labels are no random sample.",
                f"About {self.needed:,} documents drawn at random would tell the accuracy to within "
                f"{100 * USUAL_MARGIN:.0f} points. A cut-off for {_percent(self.precision)} precision takes at least "
                f"{least_sample(self.precision):,}.",
                *searches,
            ]
        sentences = [f"{self._sample_sentence} {self._accuracy_sentence}", *self._cutoff_sentences]
        if self.themes:
            sentences.append(f"By theme: {' '.join([self.themes._accuracy_sentence, *self.themes._cutoff_sentences])}")
        if self.skipped:
            how = "were skipped, or have only a theme" if self.themes else "were skipped"
            sentences.append(
                f"{self.skipped:,} drawn documents {how}. They may be anything, which widens every interval."
            )
        if self.assumed:
            sentences.append(
                f"{self.assumed:,} documents came later. The accuracy and the cut-off take them to be like the "
                "labelled ones. Only a check of their own tells their shares."
            )
        if self.unchecked:
            which = "are unlike the labelled ones" if self.is_given else "came after the check"
            sentences.append(f"{self.unchecked:,} documents {which}, which widens every interval. Check them too.")
        return [*sentences, *searches]

    @property
    def _sample_sentence(self) -> str:
        if self.is_given:
            return (
                f"{self.checked:,} of {self.documents:,} documents serve as the check, since their labels are a "
                "random sample or a whole batch."
            )
        return f"{self.checked:,} of {self.documents:,} documents were checked at random."

    @property
    def _accuracy_sentence(self) -> str:
        if not self.accuracy:
            return "None of them has a prediction."
        if self.tag_cutoffs:
            return f"Of the documents with predicted tags, {self.accuracy} have exactly the right ones."
        return f"The predicted labels are {self.accuracy} right."

    @property
    def _cutoff_sentences(self) -> list[str]:
        precision = _percent(self.precision)
        if self.more_needed:
            outlook = f"About {self.more_needed:,} more answers would settle it."
        else:
            outlook = "More answers are unlikely to show one: ask for a lower precision, or improve the predictions."
        if cutoff := self.cutoff:
            whose = "such documents" if self.checked == self.documents else "the documents without a given label"
            promise = (
                f"From confidence {cutoff.confidence:.4g} up, at least {precision} of the predictions are right. "
                f"That covers {cutoff.coverage:.0%} of {whose}."
            )
            if self.is_given:
                promise += " That holds over many batches: a single one may fall a little short by chance."
            exception = (
                f"It does not hold for {self.waiting:,} documents that were checked apart, as their own answers show "
                f"no cut-off yet. {outlook}"
            )
            return [promise, exception] if self.waiting else [promise]
        return [f"No cut-off is shown to keep {precision} precision yet. {outlook}"]

    @property
    def trade_table(self) -> str:
        """Where no cut-off holds, a table of coverage against precision as far as it is known; or else nothing."""
        if self.cutoff or not self.trade:
            return ""
        rows = [
            [f"the surest {point.coverage:.0%}", f"{point.confidence:.2f}", str(point.precision)]
            for point in self.trade
        ]
        return table([["documents", "from confidence", "right"], *rows])

    def __str__(self) -> str:
        tables = [*self.themes._tables("theme"), *self._tables("sub-theme")] if self.themes else self._tables("class")
        parts = ["\n".join(map(shown, self.findings)), *filter(None, [self.trade_table]), *tables]
        return "\n\n".join(parts) + "\n\nIn brackets are 95% intervals." * bool((self.themes or self).checked)

    def _tables(self, level: str) -> list[str]:
        """Return the table of the classes, whose `level` heads its first column, and one for each group of a split."""
        rows = [[level, "given", "predicted", *["share", "precision", "recall"] * bool(self.checked)]]
        for label, figures in self.classes.items():
            intervals = [str(each or "not known") for each in figures[2:5]] * bool(self.checked)
            rows.append([shown(str(label)), f"{figures.given:,}", f"{figures.predicted:,}", *intervals])
        tables = [table(rows)]
        for by, groups in self.splits.items():
            for name, group in groups.items():
                title = shown(f"{by}: {name} ({group.documents:,} documents, {group.checked:,} checked)")
                shares = [[f"  {shown(str(label))}", str(share)] for label, share in (group.shares or {}).items()]
                moves = [f"  * {shown(str(label))} {move}" for label, move in group.moved.items()]
                tables.append("\n".join([title, table(shares) if shares else "  not known", *moves]))
        return tables


def report(
    evidence: Evidence,
    uncut: Evidence,
    named: Sequence[Any],
    precision: float,
    splits: Splits,
) -> Report:
    """Compute the report for the classes `named`, with a cut-off for `precision`.

    `evidence` has the predictions as they were made, and `uncut` those of any confidence.
    """
    truth = evidence.truth
    guesses = evidence.guesses
    sample = evidence.sample
    sampled = sample.documents
    labels = [*named, NONE]
    is_unlabelled = truth < 0
    answered = sampled[truth[sampled] >= 0]
    classes = _figures(evidence, named)
    confidences = evidence.confidence[is_unlabelled & (guesses >= 0)]
    expected_accuracy = float(np.clip(confidences.mean(), 0.5, 0.9)) if len(confidences) else 0.5
    needed = 50 * int(np.ceil(Z_95**2 * expected_accuracy * (1 - expected_accuracy) / USUAL_MARGIN**2 / 50))
    uncovered = is_unlabelled & ~sample.covered
    safe = safe_confidences(uncut, precision)
    members = {label: (truth == column, uncut.guesses == column) for column, label in enumerate(named)}

    def shares_of(among: Mask) -> dict[Any, Interval]:
        return dict(zip(classes, evidence.shares(among), strict=False))

    return Report(
        documents=len(truth),
        checked=len(answered),
        skipped=len(sampled) - len(answered),
        unchecked=int(np.count_nonzero(uncovered & ~sample.is_like_given)),
        assumed=int(np.count_nonzero(uncovered & sample.is_like_given)),
        is_given=sample.is_given,
        needed=min(needed, int(is_unlabelled.sum())),
        accuracy=evidence.precision(guesses >= 0),
        classes=classes,
        precision=precision,
        cutoff=safe.cutoff,
        waiting=safe.waiting,
        more_needed=safe.more_needed,
        curve=_curve(uncut) if len(answered) else [],
        confusion=Counter((labels[truth[i]], labels[guesses[i]]) for i in answered),
        splits={by: split(evidence, values, shares_of, members) for by, values in splits.items()},
    )


def tag_report(
    evidence: Evidence,
    uncut: Evidence,
    tags: Mapping[Any, Evidence],
    precision: float,
    splits: Splits,
) -> Report:
    """Compute the report for a corpus of tags, as `report` does for single labels.

    Each `Evidence` has the columns yes and no. In `evidence` and `uncut` they say whether a document's whole list is
    right, and in `tags` whether it has that tag.
    """
    members = {tag: (each.truth == 0, each.confidence >= 0.5) for tag, each in tags.items()}

    def shares_of(among: Mask) -> dict[Any, Interval]:
        return {tag: each.shares(among)[0] for tag, each in tags.items()}

    return replace(
        report(evidence, uncut, ["right"], precision, {}),
        classes={tag: _figures(each, [tag])[tag] for tag, each in tags.items()},
        confusion=Counter(),
        splits={by: split(evidence, values, shares_of, members) for by, values in splits.items()},
    )


def _figures(evidence: Evidence, named: Sequence[Any]) -> dict[Any, ClassFigures]:
    truth = evidence.truth
    guesses = evidence.guesses
    columns = len(named) + 1
    given, predicted = (np.bincount(each[each >= 0], minlength=columns) for each in (truth, guesses[truth < 0]))
    is_answered = (truth[evidence.sample.documents] >= 0).any()
    shares: Sequence[Interval | None] = evidence.shares(np.ones(len(truth), bool)) if is_answered else [None] * columns
    classes = {
        label: ClassFigures(
            int(given[i]), int(predicted[i]), shares[i], evidence.precision(guesses == i), evidence.recall(i)
        )
        for i, label in enumerate(named)
    }
    if given[-1]:
        classes[NONE] = ClassFigures(int(given[-1]), 0, shares[-1], None, None)
    return classes


def _curve(evidence: Evidence) -> list[CurvePoint]:
    confidences = evidence.confidence[evidence.targets & (evidence.guesses >= 0)]
    if not len(confidences):
        return []
    points = []
    targets = np.count_nonzero(evidence.targets)
    for least in np.unique(np.quantile(confidences, np.arange(CURVE_POINTS) / CURVE_POINTS, method="lower"))[::-1]:
        if precision := evidence.precision((evidence.guesses >= 0) & (evidence.confidence >= least)):
            points.append(CurvePoint(float(least), np.count_nonzero(confidences >= least) / targets, precision))
    return points


def _percent(share: float) -> str:
    return f"{100 * share:g}%"
