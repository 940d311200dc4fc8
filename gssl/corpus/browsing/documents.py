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
from gssl.store.ledger import Ledger
from gssl.store.nodes import find_nodes
from gssl.store.search import DocumentLabels, Filter, Order, Source, labels_of_documents, some_documents
from gssl.text import Analyzer
from gssl.text.analyzer import UNSPACED
from gssl.text.forms import WordForms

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
    "some_documents",
    "with_cells",
    "with_search",
    "with_subthemes",
]

_SEARCH_PART = re.compile(r'["“„]([^"“”„]*)(?:["“”]|$)|([^\s"“”„]+)')  # quoted, or bare


def with_search(reader: Reader, wanted: Filter, typed: str) -> Filter:
    """Add a search to the filter. Every part of it must match: a word in any form, and the rest as text."""
    parts = _SEARCH_PART.findall(typed)
    pieces = [quoted for quoted, _ in parts if quoted.strip()]
    unquoted = list(dict.fromkeys(bare for _, bare in parts if bare))
    words = []
    for bare in unquoted:
        found = _stored_forms(reader, bare)
        if found and all(found) and not UNSPACED.search(bare):
            words += found
        else:
            pieces.append(bare)
    if typed and not pieces and not unquoted:
        pieces = [typed]
    rarest_first = sorted(words, key=lambda uses: sum(uses.values()))
    return replace(wanted, text=typed, words=(*wanted.words, *map(tuple, rarest_first)), pieces=tuple(pieces))


def _stored_forms(reader: Reader, bare: str) -> list[dict[str, int]]:
    """Return, for each word in a part of a search, its forms in the corpus with their numbers of uses."""
    settings = reader.record.settings
    lemmas = Analyzer(settings).lemmas(bare)
    # A single word may also be stored as it was typed: the lemma of a lemma may be another word.
    as_typed = [bare.lower()] if len(lemmas) == 1 else []
    found = []
    for lemma in lemmas:
        forms = WordForms(lemma, settings.language)
        uses = search.used_words(reader, [*as_typed, *forms.irregular], [forms.prefix] if forms.prefix else [])
        found.append({word: count for word, count in uses.items() if word in forms or word in as_typed})
    return found


def with_cells(reader: Reader, wanted: Filter, columns: Sequence[str], values: Sequence[str]) -> Filter:
    """Add to the filter that each of these other `columns` of the user's has its value."""
    places = [other_column(reader, name) for name in columns]
    return replace(wanted, cells=tuple(zip(places, values, strict=True)))


def with_subthemes(reader: Reader, wanted: Filter) -> Filter:
    """Let the documents pass that have a sub-theme of the filter's label."""
    parents = Ledger.read(reader).classes.parents
    return replace(wanted, subthemes=tuple(name for name, theme in parents.items() if theme == wanted.label))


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
