"""Looking at a stored corpus without learning: pages of documents, words, and the query library.

None of these waits for a propagation that is writing its predictions.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from gssl.corpus import table
from gssl.corpus.api import Corpus
from gssl.corpus.propagated import LastPropagation
from gssl.corpus.staleness import changed_labels
from gssl.corpus.table import Out, columns_of, other_column
from gssl.errors import NotFoundError
from gssl.graph import END, START
from gssl.model.predictions import Prediction
from gssl.model.results import Word
from gssl.model.typical import typical_words
from gssl.sources import tables
from gssl.store import search
from gssl.store.access import Reader, was_interrupted
from gssl.store.attachments import attachments
from gssl.store.documents import read_cells, read_texts
from gssl.store.labels import confirm, labelled_rows
from gssl.store.ledger import Ledger
from gssl.store.library import Parameter, Query, queries, stored_word
from gssl.store.nodes import all_nodes, find_nodes
from gssl.store.picture import mark_opened
from gssl.store.record import CorpusRecord, read_record
from gssl.store.search import Filter, Order, Source, Standing, Tally, count_documents, one_document, page_of_documents
from gssl.text import Analyzer, stop_words
from gssl.text.analyzer import UNSPACED
from gssl.text.phrases import count_phrases, spell_phrase

# The store's, for the fronts.
__all__ = [
    "Filter",
    "LastPropagation",
    "Order",
    "Parameter",
    "Query",
    "Source",
    "Standing",
    "Tally",
    "confirm",
    "queries",
]

PHRASE_DOCUMENTS = 20_000  # in which a phrase is counted

_SEARCH_PART = re.compile(r'["“„]([^"“”„]*)(?:["“”]|$)|([^\s"“”„]+)')


class Pulse(NamedTuple):
    record: CorpusRecord
    ledger: Ledger
    interrupted: bool


def pulse(corpus: Corpus, *, may_be_interrupted: bool) -> Pulse:
    """What tells, at little cost, whether anything has changed. It never waits for a writer's work."""
    record = read_record(corpus.connection, corpus.name) or corpus.record()
    interrupted = may_be_interrupted and was_interrupted(corpus.connection, record)
    return Pulse(record, Ledger.read(Reader(corpus.connection, record)), interrupted)


def tallies(corpus: Corpus) -> tuple[Pulse, list[Tally], int]:
    """The documents counted by label, source and confidence, and how many labels changed since the last propagation.

    Nothing is counted while the documents are being changed.
    """
    while True:  # as `corpus.read` would, but without waiting for a writer
        now = pulse(corpus, may_be_interrupted=False)
        if now.record.state != "ready":
            return now, [], 0
        if now.record.unfinished:
            corpus.record()  # waits for its writer, or settles it
            continue
        reader = Reader(corpus.connection, now.record)
        rows, changed = search.tally(reader), changed_labels(reader) if now.record.predictions != "writing" else 0
        if read_record(corpus.connection, corpus.name) == now.record:
            return now, rows, changed


def standings(corpus: Corpus, ids: list[str]) -> list[Standing]:
    return corpus.read(lambda reader: search.standings(reader, ids), predictions=False)


def attached(corpus: Corpus) -> dict[str, int]:
    """Also of a half-written corpus."""
    return attachments(Reader(corpus.connection, read_record(corpus.connection, corpus.name) or corpus.record()))


def open_in_browser(corpus: Corpus) -> None:
    corpus.read(mark_opened, predictions=False)


def searching(corpus: Corpus, wanted: Filter, typed: str) -> Filter:
    """Add a search, of which every part must match: a word through the graph, and anything else as a piece of text."""
    analyzer, parts = Analyzer(corpus.record().settings), _SEARCH_PART.findall(typed)
    lemmas = {bare: analyzer.lemmas(bare) for _, bare in parts if bare}
    known = [*{word for bare, found in lemmas.items() for word in [bare.lower(), *found]}]
    stored = corpus.read(lambda reader: find_nodes(reader, "features", known), predictions=False)
    counts = {word: count for word, count in zip(stored.keys, stored.in_weights.tolist(), strict=True) if count}
    words, pieces = list(wanted.words), [quoted for quoted, _ in parts if quoted.strip()]
    for bare, found in lemmas.items():
        forms = [(bare.lower(), *found)] if len(found) == 1 else [(word,) for word in found]
        if forms and all(counts.keys() & each for each in forms) and not UNSPACED.search(bare):
            words += [tuple(counts.keys() & each) for each in forms]
        else:
            pieces.append(bare)
    words.sort(key=lambda forms: sum(counts.get(word, 0) for word in forms))
    return replace(
        wanted, text=typed, words=tuple(words), pieces=tuple(pieces or [typed] * (bool(typed) and not lemmas))
    )


def with_cells(corpus: Corpus, wanted: Filter, names: Sequence[str], values: Sequence[str]) -> Filter:
    def places(reader: Reader) -> list[int]:
        return [other_column(reader, name) for name in names]

    return (
        replace(wanted, cells=tuple(zip(corpus.read(places, predictions=False), values, strict=True)))
        if names
        else wanted
    )


def commonest_cells(corpus: Corpus, name: str, top: int) -> list[tuple[str, int]]:
    return corpus.read(
        lambda reader: search.commonest_cells(reader, other_column(reader, name), top), predictions=False
    )


def page(corpus: Corpus, wanted: Filter, order: Order, after: str | None, limit: int, length: int) -> dict[str, Any]:
    """`items` holds the rows, with their texts cut to `length`. `next` is the following page's `after`."""

    def read(reader: Reader) -> dict[str, Any]:
        rows = page_of_documents(reader, wanted, order, after, limit + 1, length)
        more, rows = len(rows) > limit, rows[:limit]
        return {
            "items": rows,
            "next": rows[-1].place if more else None,
            "total": None if after else count_documents(reader, wanted) if more else len(rows),
            "revision": reader.record.revision,
            "predictions": reader.record.predictions,
        }

    return corpus.read(read, predictions=False)


def document(corpus: Corpus, name: str) -> dict[str, Any]:
    """With its `cells` in the user's other columns."""

    def read(reader: Reader) -> dict[str, Any]:
        row, others = one_document(reader, name), columns_of(reader).others
        texts = next(read_cells(reader, find_nodes(reader, "documents", [name]))).texts if others else []
        cells = [
            {"column": others[place], "value": text} for place, text in enumerate(texts) if text and place in others
        ]
        return row._asdict() | {"cells": cells}

    return corpus.read(read, predictions=False)


def write_predictions(corpus: Corpus, out: Out, *, with_texts: bool = False) -> None:
    def read(reader: Reader) -> tuple[Sequence[str], Sequence[Any]]:
        rows = corpus.predictions()
        header = rows[0]._fields if rows else Prediction._fields
        if not with_texts:
            return header, rows
        documents = all_nodes(reader, "documents")
        texts = dict(zip(documents.keys, read_texts(reader, documents)[0], strict=True))
        return [*header, "text"], [(*row, texts.get(row.id)) for row in rows]

    write_rows(corpus, *corpus.read(read), out)


def write_rows(corpus: Corpus, header: Sequence[str], rows: Sequence[Any], out: Out) -> None:
    """With lists of tags as the corpus's own files have them."""
    tables.write_rows(header, rows, out, table.tag_style(Reader(corpus.connection, corpus.record())))


def class_words(corpus: Corpus, top: int) -> dict[Any, list[tuple[Word, bool]]]:
    """Each class's seed words and then its `top` most typical ones, each with whether it was given."""
    rows = corpus.read(lambda reader: labelled_rows(reader, "features"), predictions=False)
    words = [(Word(*Prediction.of(word, *labels)[:3], count or 0), bool(labels[0])) for word, count, *labels in rows]
    by_class, left_out = defaultdict(list), set(stop_words(corpus.record().settings))
    for word in (word for word, given in words if given):
        by_class[word.label].append((word, True))
        left_out.add(word.word)
    for label, typical in typical_words((word for word, _ in words), left_out, top).items():
        by_class[label] += [(word, False) for word in typical]
    return dict(sorted(by_class.items()))


def word(corpus: Corpus, typed: str, top: int) -> dict[str, Any]:
    """A word in any form, or a phrase: its label, its counts, and what stands `before` and `after` it most often."""

    def read(reader: Reader) -> dict[str, Any]:
        parts = Analyzer(reader.record.settings).lemmas(typed)
        is_stored = find_nodes(reader, "features", [typed.strip().lower()]).in_weights.any() or typed in (START, END)
        if len(parts) > 1 and not is_stored:
            return _phrase(reader, typed, parts)
        stored = stored_word(reader, typed)
        *labels, count, documents = reader.rows("search.word", word=stored)[0]
        found = Prediction.of(stored, *labels)._asdict() | {"word": stored, "count": count, "documents": documents}
        for side, query in (("before", "precedes"), ("after", "follows")):
            _, rows = queries()[query].run(reader, {"word": stored, "limit": top})
            found[side] = [{"word": other, "count": count, "share": share} for other, count, share, *_ in rows]
        return found | {"parts": []}

    return corpus.read(read, predictions=False)


def _phrase(reader: Reader, typed: str, parts: list[str]) -> dict[str, Any]:
    """It is no word of the graph, so it is counted in the texts that have all its words."""
    phrase = typed if find_nodes(reader, "features", [typed]) else spell_phrase(parts)
    parts = phrase.split() if " " in phrase else parts
    wanted = Filter(pieces=(typed,)) if UNSPACED.search(typed) else Filter(words=tuple((part,) for part in parts))
    names = [row.id for row in page_of_documents(reader, wanted, "id", None, PHRASE_DOCUMENTS, 0)]
    counts = count_phrases(
        read_texts(reader, find_nodes(reader, "documents", names))[0], reader.record.settings, [phrase]
    )
    seeds = [name for label in find_nodes(reader, "features", [phrase]).labels for name in label]
    if not (counts.nnz or seeds):
        raise NotFoundError(f"No text of corpus {reader.record.name!r} holds the phrase {typed!r}. Try another.")
    found = Prediction.of(phrase, next(iter(seeds), None), None, None)._asdict()
    return found | {
        "word": phrase,
        "count": int(counts.sum()),
        "documents": counts.nnz,
        "parts": parts,
        "before": [],
        "after": [],
    }
