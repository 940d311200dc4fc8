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
