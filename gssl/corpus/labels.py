"""Setting and clearing the user's labels."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager

from scipy import sparse

from gssl.errors import NotFoundError, NotReadyError, some
from gssl.progress import note
from gssl.sources import check_classes
from gssl.store.access import Reader, Writer
from gssl.store.documents import read_texts
from gssl.store.labels import class_sizes, set_labels
from gssl.store.nodes import Nodes, all_nodes, find_nodes
from gssl.store.phrases import set_seeds
from gssl.text.phrases import count_phrases
from gssl.text.seeds import stored_words


def check_new_classes(reader: Reader, replaced: Iterable[str | None], new: Iterable[str | None]) -> None:
    """Refuse a new class that is one too many, or that is a stored one spelled another way."""
    if classes := set(filter(None, new)):
        staying = class_sizes(reader) - Counter(filter(None, replaced))
        if not classes.issubset(staying):
            check_classes(classes.union(staying))


def label_documents(reader: Reader, labels: Mapping[str, str | None]) -> None:
    found = find_documents(reader, list(labels), "No label was changed.")
    check_new_classes(reader, found.labels, labels.values())
    set_labels(reader, "documents", labels)


def label_words(
    reader: Reader, typed: Mapping[str, str | None], writing: Callable[[], AbstractContextManager[Writer]]
) -> int:
    """Only a phrase that comes or goes needs the lock, since it adds or deletes a node."""
    features, settings = all_nodes(reader, "features"), reader.record.settings

    def count(phrases: Sequence[str]) -> sparse.csr_array:
        return count_phrases(read_texts(reader, all_nodes(reader, "documents"))[0], settings, phrases)

    labels = stored_words(typed, settings, features.keys, count)
    places = features.places(labels)
    found = features.take(places[places >= 0])
    check_new_classes(reader, found.labels, labels.values())
    if len(found) == len(labels) and found.out_weights.all():
        set_labels(reader, "features", labels)
    else:
        with writing() as writer:
            writer.require_whole()
            writer.begin()
            set_seeds(writer, labels)
    return len(labels)


def check_truth(reader: Reader, truth: Mapping[str, str | None]) -> None:
    """Refuse true labels that would give a misleading score."""
    if reader.record.predictions == "none":
        raise NotReadyError(f"Corpus {reader.record.name!r} has no predictions to score. Run `gssl propagate` first.")
    check_new_classes(reader, [], truth.values())
    if unknown := len(truth) - len(find_nodes(reader, "documents", list(truth))):
        note(f"{unknown:,} of the {len(truth):,} ids with a true label are not in the corpus.")


def find_documents(reader: Reader, ids: list[str], consequence: str) -> Nodes:
    found = find_nodes(reader, "documents", ids)
    if unknown := [name for name, place in zip(ids, found.places(ids), strict=True) if place < 0]:
        raise NotFoundError(f"Corpus {reader.record.name!r} has no document with the id {some(unknown)}. {consequence}")
    return found
