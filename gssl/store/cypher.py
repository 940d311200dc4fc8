"""The statements in cypher/store, by name."""

import re
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds the folder inside the package; a checkout holds it beside the package.
DIRECTORY = _PACKAGE / "cypher" if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parent / "cypher"


@cache
def statement(name: str) -> str:
    """Return the Cypher of a statement.

    For the `name` "edges.incoming", it is under `// name: incoming` in edges.cypher.
    """
    file, title = name.split(".")
    text = (DIRECTORY / "store" / f"{file}.cypher").read_text(encoding="utf-8")
    return dict(re.findall(r"^// name: (\w+)\n(.*?);$", text, re.MULTILINE | re.DOTALL))[title]
