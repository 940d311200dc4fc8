"""The corpora that the service has open. Each keeps its export and neighbour graph between requests."""

from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from threading import Lock
from typing import Any

from gssl.corpus import Corpus
from gssl.store import Connection
from gssl.store.access import Writer, writing
from gssl.store.record import read_record

KEPT_OPEN = 4


class _AnnouncingWriter(Writer):
    def __init__(self, held: Writer, before_change: Callable[[Writer], None]) -> None:
        super().__init__(held.connection, held.record.name, held.record if held.exists else None)
        self._before_change = before_change

    def begin(self, **changes: Any) -> None:
        self._before_change(self)
        super().begin(**changes)


class ServedCorpus(Corpus):
    """Requests wait `patience` seconds for a writer. Only jobs write, one at a time, inside `held`."""

    _held: Writer

    def __init__(self, name: str, connection: Connection, patience: float) -> None:
        super().__init__(name, patience=patience)
        self._connection = connection

    @property
    def connection(self) -> Connection:
        return self._connection

    @contextmanager
    def held(self, before_change: Callable[[Writer], None]) -> Iterator[Writer]:
        """Wait for the lock as long as it takes. Raising in `before_change` leaves the corpus as it is."""
        with writing(self.connection, self.name) as writer:
            self._held = _AnnouncingWriter(writer, before_change)
            try:
                yield self._held
            finally:
                del self._held

    def _writing(self) -> AbstractContextManager[Writer]:
        return nullcontext(self._held)


class Corpora:
    """The most recently used ones, on one driver."""

    def __init__(self, connection: Connection, patience: float) -> None:
        self.connection, self._patience = connection, patience
        self._open: OrderedDict[str, ServedCorpus] = OrderedDict()
        self._turn = Lock()

    def get(self, name: str) -> ServedCorpus:
        corpus = ServedCorpus(name, self.connection, self._patience)
        if name not in self._open and not read_record(self.connection, name):
            return corpus  # a mistyped name must not push a real corpus out
        with self._turn:
            corpus = self._open.setdefault(name, corpus)
            self._open.move_to_end(name)
            if len(self._open) > KEPT_OPEN:
                self._open.popitem(last=False)
        return corpus
