"""What a Model answers. GraphClassifier, Corpus and the service pass these on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gssl.errors import shown
from gssl.trust.estimate import Estimate
from gssl.trust.report import Report

Id = Any  # a stored document's id, or a text's position in the estimator
Label = Any  # a string in a stored corpus; in the estimator, anything hashable. With tags, a list of those


class Suggestion(NamedTuple):
    """A document that is worth labelling next, with the label that it would get now."""

    id: Id
    predicted: Label | None
    confidence: float | None
    text: str


class Doubt(NamedTuple):
    """A given label that the other labels speak against, with the one that they suggest."""

    id: Id
    label: Label
    suggested: Label
    score: float  # p(suggested) / (p(suggested) + p(label)) while the label is hidden, from 0.5 to 1
    text: str

    @property
    def source(self) -> str:
        """Where the label comes from."""
        return "given"


class DoubtedAnswer(Doubt):
    """A teacher's answer that the rest of the graph speaks against."""

    @property
    def source(self) -> str:
        """Where the label comes from."""
        return "asked"


class Group(NamedTuple):
    """A set of like documents that `discover` found without any label."""

    group: int  # from 1, largest first
    size: int
    words: list[str]  # and pairs of words, the most telling first
    ids: list[Id]  # of its typical documents
    texts: list[str]  # theirs


class Point(NamedTuple):
    """A document on the map."""

    id: Id
    x: float  # from 0 to 1
    y: float
    group: int | None  # as `discover` numbers them
    text: str


class Example(NamedTuple):
    """A labelled document that bears on another document's label."""

    id: Id
    label: Label
    weight: float  # its share of all labels' influence
    text: str


class TagReasons(NamedTuple):
    """Why a document has one tag, or just misses it."""

    tag: Label
    confidence: float
    cutoff: float
    chosen: bool  # or else it is the runner-up
    words: list[tuple[str, float]]  # each one's log odds for it, heaviest first


@dataclass(frozen=True)
class Explanation:
    """Why a document has its label: the words for and against it, and the labelled documents behind it.

    With tags, `given` and `label` are lists, and the runner-up is the likeliest other tag, or NONE.
    """

    id: Id
    text: str
    given: Label | None
    label: Label
    confidence: float
    runner_up: Label
    runner_up_confidence: float
    words: list[tuple[str, float]]  # each one's log odds for the label over the runner-up, heaviest first
    against: list[tuple[str, float]]  # the same for the runner-up over the label
    documents: list[Example]  # the labelled documents that weighed most
    tags: list[TagReasons] | None = None
    body: str = ""  # what counted of the text: all but its markup, quotes and signature
    answer: Label | None = None  # a teacher's, which the graph may have overruled


class Word(NamedTuple):
    """A word of the corpus, with its label and how often it occurs."""

    word: str
    label: Label | None  # given or predicted
    confidence: float | None
    count: int  # type: ignore[assignment]  # hides tuple.count


class ClassSummary(NamedTuple):
    """One class, with how many documents were given it and how many were predicted to have it."""

    label: Label
    given: int
    predicted: int
    words: list[str]  # the most typical first


class Unfamiliar(NamedTuple):
    """A large part of the corpus that no example is near. Its documents have their best labels, at a low confidence."""

    documents: int
    words: list[str]  # what they are about, the most telling first


class Unlike(NamedTuple):
    """How many new rows are unlike the documents that were checked, and what they are about."""

    documents: int
    words: list[str]  # the commonest first

    def sentence(self, *, are_withheld: bool) -> str:
        """Say it in words, with what becomes of those rows."""
        fate = "They get no label under the cut-off." if are_withheld else "Their labels may be wrong."
        about = shown(", ".join(self.words))
        return f"{self.documents:,} new rows are unlike the earlier documents, and are about: {about}. {fate}"


class Asked(NamedTuple):
    """What came of asking a teacher."""

    answers: int
    dropped: int  # replies that named no class, or came from a teacher that was found to guess
    failed: int  # requests that got no reply
    rounds: int
    has_settled: bool  # it stopped within its budget, since the last round changed few labels

    def __str__(self) -> str:
        sentences = [f"Answers: {self.answers:,}, in {self.rounds} round{'s' * (self.rounds != 1)}."]
        if self.dropped:
            sentences.append(f"Replies that were dropped, since they were guesses or named no class: {self.dropped:,}.")
        if self.failed:
            sentences.append(f"Requests that failed: {self.failed:,}.")
        if self.has_settled:
            sentences.append("Stopped early, since more answers changed few labels.")
        return " ".join(sentences)


@dataclass(frozen=True)
class Summary:
    """What a propagation gave: the counts of labels, each class's words, and what is known of the accuracy."""

    documents: int
    given: int
    predicted: int
    seed_words: int
    classes: list[ClassSummary]
    estimate: Estimate | None  # only a check gives one
    no_estimate: str | None  # without one, how many labels were predicted right while hidden
    none_of_these: ClassSummary  # the documents that were labelled `(none)`, and those that no class accounts for
    answers: int = 0  # of a teacher, which were learned from; their documents count as predicted
    asked: Asked | None = None  # if this propagation ended a run of questions
    changed: int | None = None  # predictions, since a stored corpus's last propagation
    report: Report | None = None  # once a check has an answer
    groups: list[Group] | None = None  # what a run found, if nothing has a label
    cutoffs: dict[Label, float] | None = None  # with tags, the confidence from which each is given
    unfamiliar: Unfamiliar | None = None
    unlike: Unlike | None = None  # the later documents that are unlike those which were checked
    has_whole_batch: bool = False  # the given labels look like one, and could serve as the check
    themes: list[ClassSummary] = field(default_factory=list)  # if any class has a parent, with all that is under each
    parents: Mapping[Label, Label] = field(default_factory=dict)

    @property
    def unlabelled(self) -> int:
        """How many documents have neither a given nor a predicted label."""
        return self.documents - self.given - self.predicted
