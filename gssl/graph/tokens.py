"""A whole corpus as one array of word numbers."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sized
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gssl.arrays import with_rows
from gssl.progress import stage
from gssl.text import Analyzer, TextSettings, stop_words
from gssl.text.analyzer import SENTENCE_END

THESIS_MIN_DOCUMENTS = 10
THESIS_MAX_SHARE = 0.5
THESIS_MAX_WORDS = 7000


@dataclass(frozen=True)
class Tokens:
    """The words of all documents in their order, as numbers in one array, with where sentences and documents start."""

    words: list[str]  # sorted
    ids: NDArray[np.int32]  # (tokens,) each token's place in `words`
    opens_sentence: NDArray[np.bool_]  # (tokens,) true for a sentence's first token
    offsets: NDArray[np.int64]  # (documents + 1,) document i is ids[offsets[i]:offsets[i + 1]]

    @property
    def n_documents(self) -> int:
        """The number of documents, the empty ones included."""
        return len(self.offsets) - 1

    def documents(self) -> NDArray[np.int32]:
        """Return the number of the document that each token is in, with the shape (tokens,)."""
        return np.repeat(np.arange(self.n_documents, dtype=np.int32), np.diff(self.offsets))

    @cached_property
    def counts(self) -> sparse.csr_array:
        """How often each document holds each word, as a sparse matrix (documents, words)."""
        return tally(self.documents(), self.ids, (self.n_documents, len(self.words)))

    def keep(self, kept: NDArray[np.bool_]) -> "Tokens":
        """Return the tokens of the words in the mask `kept`.

        A dropped word's neighbours close up within their sentence.
        """
        stays = kept[self.ids]
        sentences = np.cumsum(self.opens_sentence, dtype=np.int32)[stays]
        return Tokens(
            words=[self.words[i] for i in np.flatnonzero(kept)],
            ids=(np.cumsum(kept, dtype=np.int32) - 1)[self.ids[stays]],
            opens_sentence=np.diff(sentences, prepend=0) > 0,
            offsets=np.searchsorted(np.flatnonzero(stays), self.offsets),
        )

    def over(self, words: list[str]) -> "Tokens":
        """Return the same tokens, numbered by another sorted vocabulary. Those that it lacks are dropped."""
        numbers = {word: number for number, word in enumerate(words)}
        new_numbers = np.array([numbers.get(word, -1) for word in self.words], np.int32)
        known = self.keep(new_numbers >= 0)
        return replace(known, words=words, ids=new_numbers[new_numbers >= 0][known.ids])

    def replacing(self, documents: NDArray[np.intp], others: "Tokens") -> "Tokens":
        """Return these tokens with `others` in place of those of the `documents`. The vocabulary stays."""
        rows = with_rows(self._in_order(), documents, others.over(self.words)._in_order())
        return Tokens(self.words, rows.indices.astype(np.int32), rows.data, rows.indptr.astype(np.int64))

    def _in_order(self) -> sparse.csr_array:
        """Return a matrix whose rows list each document's tokens in their order, true where one opens a sentence."""
        return sparse.csr_array((self.opens_sentence, self.ids, self.offsets), (self.n_documents, len(self.words)))


def tally(rows: NDArray[np.integer], columns: NDArray[np.integer], shape: tuple[int, int]) -> sparse.csr_array:
    """Count how often each pair (rows[i], columns[i]) occurs, in a sparse matrix of that `shape`."""
    return sparse.coo_array((np.ones(len(rows), np.int32), (rows, columns)), shape=shape).tocsr()


def tokenize(texts: Iterable[str], settings: TextSettings, *, cut: bool = True) -> Tokens:
    """Split `texts` into words by the `settings`, reading them only once.

    Under the preset "thesis" and with `cut`, only the thesis's vocabulary is kept, which is chosen from these texts.
    """
    analyzer = Analyzer(settings)
    chunk_numbers = _numbering(SENTENCE_END)
    chunk_stream = array("i")
    ends = array("q", [0])
    with stage("Counting words", len(texts) if isinstance(texts, Sized) else None) as advance:
        for done, text in enumerate(texts, 1):
            chunk_stream.extend(map(chunk_numbers.__getitem__, [*analyzer.chunks(text), SENTENCE_END]))
            ends.append(len(chunk_stream))
            if done % 1000 == 0:
                advance(1000)
        words, by_chunk = _spelled_out(analyzer, chunk_numbers)
    in_order = by_chunk[np.frombuffer(chunk_stream, np.int32)]
    word_numbers = in_order.indices
    offsets = in_order.indptr[np.asarray(ends)].astype(np.int64)
    del chunk_stream, in_order
    is_word = word_numbers > 0
    tokens = Tokens(
        words=words[1:],
        ids=(word_numbers[is_word] - 1).astype(np.int32, copy=False),
        opens_sentence=~np.roll(is_word, 1)[is_word],
        offsets=offsets - np.searchsorted(np.flatnonzero(~is_word), offsets),
    )
    return tokens.keep(_thesis_vocabulary(tokens, settings)) if cut and settings.preset == "thesis" else tokens


def _numbering(first: str) -> dict[str, int]:
    """Gives each new key the next number, without running any Python code."""
    return defaultdict(count(1).__next__, {first: 0})


def _spelled_out(analyzer: Analyzer, chunks: Iterable[str]) -> tuple[list[str], sparse.csr_array]:
    """The sorted words, and (chunks, words) whose rows list a chunk's words in order. Both start with SENTENCE_END."""
    numbers = _numbering(SENTENCE_END)
    found = array("i", [0])
    ends = array("i", [0, 1])
    for chunk in islice(chunks, 1, None):
        found.extend(map(numbers.__getitem__, analyzer.words(chunk)))
        ends.append(len(found))
    words = sorted(numbers)
    places = np.argsort([numbers[word] for word in words]).astype(np.int32)[np.frombuffer(found, np.int32)]
    return words, sparse.csr_array((np.ones(len(places), bool), places, ends), shape=(len(ends) - 1, len(words)))


def _thesis_vocabulary(tokens: Tokens, settings: TextSettings) -> NDArray[np.bool_]:
    """Return a mask of the most frequent words that are no stop words, and neither very rare nor very common."""
    stops = stop_words(settings)
    documents = np.bincount(tokens.counts.indices, minlength=len(tokens.words))
    kept = (documents >= THESIS_MIN_DOCUMENTS) & (documents <= THESIS_MAX_SHARE * tokens.n_documents)
    kept &= np.array([word not in stops for word in tokens.words], bool)
    by_frequency = np.argsort(-tokens.counts.sum(axis=0) * kept, kind="stable")
    kept[by_frequency[THESIS_MAX_WORDS:]] = False
    return kept
