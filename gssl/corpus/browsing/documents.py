"""Searching a corpus's documents, and reading them in pages or one by one."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from gssl.corpus.tables.sheet import columns_of, other_column
from gssl.store import search
from gssl.store.access import Reader
from gssl.store.documents import read_cells
from gssl.store.labels import confirm
from gssl.store.nodes import find_nodes
from gssl.store.search import DocumentLabels, Filter, Order, Source, labels_of_documents
from gssl.text import Analyzer
from gssl.text.analyzer import UNSPACED

# With the store's own, since the fronts reach Neo4j only through a corpus.
__all__ = [
    "Filter",
    "Order",
    "Source",
    "DocumentLabels",
    "commonest_cells",
    "confirm",
    "document",
    "page",
    "labels_of_documents",
    "with_cells",
    "with_search",
]

_SEARCH_PART = re.compile(r'["“„]([^"“”„]*)(?:["“”]|$)|([^\s"“”„]+)')  # quoted, or bare


def with_search(reader: Reader, wanted: Filter, typed: str) -> Filter:
    """Add a search to the filter. Every part of it must match: a word through the graph, and the rest as text."""
    analyzer = Analyzer(reader.record.settings)
    parts = _SEARCH_PART.findall(typed)
    lemmas = {bare: analyzer.lemmas(bare) for _, bare in parts if bare}
    candidates = {word for bare, found in lemmas.items() for word in [bare.lower(), *found]}
    stored = find_nodes(reader, "features", list(candidates))
    uses = {word: count for word, count in zip(stored.keys, stored.in_weights.tolist(), strict=True) if count}

    words = list(wanted.words)
    pieces = [quoted for quoted, _ in parts if quoted.strip()]
    for bare, found in lemmas.items():
        # A single word may be stored as it was typed or as its lemma. Of several, each must occur.
        forms = [(bare.lower(), *found)] if len(found) == 1 else [(word,) for word in found]
        if forms and all(uses.keys() & each for each in forms) and not UNSPACED.search(bare):
            words += [tuple(uses.keys() & each) for each in forms]
        else:
            pieces.append(bare)
    if typed and not pieces and not lemmas:
        pieces = [typed]
    words.sort(key=lambda forms: sum(uses.get(word, 0) for word in forms))
    return replace(wanted, text=typed, words=tuple(words), pieces=tuple(pieces))


def with_cells(reader: Reader, wanted: Filter, columns: Sequence[str], values: Sequence[str]) -> Filter:
    """Add to the filter that each of these other `columns` of the user's has its value."""
    places = [other_column(reader, name) for name in columns]
    return replace(wanted, cells=tuple(zip(places, values, strict=True)))


def commonest_cells(reader: Reader, column: str, top: int) -> list[tuple[str, int]]:
    """Return the `top` commonest values of one of the user's other columns, each with its number of documents."""
    return search.commonest_cells(reader, other_column(reader, column), top)


def page(reader: Reader, wanted: Filter, order: Order, after: str | None, limit: int, length: int) -> dict[str, Any]:
    """Return up to `limit` documents as `items`, with their texts cut to `length`.

    `next` is the following page's `after`, if there is one. Only the first page has the `total`.
    """
    rows = search.page_of_documents(reader, wanted, order, after, limit + 1, length)
    has_more = len(rows) > limit
    rows = rows[:limit]
    total = None
    if not after:
        total = search.count_documents(reader, wanted) if has_more else len(rows)
    return {
        "items": rows,
        "next": rows[-1].place if has_more else None,
        "total": total,
        "revision": reader.record.revision,
        "predictions": reader.record.predictions,
    }


def document(reader: Reader, id: str) -> dict[str, Any]:
    """Return one document with its whole text, its label, and its `cells` in the user's other columns."""
    row = search.one_document(reader, id)
    others = columns_of(reader).others
    texts = next(read_cells(reader, find_nodes(reader, "documents", [id]))).texts if others else []
    cells = [{"column": others[place], "value": text} for place, text in enumerate(texts) if text and place in others]
    return row._asdict() | {"cells": cells}
