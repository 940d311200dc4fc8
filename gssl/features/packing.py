"""Records, arrays and matrices as a zip file of JSON and NumPy parts. Each part has a checksum, and none is code."""

import io
import json
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from typing import IO, Any
from zipfile import ZipFile

import numpy as np
from scipy import sparse

_TREE = "tree.json"
_PLAIN = {str, int, float, bool, type(None)}
_COLLECTIONS: dict[str, Any] = {"list": list, "tuple": tuple, "frozenset": frozenset}
_MATRICES = {"csr_array": sparse.csr_array, "csc_array": sparse.csc_array}


def pack(value: Any, file: IO[bytes]) -> None:
    """Write a value that is made of plain values, collections, dataclasses, named tuples, arrays and matrices."""
    with ZipFile(file, "w") as archive:
        archive.writestr(_TREE, json.dumps(_packed(value, archive)))


def unpack(file: IO[bytes], record_types: Iterable[type]) -> Any:
    """Read what `pack` wrote. It makes no dataclass or named tuple but those of the `record_types`."""
    with ZipFile(file) as archive:
        return _unpacked(json.loads(archive.read(_TREE)), archive, {kind.__name__: kind for kind in record_types})


def _packed(value: Any, archive: ZipFile) -> Any:
    """Return a plain value as it is, and anything else as a pair of its kind and its contents."""
    kind = type(value).__name__
    if type(value) in _PLAIN:
        return value
    if isinstance(value, np.ndarray) and value.dtype == object:
        return ["strings", value.tolist()]
    if isinstance(value, np.ndarray | np.generic):
        name = f"{len(archive.filelist)}.npy"
        with archive.open(name, "w", force_zip64=True) as part:
            np.save(part, value, allow_pickle=False)
        return ["array", name]
    if kind in _MATRICES:
        return [kind, [_packed(part, archive) for part in (value.data, value.indices, value.indptr, value.shape)]]
    if kind in _COLLECTIONS:
        return [kind, [item if type(item) in _PLAIN else _packed(item, archive) for item in value]]
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    elif isinstance(value, tuple):
        value = value._asdict()  # type: ignore[attr-defined]
    return [kind, {name: _packed(item, archive) for name, item in value.items()}]


def _unpacked(packed: Any, archive: ZipFile, record_types: Mapping[str, type]) -> Any:
    if not isinstance(packed, list):
        return packed
    kind, contents = packed
    if kind == "strings":
        return np.array(contents, object)
    if kind == "array":
        return np.load(io.BytesIO(archive.read(contents)), allow_pickle=False)[()]
    if isinstance(contents, dict):
        values = {name: _unpacked(item, archive, record_types) for name, item in contents.items()}
        return values if kind == "dict" else record_types[kind](**values)
    items = [_unpacked(item, archive, record_types) if isinstance(item, list) else item for item in contents]
    if kind in _MATRICES:
        return _MATRICES[kind](tuple(items[:3]), shape=items[3])
    return _COLLECTIONS[kind](items)
