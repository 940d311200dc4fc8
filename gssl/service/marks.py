"""Finding stored words in a text as it was written: "returned" for "return"."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import regex

from gssl.service.schemas import TextPiece
from gssl.text import Analyzer, TextSettings, emoji
from gssl.text.analyzer import UNSPACED, UNSPACED_SCRIPTS


class _Span(NamedTuple):
    """Where a text has a form of the stored `word`."""

    start: int
    stop: int
    word: str


_CHUNK = regex.compile(r"[\p{L}\p{N}](?:\S*[\p{L}\p{N}\p{M}])?(?:\+\+|#)?")
_PART = regex.compile(rf"(?:(?![{UNSPACED_SCRIPTS}])[\p{{L}}\p{{N}}\p{{M}}\xad\u200c\u200d])+")


class Marker:
    """Cuts texts into pieces, and marks the pieces that stand for certain words."""

    def __init__(self, settings: TextSettings, words: Collection[str] = (), literals: Collection[str] = ()) -> None:
        """Marks `words` in any form, and `literals` wherever they stand. So too words of scripts without spaces."""
        self._analyzer = Analyzer(settings)
        self._literals = [word for word in words if UNSPACED.search(word)] + list(literals)
        self._words = {word for word in words if not UNSPACED.search(word)}

    def pieces(self, text: str, body: str | None = None) -> list[TextPiece]:
        """Cut `text` into marked and unmarked pieces that add up to it.

        Offsets would not do, since Python and JavaScript count characters differently. With a `body`, a spelling that
        only the rest of the text has, such as its signature, gets no mark.
        """
        spans = [span for span in self._spans(text) if not body or text[span.start : span.stop] in body]
        return _cut(text, spans, 0, len(text))

    def excerpt(self, text: str, length: int) -> list[TextPiece]:
        """Return about `length` characters of `text` as pieces: those around the first mark, or else its start."""
        spans = self._spans(text)
        start = 0
        if spans and spans[0].stop > length // 2 and len(text) > length:
            start = max(spans[0].start - length // 4, 0)
        return ([TextPiece(text="…")] if start else []) + _cut(text, spans, start, min(start + length, len(text)))

    def _spans(self, text: str) -> list[_Span]:
        spans = list(self._word_spans(text)) if self._words else []
        for literal in self._literals:
            matches = regex.finditer(regex.escape(literal), text, regex.IGNORECASE)
            spans += [_Span(found.start(), found.end(), literal) for found in matches]
        return sorted(spans)

    def _word_spans(self, text: str) -> Iterator[_Span]:
        for found in emoji.EMOJI.finditer(text):
            word = emoji.spelling(found[0])
            if word in self._words:
                yield _Span(found.start(), found.end(), word)
        for chunk in _CHUNK.finditer(text):
            dotted = text[chunk.start() : chunk.end() + text.startswith(".", chunk.end())]  # as "u.s." needs
            words = self._analyzer.lemmas(dotted)
            if self._words.isdisjoint(words):
                continue
            if len(words) == 1:
                yield _Span(chunk.start(), chunk.end(), words[0])
                continue
            for part in _PART.finditer(text, *chunk.span()):
                for word in self._words.intersection(self._analyzer.lemmas(part[0])):
                    yield _Span(part.start(), part.end(), word)


def _cut(text: str, spans: Iterable[_Span], start: int, stop: int) -> list[TextPiece]:
    pieces = []
    for begin, end, word in spans:
        begin = max(begin, start)
        end = min(end, stop)
        if begin < end:
            pieces += [TextPiece(text=text[start:begin]), TextPiece(text=text[begin:end], word=word)]
            start = end
    return [piece for piece in [*pieces, TextPiece(text=text[start:stop])] if piece.text]
