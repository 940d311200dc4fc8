"""What the operator decides, and no request can."""

import re
from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv6Address, ip_address

from gssl.errors import InputError

MAX_JSON = 20_000_000
MIN_TOKEN = 16
_MAKE_A_TOKEN = "Set GSSL_TOKEN to a secret, such as the output of `openssl rand -hex 16`."


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options of `gssl serve`. There is no service without a token."""

    token: str = field(repr=False)
    host: str = "127.0.0.1"
    names: tuple[str, ...] = ()  # further ones for the Host header
    embedding: str | None = None
    max_upload: int = 500_000_000  # bytes
    browser_url: str | None = None
    patience: float = 10  # seconds that a request waits for a corpus's writer

    def __post_init__(self) -> None:
        if not re.fullmatch(rf"[!-~]{{{MIN_TOKEN},}}", self.token):
            raise InputError(f"A token has {MIN_TOKEN} or more ASCII characters, and no spaces. {_MAKE_A_TOKEN}")
        if wrong := [name for name in self.names if not (as_address(name) or re.fullmatch(r"[\w.-]+", name, re.A))]:
            raise InputError(f"--allow-host takes a name such as labels.example.org, not {wrong[0]!r}.")
        if self.browser_url is not None and not re.fullmatch(r"https?://[^\s@?#]+", self.browser_url):
            raise InputError("--browser-url takes an address such as http://localhost:7474/browser/, with no password.")

    @property
    def max_json(self) -> int:
        """The most bytes that a request's body may have, unless it is a file."""
        return min(MAX_JSON, self.max_upload)

    def answers_to(self, name: str) -> bool:
        """Say whether a request may have `name` in its Host header.

        An attacker's DNS can point any name here, so a name must be listed. It cannot make a browser send a bare
        address, so any address passes.
        """
        return name in map(str.lower, ("localhost", self.host, *self.names)) or as_address(name) is not None


def as_address(host: str) -> IPv4Address | IPv6Address | None:
    """Return `host` as an IP address, or None if it is a name."""
    try:
        return ip_address(host)
    except ValueError:
        return None
