"""Finding stored words in a text as it was written: "returned" for "return"."""

from collections.abc import Collection, Iterable, Iterator

import regex

from gssl.service.schemas import TextPiece
from gssl.text import Analyzer, TextSettings, emoji
from gssl.text.analyzer import UNSPACED, UNSPACED_SCRIPTS

Span = tuple[int, int, str]

_CHUNK = regex.compile(r"[\p{L}\p{N}](?:\S*[\p{L}\p{N}\p{M}])?(?:\+\+|#)?")
_PART = regex.compile(rf"(?:(?![{UNSPACED_SCRIPTS}])[\p{{L}}\p{{N}}\p{{M}}\xad\u200c\u200d])+")


class Marker:
    def __init__(self, settings: TextSettings, words: Collection[str] = (), literals: Collection[str] = ()) -> None:
        """Marks `words` in any form, and `literals` wherever they stand. So too words of scripts without spaces."""
        self._analyzer = Analyzer(settings)
        self._literals = [word for word in words if UNSPACED.search(word)] + list(literals)
        self._words = {word for word in words if not UNSPACED.search(word)}

    def pieces(self, text: str, body: str | None = None) -> list[TextPiece]:
        """They add up to the text. Offsets would not do: Python and JavaScript count characters differently.

        With a `body`, a spelling that only the rest of the text has, such as its signature, gets no mark.
        """
        spans = [span for span in self._spans(text) if not body or text[span[0] : span[1]] in body]
        return _cut(text, spans, 0, len(text))

    def excerpt(self, text: str, length: int) -> list[TextPiece]:
        """About `length` characters around the first mark."""
        spans = self._spans(text)
        start = spans[0][0] - length // 4 if spans and spans[0][1] > length // 2 and len(text) > length else 0
        start = max(start, 0)
        return ([TextPiece(text="…")] if start else []) + _cut(text, spans, start, min(start + length, len(text)))

    def _spans(self, text: str) -> list[Span]:
        spans = list(self._word_spans(text)) if self._words else []
        for literal in self._literals:
            matches = regex.finditer(regex.escape(literal), text, regex.IGNORECASE)
            spans += [(found.start(), found.end(), literal) for found in matches]
        return sorted(spans)

    def _word_spans(self, text: str) -> Iterator[Span]:
        for found in emoji.EMOJI.finditer(text):
            word = emoji.spelling(found[0])
            if word in self._words:
                yield found.start(), found.end(), word
        for chunk in _CHUNK.finditer(text):
            dotted = text[chunk.start() : chunk.end() + text.startswith(".", chunk.end())]  # as "u.s." needs
            words = self._analyzer.lemmas(dotted)
            if self._words.isdisjoint(words):
                continue
            if len(words) == 1:
                yield chunk.start(), chunk.end(), words[0]
                continue
            for part in _PART.finditer(text, *chunk.span()):
                for word in self._words.intersection(self._analyzer.lemmas(part[0])):
                    yield part.start(), part.end(), word


def _cut(text: str, spans: Iterable[Span], start: int, stop: int) -> list[TextPiece]:
    pieces = []
    for begin, end, word in spans:
        begin = max(begin, start)
        end = min(end, stop)
        if begin < end:
            pieces += [TextPiece(text=text[start:begin]), TextPiece(text=text[begin:end], word=word)]
            start = end
    return [piece for piece in [*pieces, TextPiece(text=text[start:stop])] if piece.text]
