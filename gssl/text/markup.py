"""Taking out of texts what says nothing of their subject: markup, addresses, and sentences that many repeat."""

import html
import re
from collections import Counter
from collections.abc import Sequence

BOILERPLATE_WORDS = 5  # a shorter sentence may well be what many people have to say
BOILERPLATE_COPIES = 10

_BARE_ENTITY = re.compile(
    r"(?<![&\w])(#(?:3\d|1[4-6]\d|82\d\d);|(?:quot|amp|lt|gt|nbsp);)"
)  # some exports lose the ampersand
_TAG = re.compile(r"</?[A-Za-z][^<>]{0,500}>")
_SENTENCE_END = re.compile(r"([.!?])\s+")
_ADDRESS = re.compile(r"://|www\.|\w@\w")


def plain(texts: Sequence[str]) -> list[str]:
    """A text that holds only repeated sentences keeps them."""
    split = [list(map(_without_addresses, _sentences(_without_markup(text)))) for text in texts]
    copies = Counter(sentence for sentences in set(map(frozenset, split)) for sentence in sentences)
    repeated = {
        sentence
        for sentence, count in copies.items()
        if count >= BOILERPLATE_COPIES and len(sentence.split()) >= BOILERPLATE_WORDS
    }
    return ["\n".join(s for s in sentences if s not in repeated).strip() or "\n".join(sentences) for sentences in split]


def _without_markup(text: str) -> str:
    if ";" in text:
        text = html.unescape(_BARE_ENTITY.sub(r"&\1", text))
    return _TAG.sub(" ", text)


def _sentences(text: str) -> list[str]:
    return _SENTENCE_END.sub("\\1\n", text).split("\n")


def _without_addresses(sentence: str) -> str:
    if "@" in sentence or "://" in sentence or "www." in sentence:  # far quicker than the pattern
        return re.sub(r"[!-~]+", lambda chunk: "" if _ADDRESS.search(chunk[0]) else chunk[0], sentence)
    return sentence
