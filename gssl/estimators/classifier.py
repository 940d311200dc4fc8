"""The learner as a scikit-learn estimator, with no database."""

import operator
import warnings
from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from gssl.errors import InputError, NotFoundError
from gssl.estimators.columns import (
    as_classes,
    as_tags,
    column,
    common_spellings,
    described_classes,
    descriptions_of,
    flags_of,
    has_tags,
    in_layout,
    in_spelling,
    label_array,
    label_column,
    link_groups,
    parents_of,
    text_column,
)
from gssl.estimators.loaded import LoadedModel
from gssl.estimators.validation import warn_of_numbered_gaps
from gssl.features import Features
from gssl.features.automatic import WordsAlone
from gssl.limits import NONE
from gssl.methods.base import Labels
from gssl.model.decision import shown
from gssl.model.model import Model
from gssl.model.names import idle_advice, with_hints
from gssl.model.results import Doubt, Explanation, Group, Label
from gssl.model.saved import SavedModel
from gssl.model.settings import LearningSettings
from gssl.progress import warn
from gssl.review.ask import Asking, check_request
from gssl.review.audit import audit
from gssl.review.discover import discover
from gssl.review.explain import explain
from gssl.review.find import likeliest_members, progress
from gssl.review.quiz import Teacher
from gssl.review.suggest import suggest
from gssl.sources.columns import Columns
from gssl.sources.months import months_or_values
from gssl.sources.tag_cells import likely_separator
from gssl.sources.tag_layout import TagLayout
from gssl.sources.values import as_text
from gssl.text import TextSettings
from gssl.text.guess import misreading, other_language
from gssl.text.seeds import stored_words
from gssl.trust.check import Check
from gssl.trust.report import Report


class GraphClassifier(ClassifierMixin, BaseEstimator):
    """Labels all texts from the few that have a label. docs/estimator.md has the details.

    Parameters
    ----------
    language, lemmatizer, preset : how texts become words.
    method : "default", "thesis", "propagation", "spreading" or "poisson".
    options : a dict of the thesis's options and of weighting options.
    seed_words : {word: label} or {label: [words]}. A word may be a phrase.
    links : names of DataFrame columns, or {name: a value for each text}. Texts that share a value are related.
    embedding : "auto" adds a sentence model to the words where that pays and is quick, and None never does. Or an
        ONNX model's name or folder, a function from texts to vectors, or an array (texts, dimensions).
    min_confidence : a text predicted with less gets None.
    partial : the classes cover only a part of the texts. A single class implies it.
    classes : names of classes, or {name: description}. They need no label.
    parents : {class: its theme}. Both levels are learned. A label may also be a theme alone.
    min_precision : predict only where the `check` passed to `fit` shows that this share is right.
    teacher : a function that `fit` asks about the texts most worth labelling, such as a call to a language model. It
        gets a list of texts and {class: description}, and returns a class or None for each text.
    budget : how many texts the teacher is asked about, at most.

    Attributes
    ----------
    classes_ : (classes,) the labels, sorted, without gssl.NONE.
    transduction_ : (texts,) each text's given or predicted label, or None.
    sources_ : (texts,) where each of those comes from: "given", "asked", "predicted" or "none".
    answers_ : {position: the teacher's answer, or None if it named no class}.
    themes_ : (texts,) the theme of each label. A class without a parent is its own.
    label_distributions_ : (texts, classes) probabilities. What a row lacks to 1 is the chance of none of these.
    confidence_ : (texts,) the largest of them.
    held_out_ : (texts, classes) a labelled text's probabilities while its label was hidden. NaN for the others.
    word_labels_ : {word: label}, surest first.
    estimate_ : the accuracy by the `check` passed to `fit`, or None without one.
    no_estimate_ : then a sentence on how many labels were predicted right while hidden.
    unfamiliar_ : the number of texts that no example is near and their words, or None if they are few.
    cutoffs_ : with tags, (classes,) the probability from which each is given; or else None.

    With lists as labels, each text gets a list of tags. `label_distributions_` then has each tag's own probability,
    and `confidence_` the chance that the whole list is right. Lists of 0 and 1 are tags by their places, and come back
    as such lists.
    """

    def __init__(
        self,
        *,
        language: str = "en",
        lemmatizer: str = "simplemma",
        preset: str = "default",
        method: str = "default",
        options: Mapping[str, Any] | None = None,
        seed_words: Mapping[Any, Any] | None = None,
        links: Any = None,
        embedding: Any = "auto",
        min_confidence: float = 0.0,
        partial: bool = False,
        classes: Any = None,
        parents: Mapping[Any, Any] | None = None,
        min_precision: float = 0.0,
        teacher: Teacher | None = None,
        budget: int | None = None,
    ) -> None:
        self.language = language
        self.lemmatizer = lemmatizer
        self.preset = preset
        self.method = method
        self.options = options
        self.seed_words = seed_words
        self.links = links
        self.embedding = embedding
        self.min_confidence = min_confidence
        self.partial = partial
        self.classes = classes
        self.parents = parents
        self.min_precision = min_precision
        self.teacher = teacher
        self.budget = budget

    def fit(self, X: Any, y: Any = None, *, check: Check | None = None) -> Self:
        """Learn from all texts in `X`, and from the labels that `y` has for some of them.

        In `y`, None, NaN and "" mean no label, and gssl.NONE means "none of these". -1 is a class like any other. Lists
        are tags, and [] is no tag. `check` is what the method `check` gave for these texts, whose answers are now in
        `y`.
        """
        warn_of_numbered_gaps(y)
        if self.teacher is not None:
            check_request(self.teacher, self.budget)
        model, self.answers_ = self._taught(Model.learn(*self._inputs(X, y, check)))
        model.require_classes()
        self._model = model
        self._flags = flags_of(y)
        if model.idle_classes:
            warnings.warn(idle_advice(model.idle_classes), stacklevel=2)
        self.cutoffs_ = model.task.cutoffs
        self.classes_ = label_array(model.labels.named)
        self.transduction_ = in_layout(model.documents.labels, self._flags)
        has_label = [bool(label) if model.labels.tags else label is not None for label in model.documents.labels]
        conditions = [model.labels.observed, model.is_as_asked, np.array(has_label)]
        self.sources_ = np.select(conditions, ["given", "asked", "predicted"], "none")
        self.themes_ = label_array(model.themes.documents.labels) if model.themes else self.transduction_
        self.confidence_ = model.documents.confidence
        self.label_distributions_ = model.probabilities[:, :-1]
        self.held_out_ = np.full(self.label_distributions_.shape, np.nan, np.float32)
        tried = model.held_out.any(axis=1)
        self.held_out_[model.labels.given[tried]] = model.held_out[tried, :-1]
        words = model.features.blocks.words
        labels, confidence = model.word_decision
        surest = np.argsort(-shown(confidence), kind="stable").tolist()
        self.word_labels_ = {words[i]: labels[i] for i in surest if labels[i] is not None}
        self.estimate_ = model.estimate
        self.no_estimate_ = model.no_estimate
        self.unfamiliar_ = model.unfamiliar
        if unlike := model.unlike:
            warn(unlike.sentence(are_withheld=model.settings.has_cutoff))
        return self

    def fit_predict(self, X: Any, y: Any = None) -> NDArray[Any]:
        """Fit, and return each text's given or predicted label, or None where it has neither."""
        return self.fit(X, y).transduction_

    def predict_proba(self, X: Any, *, vectors: Any = None) -> NDArray[np.floating]:
        """Return (texts, classes) probabilities for new texts, and zeros for a text that gives no evidence.

        If `embedding` was an array, pass the new texts' `vectors` too.
        """
        check_is_fitted(self)
        return LoadedModel(self._saved).predict_proba(X, vectors=vectors)

    def predict(self, X: Any, *, vectors: Any = None) -> NDArray[Any]:
        """Return a label for each new text, or None if no class fits. The fitted texts' are in `transduction_`."""
        check_is_fitted(self)
        return LoadedModel(self._saved).predict(X, vectors=vectors)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model alone, for `gssl.load` and `gssl predict --model`."""
        check_is_fitted(self)
        self._saved.save(path)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy of `predict` on the texts that have a label in `y`.

        A prediction of None is right only for gssl.NONE. A list of tags is right if it has exactly the right ones.
        """
        predicted = self.predict(X).tolist()
        if self._flags:
            predicted = label_column(predicted)
        truth = as_classes(label_column(y), self.classes_)
        if self.cutoffs_ is None:
            predicted = [NONE if label is None else label for label in predicted]
        else:
            predicted = [set(tags or ()) for tags in predicted]
            truth = [tags if tags is None else set(tags) for tags in as_tags(truth)]
        has_label = np.array([label is not None for label in truth], bool)
        if len(truth) != len(predicted) or not has_label.any():
            raise InputError(f"Scoring {len(predicted)} texts takes as many labels, not all of them None.")
        weights = has_label * (1 if sample_weight is None else np.asarray(sample_weight))
        return float(np.average(list(map(operator.eq, predicted, truth)), weights=weights))

    def explain(self, document: int, top: int = 10) -> Explanation:
        """Say why the fitted text at position `document` has its label, by `top` words and labelled texts."""
        check_is_fitted(self)
        if not 0 <= document < len(self.transduction_):
            raise NotFoundError(f"There is no text {document}. Positions run from 0 to {len(self.transduction_) - 1}.")
        return explain(self._model, document, top)

    def suggest(self, top: int = 10, *, find: Any = None, texts: Any = None, labels: Any = None) -> list[int]:
        """Return the positions of the `top` texts that are most worth labelling next.

        They are among the fitted texts, or among `texts`, which need no `labels` and no `fit`. With `find`, the
        likeliest members of that class come first.
        """
        if texts is None:
            check_is_fitted(self)
        if find is not None and texts is None:
            return likeliest_members(self._model.features, self._model.labels, find, top)
        if find is not None:
            features, known, _, _ = self._inputs(texts, labels)
            return likeliest_members(features, known, find, top)
        model = self._model if texts is None else Model.learn(*self._inputs(texts, labels))
        return [row.id for row in suggest(model, top)]

    def discover(self, top: int | None = None, *, texts: Any = None, labels: Any = None) -> list[Group]:
        """Return the subjects that no class accounts for, among the fitted texts or among `texts`.

        `texts` need no `labels` and no `fit`. Without `top`, the texts decide how many subjects there are.
        """
        if texts is None:
            check_is_fitted(self)
            return discover(self._model.features, self._model.labels, self._model.ids, top).groups
        features, known, _, positions = self._inputs(texts, labels)
        return discover(features, known, positions, top).groups

    def check(self, size: int | None = None, *, given: bool = False, random_state: Any = None) -> Check:
        """Draw `size` unlabelled texts at random, and return them in one check with those drawn before.

        Label the positions in its `newest`, and pass it to `fit` as `check`. With `given` in place of a size, the
        fitted labels are taken for a random sample or a whole batch, and are the check.
        """
        check_is_fitted(self)
        labels = self._model.labels
        rng = np.random.default_rng(random_state)
        if given and size is None:
            return Check.of_given(labels.observed, rng)
        if given or size is None:
            raise InputError("Give either a `size`, or `given=True`.")
        return labels.check.extended(size, labels.observed, rng)

    def report(
        self, precision: float | None = None, *, by: Any = None, read: Mapping[Any, Any] | None = None
    ) -> Report:
        """Return the accuracy and the classes' shares that the check passed to `fit` shows, with their intervals.

        `precision` asks for the cut-off at which that share of the predictions is right. `by` has a value or a date for
        each text, to split the shares by. `read` maps a class to the positions that `suggest` found for it, in the
        order in which they were labelled.
        """
        check_is_fitted(self)
        model = self._model
        name = str(getattr(by, "name", None) or "group")
        groups = [] if by is None else months_or_values(name, [as_text(cell, name) for cell in column(by, "groups")])
        if groups and len(groups) != len(model.ids):
            raise InputError(f"There are {len(model.ids)} texts but {len(groups)} values of `by`.")
        found = model.report(precision, {name: groups} if groups else {})
        return replace(
            found, searches={label: progress(model.labels, label, order) for label, order in (read or {}).items()}
        )

    def audit(self, top: int = 10) -> list[Doubt]:
        """Return up to `top` given labels and answers that the other texts contradict, the most doubtful first."""
        check_is_fitted(self)
        return audit(self._model, top)

    @property
    def _saved(self) -> SavedModel:
        return replace(self._model.saved, columns=Columns(tag_layout=self._flags or TagLayout()))

    def _taught(self, untaught: Model) -> tuple[Model, dict[int, Any]]:
        """Ask the teacher, if there is one. Return the model that has learned from its answers, and those."""
        replies: dict[int, Any] = {}
        if self.teacher is None or self.budget is None:
            return untaught, replies

        def store(place: int, _text: str, answer: Any) -> None:
            replies[place] = answer

        def learn() -> Model:
            answers = {place: answer for place, answer in replies.items() if answer is not None}
            labels = untaught.labels.with_answers(answers)
            return Model.learn(untaught.features, labels, untaught.settings, untaught.ids)

        asking = Asking(self.teacher, descriptions_of(self.classes), store, learn)
        model, _ = asking.run(untaught, self.budget)
        return model, replies

    def _texts_and_settings(self, X: Any) -> tuple[list[str], TextSettings, LearningSettings]:
        text_settings = TextSettings(language=self.language, lemmatizer=self.lemmatizer, preset=self.preset)
        settings = LearningSettings(
            self.method, self.options, self.embedding, self.min_confidence, self.partial, self.min_precision
        )
        if not (texts := text_column(X)):
            raise InputError("There are no texts.")
        if likely := other_language(texts, text_settings.language):
            warnings.warn(f"{misreading(likely, text_settings.language)} Try language={likely!r}.", stacklevel=4)
        return texts, text_settings, settings

    def _inputs(self, X: Any, y: Any, check: Check | None = None) -> tuple[Features, Labels, LearningSettings, range]:
        """Check the texts and labels, and return what `Model.learn` takes. The texts' positions are their ids."""
        texts, text_settings, settings = self._texts_and_settings(X)
        labels = [None] * len(texts) if y is None else label_column(y)
        if len(labels) != len(texts):
            raise InputError(f"There are {len(texts)} texts but {len(labels)} labels. Give None for no label.")
        if None not in labels and labels.count(-1) > len(labels) / 2:
            warnings.warn("Most labels are -1, which is a class here. Mark unlabelled texts with None.", stacklevel=3)
        features = Features.from_texts(texts, text_settings, groups=link_groups(self.links, X, len(texts)))
        typed_seeds = self._typed_seed_words()
        described = described_classes(self.classes)
        if flags := flags_of(y):  # every place is a class, even one that no list has yet
            described = dict.fromkeys(range(flags.width), "") | described
        spelled = common_spellings([*labels, *typed_seeds.values(), *described], common_spellings(labels).values())
        labels = [in_spelling(label, spelled) for label in labels]
        typed_seeds = {word: in_spelling(label, spelled) for word, label in typed_seeds.items()}
        seed_words = stored_words(typed_seeds, text_settings, features.blocks.words, features.phrase_counts)
        declared = {in_spelling(name, spelled): (words,) for name, words in described.items()}
        known = Labels.of(labels, seed_words, features.blocks.words, declared, tags=has_tags(labels))
        known = known.under(parents_of(self.parents, known.named))
        if not known.tags and (joint := likely_separator([c for c in known.named if isinstance(c, str)])):
            warnings.warn(f"Labels such as {joint.example!r} look like joined tags. Give tags as lists.", stacklevel=3)
        if check and any(stratum.order.max(initial=0) >= len(texts) for stratum in check.strata):
            raise InputError(
                "The check was drawn from more texts than these. Keep the texts, and add new ones at the end."
            )
        features = settings.applied_to(features, auto_keeps=False, tell=_warn_of_words_alone)
        known = with_hints(replace(known, check=check or Check()), features, settings)
        return features, known, settings, range(len(texts))

    def _typed_seed_words(self) -> dict[str, Label]:
        if not isinstance(self.seed_words, Mapping | None):
            raise InputError("Give `seed_words` as {word: label} or as {label: [words]}.")
        typed: dict[str, Label] = {}
        for key, value in (self.seed_words or {}).items():
            words, label = (value, key) if isinstance(value, list | tuple | set) else ([key], value)
            (label,) = column([label], "seed words' labels")
            for word in words:
                if typed.setdefault(word, label) != label:
                    raise InputError(f"The seed word {word!r} is given to both {typed[word]!r} and {label!r}.")
        return typed

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


def _warn_of_words_alone(why: WordsAlone) -> None:
    warnings.warn(why.sentence("embedding={!r}"), stacklevel=5)
