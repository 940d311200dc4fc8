"""Texts kept in a temporary file, so that a corpus need not fit in memory."""

import weakref
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from tempfile import TemporaryFile
from threading import Lock
from typing import overload

_BLOCK_BYTES = 1 << 20


class SpooledTexts(Sequence[str]):
    """Costs 8 bytes of memory a text. Any number of threads may read it at once."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._file = TemporaryFile()  # noqa: SIM115 - it lives as long as this object
        weakref.finalize(self, self._file.close)
        self._lock = Lock()
        self._offsets = array("q", [0])
        end = 0
        for text in texts:
            end += self._file.write(text.encode())
            self._offsets.append(end)
        self._file.flush()

    def __len__(self) -> int:
        return len(self._offsets) - 1

    @overload
    def __getitem__(self, index: int) -> str: ...

    @overload
    def __getitem__(self, index: slice) -> list[str]: ...

    def __getitem__(self, index: int | slice) -> str | list[str]:
        chosen = range(len(self))[index]
        if isinstance(chosen, int):
            return self._read(chosen, chosen + 1)[0]
        if chosen and chosen.step == 1:
            return self._read(chosen.start, chosen.stop)
        return [self[number] for number in chosen]

    def __iter__(self) -> Iterator[str]:
        start = 0
        while start < len(self):
            stop = min(bisect_right(self._offsets, self._offsets[start] + _BLOCK_BYTES), len(self))
            yield from self._read(start, stop)
            start = stop

    def _read(self, start: int, stop: int) -> list[str]:
        offsets = self._offsets[start : stop + 1]
        first = offsets[0]
        with self._lock:
            self._file.seek(first)
            block = self._file.read(offsets[-1] - first)
        return [block[begin - first : end - first].decode() for begin, end in pairwise(offsets)]
