"""The user's table in the corpus: its other columns stored with the documents, and all of it back with the labels."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, TextIO

from gssl.errors import NotFoundError, some
from gssl.labels.label import as_label
from gssl.model.predictions import source_of_prediction
from gssl.sources import Columns, Documents
from gssl.sources.cells import EMPTY, spelled, typed
from gssl.sources.columns import ColumnLayout, LabelPlaces, Place, find_all
from gssl.sources.header import folded
from gssl.sources.identity import is_text_id
from gssl.sources.months import months_or_values
from gssl.sources.sheet import Result, Sheet
from gssl.sources.tag_cells import USUAL_SEPARATOR, TagStyle
from gssl.store.access import Reader
from gssl.store.documents import Cells, read_cells, read_results, read_texts
from gssl.store.ledger import Ledger
from gssl.store.nodes import Nodes, all_nodes, find_nodes

Out = str | Path | TextIO | None


def columns_of(reader: Reader) -> Columns:
    """Return the columns that the corpus remembers."""
    return Columns.from_json(reader.record.columns)


class CellPlan:
    """Where a source's columns go among the corpus's. What a document holds anyway is not stored again."""

    def __init__(self, source: Documents, stored_names: Sequence[str]) -> None:
        layout = source.sheet.layout
        self._rows = source.sheet.rows
        only_text = layout.texts[0] if len(layout.texts) == 1 else None
        self._held = {
            place.at for place in (*layout.labels.all, only_text, layout.embedding) if place and not place.path
        }
        self._labels = source.labels
        # Columns of names also show the order of a row's tags, which the document does not hold.
        self._ordered = {place.at for place in layout.labels.labels if source.sheet.tag_layout.shape == "names"}
        self._id = layout.id.at if layout.id and not layout.id.path else None
        self.names = list(stored_names)
        self._places = []  # of each column in the source, and among the corpus's
        known = {key: place for place, key in enumerate(_keys(stored_names))}
        roles = set(
            map(
                folded,
                [
                    *source.columns.texts,
                    source.columns.id or "",
                    *source.columns.label_names,
                    source.columns.embedding or "",
                ],
            )
        )
        for index, (name, key) in enumerate(zip(source.sheet.names, _keys(source.sheet.names), strict=True)):
            # A later file may have its texts under the usual name. That is no further column.
            if key not in known and (key[0] in roles or index not in {*self._held, self._id}):
                known[key] = len(self.names)
                self.names.append(name)
            if key in known:
                self._places.append((index, known[key]))

    def changed(self, stored: Iterable[Cells | None]) -> Iterator[tuple[int, Cells]]:
        """Yield each row whose cells differ from the `stored` ones, with its new cells.

        Cells in columns that the corpus has and the file lacks are kept.
        """
        for row, (cells, before) in enumerate(zip(self._rows, stored, strict=True)):
            before = before or Cells("", [])
            held = self._held - self._ordered if len(self._labels[row]) > 1 else self._held
            if (after := self._merged(cells, before, held)) != before:
                yield row, after

    def _merged(self, cells: Sequence[Any], before: Cells, held: set[int]) -> Cells:
        lacking = len(self.names) - len(before.texts)
        types = [*before.types, *EMPTY * lacking]
        texts = [*before.texts, *[""] * lacking]
        for index, place in self._places:
            cell = cells[index] if index < len(cells) and index not in held else None
            letter, text = spelled(cell)
            if text != texts[place] or letter != "s":  # a CSV file knows no types, so it changes none
                is_own_id = index == self._id and letter == "s"
                types[place], texts[place] = (EMPTY, "") if is_own_id else (letter, text)
        filled = "".join(types).rstrip(EMPTY)
        return Cells(filled, texts[: len(filled)])


def _keys(names: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Several columns may have one name."""
    seen: Counter[str] = Counter()
    for name in map(folded, names):
        seen[name] += 1
        yield name, seen[name]


def groups_by(reader: Reader, name: str, ids: Sequence[str]) -> list[str]:
    """Return those documents' values in the user's column `name`, or their months if it holds dates."""
    place = other_column(reader, name)
    documents = find_nodes(reader, "documents", ids)
    cells = ("".join(cells.texts[place : place + 1]) for cells in read_cells(reader, documents))
    by_id = dict(zip(documents.keys, cells, strict=True))
    return months_or_values(name, [by_id.get(id, "") for id in ids])


def other_column(reader: Reader, name: str) -> int:
    """Return the place of one of the user's other columns among a document's cells."""
    others = columns_of(reader).others
    if not (found := [place for place, own in others.items() if folded(own) == folded(name)]):
        raise NotFoundError(
            f"The corpus has no column {name!r} beside its texts. It has: {some(others.values(), 20) or 'none'}."
        )
    return found[0]


def write_source(reader: Reader, source: Documents, out: Out) -> None:
    """Write a source back in its own rows and columns, with the labels that the corpus has for them."""
    stored = find_nodes(reader, "documents", source.ids)
    by_id = dict(zip(stored.keys, results_of(reader, stored), strict=True))
    results = (by_id.get(name, Result((), None, "none", ())) for name in source.ids)
    source.sheet.write(results, out, tag_style(reader), Ledger.read(reader).classes.frame)


def write_corpus(reader: Reader, out: Out) -> None:
    """Write all documents with their labels, in the order of their arrival and under all of the user's columns."""
    columns = columns_of(reader)
    documents = all_nodes(reader, "documents")
    names = list(columns.names)

    def place(name: str) -> Place:
        if not find_all(name, names):
            names.append(name)
        return find_all(name, names)[0]

    has_ids = columns.id or not all(map(is_text_id, documents.keys))
    id = place(columns.id or ("id" if not find_all("id", names) else "gssl_id")) if has_ids else None
    texts = [found for name in columns.texts or ["text"] if place(name) for found in find_all(name, names)]
    label_names = filter(None, [columns.label, *columns.further_labels])
    label_places = [found for name in label_names if place(name) for found in find_all(name, names)]
    labels = LabelPlaces(list(dict.fromkeys(label_places)), place(columns.parent) if columns.parent else None)
    labels = labels.changed(lambda each: each._replace(is_in_list=bool(each.path) and columns.label_type == "j"))
    layout = ColumnLayout(texts, id, labels, {})

    results = list(results_of(reader, documents))
    tags = tag_style(reader)
    earlier = [
        (each.until, [place(name).at if name else None for name in (each.text, each.id, each.label)])
        for each in columns.earlier
    ]

    def rows() -> Iterator[list[Any]]:
        stored = documents.keys, documents.ids.tolist(), read_texts(reader, documents)[0], read_cells(reader, documents)
        for name, number, text, cells, result in zip(*stored, results, strict=True):
            row = [
                typed(letter, cell) for letter, cell, _ in zip_longest(cells.types, cells.texts, names, fillvalue=EMPTY)
            ]
            if id and row[id.at] is None:
                row[id.at] = name
            if all(row[place.at] is None for place in texts):
                row[texts[0].at] = text
            # What a document holds anyway is not stored again, so it is put back where its own file had it.
            if places := next((places for until, places in earlier if number < until), None):
                label = (tags or TagStyle()).cell(result.label) if result.source == "given" else None
                for at, value in zip(places, [text, None if is_text_id(name) else name, label], strict=True):
                    if at is not None and row[at] is None:
                        row[at] = value
            yield row

    Sheet(names, rows(), layout, columns.tag_layout, columns).write(
        results, out, tags, Ledger.read(reader).classes.frame
    )


def tag_style(reader: Reader) -> TagStyle | None:
    """Return how the corpus joins its tags in a cell, or None if it has single labels."""
    ledger = Ledger.read(reader)
    separator = separator_of(columns_of(reader), ledger)
    return TagStyle(separator, set(ledger.classes.names)) if separator else None


def separator_of(columns: Columns, ledger: Ledger) -> str | None:
    """Return what joins the tags in a cell, or None if the corpus has single labels."""
    return (columns.label_separator or USUAL_SEPARATOR) if ledger.tags else None


def results_of(reader: Reader, documents: Nodes) -> Iterator[Result]:
    """Yield what the sheet says of each of these documents."""
    for given, predicted, confidence, guess, guess_confidence, as_asked in read_results(reader, documents):
        if label := as_label(given):
            yield Result(label, 1.0, "given", label)
        elif label := as_label(predicted or None):
            yield Result(label, confidence, source_of_prediction(as_asked), label)
        else:
            yield Result((), guess_confidence, "none", as_label(guess))
