"""Sentence embeddings, computed once for each model and text."""

import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from gssl.arrays import Floats, slices
from gssl.cluster import for_each
from gssl.errors import GsslError, InputError
from gssl.features.model_files import MODULES, ModelFiles, ModelName
from gssl.home import embeddings_home
from gssl.progress import stage

if TYPE_CHECKING:
    from gssl.features.encoder import Encoder

CHUNK = 256  # texts for one worker, and between two commits: an interrupted run loses no more
LOCK_SECONDS = 60


def embed(texts: Sequence[str], model: str, *, keep: bool = True, whole_texts: Sequence[str] | None = None) -> Floats:
    """Return (texts, dimensions) unit vectors, with zeros for a text without a letter or a digit.

    Without `keep`, none is read or left on disk. If the texts are parts of `whole_texts`, their vectors are kept
    under those, so that `forget` finds them.
    """
    encoder, pinned_name = _opened(str(model))
    name = ModelName.of(str(model))
    anywhere = str(replace(name, place=str(name.path))) if name.path else pinned_name
    path = embeddings_home() / f"{encoder.fingerprint}.sqlite" if keep else None
    try:
        with closing(_open_or_in_memory(path)) as cache, stage("Embedding texts", len(texts)) as advance:
            vectors = np.zeros((len(texts), encoder.encode(["a"]).shape[1]), np.float32)
            missing = _fill_from_cache(vectors, texts, whole_texts or texts, cache)
            advance(len(texts) - sum(map(len, missing.values())))
            hashes = list(missing)
            chunks = [hashes[span] for span in slices(len(hashes), CHUNK)]
            unknown = ([texts[missing[key][0]].strip() for key in chunk] for chunk in chunks)
            for chunk, found in zip(chunks, for_each(_encoded, anywhere, unknown), strict=True):
                with cache:
                    cache.executemany(
                        "REPLACE INTO vectors VALUES (?, ?)", zip(chunk, map(np.ndarray.tobytes, found), strict=True)
                    )
                for key, vector in zip(chunk, found, strict=True):
                    vectors[missing[key]] = vector
                advance(sum(len(missing[key]) for key in chunk))
    except (sqlite3.Error, OSError) as error:
        raise GsslError(f"Cannot keep embeddings in {path}: {error}. Delete it, or set another GSSL_HOME.") from error
    return vectors


@lru_cache(maxsize=1)
def embed_in_memory(texts: tuple[str, ...], model: str) -> Floats:
    """Return `embed` without writing to disk. The last answer is remembered, for a new fit with more labels."""
    return embed(texts, model, keep=False)


def vectors_of_new(embedding: Any, texts: Sequence[str]) -> Floats | None:
    """Embed texts from outside the corpus. Return None unless `embedding` is a model's name or a function."""
    if texts and callable(embedding):
        return own_vectors(embedding(texts), len(texts))
    return embed(texts, embedding, keep=False) if texts and isinstance(embedding, str) else None


def forget(texts: Sequence[str]) -> None:
    """Delete their vectors under every model, and overwrite them on the disk."""
    hashes = [_hash(text.strip()) for text in texts]
    for path in embeddings_home().glob("*.sqlite") if hashes else ():
        try:
            with closing(_open(path)) as cache, cache:
                cache.execute("PRAGMA secure_delete = ON")
                with_any_part = ((key, key + b"\xff" * len(key)) for key in hashes)
                cache.executemany("DELETE FROM vectors WHERE text_hash BETWEEN ? AND ?", with_any_part)
        except sqlite3.Error as error:
            raise GsslError(f"Cannot delete the texts' embeddings in {path}: {error}. Delete that file.") from error


def pinned(model: str) -> str:
    """Return a name that later opens this very model or fails, whatever becomes of the hub's copy or the folder."""
    return _opened(model)[1]


def own_vectors(vectors: Any, n_texts: int) -> Floats:
    """Check that the user's vectors are a row of numbers for each text, and return them at unit length."""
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
    """Return the model's encoder and its pinned name."""
    name = ModelName.of(model)
    if name.path is None:
        return _from_hub(name)
    files = name.files()
    paths = [files.folder / each for each in [*files.names(), MODULES]]
    encoder = _encoder(files, name, tuple(path.stat().st_mtime_ns for path in paths if path.exists()))
    if name.pin not in (None, encoder.fingerprint):
        raise InputError(
            f"The model in {name.place} is no longer the one that was learned with. Propagate with it again."
        )
    place = files.folder / (files.chosen_weights or "")
    return encoder, str(replace(name, place=str(place), pin=encoder.fingerprint))


@lru_cache(maxsize=4)
def _from_hub(name: ModelName) -> tuple["Encoder", str]:
    """The files of one revision never change, so they are looked for once. Their folder is named by the revision."""
    files = name.files()
    pinned_name = replace(name, pin=files.folder.name)
    return _encoder(files, pinned_name, ()), str(pinned_name)


@lru_cache(maxsize=2)
def _encoder(files: ModelFiles, name: ModelName, _change_times: tuple[int, ...]) -> "Encoder":
    from gssl.features.encoder import Encoder  # ONNX Runtime takes a while to load

    return Encoder(files, name.place.removesuffix(f"/{files.chosen_weights}"))


def _open(path: Path | None) -> sqlite3.Connection:
    if path:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # a vector gives much of its text away
    cache = sqlite3.connect(path or ":memory:", timeout=LOCK_SECONDS)
    cache.execute("CREATE TABLE IF NOT EXISTS vectors (text_hash BLOB PRIMARY KEY, vector BLOB)")
    return cache


def _open_or_in_memory(path: Path | None) -> sqlite3.Connection:
    """A home that cannot be written only costs time."""
    try:
        return _open(path)
    except (OSError, sqlite3.OperationalError):
        return _open(None)


def _hash(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()


def _fill_from_cache(
    vectors: Floats, texts: Sequence[str], whole_texts: Sequence[str], cache: sqlite3.Connection
) -> dict[bytes, list[int]]:
    """Return the rows of the others by their keys. A key is the whole text's hash, and then any part's."""
    missing = defaultdict(list)
    for place, (text, whole) in enumerate(zip(map(str.strip, texts), map(str.strip, whole_texts), strict=True)):
        key = _hash(whole) if text == whole else _hash(whole) + _hash(text)
        if not any(map(str.isalnum, text)):  # a model knows few emoji, and would invent a meaning for "-" or "?!"
            continue
        if row := cache.execute("SELECT vector FROM vectors WHERE text_hash = ?", [key]).fetchone():
            vectors[place] = np.frombuffer(row[0], np.float32)
        else:
            missing[key].append(place)
    return missing


def _encoded(model: str, texts: list[str]) -> Floats:
    return _opened(model)[0].encode(texts)
