"""What every method is given, and what it returns."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, compress
from types import MappingProxyType
from typing import Any, Protocol

import numpy as np
from scipy import sparse

from gssl.arrays import Floats, Mask, Places
from gssl.errors import InputError
from gssl.features import Features
from gssl.graph.blocks import one_hot
from gssl.graph.tokens import tally
from gssl.limits import MAX_CLASSES, NONE, with_none_spelled
from gssl.trust.check import Check

UNKNOWN = -1  # the class number of a row without a class
MAX_HELD_OUT_CELLS = 2_000_000  # labels times classes
_BY_DOCUMENT = "documents", "observed", "hints", "answers", "worth"  # the fields of Labels with a row for each document
_BY_CLASS = "documents", "words", "hints", "answers"  # and those with a column for each class


@dataclass(frozen=True, eq=False)
class Labels:
    """What the user has said. A row may hold any number of classes, and counts only where it is `observed`."""

    classes: list[Any]  # sorted, and then NONE if it was given; a class's number is its place here
    documents: sparse.csr_array  # (documents, classes) 1 where a document was given the class
    observed: Mask  # (documents,)
    words: sparse.csr_array  # (words, classes) 1 for a seed word, in the order of Blocks.words
    phrases: Mapping[str, int] = field(default_factory=dict)  # the class number of each seed that is none of those
    partial: bool = False  # the classes are known to cover only a part of the corpus
    check: Check = field(default_factory=Check)  # the documents that were drawn at random
    tags: bool = False  # a document may have several classes, and lacks those that it was not given
    # For each class that was named by itself, its words, and then those of each subject that a merge left apart.
    declared: Mapping[Any, tuple[str, ...]] = field(default_factory=dict)
    hints: sparse.csr_array | None = None  # (documents, classes) how far each stands for those words, in labels
    parents: Mapping[Any, Any] = field(default_factory=dict)  # the theme of each class that has one
    answers: sparse.csr_array | None = None  # (documents, classes) 1 where a teacher gave the class; never `observed`
    worth: Floats | None = None  # (documents,) how much each one's label weighs, if they differ

    @classmethod
    def of(
        cls,
        documents: Sequence[Any],
        seed_words: Mapping[str, Any],
        vocabulary: Sequence[str],
        declared: Mapping[Any, tuple[str, ...]] = MappingProxyType({}),
        *,
        tags: bool = False,
        answers: Mapping[int, Any] = MappingProxyType({}),
    ) -> "Labels":
        """Make labels from a label or None for each document, and from the labels of words and phrases.

        The corpus must hold each of the `seed_words`. `declared` maps the classes that were named by themselves to
        their descriptions. With `tags`, a document's label is a collection of classes. `answers` has a teacher's
        labels by the documents' places.
        """
        observed = np.array([label is not None for label in documents], bool)
        given = [_classes_in(documents[i] if tags else [documents[i]]) for i in np.flatnonzero(observed).tolist()]
        answered = [_classes_in(label if tags else [label]) for label in answers.values()]
        seed_words = {word: with_none_spelled(label) for word, label in seed_words.items() if label is not None}
        places = {word: place for place, word in enumerate(vocabulary if seed_words else ()) if word in seed_words}
        words = {place: seed_words[word] for word, place in places.items()}
        phrases = {key: seed_words[key] for key in sorted(seed_words.keys() - places)}
        named = dict.fromkeys([*chain(*given, *answered), *words.values(), *phrases.values(), *declared])
        classes: list[Any] = [label for label in named if label not in (None, NONE)]
        if len(classes) > MAX_CLASSES:
            raise InputError(
                f"There are {len(classes):,} different labels; the limit is {MAX_CLASSES:,}. Are they ids?"
            )
        classes = _in_order(classes) + [NONE] * (NONE in named)
        rows = np.repeat(np.flatnonzero(observed), list(map(len, given)))

        def matrix(rows: Any, labels: Iterable[Any], height: int) -> sparse.csr_array:
            return tally(np.array(rows, np.int32), one_hot(list(labels), classes).indices, (height, len(classes)))

        labelled = matrix(rows, chain.from_iterable(given), len(documents))
        seeds = matrix(list(words), words.values(), len(vocabulary))
        numbers = {phrase: classes.index(label) for phrase, label in phrases.items()}
        labels = cls(classes, labelled, observed, seeds, numbers, tags=tags, declared=dict(declared))
        return labels.with_answers(answers)

    def __eq__(self, other: Any) -> bool:
        """The hints are left out, since they follow from the rest."""
        plain = "classes", "phrases", "check", "tags", "declared", "parents"
        if self.documents.shape != other.documents.shape or any(getattr(self, n) != getattr(other, n) for n in plain):
            return False
        if (self.answers is None) != (other.answers is None):
            return False
        arrays = ["observed", "documents", "words"] + ["answers"] * (self.answers is not None)
        return not any((getattr(self, name) != getattr(other, name)).sum() for name in arrays)

    @property
    def named(self) -> list[Any]:
        """The classes without NONE, which methods learn as one more."""
        return [label for label in self.classes if label != NONE]

    @property
    def given(self) -> Places:
        """The observed documents, in their order."""
        return np.flatnonzero(self.observed)

    @property
    def seeds(self) -> sparse.csr_array:
        """(words and then phrases, classes) 1 for a seed."""
        return sparse.vstack([self.words, one_hot(list(self.phrases.values()), range(len(self.classes)))], "csr")

    @property
    def has_words(self) -> Mask:
        """(classes,) whether a seed, or its name, leads to documents."""
        return self.seeds.sum(axis=0) + (0 if self.hints is None else self.hints.sum(axis=0)) > 0

    def with_answers(self, answers: Mapping[int, Any]) -> "Labels":
        """Return the labels with a teacher's `answers`, which are by the documents' places and name known classes."""
        if not answers:
            return self
        answered = [_classes_in(label if self.tags else [label]) for label in answers.values()]
        names = list(chain.from_iterable(answered))
        labels = self.widened([*self.named, NONE]) if NONE in names else self
        rows = np.repeat(list(answers), list(map(len, answered))).astype(np.int32)
        return replace(labels, answers=tally(rows, one_hot(names, labels.classes).indices, labels.documents.shape))

    def widened(self, classes: list[Any]) -> "Labels":
        """Return the labels among these `classes`, which include their own."""
        places = [classes.index(name) for name in self.classes]
        widening = sparse.eye_array(len(classes), dtype=self.documents.dtype, format="csr")[places]
        by_class = {name: getattr(self, name) for name in _BY_CLASS}
        wider = {name: columns @ widening for name, columns in by_class.items() if columns is not None}
        phrases = {phrase: places[number] for phrase, number in self.phrases.items()}
        return replace(self, classes=classes, phrases=phrases, **wider)

    @property
    def is_in_use(self) -> Mask:
        """(classes,) whether a label, a teacher's answer or words lead to the class."""
        answers = 0 if self.answers is None else self.is_answered @ self.answers
        return self.documents.sum(axis=0) + answers + self.has_words > 0

    @property
    def is_answered(self) -> Mask:
        """(documents,) whether a teacher has answered for the document, and no given label takes the answer's place."""
        if self.answers is None:
            return np.zeros_like(self.observed)
        return (np.diff(self.answers.indptr) > 0) & ~self.observed

    def under(self, parents: Mapping[Any, Any]) -> "Labels":
        """Return the labels with those of the `parents` that concern their classes."""
        return replace(self, parents={name: parents[name] for name in self.named if name in parents})

    @cached_property
    def theme_members(self) -> Floats:
        """(classes, the classes of `by_theme`) 1 where a class is in a theme, or is that theme."""
        return theme_members(self.classes, self.parents)[1]

    @cached_property
    def by_theme(self) -> "Labels":
        """The labels with each class replaced by its theme."""
        themes, members = theme_members(self.classes, self.parents)
        summing = sparse.csr_array(members.astype(int))
        return replace(
            self,
            classes=themes,
            documents=(self.documents @ summing).sign(),
            words=self.words @ summing,
            phrases={phrase: int(members[number].argmax()) for phrase, number in self.phrases.items()},
            declared={},
            hints=None if self.hints is None else self.hints @ summing,
            answers=None if self.answers is None else (self.answers @ summing).sign(),
            parents={},
        )

    @property
    def is_divided(self) -> Mask:
        """(classes,) whether a class is a theme with a sub-theme that something leads to."""
        themes = {self.parents.get(name) for name in compress(self.classes, self.is_in_use)}
        return np.array([name in themes and name not in self.parents for name in self.classes], bool)

    @property
    def has_theme_alone(self) -> Mask:
        """(documents,) whether a document's label is a divided theme, so that its sub-theme is not known."""
        return (self.documents @ self.is_divided > 0) & (not self.tags)

    def blind(self, probabilities: Floats, held_out: Floats | None) -> Floats:
        """Return every document's `probabilities` as if it had no label, from the given ones' `held_out` rows."""
        blind = probabilities.copy()
        blind[self.given] = held_out
        return blind

    def classes_of(self, document: int) -> list[Any]:
        """Return the classes that a document was given."""
        return self._classes_in_row(self.documents, document)

    def answer_of(self, document: int) -> list[Any]:
        """Return the classes that a teacher gave a document."""
        return [] if self.answers is None else self._classes_in_row(self.answers, document)

    def _classes_in_row(self, rows: sparse.csr_array, document: int) -> list[Any]:
        start, stop = rows.indptr[document : document + 2]
        return [self.classes[number] for number in sorted(rows.indices[start:stop])]

    def only(self, documents: Places) -> "Labels":
        """Return the labels of a corpus that has only these documents, in this order."""
        by_document = {name: getattr(self, name) for name in _BY_DOCUMENT}
        chosen = {name: rows[documents] for name, rows in by_document.items() if rows is not None}
        places = np.full(len(self.observed), -1)
        places[documents] = np.arange(len(documents))
        return replace(self, check=self.check.renumbered(places), **chosen)

    def without(self, hidden: Places) -> "Labels":
        """Return the labels as they would be if the `hidden` documents had none."""
        observed = self.observed.copy()
        observed[hidden] = False
        return replace(
            self, documents=sparse.diags_array(observed, format="csr", dtype=int) @ self.documents, observed=observed
        )

    def in_use(self) -> tuple["Labels", Places]:
        """Return the labels with only the classes that have an example or words, and those classes' former numbers."""
        kept = np.flatnonzero(self.is_in_use)
        return self.among(kept), kept

    def among(self, kept: Places) -> "Labels":
        """Return the labels with only the classes whose numbers are `kept`. No document may have another."""
        phrases = {phrase: kept.tolist().index(number) for phrase, number in self.phrases.items() if number in kept}
        classes = [self.classes[number] for number in kept]
        by_class = {name: getattr(self, name) for name in _BY_CLASS}
        chosen = {name: columns[:, kept] for name, columns in by_class.items() if columns is not None}
        return replace(self, classes=classes, phrases=phrases, **chosen)

    def folds(self, count: int) -> list[Places]:
        """Split the labelled documents into up to `count` folds to hold out in turn, evenly from each class.

        A class's only example is never held out. scikit-learn's StratifiedKFold refuses the usual case, in which no
        class has as many labels as there are folds.
        """
        if not count or not self.classes:
            return []
        examples = self.documents.sum(axis=0) + self.has_words
        class_of = (self.documents @ sparse.diags_array(1 / examples.clip(1))).argmax(axis=1)  # of tags, the rarest
        # One order for any labels, so that one more label leaves the other classes' folds as they were.
        order = np.random.default_rng(0).permutation(self.documents.shape[0])
        spare = order[(self.observed & (examples[class_of] > 1))[order]][: MAX_HELD_OUT_CELLS // len(self.classes)]
        turns = np.empty(len(spare), np.intp)
        # Each class starts one fold later, in the order of their first documents, so that their names decide nothing.
        for start, number in enumerate(dict.fromkeys(class_of[self.given].tolist())):
            members = class_of[spare] == number
            turns[members] = (start + np.arange(members.sum())) % count
        return [spare[turns == turn] for turn in np.unique(turns)]


@dataclass(frozen=True)
class Scores:
    """Class probabilities. A row's sum is the probability that any class fits, and zero if no label reaches it.

    Tags do not compete: each has a probability of its own.
    """

    documents: Floats  # (documents, classes)
    words: Floats | None = None  # (words, classes); None to derive them from the documents'
    # (given documents, classes) each one's probabilities while its label is hidden, or zeros if it never was.
    # None to have the method run again on folds of the labels.
    held_out: Floats | None = None
    # (documents,) each one's chance of belonging to a subject that no example is near, if the method can tell.
    unfamiliar: Floats | None = None
    # (documents, classes) each one's probabilities from a model for new texts that has not seen it, if that was asked.
    as_new: Floats | None = None


@dataclass(frozen=True, kw_only=True)
class Abilities:
    """What a method can do beyond giving each document one of two or more classes.

    A method declares them as its attribute `abilities`. Without that, it has none of them.
    """

    leaves_documents_out: bool = False  # so it takes partial classes, or a single one
    learns_names: bool = False  # of classes that have no label
    learns_tags: bool = False
    wants_embeddings: bool = False  # so the embedding "auto" gives it some
    wants_shelves: bool = False  # very many classes may be split into groups, and each group learned alone
    reads_whole_texts: bool = False  # with their signatures and quotes
    ignores_word_order: bool = False  # so the weights of `followed_by` need not be compared before it runs


class Method(Protocol):
    """A way from features and labels to scores. The keywords of its constructor are its options."""

    def scores(self, features: Features, labels: Labels) -> Scores:
        """Return the probabilities of all documents. Every class of the `labels` has an example."""


def theme_members(classes: Sequence[Any], parents: Mapping[Any, Any]) -> tuple[list[Any], Floats]:
    """Return the themes of the `classes` in order, and a (classes, themes) matrix with a 1 at each one's theme.

    A class without a parent is its own theme.
    """
    own_themes = [parents.get(name, name) for name in classes]
    themes = _in_order(set(own_themes) - {NONE}) + [NONE] * (NONE in own_themes)
    return themes, one_hot(own_themes, themes).toarray().astype(np.float32)


def _in_order(classes: Collection[Any]) -> list[Any]:
    try:
        return sorted(classes)
    except TypeError:
        return sorted(classes, key=lambda label: (type(label).__name__, str(label)))


def _classes_in(labels: Iterable[Any]) -> list[Any]:
    """No tag is none of these."""
    return [label for label in dict.fromkeys(map(with_none_spelled, labels)) if label != NONE] or [NONE]


def class_numbers(given: sparse.csr_array) -> Places:
    """(rows,) for rows that hold one class at most: its number, or UNKNOWN."""
    return given @ np.arange(1, given.shape[1] + 1) + UNKNOWN


def with_given(probabilities: Floats, given: sparse.csr_array) -> Floats:
    """Make each row of `probabilities` that has a `given` class certain of it, in place, and return them."""
    probabilities[np.diff(given.indptr) > 0] = 0
    probabilities[given.nonzero()] = 1
    return probabilities
