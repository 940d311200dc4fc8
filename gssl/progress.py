"""How long stages report progress. Library code announces stages; a front decides how to show them."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Listener:
    """Keeps the notes and ignores the rest. Any object with these three methods can listen."""

    def __init__(self) -> None:
        self.notes: list[str] = []

    def update(self, name: str, done: int, total: int | None) -> None:
        """Called as a stage starts and advances. Raising here cancels the work."""

    def finish(self, name: str) -> None:
        """Called as a stage ends."""

    def note(self, message: str) -> None:
        """Called with a `message` that the user should see."""
        self.notes.append(message)


_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Send the stages and notes of the work in this block to `listener`, or to nobody for None."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def stage(name: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Announce the stage `name` of `total` steps, and yield the function that adds to its count of finished steps."""
    listener = _listener.get()
    done = 0

    def advance(steps: int) -> None:
        nonlocal done
        done += steps
        if listener:
            listener.update(name, done, total)

    try:
        advance(0)
        yield advance
    finally:
        if listener:
            listener.finish(name)


def note(message: str) -> None:
    """Tell the user something that is no error, through the current listener. Without one, nothing happens."""
    if listener := _listener.get():
        listener.note(message)


def warn(message: str) -> None:
    """Tell the user something that they must not miss: as a note, or without a listener as Python's warning."""
    if listener := _listener.get():
        listener.note(message)
    else:
        warnings.warn(message, stacklevel=4)
