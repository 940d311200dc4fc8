"""A word to its lemma or stem."""

import sys
from collections.abc import Callable

from gssl.errors import InputError, MissingExtraError
from gssl.text.languages import NAMES
from gssl.text.settings import TextSettings

Lemmatizer = Callable[[str], str]

# The English words of up to three letters that are forms of other words.
_SHORT_FORMS = frozenset(
    {"am", "are", "ate", "did", "dug", "fed", "got", "had", "has", "hid", "is", "isn", "led", "lit", "men", "met"}
    | {"ran", "sat", "saw", "was", "won", "m", "ll", "ve"}
)
# Longer ones for which simplemma's dictionary has a rare reading.
_MISREAD = {"gone": "go"} | {word: word for word in ("bare", "bios", "cola", "maria", "mars", "reed", "wales")}


def lemmatizer(settings: TextSettings) -> Lemmatizer:
    """Return the function from a lower-case word to its lemma or stem that `settings` choose."""
    if settings.lemmatizer == "none":
        return str
    if settings.lemmatizer == "simplemma":
        lemmatize = _simplemma(settings.language)
        return _cautious(lemmatize) if (settings.language, settings.preset) == ("en", "default") else lemmatize
    try:
        import nltk  # noqa: F401
    except ImportError as error:
        raise MissingExtraError(f"The lemmatizer {settings.lemmatizer!r}", "nltk") from error
    return _wordnet(settings.language) if settings.lemmatizer == "wordnet" else _snowball(settings.language)


def lemmatizer_version(settings: TextSettings) -> str:
    """Return the version of the lemmatiser's library, or "" for none. Another release may give other words."""
    from importlib.metadata import version  # an eighth of the time of `gssl --help`

    if settings.lemmatizer == "none":
        return ""
    return version("simplemma" if settings.lemmatizer == "simplemma" else "nltk")


def _simplemma(language: str) -> Lemmatizer:
    import simplemma
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = {"no": "nb", "hr": "hbs", "sr": "hbs"}.get(language, language)
    if code not in SUPPORTED_LANGUAGES:
        return str
    lemmatize = simplemma.Lemmatizer(cache_max_size=0).lemmatize
    if code == "de":  # in lower case, nouns are taken for verbs: "haus" would be a form of "hausen"
        return lambda word: lemmatize(word.capitalize(), code)
    return lambda word: lemmatize(word, code)


def _cautious(lemmatize: Lemmatizer) -> Lemmatizer:
    """Leave short English words as they are. Most are abbreviations or names, and the dictionary has a lemma for many.

    It would turn "AI" into "be", "Sox" into "sock", "UPS" into "up" and "US" into "we".
    """

    def lemma(word: str) -> str:
        if len(word) <= 3 and word not in _SHORT_FORMS:
            return word
        return _MISREAD.get(word) or lemmatize(word)

    return lemma


def _wordnet(language: str) -> Lemmatizer:
    from nltk.stem import WordNetLemmatizer

    if language != "en":
        raise InputError(f"WordNet has English lemmas only. For {language!r}, use 'simplemma' or 'snowball'.")
    lemmatize = WordNetLemmatizer().lemmatize
    try:
        lemmatize("words")
    except LookupError as error:
        raise InputError(f"NLTK's WordNet data is missing. Run: {sys.executable} -m nltk.downloader wordnet") from error

    def as_noun_or_verb(word: str) -> str:
        noun = lemmatize(word, "n")
        return noun if noun != word else lemmatize(word, "v")

    return as_noun_or_verb


def _snowball(language: str) -> Lemmatizer:
    from nltk.stem import SnowballStemmer

    if NAMES[language] not in SnowballStemmer.languages:
        known = [code for code, name in NAMES.items() if name in SnowballStemmer.languages]
        raise InputError(f"Snowball has no stemmer for {language!r}. It has: {', '.join(known)}.")
    return SnowballStemmer(NAMES[language]).stem
