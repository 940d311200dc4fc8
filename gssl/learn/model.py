"""From a corpus and its labels to predicted labels. The command line, the service and the estimator all run this."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gssl.checks import check_choice
from gssl.errors import InputError, some
from gssl.learn import classic, default
from gssl.learn.estimate import TOO_FEW, Estimate, estimate, hold_out
from gssl.learn.evidence import UNKNOWN, Evidence, Known, Scores
from gssl.learn.predictor import Predictor
from gssl.progress import note
from gssl.text import Analyzer, TextSettings, stop_words

__all__ = ["METHODS", "TOO_FEW", "Estimate", "Learned", "check_min_confidence", "decide", "learn", "stored_words"]

Label = Any  # anything hashable but None
Floats = NDArray[np.float32]

METHODS = ("default", "thesis", *classic.SOLVERS)
MAX_CLASSES = 1000


@dataclass(frozen=True, eq=False)
class Learned:
    evidence: Evidence  # as the method saw it, after any weighting
    classes: list[Label]  # sorted; a class's number is its place here
    known: Known
    scores: Scores
    labels: list[Label | None]  # given or predicted; None without evidence, or under the least confidence
    confidence: Floats
    word_labels: list[Label | None]
    word_confidence: Floats
    estimate: Estimate | None  # None if there are too few labels

    @cached_property
    def predictor(self) -> Predictor:
        return Predictor.fit(self.evidence, self.known, self.scores)


def learn(
    evidence: Evidence,
    labels: Sequence[Label | None],
    *,
    seed_words: Mapping[str, Label | None] = {},
    method: str = "default",
    options: Mapping[str, Any] = {},
    min_confidence: float = 0.0,
) -> Learned:
    """`labels` has one entry for each document. The keys of `seed_words` are stored words: see `stored_words`."""
    check_min_confidence(min_confidence)
    if len(labels) != len(evidence.texts):
        raise InputError(f"There are {len(evidence.texts)} texts but {len(labels)} labels. Give None for no label.")
    word_labels = [seed_words.get(word) for word in evidence.blocks.words]
    classes = _classes([*labels, *word_labels])
    numbers = {None: UNKNOWN} | {label: number for number, label in enumerate(classes)}
    known = Known(len(classes), *(np.fromiter(map(numbers.get, given), np.int64) for given in (labels, word_labels)))
    evidence, propagate = _method(evidence, method, options)
    scores = propagate(known)
    if scores.held_out is None:
        scores = replace(scores, held_out=hold_out(propagate, known))
    _fix(scores.documents, known.documents)
    _fix(scores.words, known.words)
    return Learned(
        evidence,
        classes,
        known,
        scores,
        *decide(scores.documents, classes, min_confidence),
        *decide(scores.words, classes, min_confidence),
        estimate(known, scores, min_confidence),
    )


def check_min_confidence(min_confidence: float) -> None:
    if not (isinstance(min_confidence, Real) and 0 <= min_confidence <= 1):
        raise InputError(f"The least confidence must be a number from 0 to 1, such as 0.9, not {min_confidence!r}.")


def decide(probabilities: Floats, classes: Sequence[Label], min_confidence: float = 0.0) -> tuple[list[Any], Floats]:
    """Each row's likeliest class and its probability. The class is None for a row of zeros or too low a probability."""
    confidence = probabilities.max(axis=1).clip(0, 1)
    sure = (confidence > 0) & (confidence.astype(np.float64) >= min_confidence)
    choices = [*classes, None]
    return [choices[i] for i in np.where(sure, probabilities.argmax(axis=1), len(classes)).tolist()], confidence


def stored_words(seed_words: Mapping[str, Any], settings: TextSettings, vocabulary: Collection[str]) -> dict[str, Any]:
    """Seed words as typed ("Governments") to the corpus's words ("government"). Absent ones get a note."""
    analyzer, vocabulary = Analyzer(settings), set(vocabulary)
    stored: dict[str, Any] = {}
    absent = []
    for typed, label in seed_words.items():
        lemmas = [word for sentence in analyzer.sentences(str(typed)) for word in sentence]
        if len(lemmas) > 1 and typed not in vocabulary:
            raise InputError(f"The seed word {typed!r} is read as several words ({some(lemmas)}). Give each by itself.")
        word = lemmas[0] if len(lemmas) == 1 and lemmas[0] in vocabulary else typed
        if word not in vocabulary:
            absent.append(typed)
        elif stored.setdefault(word, label) != label:
            raise InputError(f"The seed word {word!r} is given to both {stored[word]!r} and {label!r}. Keep one.")
    if lost := [typed for typed in absent if seed_words[typed] not in {None, *stored.values()}]:
        label = seed_words[lost[0]]
        words = some(typed for typed in lost if seed_words[typed] == label)
        raise InputError(f"No document holds any seed word of {label!r} ({words}). Choose words that the texts use.")
    if absent:
        note(f"Left out seed words that no document holds: {some(absent)}.")
    return stored


def _classes(labels: Iterable[Label | None]) -> list[Label]:
    classes = [label for label in dict.fromkeys(labels) if label is not None]
    if len(classes) < 2:
        found = f"Every label is {classes[0]!r}" if classes else "Nothing has a label"
        raise InputError(f"{found}. Label at least one document, or give a seed word, for each of two or more classes.")
    if len(classes) > MAX_CLASSES:
        raise InputError(f"There are {len(classes):,} different labels; the limit is {MAX_CLASSES:,}. Are they ids?")
    try:
        return sorted(classes)
    except TypeError:
        return sorted(classes, key=lambda label: (type(label).__name__, str(label)))


def _method(evidence: Evidence, method: str, options: Mapping[str, Any]) -> tuple[Evidence, Callable[[Known], Scores]]:
    """The evidence under the weighting options, and the method bound to it and to the other options."""
    check_choice("method", method, METHODS)
    if options or method == "thesis":
        from gssl.graph.weighting import Weighting
        from gssl.learn import thesis

        weighting, others = _chosen(options, Weighting), _chosen(options, thesis.ThesisOptions)
        if unknown := [name for name in options if name not in weighting | others]:
            names = [option.name for option in (*fields(Weighting), *fields(thesis.ThesisOptions))]
            raise InputError(f"There is no option {some(unknown)}. Choose from: {', '.join(names)}.")
        if weighting:
            evidence = evidence.derived(_weighted, Weighting(**weighting))
        if method == "thesis":
            if stop_words(evidence.settings).issuperset(evidence.blocks.words):
                raise InputError("The documents hold no word other than stop words. Add longer or more texts.")
            settings = thesis.ThesisOptions(**others)
            return evidence, lambda known: thesis.propagate(evidence, known, settings)
        if others:
            raise InputError(f"{some(others)}: only the method 'thesis' has such options. Choose it, or drop them.")
    if method == "default":
        return evidence, partial(default.propagate, evidence)
    return evidence, partial(classic.propagate, evidence, method=method)


def _chosen(options: Mapping[str, Any], kind: Any) -> dict[str, Any]:
    return {option.name: options[option.name] for option in fields(kind) if option.name in options}


def _weighted(evidence: Evidence, weighting: Any) -> Evidence:
    from gssl.graph.weighting import weigh

    weights = weigh(evidence.blocks, lambda: evidence.tokens, weighting)
    return replace(evidence, blocks=replace(evidence.blocks, DF=weights))


def _fix(probabilities: Floats, given: NDArray[np.int64]) -> None:
    """Whatever a method made of them, given labels stay."""
    rows = np.flatnonzero(given != UNKNOWN)
    probabilities[rows] = 0
    probabilities[rows, given[rows]] = 1
