"""Choose the two loopback ports of a server."""

import os
import socket
from collections.abc import Collection, Sequence
from typing import NamedTuple

LOOPBACK = "127.0.0.1"


class Ports(NamedTuple):
    """A server's port for drivers (Bolt), and its port for Neo4j Browser (HTTP)."""

    bolt: int
    http: int


USUAL = Ports(7687, 7474)


def choose(preferred: Sequence[Ports], claimed: Collection[int]) -> Ports:
    """Return the first `preferred` port of each kind that is free and not `claimed` by a server, or else
    any free one.
    """
    bolt = _first_free([ports.bolt for ports in preferred], claimed)
    return Ports(bolt, _first_free([ports.http for ports in preferred], {bolt, *claimed}))


def _first_free(preferred: Sequence[int], claimed: Collection[int]) -> int:
    for port in preferred:
        # macOS and Windows let a loopback port shadow one open on every address, so try both.
        if port not in claimed and _bind(LOOPBACK, port) and _bind("", port):
            return port
    while True:
        port = _bind(LOOPBACK, 0)
        if port not in claimed:
            return port


def _bind(address: str, port: int) -> int:
    """The port bound, or 0 if it is taken. Nothing listens or connects."""
    with socket.socket() as probe:
        if os.name == "posix":  # else a stopped server's closing connections would hold its port
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((address, port))
        except OSError:
            return 0
        return probe.getsockname()[1]
