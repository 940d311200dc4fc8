"""JSON Lines and JSON arrays, read a block at a time."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from gssl.errors import InputError, some
from gssl.sources.values import MAX_ROW

_BLOCK = 1 << 20
_GAP = re.compile(r"[\s,\ufeff]*")
_SHAPE = "Give one object a line, or one array of objects."


class JsonValues:
    """The values of JSON Lines, or the items of an array, with their lines. Only a block is in memory at a time."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text
        self._decoder = json.JSONDecoder(strict=False)
        self._block = ""
        self._at = 0
        self._line = 1

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        in_array = False
        while character := self._next_character():
            if character == ("]" if in_array else "["):
                in_array = not in_array
                self._at += 1
            else:
                yield self._line, self._value()
        if in_array:
            raise InputError("The JSON array has no closing ], so the file may be cut short. Export it again.")

    def _next_character(self) -> str:
        while True:
            gap = _GAP.match(self._block, self._at)
            self._move_to(gap.end() if gap else self._at)
            if self._at < len(self._block) or not self._read_more():
                return self._block[self._at : self._at + 1]

    def _value(self) -> Any:
        while True:
            try:
                value, end = self._decoder.raw_decode(self._block, self._at)
            except json.JSONDecodeError as error:
                at_edge = error.msg.startswith("Unterminated") or error.pos > len(self._block) - 20
                near = self._block[max(self._at, error.pos - 30) : error.pos + 30]
                if at_edge and len(self._block) - self._at > MAX_ROW:
                    raise InputError(
                        f"The record on line {self._line} is longer than the limit of {MAX_ROW:,} characters. {_SHAPE}"
                    ) from None
                if not (at_edge and self._read_more()):
                    raise InputError(
                        f"The record on line {self._line} is not valid JSON, near {near!r} ({error.msg}). {_SHAPE}"
                    ) from None
            except (RecursionError, ValueError) as error:
                raise InputError(f"The record on line {self._line} nests too deep or has too long a number.") from error
            else:
                if not isinstance(value, dict):
                    raise InputError(f"Line {self._line} holds {some([value])}, not a JSON object. {_SHAPE}")
                self._move_to(end)
                return value

    def _move_to(self, place: int) -> None:
        self._line += self._block.count("\n", self._at, place)
        self._at = place

    def _read_more(self) -> bool:
        rest = self._block[self._at :]
        more = self._text.read(min(max(_BLOCK, len(rest)), MAX_ROW + 1 - len(rest)))
        self._block = rest + more
        self._at = 0
        return bool(more)
