"""Comparing a file's rows with the stored documents: which document each row is, and which labels are news."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from gssl.corpus.records.last_propagation import LastPropagation
from gssl.errors import some
from gssl.labels.copies import matched_ids
from gssl.labels.files import Document, FileLoad, Returned
from gssl.labels.history import Cell
from gssl.labels.label import Label, as_label
from gssl.progress import note
from gssl.sources.header import folded
from gssl.store.access import Reader, Writer
from gssl.store.batches import even_spans
from gssl.store.documents import digest, read_results
from gssl.store.history import entries_of
from gssl.store.labels import stored_labels
from gssl.store.ledger import Ledger
from gssl.store.model import REMOVED_IDS, read_part, write_part
from gssl.store.nodes import Nodes, find_nodes

_WHOLE_NUMBER = re.compile(r"([+-]?[0-9]+)(?:[.,]0+)?")


def file_key(location: str | None, label_column: str) -> str:
    """Return what the history keeps to know a file's label column again. It does not give the path away."""
    return f"{digest(json.dumps([location, folded(label_column)])) % 2**48:x}" if location else ""


def new_cells(
    reader: Reader,
    stored: Nodes,
    file: str,
    plain: Mapping[str, Label],
    returned: Mapping[str, Returned],
    marks: Collection[str] = (),
    *,
    is_whole: bool = False,
) -> dict[str, Cell]:
    """Return the labels that a file sets or clears, by id, and tell the user of the rows that do not count.

    `stored` holds those of its documents that the corpus has, and `file` is its `file_key`. `marks` stand for no label
    in it, and it `is_whole` if it is the corpus's only source.
    """
    documents = _documents(reader, stored, returned)
    listed = stored.take(i for i, id in enumerate(stored.keys) if id in returned and not returned[id].best_guess)
    for id, (prediction, confidence) in _predictions(reader, listed).items():
        documents[id] = documents[id]._replace(prediction=prediction, confidence=confidence)
    removed = _removed_ids(reader) if returned else set()
    for id in returned:
        if digest(id) in removed:
            documents[id] = documents.get(id, Document())._replace(was_removed=True)
    news = FileLoad(file, Ledger.read(reader).classes, documents, marks, is_whole).news(plain, returned)

    if news.guesses:
        note(f"Left out {news.guesses:,} of gssl's own guesses. To keep one, set its source to `given`.")
    if news.outdated:
        note(
            f"Kept newer labels for {len(news.outdated):,} of the rows, changed since the file was written or "
            f"last loaded: {some(news.outdated)}. To replace one, use `gssl label`."
        )
    if news.unclear:
        note(
            f"Left out {len(news.unclear):,} of the rows marked `predicted`, which differ from the corpus's "
            f"predictions and may be earlier ones: {some(news.unclear)}. If you changed them, set their "
            "source to `given`."
        )
    if cleared := [id for id, cell in news.cells.items() if not cell.label]:
        note(
            f"Cleared the labels that this file no longer has ({len(cleared):,}): {some(cleared)}. "
            "`gssl undo` restores them."
        )
    return news.cells


def stored_ids(
    reader: Reader, ids: Sequence[str], returned: Mapping[str, Returned], *, has_ids: bool
) -> dict[str, str]:
    """Return the stored document's id for each of a file's `ids` that stands for one under another.

    If the file `has_ids` of its own, 1001.0 stands for 1001 and the other way round. Otherwise they come from the
    texts, and copies of a text are told apart by what gssl wrote beside them.
    """
    if has_ids:
        return _other_spellings(reader, ids)
    return _matched_copies(reader, ids, returned) if returned else {}


def remember_removal(writer: Writer, ids: Iterable[str]) -> None:
    """Keep the ids' digests, so that a removed document's row in an older sheet is not taken for one of the user's."""
    digests = sorted(_removed_ids(writer).union(map(digest, ids)))
    write_part(writer, REMOVED_IDS, np.array(digests, "<i8").tobytes())


def _removed_ids(reader: Reader) -> set[int]:
    data = read_part(reader, REMOVED_IDS)
    return set(np.frombuffer(data, "<i8").tolist())


def _documents(reader: Reader, stored: Nodes, wanted: Collection[str]) -> dict[str, Document]:
    """Read what the corpus knows of the `stored` documents that are `wanted`, or that ever had a label."""
    if not len(stored):
        return {}
    first_new = LastPropagation.of(reader.record).next_document
    entries = entries_of(reader.rows, "documents", stored.keys)
    has_removed_classes = wanted and any(each.is_removed for each in Ledger.read(reader).classes)
    with_classes = stored_labels(reader, "documents") if has_removed_classes else {}
    documents = {}
    for id, number, label in zip(stored.keys, stored.ids.tolist(), stored.labels, strict=True):
        if label or id in entries or id in wanted:
            own = [entry for entry in entries.get(id, ()) if entry.node == number]
            was_propagated = number < first_new
            documents[id] = Document(label, own, was_propagated, has_classes=id in with_classes)
    return documents


def _predictions(reader: Reader, documents: Nodes) -> dict[str, tuple[Label, float | None]]:
    """Read their predictions and confidences, unless a merge or an interruption has changed what was propagated."""
    if LastPropagation.of(reader.record).was_merged or reader.record.predictions == "writing":
        return {}
    results = zip(documents.keys, read_results(reader, documents), strict=True)
    return {id: (as_label(predicted or None), confidence) for id, (_, predicted, confidence, *_) in results}


def _other_spellings(reader: Reader, ids: Sequence[str]) -> dict[str, str]:
    numbers = {id: match[1] for id in ids if (match := _WHOLE_NUMBER.fullmatch(id))}
    known = set(find_nodes(reader, "documents", list(numbers)).keys)
    others = {id: f"{id}.0" if id == number else number for id, number in numbers.items() if id not in known}
    free = set(find_nodes(reader, "documents", list(set(others.values()) - known)).keys)
    found = {}
    for id, other in others.items():
        if other in free:
            found[id] = other
            free.remove(other)
    return found


def _matched_copies(reader: Reader, ids: Sequence[str], returned: Mapping[str, Returned]) -> dict[str, str]:
    rows_by_text = defaultdict(list)
    for id in ids:
        rows_by_text[id.partition("-")[0]].append(id)
    firsts = list(rows_by_text)
    later = [id for span in even_spans(len(firsts)) for id in reader.value("documents.copies", keys=firsts[span])]
    copied = {id.partition("-")[0] for id in later} | {first for first, rows in rows_by_text.items() if len(rows) > 1}
    stored = find_nodes(reader, "documents", [*copied, *later])
    stored = stored.sorted_by(stored.ids.tolist())

    documents = _documents(reader, stored, set(stored.keys))
    copies = defaultdict[str, dict[str, Document]](dict)
    for id in stored.keys:
        copies[id.partition("-")[0]][id] = documents[id]
    classes = Ledger.read(reader).classes
    found: dict[str, str] = {}
    for first in copied:
        rows = rows_by_text[first]
        new = [id for id in rows if id not in copies[first]][: max(0, len(rows) - len(copies[first]))]
        candidates = copies[first] | dict.fromkeys(new, Document())
        found |= dict(zip(rows, matched_ids(list(map(returned.get, rows)), candidates, classes), strict=True))
    return found
