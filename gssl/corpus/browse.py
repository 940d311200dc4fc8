"""Looking at a stored corpus without learning: pages of documents, words, and the query library.

None of these waits for a propagation that is writing its predictions.
"""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from gssl.corpus.api import Corpus
from gssl.corpus.results import Prediction
from gssl.model.results import Word, typical_words
from gssl.store.access import Reader
from gssl.store.documents import read_texts
from gssl.store.labels import labelled_rows
from gssl.store.library import Parameter, Query, queries, stored_word
from gssl.store.nodes import all_nodes, find_nodes
from gssl.store.record import CorpusRecord, read_record
from gssl.store.search import Filter, Order, Row, Source, Tally, count_documents, one_document, page_of_documents, tally
from gssl.text import Analyzer, stop_words
from gssl.text.analyzer import UNSPACED

__all__ = ["Filter", "Order", "Parameter", "Query", "Source", "Tally", "queries"]  # the store's, for the fronts


def tallies(corpus: Corpus) -> tuple[CorpusRecord, list[Tally]]:
    """The documents counted by label, source and confidence; none while the documents are being changed."""
    while True:  # as `corpus.read` would, but without waiting for a writer
        record = read_record(corpus.connection, corpus.name) or corpus.record()
        rows = tally(Reader(corpus.connection, record)) if record.state == "ready" else []
        if not rows or read_record(corpus.connection, corpus.name) == record:
            return record, rows


def searching(corpus: Corpus, wanted: Filter, typed: str) -> Filter:
    """Add a search: through the graph if it has all the words, and else through the texts."""
    if len(typed) > 2 and typed[0] in '"“' and typed[-1] in '"”':
        return replace(wanted, text=typed[1:-1])
    words = list(set(Analyzer(corpus.record().settings).lemmas(typed)))
    stored = corpus.read(lambda reader: find_nodes(reader, "features", words), predictions=False)
    if len(stored) < len(words) or UNSPACED.search(typed):
        return replace(wanted, text=typed)
    return replace(wanted, text=typed, words=tuple(stored.take(stored.in_weights.argsort()).keys))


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


def document(corpus: Corpus, name: str) -> Row:
    return corpus.read(lambda reader: one_document(reader, name), predictions=False)


def predictions_with_texts(corpus: Corpus) -> list[tuple[Any, ...]]:
    def read(reader: Reader) -> list[tuple[Any, ...]]:
        documents = all_nodes(reader, "documents")
        texts = dict(zip(documents.keys, read_texts(reader, documents)[0], strict=True))
        return [(*row, texts.get(row.id)) for row in corpus.predictions()]

    return corpus.read(read)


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
    """A word in any form: its label, its counts, and the words that stand `before` and `after` it most often."""

    def read(reader: Reader) -> dict[str, Any]:
        stored = stored_word(reader, typed)
        *labels, count, documents = reader.rows("search.word", word=stored)[0]
        found = Prediction.of(stored, *labels)._asdict() | {"word": stored, "count": count, "documents": documents}
        for side, query in (("before", "precedes"), ("after", "follows")):
            _, rows = queries()[query].run(reader, {"word": stored, "limit": top})
            found[side] = [{"word": other, "count": count, "share": share} for other, count, share, *_ in rows]
        return found

    return corpus.read(read, predictions=False)
