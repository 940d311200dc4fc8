"""Emoji, each of which is a word."""

import regex

MAX_JOINED = 8  # pictures in one emoji, so that it fits an index

_DRESS = r"[\ufe0e\ufe0f\p{Emoji_Modifier}]"  # the selectors of print or picture, and the skin tones
_PICTURE = rf"\p{{Extended_Pictographic}}{_DRESS}*"
EMOJI = regex.compile(
    r"(\p{Regional_Indicator}{2}"  # a country's flag
    r"|[#0-9*]\ufe0f?\u20e3"  # a key
    r"|🏴[\U000e0020-\U000e007f]{1,8}"  # a region's flag
    r"|(?![©®‼⁉™ℹ↔-↙▪▫▶◀](?!\ufe0f))"  # these are ordinary print, unless a selector asks for the picture
    rf"{_PICTURE}(?:\u200d{_PICTURE}){{0,{MAX_JOINED - 1}}})"
)
_DRESSES = regex.compile(_DRESS)
_NEEDS_SELECTOR = regex.compile(r"(?!\p{Emoji_Presentation})\p{Emoji}")


def spelling(emoji: str) -> str:
    """Return the lemma of an `emoji`: without a skin tone, and with just the selectors that make it a picture.

    Keyboards differ in those.
    """
    return _NEEDS_SELECTOR.sub("\\g<0>\ufe0f", _DRESSES.sub("", emoji))
