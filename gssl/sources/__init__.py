"""Files, folders and Python data to checked documents and labels, and tables back to files."""

from gssl.sources.collect import Documents
from gssl.sources.formats import FORMATS, default_name
from gssl.sources.reading import LabelSource, SourceOptions, read, read_labels
from gssl.sources.values import check_classes

__all__ = [
    "FORMATS",
    "Documents",
    "LabelSource",
    "SourceOptions",
    "check_classes",
    "default_name",
    "read",
    "read_labels",
]
