"""Finding phrases in texts: words in a row, or characters in a row in a script without spaces."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
import regex
from scipy import sparse

from gssl.text.analyzer import UNSPACED, UNSPACED_SCRIPTS, Analyzer
from gssl.text.emoji import EMOJI
from gssl.text.settings import TextSettings

# Each character without spaces is a link by itself, so that no match depends on where a dictionary cut the text.
_LINK = regex.compile(rf"[{UNSPACED_SCRIPTS}]|[^{UNSPACED_SCRIPTS} ]+")
_NEEDLESS_SPACE = regex.compile(rf" (?=[{UNSPACED_SCRIPTS}])|(?<=[{UNSPACED_SCRIPTS}]) ")


def spell_phrase(lemmas: Iterable[str]) -> str:
    """Join `lemmas` into a phrase as it is stored: with spaces, except beside a script that has none."""
    return _NEEDLESS_SPACE.sub("", " ".join(lemmas))


def is_phrase(spelled: str) -> bool:
    """Say whether texts may hold `spelled` though the graph has no such word.

    That is so for several words, for a script without spaces, and for emoji, which a graph from the first release
    lacks.
    """
    return " " in spelled or bool(UNSPACED.search(spelled) or EMOJI.search(spelled))


def count_phrases(texts: Iterable[str], settings: TextSettings, phrases: Sequence[str]) -> sparse.csr_array:
    """Count how often each phrase stands within a sentence of each text, as a sparse matrix (texts, phrases).

    The `phrases` are as `spell_phrase` gives them.
    """
    analyzer = Analyzer(settings)
    wanted = list(map(_chain, phrases))

    @cache
    def chain(chunk: str) -> str:
        return "".join(_chain(word) or "." for word in analyzer.words(chunk))

    counts: list[int] = []
    columns: list[int] = []
    offsets = [0]
    for text in texts:
        whole = "".join(map(chain, analyzer.chunks(text)))
        held = [place for place, phrase in enumerate(wanted) if phrase in whole]
        counts += [whole.count(wanted[place]) for place in held]
        columns += held
        offsets.append(len(columns))
    return sparse.csr_array((counts, columns, offsets), shape=(len(offsets) - 1, len(phrases)), dtype=np.int32)


def _chain(words: str) -> str:
    """With brackets around each link, so that a plain search matches whole links only."""
    return "".join(f"<{link}>" for link in _LINK.findall(words))
