"""A text to sentences of words."""

from gssl.text.analyzer import Analyzer
from gssl.text.settings import TextSettings
from gssl.text.stop_words import stop_words

__all__ = ["Analyzer", "TextSettings", "stop_words"]
