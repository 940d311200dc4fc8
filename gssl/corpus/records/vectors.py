"""The user's own embeddings, which no model can compute again, and which are therefore stored with the corpus."""

import io
import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from gssl.arrays import Floats
from gssl.errors import InputError
from gssl.store.access import Reader, Writer
from gssl.store.model import COLUMN_VECTORS, delete_model, read_part, write_part


@dataclass(frozen=True)
class Vectors:
    """Some documents' vectors, by their ids."""

    ids: Sequence[str]
    rows: Floats  # (ids, dimensions)

    @classmethod
    def read(cls, reader: Reader, part: str) -> "Vectors | None":
        """Read those that are stored as that `part` of the model, or return None if there is no such part."""
        if not (data := read_part(reader, part)):
            return None
        arrays = np.load(io.BytesIO(data))
        return cls(json.loads(arrays["names"].tobytes()), arrays["vectors"])

    def to_bytes(self) -> bytes:
        """Write them as a NumPy archive, for `read`."""
        file = io.BytesIO()
        np.savez(file, vectors=self.rows, names=np.frombuffer(json.dumps(list(self.ids)).encode(), np.uint8))
        return file.getvalue()

    def of(self, ids: Sequence[str]) -> Floats:
        """Return a row for each of these ids, with zeros for one that has no vector."""
        row_of = {id: row for row, id in enumerate(self.ids)}
        return np.pad(self.rows, ((0, 1), (0, 0)))[[row_of.get(id, -1) for id in ids]]

    def without(self, ids: Collection[str]) -> "Vectors":
        """Return the vectors of all documents but these."""
        kept = [row for row, id in enumerate(self.ids) if id not in ids]
        return Vectors([self.ids[row] for row in kept], self.rows[kept])

    def updated(self, new: "Vectors") -> "Vectors":
        """Return these with the `new` ones added, or in their place. Vectors of another length are refused."""
        kept = self.without(set(new.ids))
        if not kept.ids:
            return new
        if kept.rows.shape[1] != new.rows.shape[1]:
            raise InputError(
                f"These embeddings have {new.rows.shape[1]:,} numbers, and the corpus's have {kept.rows.shape[1]:,}. "
                "All must come from one model, so load all documents with the new ones."
            )
        return Vectors([*kept.ids, *new.ids], np.vstack([kept.rows, new.rows]))


def store_column_vectors(writer: Writer, vectors: Vectors) -> None:
    """Store the vectors of the corpus's embedding column, in place of the earlier ones."""
    if vectors.ids:
        write_part(writer, COLUMN_VECTORS, vectors.to_bytes())
    else:
        delete_model(writer, part=COLUMN_VECTORS)


def forget_column_vectors(writer: Writer, ids: Collection[str]) -> None:
    """Delete these documents' vectors of the corpus's embedding column, if it has one."""
    if vectors := Vectors.read(writer, COLUMN_VECTORS):
        store_column_vectors(writer, vectors.without(set(ids)))
