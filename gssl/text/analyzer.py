"""Splitting a text into sentences of lower-case lemmas."""

import re
import unicodedata
from itertools import groupby

import icu4py
import regex
from icu4py.breakers import WordBreaker

from gssl.text import emoji
from gssl.text.lemmas import lemmatizer, lemmatizer_version
from gssl.text.settings import TextSettings

RULES_VERSION = 2  # raise it when a text gets other words, so that stored corpora are counted again
SENTENCE_END = ""
# A longer run of letters is cut into pieces, as Neo4j cannot index a value past 8 kB.
MAX_WORD_CHARACTERS = 200

UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
UNSPACED = regex.compile(rf"([{UNSPACED_SCRIPTS}]+)")
_RUN = regex.compile(rf"([{UNSPACED_SCRIPTS}][{UNSPACED_SCRIPTS}\p{{M}}]*)")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_TOKEN = regex.compile(
    r"""(?P<word>
        (?:\p{Latin}\.){2,20}(?![\p{L}\p{N}])                              # u.s.
      | (?:[cdjlmnst]|qu|un|(?:a|de|da|ne|su)ll)(?='[aeiouhyàâéèêîô])      # the elided half of l'homme
      | [\p{L}\p{N}] (?:[\p{L}\p{N}\p{M}\u200c\u200d] | '(?=\p{L}) | (?<=\d)[.,](?=\d)){0,REST}
    ) | [.!?…](?=[^\p{L}\p{N},;]*+$) | [。！？।॥؟۔։።]""".replace("REST", str(MAX_WORD_CHARACTERS - 1)),
    regex.VERBOSE,
)
_ABBREVIATION = re.compile(r"\W*(?:mrs?|ms|dr|prof|st|jr|sr|vs|inc|corp|ltd|gov|sen|rep|gen|fig|cf|bzw|ca|nr)\.")


class Analyzer:
    """Works a chunk at a time, a chunk being what lies between spaces, so that callers can cache by chunk."""

    def __init__(self, settings: TextSettings) -> None:
        self._lemmatize = lemmatizer(settings)
        self._language = settings.language
        self._as_in_thesis = settings.preset == "thesis"  # which knows no emoji, and cuts at spaces only
        self._lemmas: dict[str, str] = {}

    def sentences(self, text: str) -> list[list[str]]:
        words = [word for chunk in self.chunks(text) for word in self.words(chunk)]
        return [list(sentence) for is_word, sentence in groupby(words, key=bool) if is_word]

    def lemmas(self, text: str) -> list[str]:
        return [word for sentence in self.sentences(text) for word in sentence]

    def chunks(self, text: str) -> list[str]:
        if self._language == "tr":
            text = text.replace("I", "ı")
        return _BLANK_LINE.sub(" . ", text.replace("İ", "i")).lower().split()

    def words(self, chunk: str) -> list[str]:
        """A chunk's lemmas, with SENTENCE_END wherever a sentence ends."""
        if chunk.isascii():
            is_word = chunk.isalnum() and len(chunk) <= MAX_WORD_CHARACTERS
            return [self._lemma(chunk)] if is_word else self._spaced_words(chunk)
        chunk = unicodedata.normalize("NFC", chunk).replace("’", "'").replace("\xad", "")
        if self._as_in_thesis:
            return self._spaced_words(chunk)
        words = []
        for place, part in enumerate(emoji.EMOJI.split(chunk)):
            words += [emoji.spelling(part)] if place % 2 else self._unspaced_words(part)
        return words

    def _unspaced_words(self, chunk: str) -> list[str]:
        """ICU's dictionaries find the words in a run of a script without spaces."""
        words = []
        for place, part in enumerate(_RUN.split(chunk)):
            for piece in WordBreaker(part, "und") if place % 2 else [part]:
                words += self._spaced_words(piece)
        return words

    def _spaced_words(self, chunk: str) -> list[str]:
        if _ABBREVIATION.fullmatch(chunk):
            chunk = chunk[:-1]
        return [self._lemma(word) if word else SENTENCE_END for word in _TOKEN.findall(chunk)]

    def _lemma(self, word: str) -> str:
        lemma = self._lemmas.get(word)
        if lemma is None:
            lemma = word.removesuffix("'s") if self._language == "en" else word
            if not any(map(str.isdigit, lemma)):
                lemma = self._lemmatize(lemma).lower() or lemma
            self._lemmas[word] = lemma
        return lemma


def analyzer_version(settings: TextSettings) -> str:
    """Under another one, the same text may have other words."""
    if settings.preset == "thesis":
        return lemmatizer_version(settings)
    return f"{lemmatizer_version(settings)} rules {RULES_VERSION} ICU {icu4py.icu_version}".lstrip()
