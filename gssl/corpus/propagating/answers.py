"""The answers that a stored corpus gives to someone who labels it, where those need more than the model alone."""

from gssl.corpus.propagating.memos import Memos
from gssl.labels.spelling import spellings
from gssl.model.results import Doubt, Point, Suggestion
from gssl.review.audit import audit
from gssl.review.find import likeliest_members
from gssl.store.access import Reader
from gssl.store.labels import confirmed
from gssl.store.search import labels_of_documents


def find(reader: Reader, memos: Memos, typed: str, top: int) -> list[Suggestion]:
    """Return the likeliest members of the class that was `typed`.

    They come with their stored predictions, so no model is learned.
    """
    lesson = memos.current_lesson(reader)
    labels = lesson.labels()
    label = spellings({typed: 1}, [*labels.named, *labels.parents.values()])[typed]
    places = likeliest_members(lesson.features, labels, label, top)
    texts = {lesson.ids[place]: lesson.features.texts[place] for place in places}
    stored = {row.id: (row.predicted, row.confidence) for row in labels_of_documents(reader, list(texts))}
    return [Suggestion(id, *stored.get(id, (None, None)), text) for id, text in texts.items()]


def doubts(reader: Reader, memos: Memos, top: int) -> list[Doubt]:
    """Return the `top` most doubtful labels, without those that the user has confirmed."""
    kept = confirmed(reader)
    found = audit(memos.current_model(reader).require_classes(), top + len(kept))
    return [doubt for doubt in found if doubt.id not in kept][: max(top, 0)]


def map_points(reader: Reader, memos: Memos, *, with_groups: bool) -> list[Point]:
    """Return the documents on the map, perhaps each with its group."""
    lesson = memos.current_lesson(reader)
    documents, positions = lesson.features.map
    groups = lesson.discovery(None).numbers[documents].tolist() if with_groups else [0] * len(documents)
    return [
        Point(lesson.ids[place], round(x, 4), round(y, 4), group or None, lesson.features.texts[place])
        for place, (x, y), group in zip(documents.tolist(), positions.tolist(), groups, strict=True)
    ]
