"""The settings that decide which words a text has."""

from dataclasses import dataclass

from gssl.limits import check_choice

LEMMATIZERS = ("simplemma", "wordnet", "snowball", "none")
PRESETS = ("default", "thesis")


@dataclass(frozen=True, kw_only=True)
class TextSettings:
    """How texts become words: their `language`, one of the `LEMMATIZERS`, and one of the `PRESETS`.

    The language may be given by name, and is kept as its code. Unknown values are refused.
    """

    language: str = "en"
    lemmatizer: str = "simplemma"
    preset: str = "default"

    def __post_init__(self) -> None:
        from gssl.text.languages import language_code

        object.__setattr__(self, "language", language_code(self.language))
        check_choice("lemmatizer", self.lemmatizer, LEMMATIZERS)
        check_choice("preset", self.preset, PRESETS)
