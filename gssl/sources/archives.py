"""gssl's own files: zip archives with an about.json that gives their kind and their format's version."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gssl.errors import GsslError, InputError
from gssl.sources.tables import check_folder, replacing

ABOUT = "about.json"
# What reading a damaged archive may raise.
DAMAGE = zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, LookupError, ValueError, TypeError


@contextmanager
def writing_archive(path: Path, kind: str, version: int, about: Mapping[str, Any]) -> Iterator[zipfile.ZipFile]:
    """Yield a new zip archive, which takes the place of `path` once the block has ended without an error.

    Its about.json holds the `kind` of file (such as "model"), its format's `version` and the fields of `about`.
    """
    check_folder(path)
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        text = json.dumps({"gssl": kind, "format": version, **about}, indent=1)
        archive.writestr(zipfile.ZipInfo(ABOUT), text)  # without a date, so that equal contents give equal files
        yield archive


@contextmanager
def opened_archive(path: Path, kind: str, version: int) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    """Yield the archive at `path` and the fields of its about.json.

    A file of another `kind`, or in a format newer than `version`, is refused. Whatever does not parse, here or in the
    block, is refused as damage.
    """
    if not path.is_file():
        raise InputError(f"There is no file {path}. Check the path.")
    try:
        with zipfile.ZipFile(path) as archive:
            about = json.loads(archive.read(ABOUT))
            if about["gssl"] != kind:
                raise InputError(f"{path} is a {about['gssl']}, not a {kind}.")
            if about["format"] > version:
                raise InputError(
                    f"{path} is a {kind} in format {about['format']}, and this gssl knows formats up to {version}. "
                    "Upgrade gssl to open it."
                )
            yield archive, about
    except GsslError:
        raise
    except DAMAGE as error:
        raise InputError(f"{path} is damaged, or is no {kind} of gssl ({error}). Copy or write it again.") from error
