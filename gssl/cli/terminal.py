"""Progress on standard error, and users' text made safe for a terminal."""

import sys
import time
from threading import RLock
from typing import Any

from tqdm import tqdm

from gssl.errors import shown
from gssl.progress import Listener

QUIET_SECONDS = 1  # a shorter stage shows nothing
LINE_SECONDS = 5  # between the lines that stand in for a bar in a log


class Terminal(Listener):
    """Shows progress on standard error: a bar for each running stage, or in a log or a pipe, a line now and then."""

    def __init__(self) -> None:
        self._bars: dict[str, Any] = {}
        self._due: dict[str, float] = {}
        self._unfinished: set[str] = set()  # as their last lines say
        self._turn = RLock()

    def update(self, name: str, done: int, total: int | None) -> None:
        """Show that the stage `name` has `done` of its `total` steps."""
        with self._turn:
            if sys.stderr.isatty():
                self._draw(name, done, total)
                return
            is_due = time.monotonic() > self._due.setdefault(name, time.monotonic() + QUIET_SECONDS)
            completes_line = done == total and name in self._unfinished  # or the log would end at some lesser share
            if is_due or completes_line:
                self._due[name] = time.monotonic() + LINE_SECONDS
                self._unfinished = self._unfinished - {name} if done == total else self._unfinished | {name}
                self.note(f"{name}: {done / total:.0%}" if total else f"{name}...")

    def finish(self, name: str) -> None:
        """Remove the bar of the stage `name`."""
        with self._turn:
            self._due.pop(name, None)
            self._unfinished.discard(name)
            bar = self._bars.pop(name, None)
            if bar is not None:
                bar.close()

    def note(self, message: str) -> None:
        """Print `message` above the bars, with its control characters spelled out."""
        tqdm.write(shown(message), file=sys.stderr)

    def _draw(self, name: str, done: int, total: int | None) -> None:
        if name not in self._bars:
            layout = "{l_bar}{bar}| {elapsed}<{remaining}" if total else "{desc}: {elapsed}"
            self._bars[name] = tqdm(desc=name, total=total, bar_format=layout, leave=False, miniters=0, file=sys.stderr)
        self._bars[name].update(done - self._bars[name].n)


def excerpt(text: str, length: int) -> str:
    """Return the start of `text` as one line of about `length` characters that is safe to print."""
    line = " ".join(text[: 4 * length].split())
    return shown(line if len(line) <= length and len(text) <= 4 * length else f"{line[: length - 3]}...")
