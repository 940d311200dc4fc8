"""What is counted in a text: words, phrases of two words, and pieces of words."""

from collections.abc import Callable, Collection, Sequence
from itertools import filterfalse
from typing import NamedTuple

import numpy as np
import regex
from scipy import sparse

from gssl.arrays import Mask, holders, presence, unit
from gssl.graph.tokens import Tokens, tally
from gssl.text.analyzer import UNSPACED

_IDEOGRAPH = regex.compile(r"\p{Han}")


class Terms(NamedTuple):
    """The terms of a corpus, and how much each document holds of each."""

    names: list[str]
    rows: sparse.csr_array  # (documents, terms)


def of_word(word: str) -> list[str]:
    """Return the terms that a word counts as: itself, and in a script without spaces also parts of it.

    The parts are its pairs of characters and its ideographs. They join it to the texts in which the dictionary cut the
    same characters differently.
    """
    pairs = [run[i : i + 2] for run in UNSPACED.findall(word) for i in range(len(run) - 1)]
    return list(dict.fromkeys([word, *pairs, *_IDEOGRAPH.findall(word)]))


def split_unspaced(vocabulary: Sequence[str], counts: sparse.csr_array) -> Terms:
    """Turn (documents, words) `counts` into counts of terms, which differ only in scripts without spaces."""
    if not UNSPACED.search(" ".join(filterfalse(str.isascii, vocabulary))):
        return Terms(list(vocabulary), counts)
    names, spelling = _spell(vocabulary, of_word)
    return Terms(names, counts @ spelling)


def pieces(words: Terms, stops: Collection[str], letters: int) -> sparse.csr_array:
    """(documents, runs of letters that different words share). They join inflections, compounds and misspellings."""

    def parts(word: str) -> list[str]:
        if word in stops or any(map(str.isdigit, word)) or UNSPACED.match(word):
            return []
        padded = f" {word} "
        return [padded[i : i + letters] for i in range(len(padded) - letters + 1)]

    spelling = _spell(words.names, parts)[1]
    # At unit length, so that a long word weighs no more than a short one.
    return words.rows @ unit(spelling.astype(np.float32))[:, holders(spelling) > 1]


def letter_runs(texts: Sequence[str], letters: int) -> sparse.csr_array:
    """(documents, shared runs) at 1 + log(count). Unlike pieces, they keep endings, punctuation and stop words."""

    def runs(chunk: str) -> list[str]:
        padded = f" {chunk} "
        return [padded[i : i + letters] for i in range(max(1, len(padded) - letters + 1))]

    # What lies between two spaces is cut into runs only once, however often it occurs.
    chunks, by_chunk = _spell(texts, lambda text: text.lower().split())
    rows = (by_chunk @ _spell(chunks, runs)[1]).astype(np.float32)
    rows.data = 1 + np.log(rows.data)
    return rows[:, holders(rows) > 1]


def word_pairs(tokens: Tokens, least_documents: int, among: Mask | None = None) -> Terms:
    """Return the pairs of successive words that `least_documents` or more have, and which documents those are.

    With the mask `among`, both words of a pair must be marked in it.
    """
    follows = ~tokens.opens_sentence[1:]
    size = len(tokens.words)
    if among is not None:
        follows &= among[tokens.ids[:-1]] & among[tokens.ids[1:]]
    codes = tokens.ids[:-1][follows].astype(np.int64) * size + tokens.ids[1:][follows]
    pairs, places = np.unique(codes, return_inverse=True)
    rows = tally(tokens.documents()[1:][follows], places.astype(np.int32), (tokens.n_documents, len(pairs)))
    kept = holders(rows) >= least_documents
    names = [f"{tokens.words[code // size]} {tokens.words[code % size]}" for code in pairs[kept].tolist()]
    return Terms(names, presence(rows[:, kept]))


def _spell(vocabulary: Sequence[str], parts: Callable[[str], list[str]]) -> tuple[list[str], sparse.csr_array]:
    """The parts' names, and their counts as (words, parts)."""
    places: dict[str, int] = {}
    spelled = [[places.setdefault(part, len(places)) for part in parts(word)] for word in vocabulary]
    owners = np.repeat(np.arange(len(spelled), dtype=np.int32), [len(row) for row in spelled])
    columns = np.array([place for row in spelled for place in row], np.int32)
    return list(places), tally(owners, columns, (len(spelled), len(places)))
