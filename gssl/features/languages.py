"""Telling the documents that are in a language which no example is in, by their stop words and their scripts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import regex
from scipy import sparse

from gssl.arrays import Mask, Places, presence
from gssl.graph.tokens import tally
from gssl.text import TextSettings, stop_words
from gssl.text.guess import stop_lists

LEAST_LEAD = 2  # words; one may be a name or a loan
LEAST_SHARE = 0.15  # of a text's distinct words, which must point to the other language

# Latin is not among them, since it says too little. Japanese mixes three scripts.
_SCRIPT_NAMES = "Cyrillic", "Greek", "Arabic", "Hebrew", "Devanagari", "Bengali", "Tamil", "Thai", "Hangul", "Georgian"
_SCRIPTS = {name: rf"\p{{{name}}}{{2}}" for name in _SCRIPT_NAMES} | {"Han": r"[\p{Han}\p{Hiragana}\p{Katakana}]"}
_SCRIPT = regex.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _SCRIPTS.items()))


@dataclass(frozen=True)
class LanguageVotes:
    """How many of each document's distinct words point to each language. A script counts as one more language."""

    names: list[str]  # the language in which the corpus is read comes first
    votes: sparse.csr_array  # (documents, languages)
    lengths: Places  # (documents,) distinct words

    @classmethod
    def of(cls, words: Sequence[str], counts: sparse.csr_array, settings: TextSettings) -> "LanguageVotes":
        """`counts` is (documents, words), and the words are spelled as the `settings` say."""
        names = list(dict.fromkeys([settings.language, *stop_lists(), *_SCRIPTS]))
        # The lists hold words as they are written. In English their lemmas are on the list too, which saves time.
        lemmas = () if settings.language == "en" else stop_words(settings)
        numbers = {name: number for number, name in enumerate(names)}
        listed_by = _languages_by_stop_word()
        pairs = [(place, numbers[name]) for place, word in enumerate(words) for name in listed_by.get(word, ())]
        for place, word in enumerate(words):
            if word in lemmas:
                pairs.append((place, 0))
            if not word.isascii() and (found := _SCRIPT.match(word)):
                pairs.append((place, numbers[str(found.lastgroup)]))
        places, languages = np.array(pairs, np.int32).reshape(-1, 2).T
        points_to = presence(tally(places, languages, (len(words), len(names))))
        return cls(names, presence(counts) @ points_to, np.diff(counts.indptr))

    def languages_of(self, documents: Places) -> list[str]:
        """Return the languages that those documents seem to be in. In doubt, a document is in the corpus's own."""
        votes = self.votes[documents].toarray()
        is_other = votes.max(axis=1) >= np.maximum(2 * votes[:, 0], LEAST_SHARE * self.lengths[documents]).clip(1)
        # Many languages share a word such as "de", so the corpus as a whole breaks a tie.
        in_corpus = self.votes.sum(axis=0) / (self.votes.sum() + 1)
        return [self.names[number] for number in np.unique((votes + in_corpus).argmax(axis=1) * is_other)]

    def are_outside(self, languages: Collection[str], graph: sparse.csr_array | None = None) -> Mask:
        """Say for each document whether it is plainly in none of those languages. If none is named, none is outside.

        With a `graph` of neighbours, a document whose own words leave it open goes with most of its neighbours.
        """
        if not (known := [number for number, name in enumerate(self.names) if name in languages]):
            return np.zeros(len(self.lengths), bool)
        for_known = self.votes[:, known].max(axis=1).toarray()
        needed = np.maximum.reduce([for_known + LEAST_LEAD, 2 * for_known, LEAST_SHARE * self.lengths])
        for_any = self.votes.max(axis=1).toarray()
        is_plain = for_any >= needed
        if graph is None or not is_plain.any():
            return is_plain
        is_open = (for_known == 0) | (for_any > for_known)
        return is_plain | is_open & (graph @ is_plain > graph.sum(axis=1) / 2)


@cache
def _languages_by_stop_word() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for language, words in stop_lists().items():
        for word in words:
            if len(word) > 1 and word.isalpha():  # one letter is a word in too many lists
                found.setdefault(word, []).append(language)
    return found
