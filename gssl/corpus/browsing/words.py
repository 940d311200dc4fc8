"""A corpus's words: those of each class, and one word with what stands before and after it."""

from collections import defaultdict
from typing import Any

from gssl.errors import NotFoundError
from gssl.graph import END, START
from gssl.model.predictions import Prediction
from gssl.model.results import Word
from gssl.model.typical import typical_words
from gssl.store.access import Reader
from gssl.store.documents import read_texts
from gssl.store.labels import labelled_rows
from gssl.store.library import queries, stored_word
from gssl.store.nodes import find_nodes
from gssl.store.search import Filter, page_of_documents
from gssl.text import Analyzer, stop_words
from gssl.text.analyzer import UNSPACED
from gssl.text.phrases import count_phrases, spell_phrase

PHRASE_DOCUMENTS = 20_000  # in which a phrase is counted


def all_words(reader: Reader) -> list[tuple[Word, bool]]:
    """Return every word with its label and its count, and whether it is a seed word."""
    found = []
    for word, count, *labels in labelled_rows(reader, "features"):
        row = Prediction.of(word, *labels)
        if word not in (START, END):
            found.append((Word(word, row.label, row.confidence, count or 0), row.source == "given"))
    return found


def class_words(reader: Reader, top: int) -> dict[Any, list[tuple[Word, bool]]]:
    """Return each class's seed words and then its `top` most typical ones, each with whether it is a seed word."""
    words = all_words(reader)
    seeds = [word for word, is_seed in words if is_seed]
    by_class = defaultdict(list)
    for seed in seeds:
        by_class[seed.label].append((seed, True))
    left_out = stop_words(reader.record.settings) | {seed.word for seed in seeds}
    for label, typical in typical_words((word for word, _ in words), left_out, top).items():
        by_class[label] += [(word, False) for word in typical]
    return dict(sorted(by_class.items()))


def look_up(reader: Reader, typed: str, top: int) -> dict[str, Any]:
    """Find a word in any form, or a phrase. Return its label, its counts, and its `top` words `before` and `after`."""
    lemmas = Analyzer(reader.record.settings).lemmas(typed)
    is_stored = find_nodes(reader, "features", [typed.strip().lower()]).in_weights.any() or typed in (START, END)
    if len(lemmas) > 1 and not is_stored:
        return _phrase(reader, typed, lemmas)
    word = stored_word(reader, typed)
    *labels, count, documents = reader.rows("search.word", word=word)[0]
    found: dict[str, Any] = Prediction.of(word, *labels)._asdict()
    found.update(word=word, count=count, documents=documents, parts=[])
    for side, query in (("before", "precedes"), ("after", "follows")):
        _, rows = queries()[query].run(reader, {"word": word, "limit": top})
        found[side] = [{"word": other, "count": count, "share": share} for other, count, share, *_ in rows]
    return found


def _phrase(reader: Reader, typed: str, lemmas: list[str]) -> dict[str, Any]:
    """A phrase is no word of the graph, so it is counted in the texts that have all its words."""
    phrase = typed if find_nodes(reader, "features", [typed]) else spell_phrase(lemmas)
    parts = phrase.split() if " " in phrase else lemmas
    wanted = Filter(pieces=(typed,)) if UNSPACED.search(typed) else Filter(words=tuple((part,) for part in parts))
    ids = [row.id for row in page_of_documents(reader, wanted, "id", None, PHRASE_DOCUMENTS, 0)]
    texts, _ = read_texts(reader, find_nodes(reader, "documents", ids))
    counts = count_phrases(texts, reader.record.settings, [phrase])
    seeds = [name for label in find_nodes(reader, "features", [phrase]).labels for name in label]
    if not (counts.nnz or seeds):
        raise NotFoundError(f"No text of corpus {reader.record.name!r} holds the phrase {typed!r}. Try another.")
    found = Prediction.of(phrase, next(iter(seeds), None), None, None)._asdict()
    counted = {"count": int(counts.sum()), "documents": counts.nnz}
    return found | counted | {"word": phrase, "parts": parts, "before": [], "after": []}
