"""What Neo4j Browser needs from us: a link that fills in its login and editor, and files to import."""

from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote, urlencode
from zipfile import ZIP_DEFLATED, ZipFile

from gssl.errors import InputError
from gssl.localdb.database import Server
from gssl.localdb.style import grass


def link(server: Server, query: str) -> str:
    """Return the address that opens Browser on the local `server` with `query` in its editor.

    It holds no password, as a link lands in the process list and the history.
    """
    return editor_link(server.browser_url, query, server.uri.replace("//", f"//{server.username}@"))


def editor_link(browser_url: str, query: str, dbms: str | None = None) -> str:
    """Return the address that opens `query` in the Browser at `browser_url`, with the server `dbms` filled in.

    Browser decodes the query twice and cuts it at "&" or "#", so its strings must spell those as escapes.
    """
    code = "\n".join(line for line in query.splitlines() if not line.lstrip().startswith("//"))
    arguments = {**({"dbms": dbms} if dbms else {}), "cmd": "edit", "arg": code}
    return f"{browser_url}?{urlencode(arguments, quote_via=quote, safe=':/@,')}"


def write_imports(folder: Path, queries: Mapping[str, str]) -> tuple[Path, Path]:
    """Write the `queries` as a zip of favourites, and a style, into `folder`, and return the two paths.

    Browser imports each when it is dropped on its page.
    """
    favourites = folder / "gssl-queries.zip"
    style = folder / "gssl-style.grass"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with ZipFile(favourites, "w", ZIP_DEFLATED) as archive:
            for name, text in queries.items():
                archive.writestr(f"gssl/{name}.cypher", text)
        style.write_text(grass(), encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write to the folder {folder}: {error.strerror}. Choose another.") from error
    return favourites, style
