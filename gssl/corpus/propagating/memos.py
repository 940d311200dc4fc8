"""The caches of one corpus. A `Lesson` caches a learned model, and `Memos` holds the lessons and the features."""

from collections.abc import Sequence
from dataclasses import replace
from threading import Lock

from gssl.corpus.labelling.sampling import read_check
from gssl.corpus.propagating.snapshot import Compare, FeaturesMemo, Snapshot
from gssl.corpus.propagating.stored_model import last_settings, read_model
from gssl.corpus.records.user_labels import UserLabels
from gssl.features import Features
from gssl.labels.label import listed
from gssl.labels.spelling import class_counts, respelled, spellings
from gssl.methods.base import Labels
from gssl.model.model import Model
from gssl.model.names import with_hints
from gssl.model.saved import SavedModel
from gssl.model.settings import LearningSettings
from gssl.review.discover import Discovery, discover
from gssl.store.access import Reader
from gssl.store.ledger import Ledger
from gssl.text.seeds import held

KEPT_LESSONS = 3  # the last propagation's, that of the labels as they stand, and the one before


class Lesson:
    """One set of features, labels and settings. What follows from them is computed once, by whoever asks first."""

    def __init__(self, features: Features, labels: Labels, settings: LearningSettings, ids: Sequence[str]) -> None:
        self.features = features
        self.settings = settings
        self.ids = ids
        self._labels = labels
        self._model: Model | None = None
        self._discoveries: dict[int | None, Discovery] = {}
        self._turn = Lock()

    def is_of(self, features: Features, labels: Labels, settings: LearningSettings) -> bool:
        """Say whether it has these inputs."""
        return features is self.features and settings == self.settings and labels == self._labels

    def labels(self) -> Labels:
        """Return the labels, with the documents that stand for the classes' names."""
        if self._labels.hints is None:
            self._labels = with_hints(self._labels, self.features, self.settings)
        return self._labels

    def model(self) -> Model:
        """Return the model that is learned from them."""
        with self._turn:
            if self._model is None:
                self._model = Model.learn(self.features, self.labels(), self.settings, self.ids)
            return self._model

    def discovery(self, top: int | None) -> Discovery:
        """Return at most `top` groups of the documents that no class accounts for."""
        if top not in self._discoveries:
            self._discoveries = {top: discover(self.features, self.labels(), self.ids, top)}
        return self._discoveries[top]


class Memos:
    """What a Corpus keeps in memory between calls. Threads may share it."""

    def __init__(self) -> None:
        self.features = FeaturesMemo()
        self._lessons: list[Lesson] = []  # the last one used comes last
        self._stored_model: tuple[str, SavedModel] | None = None  # with the revision at which it was read
        self._turn = Lock()

    def lesson(self, reader: Reader, snapshot: Snapshot, user_labels: UserLabels, settings: LearningSettings) -> Lesson:
        """Return the lesson of the snapshot's features under the `user_labels`, which may be a kept one."""
        features = snapshot.features
        labels = _as_matrices(reader, snapshot, user_labels)
        with self._turn:
            kept = [lesson for lesson in self._lessons if lesson.features is features]
            found = next((lesson for lesson in kept if lesson.is_of(features, labels, settings)), None)
            found = found or Lesson(features, labels, settings, snapshot.documents.keys)
            others = [lesson for lesson in kept if lesson is not found]
            self._lessons = [*others, found][-KEPT_LESSONS:]
        return found

    def current_lesson(self, reader: Reader) -> Lesson:
        """Return the lesson of the labels as they stand, under the last propagation's settings."""
        settings = last_settings(reader)
        snapshot = self.features.snapshot(reader, settings, Compare.TEXTS)
        return self.lesson(reader, snapshot, labels_now(reader, snapshot), settings)

    def current_model(self, reader: Reader) -> Model:
        """Return the model that a propagation would store now."""
        model = self.current_lesson(reader).model()
        self.features.save(reader.record.name)
        return model

    def propagated_model(self, reader: Reader) -> Model:
        """Return the model behind the stored predictions, learned again from their labels if it is not kept."""
        if reader.record.predictions == "none":
            return self.current_model(reader)
        settings = last_settings(reader)
        snapshot = self.features.snapshot(reader, settings, Compare.REVISION)
        return self.lesson(reader, snapshot, UserLabels.last_learned(reader), settings).model()

    def stored_model(self, reader: Reader) -> SavedModel:
        """Return the last propagation's model for new texts. It is read from the graph once for each revision."""
        found = self._stored_model
        if found is None or found[0] != reader.record.revision:
            self._stored_model = found = reader.record.revision, read_model(reader)
        return found[1]


def labels_now(reader: Reader, snapshot: Snapshot) -> UserLabels:
    """Return all that the user has said, with the documents' labels as the snapshot has them."""
    documents = snapshot.documents
    return UserLabels.now(
        reader, {id: label for id, label in zip(documents.keys, documents.labels, strict=True) if label}
    )


def _as_matrices(reader: Reader, snapshot: Snapshot, user_labels: UserLabels) -> Labels:
    """Turn the user's labels into what a method takes. Those typed in Browser may spell a class in other ways."""
    features = snapshot.features
    vocabulary = features.blocks.words
    seeds = {
        word: user_labels.words[word]
        for word in held(user_labels.words, vocabulary, features.phrase_counts)
        if user_labels.words[word]
    }
    stored_names = [*user_labels.wordings, *Ledger.read(reader).classes.names]
    counts = class_counts([*user_labels.documents.values(), *seeds.values(), *user_labels.answers.values()])
    spelled = spellings(counts, stored_names)

    ids = snapshot.documents.keys
    tags = user_labels.tags
    by_id = {id: listed(respelled(label, spelled), tags) for id, label in user_labels.documents.items()}
    by_word = {word: respelled(label, spelled)[0] for word, label in seeds.items()}
    answered = {id: listed(respelled(label, spelled), tags) for id, label in user_labels.answers.items()}
    answers = {place: answered[id] for place, id in enumerate(ids) if id in answered}
    labels = Labels.of(list(map(by_id.get, ids)), by_word, vocabulary, user_labels.wordings, tags=tags, answers=answers)
    return replace(labels.under(user_labels.parents), check=read_check(reader, snapshot.documents))
