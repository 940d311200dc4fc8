"""Learning from a corpus's labels, and writing the predictions to its graph."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from scipy import sparse

from gssl.corpus.background import in_background
from gssl.corpus.labelling.classes import declare, move
from gssl.corpus.labelling.labels import allow_tags, check_new_classes, holding, relabel, stored_seeds
from gssl.corpus.labelling.sampling import check_part
from gssl.corpus.loading import upkeep
from gssl.corpus.nodes import sink
from gssl.corpus.propagating import stored_model
from gssl.corpus.propagating.memos import Memos, labels_now
from gssl.corpus.propagating.snapshot import Compare, Snapshot
from gssl.corpus.records.last_propagation import LastPropagation
from gssl.corpus.records.user_labels import UserLabels
from gssl.errors import QuotaError
from gssl.labels.classes import FROM_FILE
from gssl.labels.frame import CodeFrame
from gssl.model.model import Model
from gssl.model.names import idle_advice
from gssl.model.results import Summary
from gssl.model.settings import LearningSettings
from gssl.model.unlike import described
from gssl.progress import note
from gssl.sources import LabelRows
from gssl.sources.classes import NamedClass, in_frame, read_classes, read_parents
from gssl.store.access import Reader, Writer
from gssl.store.change import Change, Labels
from gssl.store.history import Author
from gssl.store.labels import set_predictions
from gssl.store.ledger import Ledger
from gssl.store.model import COLUMN_VECTORS, REMOVED_IDS, delete_model, write_part
from gssl.store.neighbours import write_neighbours
from gssl.store.nodes import Nodes, all_nodes
from gssl.store.picture import draw_classes

# The keywords of a propagation, beside its seed words.
SETTINGS = {each.name for each in fields(LearningSettings)} - {"embeds_by_column"}
SETTINGS |= {"reset_options", "classes", "parents", "store_neighbours"}


@dataclass(frozen=True)
class PropagationRequest:
    """All that the user asks of one propagation."""

    settings: LearningSettings
    named: set[str]  # of the settings; the others stay as they were
    seeds: LabelRows  # as they were typed
    classes: Sequence[NamedClass] | None  # in place of those that were named before
    parents: Mapping[str, str | None]
    store_neighbours: bool | None  # None leaves that as it was
    author: Author

    @classmethod
    def of(
        cls,
        seeds: LabelRows,
        author: Author,
        reset_options: bool = False,
        classes: Any = None,
        parents: Any = None,
        store_neighbours: bool | None = None,
        **settings: Any,
    ) -> "PropagationRequest":
        """Check the user's keywords, and read any file of `classes`. With `reset_options`, no earlier setting stays."""
        named = SETTINGS if reset_options else set(settings)
        if reset_options:
            store_neighbours = bool(store_neighbours)
        described = None if classes is None else read_classes(classes)
        return cls(
            LearningSettings(**settings), named, seeds, described, read_parents(parents or {}), store_neighbours, author
        )

    def in_frame(self, frame: CodeFrame) -> CodeFrame:
        """Return the corpus's `frame` with the classes that this request names."""
        return in_frame(self.classes, frame)[1] if self.classes else frame


def propagate(writer: Writer, memos: Memos, request: PropagationRequest, *, or_discover: bool = False) -> Summary:
    """Learn from the stored labels and the request's seed words, and store a prediction for every document and word.

    A corpus without a class is refused, or with `or_discover` gets a summary of the groups that its documents form.
    """
    writer.require_whole()
    _name_classes(writer, request)
    settings = stored_model.continued_settings(writer, request.settings, request.named)
    snapshot = _counted_snapshot(writer, memos, settings)

    # The request's seed words count at once, but are stored only when the learning has succeeded.
    features = snapshot.features
    seeds = stored_seeds(request.seeds.labels, features.settings, features.blocks.words, features.phrase_counts)
    classes = Ledger.read(writer).classes
    new_seeds = {word: classes.label_now(label, request.seeds.naming) for word, label in seeds.items()}
    user_labels = labels_now(writer, snapshot)
    seed_labels = {**user_labels.words, **new_seeds}
    user_labels = replace(user_labels, words=seed_labels, parents=classes.parents)
    if user_labels.tags:
        allow_tags(writer)

    lesson = memos.lesson(writer, snapshot, user_labels, settings)
    model = lesson.model()
    if not model.has_classes and writer.record.predictions != "none":
        _withdraw(writer, model, snapshot.documents)
    if not model.has_classes and or_discover:
        _store_parts(writer, stored_model.own_vectors(model))
        writer.mark(propagation=stored_model.as_record(writer, model).to_json())
        _keep_neighbours(writer, snapshot, request.store_neighbours)
        return replace(model.summary(), groups=lesson.discovery(None).groups)

    summary = _store(writer, model.require_classes(), snapshot, request, seeds, user_labels)
    memos.features.save(writer.record.name)
    return summary


def _keep_neighbours(writer: Writer, snapshot: Snapshot, asked: bool | None) -> None:
    """Make the `similar_to` relationships those of today's features, or delete them, as `asked` or as before."""
    documents = snapshot.documents
    is_wanted = writer.record.stores_neighbours if asked is None else asked
    if not (is_wanted or writer.record.stores_neighbours):
        return
    nothing = sparse.csr_array((len(documents), len(documents)))
    try:
        writer.mark(stores_neighbours=True)
        write_neighbours(writer, documents, snapshot.features.neighbours if is_wanted else nothing)
    except QuotaError as error:
        write_neighbours(writer, documents, nothing)
        note(str(error.saying(f"The {snapshot.features.neighbours.nnz:,} neighbours do not fit, so none is stored.")))
        is_wanted = False
    writer.mark(stores_neighbours=is_wanted)


def _name_classes(writer: Writer, request: PropagationRequest) -> None:
    """Store the request's classes and parents."""
    parents = dict(request.parents)
    if request.classes is not None:
        described, frame = in_frame(request.classes, Ledger.read(writer).classes.frame)
        declare(Change(writer, request.author, naming=FROM_FILE), described, replacing=True)
        names = set(map(frame.name_now, described))
        parents = {name: theme for name, theme in frame.parents.items() if name in names} | parents
    if parents:
        move(Change(writer, request.author, naming=FROM_FILE), parents)


def _counted_snapshot(writer: Writer, memos: Memos, settings: LearningSettings) -> Snapshot:
    """Read the corpus, after counting its words again if the stored counts are not those of its texts."""
    if upkeep.has_older_words(writer):
        note("Another release counted this corpus's words, so they are counted again. Its labels stay.")
        upkeep.rebuild(writer, {})
    snapshot = memos.features.snapshot(writer, settings, Compare.WEIGHTS)
    if not snapshot.edited_by_hand:
        return snapshot
    note("Documents were edited or deleted in Neo4j, so their words are counted again.")
    upkeep.rebuild(writer, {})
    return memos.features.snapshot(writer, settings, Compare.WEIGHTS)


def _store(
    writer: Writer,
    model: Model,
    snapshot: Snapshot,
    request: PropagationRequest,
    seeds: Labels,
    user_labels: UserLabels,
) -> Summary:
    """Store the seed words in `seeds`, the predictions, and the model for new texts, and return the summary.

    Every document and word is written, so no old prediction is left. If the corpus was read from the user's own nodes,
    those get their labels last.
    """
    documents = snapshot.documents
    # The model for new texts is fitted while the server writes.
    parts = in_background(lambda: stored_model.as_parts(model, user_labels.words))
    had_predictions = writer.record.predictions in ("current", "outdated")
    compared = _predicted_twice(writer, model, documents)
    as_asked = [is_so or None for is_so in model.is_as_asked.tolist()]
    rows = [
        (*row, *model.best_guess(i), model.tag_confidences(i), as_asked[i], compared[i])
        for i, row in enumerate(model.documents.rows())
    ]
    change = Change(writer, request.author.of_file(request.seeds.file), naming=request.seeds.naming)
    check_new_classes(change, seeds.values())
    if model.idle_classes:
        note(idle_advice(model.idle_classes))
    _note_unlike(writer, model, documents)

    writer.begin(predictions="writing")
    relabel(change, "features", seeds, holding(writer))
    changed = set_predictions(writer, documents.handles, rows)
    # A seed phrase is a node of its own, so the seeds may have added or deleted some.
    words = all_nodes(writer, "features") if seeds or snapshot.words is None else snapshot.words
    by_word = dict(zip(model.features.blocks.words, model.word_decision.rows(), strict=True))
    set_predictions(writer, words.handles, [by_word.get(word, (None, None)) for word in words.keys])

    _delete_model(writer)
    summary = replace(model.summary(), changed=changed if had_predictions else None)
    draw_classes(writer, [(row.label, row.given + row.predicted, row.words) for row in summary.classes])
    _store_parts(writer, parts.result())
    _keep_neighbours(writer, snapshot, request.store_neighbours)
    writer.mark(predictions="current", propagation=stored_model.as_record(writer, model).to_json())
    sink.write_labels(writer)
    return summary


def _note_unlike(reader: Reader, model: Model, documents: Nodes) -> None:
    """Tell of the documents that are unlike the checked ones, or without a check, unlike the last propagation's."""
    if model.checked:
        unlike = model.unlike
    else:
        was_there = documents.ids < LastPropagation.of(reader.record).next_document
        unlike = described(model.compared(~was_there, was_there), model.features.settings) if was_there.any() else None
    if unlike:
        note(unlike.sentence(are_withheld=bool(model.checked) and model.settings.has_cutoff))


def _withdraw(writer: Writer, model: Model, documents: Nodes) -> None:
    """Delete all predictions and the stored model, since no label is left to learn from."""
    words = all_nodes(writer, "features")
    writer.begin(predictions="writing")
    set_predictions(writer, documents.handles, [(None,) * 7] * len(documents))
    set_predictions(writer, words.handles, [(None,) * 2] * len(words))
    _delete_model(writer)
    draw_classes(writer, [])
    writer.mark(predictions="none", propagation=stored_model.as_record(writer, model).to_json())
    sink.write_labels(writer)


def _predicted_twice(reader: Reader, model: Model, documents: Nodes) -> list[bool]:
    """Say for each document whether it lacks a given label now, and was there without one at the last propagation."""
    was_there = documents.ids < LastPropagation.of(reader.record).next_document
    given_then = UserLabels.last_learned(reader).documents
    candidates = zip(documents.keys, (was_there & ~model.labels.observed).tolist(), strict=True)
    return [is_candidate and id not in given_then for id, is_candidate in candidates]


def _store_parts(writer: Writer, parts: Mapping[str, bytes]) -> None:
    for name, data in parts.items():
        write_part(writer, name, data)


def _delete_model(writer: Writer) -> None:
    delete_model(writer, kept=[REMOVED_IDS, COLUMN_VECTORS, check_part(writer.record)])
