"""The one type of label between a file and the graph: the names of its classes, in sorted order.

A single label is a tuple of one name, and tags are a longer one. `()` is no label, and `(NONE,)` says that the user
read the document and no class fits.
"""

from collections.abc import Iterable
from typing import Any

from gssl.limits import NONE

Label = tuple[str, ...]


def label_of(names: Iterable[str]) -> Label:
    """Return the label that has these classes. NONE stands only alone, and no class at all is NONE."""
    return tuple(sorted(set(names) - {NONE})) or (NONE,)


def as_label(value: object) -> Label:
    """Read a label as the graph or a user has it: a name, a list of tags, or None.

    One that was typed in Neo4j Browser may also be a number, a truth value, or blank.
    """
    if isinstance(value, list):
        return label_of(name for item in value for name in as_label(item))
    if isinstance(value, bool):
        return (str(value).lower(),)
    name = "" if value is None else str(value).strip()
    return (name,) if name else ()


def listed(label: Label, tags: bool = False) -> Any:
    """Return a label as users get it: None, a name, or a list. It is a list with `tags`, or if it has several names."""
    if not label:
        return None
    if tags or len(label) > 1:
        return [name for name in label if name != NONE]
    return label[0]
