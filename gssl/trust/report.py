"""What a check shows, as one object that prints, and gives JSON."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from gssl.arrays import Mask
from gssl.errors import shown
from gssl.limits import NONE
from gssl.trust.estimate import Z_95
from gssl.trust.evaluation import table
from gssl.trust.intervals import Cutoff, Evidence, Interval, least_sample
from gssl.trust.recall import Search

USUAL_PRECISION = 0.95
USUAL_MARGIN = 0.05
CURVE_POINTS = 20
MOST_GROUPS = 24
OTHER_GROUPS = "(all others)"


class ClassFigures(NamedTuple):
    """One class in a report: how many documents have it as a given and as a predicted label, and its estimates."""

    given: int
    predicted: int
    share: Interval | None
    precision: Interval | None
    recall: Interval | None
    words: Sequence[str] = ()
    examples: Sequence[str] = ()


class GroupShares(NamedTuple):
    """The classes' shares among the documents with one value in a column. They are None if none was checked."""

    documents: int
    checked: int
    shares: dict[Any, Interval] | None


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
    by: str | None = None
    groups: dict[str, GroupShares] = field(default_factory=dict)
    searches: Mapping[Any, Search] = field(default_factory=dict)
    # Only with tags. A prediction is then right if it has exactly the right ones.
    tag_cutoffs: Mapping[Any, float] | None = None

    def as_json(self) -> dict[str, Any]:
        """Return the figures as plain dicts, without the curve, the confusion matrix and the examples' texts."""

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
        ]
        found = {name: plain(getattr(self, name)) for name in names}
        for figures in found["classes"].values():
            del figures["examples"]
        searches = {str(label): plain(each) | {"reached": each.reached} for label, each in self.searches.items()}
        return found | {"searches": searches} | ({"tag_cutoffs": plain(self.tag_cutoffs)} if self.tag_cutoffs else {})

    @property
    def findings(self) -> list[str]:
        """Sentences that say what is known, and what is not."""
        searches = [f"Searching for {label!r}: {search}" for label, search in self.searches.items()]
        if not self.checked:
            return [
                "No check has been answered, so the accuracy, the classes' shares and a safe cut-off are not known. "
                "Counts of predictions are biased, and the given labels are no random sample.",
                f"About {self.needed:,} documents drawn at random would tell the accuracy to within "
                f"{100 * USUAL_MARGIN:.0f} points. A cut-off for {_percent(self.precision)} precision takes at least "
                f"{least_sample(self.precision):,}.",
                *searches,
            ]
        accuracy = (
            f"The predicted labels are {self.accuracy} right." if self.accuracy else "None of them has a prediction."
        )
        if self.accuracy and self.tag_cutoffs:
            accuracy = f"Of the documents with predicted tags, {self.accuracy} have exactly the right ones."
        if cutoff := self.cutoff:
            cutoff_sentence = (
                f"From confidence {cutoff.confidence:.4g} up, at least {_percent(cutoff.precision)} of the "
                f"predictions are right. That covers {cutoff.coverage:.0%} of the documents without a given label."
            )
        else:
            cutoff_sentence = (
                f"No cut-off is shown to keep {_percent(self.precision)} precision yet. That takes more checked "
                f"documents (at least {least_sample(self.precision):,} sure ones, all right), or better predictions."
            )
        sentences = [
            f"{self.checked:,} of {self.documents:,} documents were checked at random. {accuracy}",
            cutoff_sentence,
        ]
        if self.skipped:
            sentences.append(
                f"{self.skipped:,} drawn documents were skipped. They may be anything, which widens every interval."
            )
        if self.unchecked:
            sentences.append(
                f"{self.unchecked:,} documents came after the check, which widens every interval. Check them too."
            )
        return [*sentences, *searches]

    def __str__(self) -> str:
        rows = [["class", "given", "predicted", *["share", "precision", "recall"] * bool(self.checked)]]
        for label, figures in self.classes.items():
            intervals = [str(each or "not known") for each in figures[2:5]] * bool(self.checked)
            rows.append([shown(str(label)), f"{figures.given:,}", f"{figures.predicted:,}", *intervals])
        parts = ["\n".join(map(shown, self.findings)), table(rows)]
        for name, group in self.groups.items():
            title = shown(f"{self.by}: {name} ({group.documents:,} documents, {group.checked:,} checked)")
            shares = [[f"  {shown(str(label))}", str(share)] for label, share in (group.shares or {}).items()]
            parts.append(f"{title}\n{table(shares) if shares else '  not known'}")
        return "\n\n".join(parts) + "\n\nIn brackets are 95% intervals." * bool(self.checked)


def report(
    evidence: Evidence,
    uncut: Evidence,
    named: Sequence[Any],
    precision: float,
    by: str | None = None,
    groups: Sequence[str] = (),
) -> Report:
    """Compute the report for the classes `named`, with a cut-off for `precision`.

    `evidence` has the predictions as they were made, and `uncut` those of any confidence. `groups` has each document's
    value in the column `by`.
    """
    truth = evidence.truth
    guesses = evidence.guesses
    (sampled, _, covered) = evidence.sample
    labels = [*named, NONE]
    is_unlabelled = truth < 0
    answered = sampled[truth[sampled] >= 0]
    classes = _figures(evidence, named)
    confidences = evidence.confidence[is_unlabelled & (guesses >= 0)]
    expected_accuracy = float(np.clip(confidences.mean(), 0.5, 0.9)) if len(confidences) else 0.5
    needed = 50 * int(np.ceil(Z_95**2 * expected_accuracy * (1 - expected_accuracy) / USUAL_MARGIN**2 / 50))
    return Report(
        documents=len(truth),
        checked=len(answered),
        skipped=len(sampled) - len(answered),
        unchecked=int(np.count_nonzero(is_unlabelled & ~covered)),
        needed=min(needed, int(is_unlabelled.sum())),
        accuracy=evidence.precision(guesses >= 0),
        classes=classes,
        precision=precision,
        cutoff=uncut.cutoff(precision),
        curve=_curve(uncut) if len(answered) else [],
        confusion=Counter((labels[truth[i]], labels[guesses[i]]) for i in answered),
        by=by,
        groups=_groups(evidence, groups, lambda among: dict(zip(classes, evidence.shares(among), strict=False))),
    )


def tag_report(
    evidence: Evidence,
    uncut: Evidence,
    tags: Mapping[Any, Evidence],
    precision: float,
    by: str | None = None,
    groups: Sequence[str] = (),
) -> Report:
    """Compute the report for a corpus of tags, as `report` does for single labels.

    Each `Evidence` has the columns yes and no. In `evidence` and `uncut` they say whether a document's whole list is
    right, and in `tags` whether it has that tag.
    """
    return replace(
        report(evidence, uncut, ["right"], precision, by),
        classes={tag: _figures(each, [tag])[tag] for tag, each in tags.items()},
        confusion=Counter(),
        groups=_groups(evidence, groups, lambda among: {tag: each.shares(among)[0] for tag, each in tags.items()}),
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
    confidences = evidence.confidence[(evidence.truth < 0) & (evidence.guesses >= 0)]
    if not len(confidences):
        return []
    points = []
    n_unlabelled = np.count_nonzero(evidence.truth < 0)
    for least in np.unique(np.quantile(confidences, np.arange(CURVE_POINTS) / CURVE_POINTS, method="lower"))[::-1]:
        if precision := evidence.precision((evidence.guesses >= 0) & (evidence.confidence >= least)):
            points.append(CurvePoint(float(least), np.count_nonzero(confidences >= least) / n_unlabelled, precision))
    return points


def _groups(
    evidence: Evidence, values: Sequence[str], shares_of: Callable[[Mask], dict[Any, Interval]]
) -> dict[str, GroupShares]:
    """The largest, in the order of their names, so that months come in theirs."""
    names = sorted(name for name, _ in Counter(values).most_common(MOST_GROUPS))
    place = {name: number for number, name in enumerate(names)}
    numbers = np.array([place.get(value, len(names)) for value in values])
    sampled = evidence.sample.documents
    found = {}
    for number, name in enumerate([*names, OTHER_GROUPS]):
        members = numbers == number
        if members.any():
            checked = int(np.count_nonzero(members[sampled] & (evidence.truth[sampled] >= 0)))
            shares = shares_of(members) if checked else None
            found[name] = GroupShares(int(members.sum()), checked, shares)
    return found


def _percent(share: float) -> str:
    return f"{100 * share:g}%"
