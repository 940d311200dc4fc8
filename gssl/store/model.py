"""What a propagation leaves beside its predictions, as bytes in pieces that fit a transaction."""

from collections.abc import Iterable
from itertools import count

from gssl.store.access import Reader, Writer
from gssl.store.batches import Batch

REMOVED_IDS = "removed ids"  # the part that knows which documents the corpus once had
COLUMN_VECTORS = "column vectors"  # the part with the embeddings that came with the documents


def delete_model(writer: Writer, *, kept: Iterable[str] = (), part: str | None = None) -> None:
    """Delete the stored model: all of its parts but the `kept` ones, or only the one `part`."""
    while writer.write("model.delete_one_piece", kept=list(kept), part=part):
        pass


def write_part(writer: Writer, part: str, data: bytes) -> None:
    """Store `data` as the model's part of that name, in place of any earlier one."""
    delete_model(writer, part=part)
    for place, start in enumerate(range(0, len(data), Batch.bytes)):
        writer.write("model.create_piece", part=part, place=place, bytes=data[start : start + Batch.bytes])


def read_part(reader: Reader, part: str) -> bytes:
    """Return the bytes that `write_part` stored as `part`, which are empty if there is no such part."""
    data = bytearray()
    for place in count():
        found = reader.rows("model.piece", part=part, place=place)
        if not found:
            break
        data += found[0][0]
    return bytes(data)
