"""A whole corpus as one array of word numbers."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sized
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gssl.progress import stage
from gssl.text import Analyzer, TextSettings, stop_words
from gssl.text.analyzer import SENTENCE_END

THESIS_MIN_DOCUMENTS = 10
THESIS_MAX_SHARE = 0.5
THESIS_MAX_WORDS = 7000


@dataclass(frozen=True)
class Tokens:
    words: list[str]  # sorted
    ids: NDArray[np.int32]  # (tokens,) each token's place in `words`
    opens_sentence: NDArray[np.bool_]  # (tokens,) true for a sentence's first token
    offsets: NDArray[np.int64]  # (documents + 1,) document i is ids[offsets[i]:offsets[i + 1]]

    @property
    def n_documents(self) -> int:
        return len(self.offsets) - 1

    def documents(self) -> NDArray[np.int32]:
        """Each token's document."""
        return np.repeat(np.arange(self.n_documents, dtype=np.int32), np.diff(self.offsets))

    @cached_property
    def counts(self) -> sparse.csr_array:
        """Documents by words."""
        return tally(self.documents(), self.ids, (self.n_documents, len(self.words)))

    def keep(self, kept: NDArray[np.bool_]) -> "Tokens":
        """Only the words marked in `kept`; a dropped word's neighbours close up within their sentence."""
        stays = kept[self.ids]
        sentences = np.cumsum(self.opens_sentence, dtype=np.int32)[stays]
        return Tokens(
            words=[self.words[i] for i in np.flatnonzero(kept)],
            ids=(np.cumsum(kept, dtype=np.int32) - 1)[self.ids[stays]],
            opens_sentence=np.diff(sentences, prepend=0) > 0,
            offsets=np.searchsorted(np.flatnonzero(stays), self.offsets),
        )


def tally(rows: NDArray[np.integer], columns: NDArray[np.integer], shape: tuple[int, int]) -> sparse.csr_array:
    """How often each (row, column) pair occurs."""
    return sparse.coo_array((np.ones(len(rows), np.int32), (rows, columns)), shape=shape).tocsr()


def tokenize(texts: Iterable[str], settings: TextSettings, *, cut: bool = True) -> Tokens:
    """Read the texts once. With `cut`, the thesis preset's vocabulary is chosen from these texts."""
    numbers = _ChunkNumbers(Analyzer(settings))
    stream, ends = bytearray(), array("q", [0])
    with stage("Counting words", len(texts) if isinstance(texts, Sized) else None) as advance:
        for done, text in enumerate(texts, 1):
            stream += b"".join(map(numbers.__getitem__, numbers.analyzer.chunks(text))) + _BREAK
            ends.append(len(stream) // len(_BREAK))
            if done % 1000 == 0:
                advance(1000)
    codes = np.frombuffer(stream, np.int32)
    is_word = codes > 0
    words = sorted(numbers.of_word)[1:]
    place = np.zeros(len(words) + 1, np.int32)
    place[[numbers.of_word[word] for word in words]] = np.arange(len(words))
    tokens = Tokens(
        words=words,
        ids=place[codes[is_word]],
        opens_sentence=~np.roll(is_word, 1)[is_word],
        offsets=np.asarray(ends) - np.searchsorted(np.flatnonzero(~is_word), ends),
    )
    return tokens.keep(_thesis_vocabulary(tokens, settings)) if cut and settings.preset == "thesis" else tokens


_BREAK = array("i", [0]).tobytes()


class _ChunkNumbers(dict[str, bytes]):
    """A chunk's packed word numbers, 0 for a sentence's end. Only a chunk not seen before runs Python code."""

    def __init__(self, analyzer: Analyzer) -> None:
        self.analyzer = analyzer
        self.of_word = defaultdict(count(1).__next__, {SENTENCE_END: 0})

    def __missing__(self, chunk: str) -> bytes:
        self[chunk] = packed = array("i", map(self.of_word.__getitem__, self.analyzer.words(chunk))).tobytes()
        return packed


def _thesis_vocabulary(tokens: Tokens, settings: TextSettings) -> NDArray[np.bool_]:
    stops = stop_words(settings)
    documents = np.bincount(tokens.counts.indices, minlength=len(tokens.words))
    kept = (documents >= THESIS_MIN_DOCUMENTS) & (documents <= THESIS_MAX_SHARE * tokens.n_documents)
    kept &= np.array([word not in stops for word in tokens.words], bool)
    by_frequency = np.argsort(-tokens.counts.sum(axis=0) * kept, kind="stable")
    kept[by_frequency[THESIS_MAX_WORDS:]] = False
    return kept
