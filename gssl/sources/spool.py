"""Texts and rows kept in a temporary file, so that a corpus need not fit in memory."""

import pickle
import weakref
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from tempfile import TemporaryFile
from threading import Lock
from typing import Any, TypeVar, overload

T = TypeVar("T")
_BLOCK_BYTES = 1 << 20


class Spool(Sequence[T]):
    """A read-only sequence whose items are kept in a temporary file, as the bytes that `encode` gives.

    It costs 8 bytes of memory an item. Any number of threads may read it at once.
    """

    def __init__(self, items: Iterable[T], encode: Callable[[T], bytes], decode: Callable[[bytes], T]) -> None:
        self._file = TemporaryFile()  # noqa: SIM115 - it lives as long as this object
        weakref.finalize(self, self._file.close)
        self._lock = Lock()
        self._decode = decode
        self._offsets = array("q", [0])
        end = 0
        for item in items:
            end += self._file.write(encode(item))
            self._offsets.append(end)
        self._file.flush()

    def __len__(self) -> int:
        return len(self._offsets) - 1

    @overload
    def __getitem__(self, index: int) -> T: ...

    @overload
    def __getitem__(self, index: slice) -> list[T]: ...

    def __getitem__(self, index: int | slice) -> T | list[T]:
        chosen = range(len(self))[index]
        if isinstance(chosen, int):
            return self._read(chosen, chosen + 1)[0]
        if chosen and chosen.step == 1:
            return self._read(chosen.start, chosen.stop)
        return [self[number] for number in chosen]

    def __iter__(self) -> Iterator[T]:
        start = 0
        while start < len(self):
            stop = min(bisect_right(self._offsets, self._offsets[start] + _BLOCK_BYTES), len(self))
            yield from self._read(start, stop)
            start = stop

    def _read(self, start: int, stop: int) -> list[T]:
        offsets = self._offsets[start : stop + 1]
        first = offsets[0]
        with self._lock:
            self._file.seek(first)
            block = self._file.read(offsets[-1] - first)
        return [self._decode(block[begin - first : end - first]) for begin, end in pairwise(offsets)]


def spooled_texts(texts: Iterable[str]) -> Spool[str]:
    """Write `texts` to a temporary file as UTF-8, and return a sequence that reads them from there."""
    return Spool(texts, str.encode, bytes.decode)


def spooled_rows(rows: Iterable[Any]) -> Spool[Any]:
    """Pickle `rows` to a temporary file, and return a sequence that reads them from there.

    Only this process can reach the file, so no stranger's pickle is ever loaded.
    """
    return Spool(rows, pickle.dumps, pickle.loads)
