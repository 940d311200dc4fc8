"""Documents and labels from a file, a folder or standard input."""

import errno
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import gettempdir
from typing import Literal

from gssl.errors import InputError
from gssl.sources.collect import collect, document_columns
from gssl.sources.columns import Column
from gssl.sources.documents import Documents
from gssl.sources.folders import read_folder
from gssl.sources.formats import open_table
from gssl.sources.labels import collect_labels
from gssl.sources.streams import STANDARD_INPUT


def read(
    source: str | Path,
    *,
    text_columns: Sequence[str] = (),
    id_column: str | None = None,
    label_column: str | None = None,
    links: Sequence[str] = (),
    encoding: str | None = None,
    format: str | None = None,
    sheet: str | None = None,
) -> Documents:
    """Read and check the whole source, so that a bad one is refused before anything is written."""
    columns = document_columns(text_columns, id_column, label_column, links)
    with _naming(source) as place:
        if place == STANDARD_INPUT or not Path(place).is_dir():
            with open_table(place, columns, encoding, format, sheet) as table:
                return collect(table, columns)
        if text_columns or id_column or label_column or links or format or sheet:
            raise InputError("A folder is read as text files, without columns, format or sheet. Leave those out.")
        return collect(read_folder(Path(place), encoding), columns)


def read_labels(
    source: str | Path,
    *,
    key: Literal["id", "word"] = "id",
    encoding: str | None = None,
    format: str | None = None,
    sheet: str | None = None,
) -> dict[str, str | None]:
    """The column `label` by the column `key`. An empty label is None."""
    remedy = f"Start the file with a header that names the columns {key} and label."
    columns = [Column(key, True, remedy), Column("label", True, remedy)]
    with _naming(source) as place, open_table(place, columns, encoding, format, sheet) as table:
        return collect_labels(table, key)


@contextmanager
def _naming(source: str | Path) -> Iterator[str | Path]:
    """Yield the source as the readers take it, and start their refusals with its name."""
    if source == "":
        raise InputError("The path is empty. Give a file, a folder, or - for standard input.")
    piped = str(source) == STANDARD_INPUT
    try:
        yield STANDARD_INPUT if piped else source
    except InputError as error:
        raise InputError(f"{'Standard input' if piped else source}: {error}") from error.__cause__
    except FileNotFoundError as error:
        raise InputError(f"There is no file or folder {error.filename}. Check the path.") from error
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise InputError(f"{gettempdir()} has no room for the texts. Set TMPDIR to a larger folder.") from error
        raise InputError(f"{error.filename or source} cannot be read: {error.strerror or error}.") from error
