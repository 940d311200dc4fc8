"""What a Corpus keeps in memory between calls, so that a change of labels alone costs little."""

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from threading import Lock
from typing import Any, Literal

from gssl.corpus import last_run
from gssl.corpus.snapshot import Snapshot, read_snapshot
from gssl.corpus.staleness import learned_from
from gssl.methods.base import Labels
from gssl.model.discover import discover
from gssl.model.find import likeliest_members
from gssl.model.model import Model
from gssl.model.predictor import Predictor
from gssl.model.results import Group
from gssl.model.settings import LearningSettings
from gssl.store.access import Reader
from gssl.text.class_names import spellings
from gssl.text.seeds import held

Purpose = Literal["current", "stored", "predictor"]


def folded_labels(
    given: Sequence[str | None], seeds: Mapping[str, str | None], words: Sequence[str], classes: Sequence[str] = ()
) -> Labels:
    """Labels typed in Browser may spell a class in other ways than it is stored."""
    spelled: dict[Any, str] = spellings(Counter(filter(None, [*given, *seeds.values()])), classes)
    return Labels.of(list(map(spelled.get, given)), {word: spelled.get(label) for word, label in seeds.items()}, words)


def _labels(snapshot: Snapshot, given: Sequence[str | None], seeds: Mapping[str, Any]) -> Labels:
    features, words = snapshot.features, snapshot.features.blocks.words
    seeds = {seed: seeds[seed] for seed in held(seeds, words, features.phrase_counts)}
    return replace(folded_labels(given, seeds, words, snapshot.classes), check=snapshot.check)


class Cache:
    """The last snapshot with its features, and one model or predictor for each purpose."""

    def __init__(self) -> None:
        self._snapshot: Snapshot | None = None
        self._kept: dict[Purpose, tuple[str, float, Any]] = {}  # the corpus's revision, when its read began, and it
        self._turn = Lock()  # so that many callers at once read and learn once

    def snapshot(self, reader: Reader, settings: LearningSettings) -> Snapshot:
        self._snapshot = snapshot = read_snapshot(reader, settings, self._snapshot)
        return snapshot

    def learn(
        self, snapshot: Snapshot, settings: LearningSettings, given: Sequence[str | None], seeds: Mapping[str, Any]
    ) -> Model:
        """A kept model, if one had the same input."""
        features, labels = snapshot.features, _labels(snapshot, given, seeds)
        for _, _, kept in list(self._kept.values()):
            if isinstance(kept, Model) and (kept.features, kept.labels, kept.settings) == (features, labels, settings):
                return kept
        return Model.learn(features, labels, settings, snapshot.documents.keys)

    def current(self, reader: Reader) -> Model:
        """From the labels as they stand. They change within a revision, so only a read that begins later counts."""

        def learn() -> Model:
            snapshot = self.snapshot(reader, settings := last_run.settings(reader))
            return self.learn(snapshot, settings, snapshot.documents.labels, snapshot.seed_words)

        return self._get("current", reader, learn, since=time.monotonic())

    def likeliest(self, reader: Reader, typed: str, top: int) -> tuple[str, list[tuple[str, str]]]:
        """The class as it is stored, and the ids and texts of its likeliest members. Nothing else is learned."""
        snapshot, labels = self._as_it_stands(reader)
        label = spellings({typed: 1}, labels.named)[typed]
        found = likeliest_members(snapshot.features, labels, label, top)
        return label, [(snapshot.documents.keys[i], snapshot.features.texts[i]) for i in found]

    def groups(self, reader: Reader, top: int | None) -> list[Group]:
        snapshot, labels = self._as_it_stands(reader)
        return discover(snapshot.features, labels, snapshot.documents.keys, top)

    def stored(self, reader: Reader) -> Model:
        """The model behind the stored predictions, learned again from their labels if need be."""

        def learn() -> Model:
            snapshot = self.snapshot(reader, settings := last_run.settings(reader))
            given, seeds = learned_from(reader)
            return self.learn(snapshot, settings, list(map(given.get, snapshot.documents.keys)), seeds)

        return self.current(reader) if reader.record.predictions == "none" else self._get("stored", reader, learn)

    def predictor(self, reader: Reader) -> Predictor:
        return self._get("predictor", reader, lambda: last_run.predictor(reader))

    def keep_stored(self, reader: Reader, model: Model) -> None:
        self._kept["stored"] = reader.record.revision, time.monotonic(), model

    def _as_it_stands(self, reader: Reader) -> tuple[Snapshot, Labels]:
        with self._turn:
            snapshot = self.snapshot(reader, last_run.settings(reader))
        return snapshot, _labels(snapshot, snapshot.documents.labels, snapshot.seed_words)

    def _get(self, purpose: Purpose, reader: Reader, make: Callable[[], Any], since: float = 0) -> Any:
        def usable() -> Any:
            revision, began, value = self._kept.get(purpose, ("", 0, None))
            return value if revision == reader.record.revision and began > since else None

        with nullcontext() if usable() or purpose == "predictor" else self._turn:
            if not (value := usable()):
                began, value = time.monotonic(), make()
                self._kept[purpose] = reader.record.revision, began, value
            return value
