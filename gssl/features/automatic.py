"""The choice that `--embedding auto` makes: the default model where it pays and is quick, and otherwise words alone."""

import time
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from gssl.errors import InputError
from gssl.features.embedding import pinned
from gssl.features.model_files import DEFAULT_MODEL
from gssl.text.guess import other_language

AUTO = "auto"
MOST_TOKENS = 1_000_000  # about a minute on two cores
CHARACTERS_PER_TOKEN = 4.2  # in English
MODEL_TOKENS = 256  # the model reads no more of a text
RETRY_SECONDS = 600


class WordsAlone(NamedTuple):
    """Why no model is used, and the value of the option with which one would be."""

    reason: str
    remedy: str = "default"

    def sentence(self, option: str) -> str:
        """`option` is the front's own spelling, with a place for the value, such as "--embedding {}"."""
        return f"Words alone count, since {self.reason}. For sentence embeddings too, use {option.format(self.remedy)}."


def reason_against_model(texts: Sequence[str], language: str) -> WordsAlone | None:
    """Return why words alone should count for these texts, or None if the default model should too."""
    if language != "en" or other_language(texts, "en"):
        return WordsAlone("the default model reads only English", "MODEL")
    if _are_too_long(texts):
        return WordsAlone("a model would take long on so much text")
    if not _model_is_at_hand(time.monotonic() // RETRY_SECONDS):
        return WordsAlone("the default model could not be fetched from Hugging Face")
    return None


def _are_too_long(texts: Sequence[str]) -> bool:
    """Estimate the tokens from the characters. Copies are embedded once, and each text has two tokens of its own."""
    seen: set[str] = set()
    tokens = 0.0
    for text in texts:
        if text not in seen:
            seen.add(text)
            tokens += min(MODEL_TOKENS, 2 + len(text) / CHARACTERS_PER_TOKEN)
            if tokens > MOST_TOKENS:
                return True
    return False


@lru_cache(maxsize=1)
def _model_is_at_hand(_period: float) -> bool:
    """The answer holds for one period, so that a machine without a connection does not wait for the hub each time."""
    try:
        pinned(DEFAULT_MODEL)
    except InputError:
        return False
    return True
