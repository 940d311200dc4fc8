"""All that is computed from a corpus without its labels: weighted terms, neighbours, topics and embeddings."""

from gssl.features.features import Features

__all__ = ["Features"]
