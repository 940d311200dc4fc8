"""Taking out of a text what its writer did not write: markup and quoted replies. No other text is needed for that."""

import html
import re

# Some exports lose the ampersand of an entity.
_BARE_ENTITY = re.compile(r"(?<![&\w])(#(?:3\d|1[4-6]\d|82\d\d);|(?:quot|amp|lt|gt|nbsp);)")
_ENTITY_END = re.compile(r";(?<=(?:\d\d|ot|mp|lt|gt|sp);)")  # found far sooner
# A tag has no attributes, or some with values. So "<no idea>" and "a <b and c> d" are text.
_LINE_TAG = re.compile(r"<(?:br|/p|/div|/li|/tr)\s*/?>", re.IGNORECASE)
_TAG = re.compile(r"</?[A-Za-z][A-Za-z0-9:]*(?:\s[^<>=]{0,100}=[^<>]{0,500})?\s*/?>")
_ADDRESS = re.compile(r"(?<![!-~])[!-~]*?(?:://|www\.|\w@\w)[!-~]*", re.ASCII)

_QUOTED_LINE = re.compile(r"\n[ \t]*>(?![ \t]*[\d=])[^\n]*")  # but not "> 5 days"
_ATTRIBUTION = re.compile(r"\n[^\n]{0,200}\b(?:wrote|writes|schrieb|a écrit|escribió)\b[^\n]{0,100}:\s*(?=\n[ \t]*>)")
# Each of these lines is followed by an earlier message or by a signature, up to the end of the text.
_END_OF_MESSAGE = re.compile(
    r"""\n[ \t]*(?:
        -{2,}\ ?Original\ Message\ ?-{2,}
      | From:[^\n]+\n[ \t]*(?:Sent|Date):[^\n]+\n[ \t]*(?:To|Subject):
      | On\ [^\n]{0,80}\d[^\n]{0,120}\ wrote:\s*\n(?!\s*>)
      | --[ \t\r]*(?:\n[^\n]*){1,8}\Z
    )""",
    re.VERBOSE,
)
_LETTER = re.compile(r"[^\W\d_]")


def without_markup(text: str) -> str:
    """Return the text with characters in place of HTML entities, and without HTML tags."""
    if ";" in text:
        text = html.unescape(_BARE_ENTITY.sub(r"&\1", text) if _ENTITY_END.search(text) else text)
    if "<" in text:
        untagged = _TAG.sub(" ", _LINE_TAG.sub("\n", text))
        return untagged if untagged.strip() else text
    return text


def without_quotes(text: str) -> str:
    """Return a message without the earlier ones that it quotes. One that has no words of its own stays whole."""
    if "\n" not in text:
        return text
    own = f"\n{text}"
    if end := _END_OF_MESSAGE.search(own):
        own = own[: end.start()]
    if ">" in own:
        own = _QUOTED_LINE.sub("", _ATTRIBUTION.sub("", own))
    return own.strip() if len(own) <= len(text) and _LETTER.search(own) else text


def without_addresses(text: str) -> str:
    """Return the text without web and email addresses."""
    # These three tests are far quicker than the pattern.
    return _ADDRESS.sub("", text) if "@" in text or "://" in text or "www." in text else text
