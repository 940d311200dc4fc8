"""Seed words as people type them, to the words and phrases of a corpus."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import compress
from typing import Any

from scipy import sparse

from gssl.errors import InputError, some
from gssl.progress import note
from gssl.text.analyzer import MAX_WORD_CHARACTERS, Analyzer
from gssl.text.phrases import is_phrase, spell_phrase
from gssl.text.settings import TextSettings

PhraseCounter = Callable[[Sequence[str]], sparse.csr_array]  # phrases to their counts, as (documents, phrases)


def stored_words(
    seed_words: Mapping[str, Any], settings: TextSettings, vocabulary: Collection[str], count: PhraseCounter
) -> dict[str, Any]:
    """Return the labels of `seed_words` by the corpus's spelling, so that "Credit Cards" becomes "credit card".

    `vocabulary` has the corpus's words, and `count` counts phrases in its texts. Seeds that no document holds are left
    out with a note, unless that would leave a class without any, which is refused.
    """
    if not seed_words:
        return {}
    analyzer = Analyzer(settings)
    vocabulary = set(vocabulary)
    spellings = {typed: _spelling(typed, analyzer, vocabulary) for typed in seed_words}
    present = held(spellings.values(), vocabulary, count)
    stored: dict[str, Any] = {}
    absent = []
    for typed, label in seed_words.items():
        word = spellings[typed]
        if word not in present:
            absent.append(typed)
        elif stored.setdefault(word, label) != label:
            raise InputError(f"The seed word {word!r} is given to both {stored[word]!r} and {label!r}. Keep one.")
    if lost := [typed for typed in absent if seed_words[typed] not in {None, *stored.values()}]:
        label = seed_words[lost[0]]
        words = some(typed for typed in lost if seed_words[typed] == label)
        raise InputError(f"No document holds any seed word of {label!r} ({words}). Choose words that the texts use.")
    if absent:
        note(f"Left out seed words that no document holds: {some(absent)}.")
    return stored


def held(seeds: Collection[str], vocabulary: Collection[str], count: PhraseCounter) -> set[str]:
    """Return those of the spelled `seeds` that are in the corpus's `vocabulary`, or are phrases that `count` finds."""
    words = set(seeds).intersection(vocabulary if seeds else ())
    phrases = sorted(filter(is_phrase, set(seeds) - words))
    return words.union(compress(phrases, count(phrases).sum(axis=0))) if phrases else words


def _spelling(typed: str, analyzer: Analyzer, vocabulary: Collection[str]) -> str:
    """What is typed as it is stored finds itself: the lemma of a lemma may be another word."""
    if typed in vocabulary:
        return typed
    lemmas = analyzer.lemmas(str(typed))
    spelled = spell_phrase(lemmas)
    if len(spelled) > MAX_WORD_CHARACTERS and len(lemmas) > 1:
        raise InputError(f"The seed word {some([typed])} has over {MAX_WORD_CHARACTERS} characters. Shorten it.")
    return spelled
