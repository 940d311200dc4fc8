"""The settings that decide which words a text has."""

from dataclasses import dataclass

from gssl.errors import InputError

LEMMATIZERS = ("simplemma", "wordnet", "snowball", "none")
PRESETS = ("default", "thesis")


@dataclass(frozen=True, kw_only=True)
class TextSettings:
    language: str = "en"
    lemmatizer: str = "simplemma"
    preset: str = "default"

    def __post_init__(self) -> None:
        from gssl.text.languages import language_code

        object.__setattr__(self, "language", language_code(self.language))
        for option, value, choices in (("lemmatizer", self.lemmatizer, LEMMATIZERS), ("preset", self.preset, PRESETS)):
            if value not in choices:
                raise InputError(f"There is no {option} {value!r}. Choose from: {', '.join(choices)}.")
