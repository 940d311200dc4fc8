"""Noticing that texts are plainly in another language than the one they are read in."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import regex
import stopwordsiso

from gssl.text.languages import NAMES

SAMPLE_TEXTS = 200
SAMPLE_CHARACTERS = 500  # of each text
LEAST_WORDS = 20
LEAST_STOP_WORDS = 5  # different ones, so that one repeated name or code proves nothing
LEAST_SHARE = 0.12  # of the words are stop words of the other language alone
LEAD = 3  # times as many as of the expected language alone; so mixed corpora and sister languages pass

# Scripts that name their language, most of which stop lists cannot find: their grammar is not in separate words.
_SCRIPTS = {
    "zh": "Han",
    "ko": "Hangul",
    "th": "Thai",
    "el": "Greek",
    "he": "Hebrew",
    "hy": "Armenian",
    "ka": "Georgian",
    "bn": "Bengali",
    "gu": "Gujarati",
    "ml": "Malayalam",
}
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")


def other_language(texts: Sequence[str], expected: str) -> str | None:
    """Return the code of the likely language of `texts` if that is plainly not the `expected` one, and else None.

    A sample of them is judged by its script, or by its stop words.
    """
    size = min(len(texts), SAMPLE_TEXTS)
    sample = " ".join(texts[i * len(texts) // size][:SAMPLE_CHARACTERS] for i in range(size))
    words = _WORD.findall(sample.lower())
    likely = _by_script("".join(words)) or _by_stop_words(Counter(words), expected)
    return None if likely == expected else likely


def misreading(likely: str, expected: str) -> str:
    """Return the sentence that texts look like the `likely` language but are read as the `expected` one.

    The caller adds its own way to choose the language.
    """
    return f"The texts look like {NAMES[likely].title()}, but are read as {NAMES[expected].title()}."


def _by_script(letters: str) -> str | None:
    if len(letters) < LEAST_WORDS or letters.isascii():
        return None
    counts = {code: len(regex.findall(rf"\p{{{script}}}", letters)) for code, script in _SCRIPTS.items()}
    kana = len(_KANA.findall(letters))
    if kana > counts["zh"] / 5:  # Japanese has ideographs too
        counts["ja"] = kana + counts.pop("zh")
    return next((code for code, count in counts.items() if count > len(letters) / 2), None)


def _by_stop_words(counts: Counter[str], expected: str) -> str | None:
    if counts.total() < LEAST_WORDS or expected not in stop_lists():
        return None
    # One letter is a word in too many lists.
    found = {code: {word for word in counts.keys() & listed if len(word) > 1} for code, listed in stop_lists().items()}

    def uses(words: set[str]) -> int:
        return sum(map(counts.__getitem__, words))

    likely = max(found, key=lambda code: uses(found[code]))
    theirs = found[likely] - found[expected]
    ours = found[expected] - found[likely]
    is_plain = len(theirs) >= LEAST_STOP_WORDS and uses(theirs) >= max(LEAST_SHARE * counts.total(), LEAD * uses(ours))
    return likely if is_plain else None


@cache
def stop_lists() -> dict[str, set[str]]:
    """Return the stop words of every language that has a list, by its code."""
    return {code: stopwordsiso.stopwords(code) for code in NAMES if stopwordsiso.has_lang(code)}
