"""Where gssl keeps its own files."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    return Path(os.environ.get("GSSL_HOME") or user_data_path("gssl", appauthor=False)).expanduser().resolve()


def embeddings_home() -> Path:
    return home() / "embeddings"


def features_home() -> Path:
    return home() / "features"
