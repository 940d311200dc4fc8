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
    """The options of `gssl serve`. Settings that would let other machines in without a token are refused."""

    host: str = "127.0.0.1"
    token: str | None = field(default=None, repr=False)
    names: tuple[str, ...] = ()  # further ones for the Host header
    embedding: str | None = None
    max_upload: int = 500_000_000  # bytes
    browser_url: str | None = None
    patience: float = 10  # seconds that a request waits for a corpus's writer

    def __post_init__(self) -> None:
        if self.token is None and not all(map(is_loopback, (self.host, *self.names))):
            raise InputError(f"Other machines could reach this service, so it needs a token. {_MAKE_A_TOKEN}")
        if self.token is not None and not re.fullmatch(rf"[!-~]{{{MIN_TOKEN},}}", self.token):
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
        address, so with a token any address passes.
        """
        if is_loopback(name) or name in map(str.lower, (self.host, *self.names)):
            return True
        return self.token is not None and as_address(name) is not None


def as_address(host: str) -> IPv4Address | IPv6Address | None:
    """Return `host` as an IP address, or None if it is a name."""
    try:
        return ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    """Say whether `host` is "localhost" or a loopback address, which only this machine can reach."""
    address = as_address(host)
    return address.is_loopback if address else host.lower() == "localhost"
