"""What a Corpus keeps in memory between calls, so that a change of labels alone costs little."""

import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from threading import Lock
from typing import Any, Literal, TypeVar

import numpy as np

from gssl.corpus import kept, last_run
from gssl.corpus.snapshot import KEPT_TYPES, Snapshot, just_stored
from gssl.corpus.snapshot_reading import SnapshotReading
from gssl.corpus.staleness import Said, learned_from
from gssl.features import Features
from gssl.labels.label import listed
from gssl.labels.spelling import class_counts, respelled, spellings
from gssl.methods.base import Labels
from gssl.model import tagged
from gssl.model.discover import Discovery, discover
from gssl.model.find import likeliest_members
from gssl.model.map import lay_out
from gssl.model.model import Model
from gssl.model.names import with_hints
from gssl.model.predictor import Predictor
from gssl.model.results import Group, Point
from gssl.model.settings import LearningSettings
from gssl.store.access import Reader
from gssl.store.nodes import Nodes
from gssl.text.seeds import held

T = TypeVar("T")
Purpose = Literal["current", "stored", "predictor"]


def folded_labels(said: Said, ids: Sequence[str], words: Sequence[str], classes: Sequence[str]) -> Labels:
    """Labels typed in Browser may spell a class in other ways than it is stored."""
    spelled = spellings(class_counts([*said.documents.values(), *said.words.values()]), classes)
    by_id = {id: listed(respelled(label, spelled), said.tags) for id, label in said.documents.items() if label}
    given = list(map(by_id.get, ids))
    seeds = {word: respelled(label, spelled)[0] for word, label in said.words.items() if label}
    return Labels.of(given, seeds, words, said.classes, tags=said.tags)


def _labels(snapshot: Snapshot, said: Said) -> Labels:
    features, words = snapshot.features, snapshot.features.blocks.words
    said = said._replace(words={seed: said.words[seed] for seed in held(said.words, words, features.phrase_counts)})
    classes = [*said.classes, *snapshot.ledger.classes.names]
    return replace(folded_labels(said, snapshot.documents.keys, words, classes), check=snapshot.check)


class Cache:
    """The last snapshot with its features, and one model or predictor for each purpose."""

    def __init__(self) -> None:
        self._snapshot: Snapshot | None = None
        self._kept: dict[Purpose, tuple[str, float, Any]] = {}  # the corpus's revision, when its read began, and it
        self._made: dict[str, tuple[tuple[Any, ...], Any]] = {}
        self._on_disk: Features | None = None
        self._turn = Lock()  # so that many callers at once read and learn once

    def snapshot(
        self, reader: Reader, settings: LearningSettings, *, thorough: bool = False, ahead: bool = False
    ) -> Snapshot:
        """With `ahead`, the labels are learned while the graph is compared, and `learn` finds that done."""
        reading = SnapshotReading(reader, settings, self._snapshot or self._from_disk(reader), thorough)
        if ahead and (expected := reading.expected()):
            self._kept["current"] = "", 0, self.learn(expected, settings, expected.said)
        self._snapshot = snapshot = reading.result()
        self._made = {name: made for name, made in list(self._made.items()) if made[0][0] is snapshot.features}
        return snapshot

    def learn(self, snapshot: Snapshot, settings: LearningSettings, said: Said) -> Model:
        """A kept model, if one had the same input."""
        features = snapshot.features
        labels = self._last(
            "labels", (features, said, snapshot.ledger, snapshot.check), lambda: _labels(snapshot, said)
        )
        inputs = features, labels, settings
        for _, _, model in list(self._kept.values()):
            if isinstance(model, Model) and (model.features, model.labels, model.settings) == inputs:
                return model
        return tagged.learn(features, with_hints(labels, features, settings), settings, snapshot.documents.keys)

    def current(self, reader: Reader) -> Model:
        """From the labels as they stand. They change within a revision, so only a read that begins later counts."""

        def learn() -> Model:
            snapshot = self.snapshot(reader, settings := last_run.settings(reader), ahead=True)
            model = self.learn(snapshot, settings, snapshot.said)
            self._to_disk(reader)
            return model

        return self._get("current", reader, learn, since=time.monotonic())

    def likeliest(self, reader: Reader, typed: str, top: int) -> tuple[str, list[tuple[str, str]]]:
        """The class as it is stored, and the ids and texts of its likeliest members. Nothing else is learned."""
        snapshot, labels = self._as_it_stands(reader)
        label = spellings({typed: 1}, labels.named)[typed]
        found = likeliest_members(snapshot.features, labels, label, top)
        return label, [(snapshot.documents.keys[i], snapshot.features.texts[i]) for i in found]

    def groups(self, reader: Reader, top: int | None) -> list[Group]:
        return self._discovery(*self._as_it_stands(reader), top).groups

    def map(self, reader: Reader, with_groups: bool) -> list[Point]:
        snapshot, labels = self._as_it_stands(reader)
        features, ids = snapshot.features, snapshot.documents.keys
        documents, positions = self._last("layout", (features,), lambda: lay_out(features))
        numbers = self._discovery(snapshot, labels, None).numbers if with_groups else np.zeros(len(ids), int)
        return [
            Point(ids[i], round(x, 4), round(y, 4), int(numbers[i]) or None, features.texts[i])
            for i, (x, y) in zip(documents.tolist(), positions.tolist(), strict=True)
        ]

    def _discovery(self, snapshot: Snapshot, labels: Labels, top: int | None) -> Discovery:
        features, ids = snapshot.features, snapshot.documents.keys
        return self._last("groups", (features, labels, top), lambda: discover(features, labels, ids, top))

    def _last(self, name: str, inputs: tuple[Any, ...], make: Callable[[], T]) -> T:
        """It is made again only from other inputs."""
        if (made := self._made.get(name)) is None or made[0] != inputs:
            self._made[name] = made = inputs, make()
        return made[1]

    def stored(self, reader: Reader) -> Model:
        """The model behind the stored predictions, learned again from their labels if need be."""

        def learn() -> Model:
            snapshot = self.snapshot(reader, settings := last_run.settings(reader))
            return self.learn(snapshot, settings, learned_from(reader))

        return self.current(reader) if reader.record.predictions == "none" else self._get("stored", reader, learn)

    def predictor(self, reader: Reader) -> Predictor:
        return self._get("predictor", reader, lambda: last_run.predictor(reader))

    def keep_stored(self, reader: Reader, model: Model) -> None:
        """After a propagation, which changes no word but for seed phrases."""
        self._kept["stored"] = reader.record.revision, time.monotonic(), model
        if (snapshot := self._snapshot) and snapshot.features is model.features:
            if len(snapshot.words) == reader.record.features and not model.labels.phrases:
                self._snapshot = replace(snapshot, stamp=(reader.record.revision, snapshot.stamp[1]))
            self._to_disk(reader)

    def keep_first(self, reader: Reader, model: Model, words: Nodes) -> None:
        """After a run that learned a new corpus from its counts."""
        self._snapshot = just_stored(reader, model.features, words)
        self._to_disk(reader)

    def _from_disk(self, reader: Reader) -> Snapshot | None:
        if reader.record.documents < kept.LEAST_DOCUMENTS:
            return None
        if not (found := kept.read_kept(reader.record.name, KEPT_TYPES)):
            return None
        snapshot = Snapshot.from_kept(found)
        self._on_disk = snapshot.features
        return snapshot

    def _to_disk(self, reader: Reader) -> None:
        """Once their neighbours have been searched."""
        if (
            (snapshot := self._snapshot)
            and snapshot.features is not self._on_disk
            and "graph" in vars(snapshot.features)
        ):
            self._on_disk = snapshot.features
            if len(snapshot.documents) >= kept.LEAST_DOCUMENTS:
                kept.keep(reader.record.name, snapshot.to_keep())

    def _as_it_stands(self, reader: Reader) -> tuple[Snapshot, Labels]:
        with self._turn:
            snapshot = self.snapshot(reader, settings := last_run.settings(reader))
        return snapshot, with_hints(_labels(snapshot, snapshot.said), snapshot.features, settings)

    def _get(self, purpose: Purpose, reader: Reader, make: Callable[[], Any], since: float = 0) -> Any:
        def usable() -> Any:
            revision, began, value = self._kept.get(purpose, ("", 0, None))
            return value if revision == reader.record.revision and began > since else None

        with nullcontext() if usable() or purpose == "predictor" else self._turn:
            if not (value := usable()):
                began, value = time.monotonic(), make()
                self._kept[purpose] = reader.record.revision, began, value
            return value
