"""Where gssl keeps its own files."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """Return the folder for gssl's data: GSSL_HOME, or else the platform's usual one. It may not exist yet."""
    return Path(os.environ.get("GSSL_HOME") or user_data_path("gssl", appauthor=False)).expanduser().resolve()


def embeddings_home() -> Path:
    """Return the folder in which the vectors of embedded texts are kept between runs."""
    return home() / "embeddings"


def features_home() -> Path:
    """Return the folder in which the features of stored corpora are kept between runs."""
    return home() / "features"


def write_private(path: Path, text: str) -> None:
    """Write a file whole or not at all, readable by its owner alone from its creation."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".part")
    with open(partial, "w", encoding="utf-8", newline="\n", opener=lambda p, flags: os.open(p, flags, 0o600)) as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)
