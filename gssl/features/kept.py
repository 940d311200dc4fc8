"""A corpus's features on disk between commands. They are only a copy, which is found by its graph's fingerprint."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import scipy

from gssl.errors import InputError
from gssl.features.features import Features
from gssl.features.languages import LanguageVotes
from gssl.features.links import Linked
from gssl.features.map import Map
from gssl.features.packing import pack, unpack
from gssl.features.terms import Terms
from gssl.graph import Blocks
from gssl.graph.weighting import Weighting
from gssl.home import features_home
from gssl.recipe import Recipe
from gssl.sources.archives import DAMAGE
from gssl.sources.tables import remove_unfinished, replacing
from gssl.text import TextSettings
from gssl.text.boilerplate import Boilerplate

LEAST_DOCUMENTS = 2000  # the features of fewer are computed again at once

_RECORD_TYPES = Blocks, Boilerplate, LanguageVotes, Linked, Map, Recipe, Terms, TextSettings, Weighting
_HOLD_TEXTS = "texts", "counted_tokens", "tokens", "shortened", "shortened_tokens"


def keep(corpus: str, fingerprint: str, features: Features, about: Any) -> None:
    """Save all that was computed of the features, but no text, in place of what was kept for the corpus.

    `about` is any plain value that the caller wants back with them.
    """
    if len(features) < LEAST_DOCUMENTS:
        return
    given = {each.name: getattr(features, each.name) for each in fields(features) if each.init}
    parts = [
        {name: value for name, value in values.items() if name not in _HOLD_TEXTS}
        for values in (given, dict(features.computed))
    ]
    with suppress(OSError, InputError):  # a home that cannot be written only costs time
        features_home().mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(_path(corpus)) as file:
            file.write(_first_line(fingerprint))
            pack([*parts, about], file)


def read_kept(corpus: str, fingerprint: str, texts: Sequence[str]) -> tuple[Features, Any] | None:
    """Return the kept features of these `texts`, with what was said `about` them.

    Return None if there are none for that fingerprint, if they are damaged, or if other code computed them.
    """
    with suppress(*DAMAGE), _path(corpus).open("rb") as file:
        if file.readline(1000) == _first_line(fingerprint):
            given, computed, about = unpack(file, _RECORD_TYPES)
            features = Features(texts=texts, **given)
            features.computed.update(computed)
            return features, about
    return None


def forget(corpus: str) -> None:
    """Delete them, and what killed commands left of them. They hold the texts' words, so they go with any text."""
    _path(corpus).unlink(missing_ok=True)
    remove_unfinished(_path(corpus))
    for unowned in features_home().glob(f".gssl-{'?' * 16}.tmp"):  # an earlier release's names show no corpus
        unowned.unlink(missing_ok=True)


def _path(corpus: str) -> Path:
    return features_home() / hashlib.sha256(corpus.encode()).hexdigest()[:32]


def _first_line(fingerprint: str) -> bytes:
    return f"{_installation()} {fingerprint}\n".encode()


@cache
def _installation() -> str:
    """Return a digest that changes with gssl's code, and with the libraries that compute the features."""
    files = sorted((str(path), path.stat().st_mtime_ns) for path in Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(repr([files, np.__version__, scipy.__version__]).encode()).hexdigest()
