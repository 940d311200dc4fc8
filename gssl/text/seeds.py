"""Seed words as people type them, to the words of a corpus."""

from collections.abc import Collection, Mapping
from typing import Any

from gssl.errors import InputError, some
from gssl.progress import note
from gssl.text.analyzer import Analyzer
from gssl.text.settings import TextSettings


def stored_words(seed_words: Mapping[str, Any], settings: TextSettings, vocabulary: Collection[str]) -> dict[str, Any]:
    """Seed words as typed ("Governments") to the corpus's words ("government"). Absent ones get a note."""
    analyzer, vocabulary = Analyzer(settings), set(vocabulary)
    stored: dict[str, Any] = {}
    absent = []
    for typed, label in seed_words.items():
        lemmas = analyzer.lemmas(str(typed))
        if len(lemmas) > 1 and typed not in vocabulary:
            raise InputError(f"The seed word {typed!r} is read as several words ({some(lemmas)}). Give each by itself.")
        word = lemmas[0] if len(lemmas) == 1 and lemmas[0] in vocabulary else typed
        if word not in vocabulary:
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
