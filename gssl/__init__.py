"""Label thousands of texts from a few examples, on a graph of documents and words."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gssl.cluster import on_cluster
from gssl.errors import GsslError
from gssl.limits import NONE

if TYPE_CHECKING:
    from gssl.corpus import Corpus
    from gssl.estimators.classifier import GraphClassifier
    from gssl.estimators.loaded import load
    from gssl.estimators.validation import scorer
    from gssl.estimators.vectorizer import GraphOfWordsVectorizer

__all__ = ["NONE", "Corpus", "GraphClassifier", "GraphOfWordsVectorizer", "GsslError", "load", "on_cluster", "scorer"]

# Imported on first use, so that `gssl --help` does not wait for scikit-learn.
_HOMES = {
    "Corpus": "gssl.corpus",
    "GraphClassifier": "gssl.estimators.classifier",
    "GraphOfWordsVectorizer": "gssl.estimators.vectorizer",
    "load": "gssl.estimators.loaded",
    "scorer": "gssl.estimators.validation",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gssl' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
