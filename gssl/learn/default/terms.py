"""What the learner counts in a text: words, phrases of two words, and pieces of words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import filterfalse

import numpy as np
import regex
from scipy import sparse

from gssl.errors import InputError
from gssl.graph.tokens import Tokens, tally
from gssl.learn.default.algebra import Mask, holders, presence, scaled
from gssl.learn.evidence import Evidence
from gssl.text import stop_words

# In a corpus of more (document, word) pairs than this, words alone say enough, and the rest would only cost time.
SMALL_CORPUS = 500_000
SHORT_TEXT = 20  # distinct words
PHRASE_DOCUMENTS = 3
PIECE_LETTERS = 4

_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNSPACED = regex.compile(f"([{_SCRIPTS}]+)")
_IDEOGRAPH = regex.compile(r"\p{Han}")


@dataclass(frozen=True)
class Terms:
    names: list[str]
    rows: sparse.csr_array  # documents by terms

    def keep(self, kept: Mask) -> "Terms":
        return Terms([self.names[i] for i in np.flatnonzero(kept)], self.rows[:, kept])


def has_counts(evidence: Evidence) -> bool:
    """False if a weighting option has replaced the counts."""
    return np.issubdtype(evidence.blocks.DF.dtype, np.integer)


def mean_length(evidence: Evidence) -> float:
    """Distinct words in a document that has any."""
    rows = evidence.derived(words).rows
    return rows.nnz / max(1, np.count_nonzero(np.diff(rows.indptr)))


def words(evidence: Evidence) -> Terms:
    """Every word, at 1 + log(count), or at the weight that replaced its count."""
    found = split_unspaced(evidence.blocks.words, evidence.blocks.DF)
    strength = found.rows.data.astype(np.float32)
    if has_counts(evidence):
        strength = 1 + np.log(strength)
    rows = sparse.csr_array((strength, found.rows.indices, found.rows.indptr), shape=found.rows.shape)
    return Terms(found.names, rows if strength.all() else rows.multiply(rows != 0).tocsr())


def is_stop_word(evidence: Evidence) -> Mask:
    stops = stop_words(evidence.settings)
    found = np.array([name in stops for name in evidence.derived(words).names], bool)
    if found.all() and evidence.vectors is None:
        raise InputError("The documents hold no word other than stop words. Add longer or more texts.")
    return found


def split_unspaced(vocabulary: Sequence[str], counts: sparse.csr_array) -> Terms:
    """A run of a script without spaces becomes its pairs of characters and its ideographs. Other words stay."""
    if not _UNSPACED.search(" ".join(filterfalse(str.isascii, vocabulary))):
        return Terms(list(vocabulary), counts)

    def parts(word: str) -> list[str]:
        runs = _UNSPACED.split(word)
        pairs = [run[i : i + 2] for run in runs[1::2] for i in range(max(1, len(run) - 1))]
        return [*filter(None, runs[::2]), *pairs, *(_IDEOGRAPH.findall(word) if len(word) > 1 else ())]

    spelling = _spell(vocabulary, parts)
    return Terms(spelling.names, counts @ spelling.rows)


def pieces(evidence: Evidence) -> sparse.csr_array:
    """Documents by runs of four letters that join different words: inflections, compounds and misspellings."""
    found, stops = evidence.derived(words), stop_words(evidence.settings)
    if found.rows.nnz > SMALL_CORPUS:
        return found.rows[:, :0]

    def parts(word: str) -> list[str]:
        if word in stops or any(map(str.isdigit, word)) or _UNSPACED.match(word):
            return []
        padded = f" {word} "
        return [padded[i : i + PIECE_LETTERS] for i in range(len(padded) - PIECE_LETTERS + 1)]

    spelling = _spell(found.names, parts).rows
    # At unit length, so that a long word weighs no more than a short one.
    return found.rows @ scaled(spelling, np.ones(spelling.shape[1], np.float32), to_unit=True)[:, holders(spelling) > 1]


def phrases(evidence: Evidence) -> Terms:
    """The frequent `followed_by` pairs, where the corpus is small or its texts are short."""
    rows = evidence.derived(words).rows
    if rows.nnz > SMALL_CORPUS and mean_length(evidence) > SHORT_TEXT:
        return Terms([], rows[:, :0])
    return word_pairs(evidence.tokens, PHRASE_DOCUMENTS)


def word_pairs(tokens: Tokens, least_documents: int) -> Terms:
    follows, size = ~tokens.opens_sentence[1:], len(tokens.words)
    codes = tokens.ids[:-1][follows].astype(np.int64) * size + tokens.ids[1:][follows]
    pairs, places = np.unique(codes, return_inverse=True)
    rows = tally(tokens.documents()[1:][follows], places.astype(np.int32), (tokens.n_documents, len(pairs)))
    kept = holders(rows) >= least_documents
    names = [f"{tokens.words[code // size]} {tokens.words[code % size]}" for code in pairs[kept].tolist()]
    return Terms(names, presence(rows[:, kept]))


def _spell(vocabulary: Sequence[str], parts: Callable[[str], list[str]]) -> Terms:
    """Words by their parts."""
    places: dict[str, int] = {}
    spelled = [[places.setdefault(part, len(places)) for part in parts(word)] for word in vocabulary]
    owners = np.repeat(np.arange(len(spelled), dtype=np.int32), [len(row) for row in spelled])
    columns = np.array([place for row in spelled for place in row], np.int32)
    return Terms(list(places), tally(owners, columns, (len(spelled), len(places))))
