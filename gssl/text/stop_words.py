"""The words that carry grammar and not topic."""

from functools import cache

from gssl.text.analyzer import Analyzer
from gssl.text.settings import TextSettings


@cache
def stop_words(settings: TextSettings) -> frozenset[str]:
    """The language's stop list, spelled as the analyzer spells words. Empty if the language has none."""
    if settings.language == "en":
        # The English list of stopwordsiso has topical words, such as "computer" and "research".
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS as listed
    else:
        import stopwordsiso

        listed = stopwordsiso.stopwords(settings.language)
    analyzer = Analyzer(settings)
    return frozenset(word for entry in listed if " " not in entry for word in analyzer.words(entry) if word)
