"""Files, folders and Python data to checked documents and labels."""

from gssl.sources.documents import Documents
from gssl.sources.files import read, read_labels
from gssl.sources.formats import FORMATS, default_name
from gssl.sources.labels import checked_labels
from gssl.sources.python import from_python
from gssl.sources.values import check_classes

__all__ = [
    "FORMATS",
    "Documents",
    "check_classes",
    "checked_labels",
    "default_name",
    "from_python",
    "read",
    "read_labels",
]
