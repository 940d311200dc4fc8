"""Three answers about a corpus: what to label next, why a document has its label, and which labels look wrong."""

from dataclasses import dataclass, replace

import numpy as np

from gssl.corpus import propagation
from gssl.corpus.propagation import Method
from gssl.corpus.results import Doubt, Example, Explanation, Suggestion
from gssl.corpus.snapshot import Snapshot
from gssl.errors import InputError, NotFoundError
from gssl.learn import audit, default, suggest
from gssl.learn.model import Learned
from gssl.store.access import Reader


@dataclass(frozen=True)
class Lesson:
    """What a method learned from a snapshot and some labels."""

    snapshot: Snapshot
    method: Method
    labels: list[str | None]
    seed_words: dict[str, str | None]
    learned: Learned


def with_last_vectors(reader: Reader, snapshot: Snapshot) -> Snapshot:
    method = Method.last_used(reader)
    if method.model:
        return snapshot.with_vectors(method.vectors_of(snapshot.evidence.texts))
    return snapshot.with_vectors(propagation.last_own_vectors(reader, snapshot.documents.keys))


def lesson(
    snapshot: Snapshot,
    method: Method,
    labels: list[str | None],
    seed_words: dict[str, str | None],
    earlier: list[Lesson | None],
) -> Lesson:
    """Learn, unless one of the `earlier` lessons had the same input."""
    for kept in filter(None, earlier):
        same_labels = (kept.method, kept.labels, kept.seed_words) == (method, labels, seed_words)
        if same_labels and kept.snapshot.evidence is snapshot.evidence:
            return replace(kept, snapshot=snapshot)
    return Lesson(snapshot, method, labels, seed_words, method.learn(snapshot.evidence, labels, seed_words))


def can_learn(snapshot: Snapshot) -> bool:
    used_seeds = map(snapshot.seed_words.get, snapshot.evidence.blocks.words)
    return len({*snapshot.documents.labels, *used_seeds} - {None}) > 1


def suggestions(snapshot: Snapshot, learned: Learned | None, top: int) -> list[Suggestion]:
    labelled = np.array([label is not None for label in snapshot.documents.labels], bool)
    found = []
    for i in suggest.suggest(snapshot.evidence, learned, labelled, top):
        label = learned.labels[i] if learned else None
        confidence = round(float(learned.confidence[i]), 4) if learned and label is not None else None
        found.append(Suggestion(snapshot.documents.keys[i], label, confidence, snapshot.evidence.texts[i]))
    return found


def doubts(lesson: Lesson, top: int) -> list[Doubt]:
    names, evidence, classes = lesson.snapshot.documents.keys, lesson.snapshot.evidence, lesson.learned.classes
    return [
        Doubt(
            names[i],
            classes[lesson.learned.known.documents[i]],
            classes[d.suggested],
            round(d.score, 4),
            evidence.texts[i],
        )
        for d in audit.audit(evidence, lesson.learned, top)
        for i in [d.document]
    ]


def explanation(lesson: Lesson, name: str, top: int) -> Explanation:
    names, learned, texts = lesson.snapshot.documents.keys, lesson.learned, lesson.snapshot.evidence.texts
    if name not in names:
        raise NotFoundError(f"The corpus has no document with the id {name!r}.")
    i = names.index(name)
    if not learned.confidence[i]:
        raise InputError(
            f"Document {name!r} has no label to explain: no chain of shared words leads from it to a labelled one."
        )
    why = default.explain(learned.evidence, learned.known, learned.scores, i, top)
    return Explanation(
        id=name,
        text=texts[i],
        given=lesson.labels[i],
        label=learned.classes[why.winner],
        confidence=round(float(learned.scores.documents[i, why.winner]), 4),
        runner_up=learned.classes[why.runner_up],
        runner_up_confidence=round(float(learned.scores.documents[i, why.runner_up]), 4),
        words=why.words,
        against=why.against,
        documents=[
            Example(names[j], learned.classes[learned.known.documents[j]], w, texts[j]) for j, w in why.documents
        ],
    )
