"""A corpus's features on disk between commands. They are only a copy: whoever reads one checks it against the graph."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from gssl.corpus.packing import pack, unpack
from gssl.errors import InputError
from gssl.home import features_home
from gssl.sources.archives import DAMAGE
from gssl.sources.tables import remove_unfinished, replacing

LEAST_DOCUMENTS = 2000  # fewer are read and searched again at once


def read_kept(corpus: str, record_types: Iterable[type]) -> Any:
    """Return what was kept, which is made of these types. Return None if it is damaged, or of another installation."""
    with suppress(*DAMAGE), _path(corpus).open("rb") as file:
        return unpack(file, record_types) if file.readline(1000) == _installation() else None
    return None


def keep(corpus: str, value: Any) -> None:
    """Write the value in place of what was kept for the corpus."""
    with suppress(OSError, InputError):  # a home that cannot be written only costs time
        features_home().mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(_path(corpus)) as file:
            file.write(_installation())
            pack(value, file)


def forget(corpus: str) -> None:
    """Delete them, and what killed commands left of them. They hold the texts' words, so they go with any text."""
    _path(corpus).unlink(missing_ok=True)
    remove_unfinished(_path(corpus))
    for unowned in features_home().glob(f".gssl-{'?' * 16}.tmp"):  # an earlier release's names show no corpus
        unowned.unlink(missing_ok=True)


def _path(corpus: str) -> Path:
    return features_home() / hashlib.sha256(corpus.encode()).hexdigest()[:32]


@cache
def _installation() -> bytes:
    """Changes with gssl's code, and with the libraries whose objects are stored."""
    import numpy
    import scipy

    files = sorted((str(path), path.stat().st_mtime_ns) for path in Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(repr([files, numpy.__version__, scipy.__version__]).encode()).hexdigest().encode() + b"\n"
