"""How a table holds several tags for one text. A corpus remembers it, to give its sheet back in the same layout."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Shape = Literal["cell", "names", "ticks", "flags", "rows"]
Tick = str | int | bool | None


@dataclass(frozen=True, kw_only=True)
class TagLayout:
    """The `shape` of a table's labels, and how it spells them.

    - "cell": one cell has the label, or a list of tags.
    - "names": several columns each have the name of a tag, as "Code 1" and "Code 2" do.
    - "ticks": there is a column for each tag, with a tick where the text has it.
    - "flags": one cell has a list of 0 and 1, and the tags are known by their places in it.
    - "rows": a text has a row for each of its tags, under one id.
    """

    shape: Shape = "cell"

    # For ticks and flags
    tags: Mapping[str, str] = field(default_factory=dict)  # the tag of each column, by the column's name
    yes: Tick = 1  # None where a ticked cell repeats its tag's name
    no: Tick = 0
    width: int = 0  # of a list of flags

    # For a list in a cell of text, such as ['a', 'b']
    opening: str = ""
    closing: str = ""
    quote: str = ""
    joiner: str = ""  # between two tags, with any space
