"""The token that the service makes for itself, unless GSSL_TOKEN gives one."""

import secrets
from pathlib import Path

from filelock import FileLock

from gssl.errors import InputError
from gssl.home import home, write_private


def token_file() -> Path:
    """Return the file in which the token is kept. Only its owner can read it."""
    return home() / "token"


def own_token() -> str:
    """Return the kept token, after making one if there is none. It outlives a restart, so open pages carry on."""
    path = token_file()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                write_private(path, secrets.token_hex(24) + "\n")
            path.chmod(0o600)  # a copy of the folder may have lost that
            return path.read_text(encoding="utf-8").strip()
    except OSError as error:
        raise InputError(f"Cannot keep a token in {path}: {error.strerror}. Set GSSL_TOKEN or GSSL_HOME.") from error
