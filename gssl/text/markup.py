"""Taking out of texts what says nothing of their subject: markup, addresses, and sentences that many repeat."""

import html
import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, filterfalse

BOILERPLATE_WORDS = 5  # a shorter sentence may well be what many people have to say
BOILERPLATE_COPIES = 10

_BARE_ENTITY = re.compile(
    r"(?<![&\w])(#(?:3\d|1[4-6]\d|82\d\d);|(?:quot|amp|lt|gt|nbsp);)"
)  # some exports lose the ampersand
_ENTITY_END = re.compile(r";(?<=(?:\d\d|ot|mp|lt|gt|sp);)")  # found far sooner
_TAG = re.compile(r"</?[A-Za-z][^<>]{0,500}>")
# One pattern for each mark, since a fixed first character is found far sooner.
_SENTENCE_ENDS = {f"{mark}\n": re.compile(rf"\{mark}\s+") for mark in ".!?"}
_ADDRESS = re.compile(r"(?<![!-~])[!-~]*?(?:://|www\.|\w@\w)[!-~]*", re.ASCII)


def plain(texts: Sequence[str]) -> list[str]:
    """A text that holds only repeated sentences keeps them."""
    split = [_sentences(_without_markup(text)) for text in texts]
    copies = Counter(chain.from_iterable(set(map(frozenset, split))))
    repeated = {
        sentence
        for sentence, count in copies.items()
        if count >= BOILERPLATE_COPIES and len(sentence.split()) >= BOILERPLATE_WORDS
    }
    return ["\n".join(filterfalse(repeated.__contains__, each)).strip() or "\n".join(each) for each in split]


def _without_markup(text: str) -> str:
    if ";" in text:
        text = html.unescape(_BARE_ENTITY.sub(r"&\1", text) if _ENTITY_END.search(text) else text)
    return _TAG.sub(" ", text)


def _sentences(text: str) -> list[str]:
    """Without their addresses."""
    for end, pattern in _SENTENCE_ENDS.items():
        text = pattern.sub(end, text)
    # These three tests are far quicker than the pattern.
    return [_ADDRESS.sub("", s) if "@" in s or "://" in s or "www." in s else s for s in text.split("\n")]
