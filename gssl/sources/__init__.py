"""Files, folders and Python data to checked documents and labels, and tables back to files."""

from gssl.sources.collect import Documents
from gssl.sources.columns import Columns
from gssl.sources.formats import FORMATS, default_name
from gssl.sources.labels import LabelRows
from gssl.sources.reading import FileOptions, LabelSource, SourceOptions, read, read_label_rows, read_labels

__all__ = [
    "FORMATS",
    "Columns",
    "Documents",
    "FileOptions",
    "LabelRows",
    "LabelSource",
    "SourceOptions",
    "default_name",
    "read",
    "read_label_rows",
    "read_labels",
]
