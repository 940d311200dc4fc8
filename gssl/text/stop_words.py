"""The words that carry grammar and not topic."""

from functools import cache

from gssl.text.analyzer import UNSPACED, Analyzer
from gssl.text.settings import TextSettings

# scikit-learn lists these, though each can be what a text is about: "top up", "interest", "the system is down".
_ENGLISH_TOPICAL = """amount back bill bottom call cry describe detail down empty fill find fire found front full
    interest ltd mill move name off out part serious show side sincere system thick thin top up"""
# And it lacks these.
_ENGLISH_SPOKEN = """i'm i'd i'll i've im ive you're you'd you'll you've we're we'd we'll we've they're they'd they'll
    they've he'd he'll she'd she'll it'd it'll just don"""


@cache
def stop_words(settings: TextSettings) -> frozenset[str]:
    """Return the stop list of the settings' language, spelled as the analyzer spells words.

    It is empty if there is none.
    """
    if settings.language == "en":
        # The English list of stopwordsiso has many more topical words, such as "computer" and "research".
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS as listed

        if settings.preset != "thesis":
            listed = listed.difference(_ENGLISH_TOPICAL.split()).union(_ENGLISH_SPOKEN.split())
    else:
        import stopwordsiso

        listed = stopwordsiso.stopwords(settings.language)
    analyzer = Analyzer(settings)
    return frozenset(word for entry in listed if " " not in entry for word in _spellings(entry, analyzer) if word)


def _spellings(entry: str, analyzer: Analyzer) -> list[str]:
    """An entry without spaces may be a whole expression, whose single words are no stop words."""
    return [entry] if UNSPACED.search(entry) else analyzer.words(entry)
