"""Splitting a text into sentences of lower-case lemmas."""

import re
import unicodedata
from functools import lru_cache, partial
from itertools import groupby

import icu4py
import regex
from icu4py.breakers import WordBreaker

from gssl.text import emoji
from gssl.text.lemmas import Lemmatizer, lemmatizer, lemmatizer_version
from gssl.text.settings import TextSettings

RULES_VERSION = 3  # raise it when a text gets other words, so that stored corpora are counted again
SENTENCE_END = ""
# A longer run of letters is cut into pieces, as Neo4j cannot index a value past 8 kB.
MAX_WORD_CHARACTERS = 200
REMEMBERED_LEMMAS = 200_000  # about 40 MB

UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
UNSPACED = regex.compile(rf"([{UNSPACED_SCRIPTS}]+)")
_RUN = regex.compile(rf"([{UNSPACED_SCRIPTS}][{UNSPACED_SCRIPTS}\p{{M}}]*)")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_PATTERN = r"""(?P<word>
        (?:[\p{Latin}]\.){2,20}(?![\p{L}\p{N}])                            # u.s.
      | (?:[cdjlmnst]|qu|un|(?:a|de|da|ne|su)ll)(?='[aeiouhyàâéèêîô])      # the elided half of l'homme
      | [\p{L}\p{N}] (?:[\p{L}\p{N}\p{M}\u200c\u200d]RUN | '(?=[\p{L}]) | (?<=\d)[.,](?=\d))REST
    ) | [.!?…](?=[^\p{L}\p{N},;]*+$) | [。！？।॥؟۔։።]"""
_TOKEN = regex.compile(_PATTERN.replace("RUN", "").replace("REST", f"{{0,{MAX_WORD_CHARACTERS - 1}}}"), regex.VERBOSE)
# The same for a short chunk of ASCII, where it need not count letters, and is much faster.
_PLAINLY = {r"\p{Latin}": "a-zA-Z", r"\p{L}": "a-zA-Z", r"\p{N}": "0-9", r"\p{M}": "", "RUN": "++", "REST": "*+"}
_PLAIN_TOKEN = re.compile(re.sub(r"\\p\{\w+}|RUN|REST", lambda found: _PLAINLY[found[0]], _PATTERN), re.VERBOSE)
_PROGRAMMING_LANGUAGE = re.compile(r"(?<![\w+#])([cg]\+\+|[cfj]#)(?![a-z+#])")
_UNITED_STATES = re.compile(r"US(?<!\wUS)(?:['’]s)?\b")
_ABBREVIATION = re.compile(r"\W*(?:mrs?|ms|dr|prof|st|jr|sr|vs|inc|corp|ltd|gov|sen|rep|gen|fig|cf|bzw|ca|nr)\.")


class Analyzer:
    """Splits texts into sentences of lower-case lemmas, as `settings` say.

    It works a chunk at a time, a chunk being what lies between spaces, so that callers can cache by chunk.
    """

    def __init__(self, settings: TextSettings) -> None:
        self._lemma = _remembered_lemmas(settings)
        self._language = settings.language
        self._as_in_thesis = settings.preset == "thesis"  # which knows no emoji, and cuts at spaces only

    def sentences(self, text: str) -> list[list[str]]:
        """Return the sentences of `text`, each as a list of lemmas. None is empty."""
        words = [word for chunk in self.chunks(text) for word in self.words(chunk)]
        return [list(sentence) for is_word, sentence in groupby(words, key=bool) if is_word]

    def lemmas(self, text: str) -> list[str]:
        """Return all lemmas of `text` in their order, without the ends of sentences."""
        return [word for sentence in self.sentences(text) for word in sentence]

    def chunks(self, text: str) -> list[str]:
        """Return `text` in lower case, split at white space. A blank line becomes a full stop."""
        if self._language == "tr":
            text = text.replace("I", "ı")
        if self._language == "en" and "US" in text and not self._as_in_thesis:
            text = _UNITED_STATES.sub(_country_or_pronoun, text)
        return _BLANK_LINE.sub(" . ", text.replace("İ", "i")).lower().split()

    def words(self, chunk: str) -> list[str]:
        """Return the lemmas in one of the `chunks`, with `SENTENCE_END` wherever a sentence ends."""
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
        if self._as_in_thesis or not ("+" in chunk or "#" in chunk):
            return self._plain_words(chunk)
        words: list[str] = []
        for place, part in enumerate(_PROGRAMMING_LANGUAGE.split(chunk)):
            words += [part] if place % 2 else self._plain_words(part)
        return words

    def _plain_words(self, chunk: str) -> list[str]:
        if _ABBREVIATION.fullmatch(chunk):
            chunk = chunk[:-1]
        found = (_PLAIN_TOKEN if chunk.isascii() and len(chunk) <= MAX_WORD_CHARACTERS else _TOKEN).findall(chunk)
        return list(map(self._lemma, found))


def _country_or_pronoun(found: re.Match[str]) -> str:
    """Spell "US" as "U.S.", unless it follows another word in capitals, as in "CALL US"."""
    before = found.string[max(0, found.start() - 12) : found.start()].split()
    is_shouted = bool(before) and before[-1].isalpha() and before[-1].isupper() and len(before[-1]) > 1
    return "us" if is_shouted else "u.s. "


@lru_cache(maxsize=2)
def _remembered_lemmas(settings: TextSettings) -> Lemmatizer:
    """Most words are met again: in the corpus's shortened texts, in a fit with more labels, and in texts to predict."""
    return lru_cache(maxsize=REMEMBERED_LEMMAS)(partial(_lemma, lemmatizer(settings), settings.language))


def _lemma(lemmatize: Lemmatizer, language: str, word: str) -> str:
    if not word:
        return SENTENCE_END
    stem = word.removesuffix("'s") if language == "en" else word
    return stem if any(map(str.isdigit, stem)) else lemmatize(stem).lower() or stem


def analyzer_version(settings: TextSettings) -> str:
    """Return a string that names the versions of the rules and libraries behind `settings`.

    Under another one, the same text may have other words.
    """
    if settings.preset == "thesis":
        return lemmatizer_version(settings)
    return f"{lemmatizer_version(settings)} rules {RULES_VERSION} ICU {icu4py.icu_version}".lstrip()
