"""Sentence embeddings, computed once for each model and text."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from gssl.arrays import Floats
from gssl.errors import GsslError, InputError
from gssl.home import embeddings_home
from gssl.progress import stage

if TYPE_CHECKING:
    from gssl.features.encoder import Encoder

CHUNK = 1024  # texts between two commits: an interrupted run loses no more
LOCK_SECONDS = 60


def embed(texts: Sequence[str], model: str, *, keep: bool = True) -> Floats:
    """(texts, dimensions) unit vectors; zeros for a blank text. Without `keep`, none is read or left on disk."""
    encoder, _ = _opened(str(model))
    path = embeddings_home() / f"{encoder.fingerprint}.sqlite" if keep else None
    try:
        with closing(_open(path)) as cache, stage("Embedding texts", len(texts)) as advance:
            ((_, probe),) = encoder.encode(["a"])
            vectors = np.zeros((len(texts), probe.shape[1]), np.float32)
            for start in range(0, len(texts), CHUNK):
                chunk = [text.strip() for text in texts[start : start + CHUNK]]
                for done in _fill(vectors[start : start + CHUNK], chunk, encoder, cache):
                    advance(done)
    except (sqlite3.Error, OSError) as error:
        raise GsslError(f"Cannot keep embeddings in {path}: {error}. Delete it, or set another GSSL_HOME.") from error
    return vectors


def vectors_of_new(embedding: Any, texts: Sequence[str], given: Any = None) -> Floats | None:
    """For texts outside the corpus: the `given` ones, or else a named model's or a function's."""
    if texts and (given is not None or callable(embedding)):
        return own_vectors(embedding(texts) if given is None else given, len(texts))
    return embed(texts, embedding, keep=False) if texts and isinstance(embedding, str) else None


def forget(texts: Sequence[str]) -> None:
    """Delete their vectors under every model, and overwrite them on the disk."""
    hashes = [(_hash(text.strip()),) for text in texts]
    for path in embeddings_home().glob("*.sqlite") if hashes else ():
        try:
            with closing(_open(path)) as cache, cache:
                cache.execute("PRAGMA secure_delete = ON")
                cache.executemany("DELETE FROM vectors WHERE text_hash = ?", hashes)
        except sqlite3.Error as error:
            raise GsslError(f"Cannot delete the texts' embeddings in {path}: {error}. Delete that file.") from error


def pinned(model: str) -> str:
    """A name that gives this very model, or an error, whatever becomes of the hub's copy or of the folder."""
    return _opened(model)[1]


def own_vectors(vectors: Any, n_texts: int) -> Floats:
    """The user's vectors, checked and scaled to unit length."""
    try:
        rows = np.asarray(vectors, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"The vectors must be a dense table of numbers, a row for each text: {error}") from error
    if rows.ndim != 2 or len(rows) != n_texts or rows.shape[1] == 0:
        raise InputError(f"{n_texts} texts need vectors of shape ({n_texts}, dimensions), not {rows.shape}.")
    if len(broken := np.flatnonzero(~np.isfinite(rows).all(axis=1))):
        raise InputError(f"Vector {broken[0]} holds NaN or infinity. Give zeros for a text that has no vector.")
    lengths = np.hypot.reduce(rows, axis=1, keepdims=True, initial=0)
    return np.divide(rows, lengths, out=np.zeros(rows.shape, np.float32), where=lengths > 0)


def _opened(model: str) -> tuple["Encoder", str]:
    from gssl.features.model_files import FILES, model_folder, split_pin

    (name, pin), folder = split_pin(model), model_folder(model).resolve()
    encoder = _encoder(folder, name, tuple(file.stat().st_mtime_ns for n in FILES if (file := folder / n).exists()))
    if not Path(name).expanduser().is_dir():
        return encoder, f"{name}@{folder.name}"  # the hub's client names a copy by its revision
    if pin not in (None, encoder.fingerprint):
        raise InputError(f"The model in {name} is no longer the one that was learned with. Propagate with it again.")
    return encoder, f"{folder}@{encoder.fingerprint}"


@lru_cache(maxsize=1)
def _encoder(folder: Path, name: str, _change_times: tuple[int, ...]) -> "Encoder":
    from gssl.features.encoder import Encoder

    return Encoder(folder, name)


def _open(path: Path | None) -> sqlite3.Connection:
    if path:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # a vector gives much of its text away
    cache = sqlite3.connect(path or ":memory:", timeout=LOCK_SECONDS)
    cache.execute("CREATE TABLE IF NOT EXISTS vectors (text_hash BLOB PRIMARY KEY, vector BLOB)")
    return cache


def _hash(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()


def _fill(vectors: Floats, texts: list[str], encoder: "Encoder", cache: sqlite3.Connection) -> Iterator[int]:
    """Set each text's row, yielding counts of finished texts."""
    hashes = {text: _hash(text) for text in texts if text}
    found = {}
    for text, text_hash in hashes.items():
        if row := cache.execute("SELECT vector FROM vectors WHERE text_hash = ?", [text_hash]).fetchone():
            found[text] = np.frombuffer(row[0], np.float32)
    missing = [text for text in hashes if text not in found]
    yield len(texts) - len(missing)
    for places, batch in encoder.encode(missing):
        found.update(zip([missing[place] for place in places], batch, strict=True))
        yield len(places)
    with cache:
        cache.executemany("REPLACE INTO vectors VALUES (?, ?)", ((hashes[t], found[t].tobytes()) for t in missing))
    for place, text in enumerate(texts):
        vectors[place] = found.get(text, 0)
