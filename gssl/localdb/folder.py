"""The server's folder: its settings, password, data and log."""

import hashlib
import json
import re
import secrets
import shutil
from pathlib import Path

from gssl.home import write_private
from gssl.localdb.memory import Memory
from gssl.localdb.ports import LOOPBACK, Ports
from gssl.localdb.style import STYLE

USERNAME = "neo4j"

# Even with telemetry off, Browser loads scripts and fonts from other sites unless this forbids it.
CONTENT_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; font-src 'self' data:; worker-src 'self' blob:; "
    f"connect-src 'self' ws://{LOOPBACK}:* http://{LOOPBACK}:*; frame-ancestors 'none'"
)


class Folder:
    """The files of one local server, all under `path`. Making this object writes nothing."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.password_file = path / "password"
        self.settings_file = path / "conf" / "neo4j.conf"
        self.console_log = path / "logs" / "console.log"
        self.data = path / "data"
        # Neo4j cannot recover a store that was killed half-created. Each mark stands from before its stores are created
        # until the server first listens, so while they hold nothing of a user's.
        self._creating_data = path / "creating-data"
        self._creating_login = path / "creating-login"

    def prepare(self, ports: Ports, memory: Memory) -> None:
        """Write all that a server needs to start. No server may be running here."""
        if "Bolt enabled" in self._log():  # it listened, though the command that started it may not have seen that
            self.mark_created()
        self.console_log.parent.mkdir(exist_ok=True)
        self.console_log.write_bytes(b"")
        if not self.data.exists():
            self._creating_data.touch()
        if not self.password_file.exists():
            self._creating_login.touch()
            write_private(self.password_file, secrets.token_hex(16) + "\n")
        if self._creating_data.exists():
            _remove(self.data)
        if self._creating_login.exists():
            # The system database holds the login and none of the graph. Without it, Neo4j takes the new password.
            _remove(self.data / "databases" / "system")
            _remove(self.data / "transactions" / "system")
        write_private(self.data / "dbms" / "auth.ini", _initial_login(self.password()))
        settings = _settings(ports, memory)
        write_private(self.settings_file, "".join(f"{name}={value}\n" for name, value in settings.items()))

    def mark_created(self) -> None:
        """Record that the server has listened, so that no later start discards its stores as half-created."""
        self._creating_data.unlink(missing_ok=True)
        self._creating_login.unlink(missing_ok=True)

    def password(self) -> str:
        """Read the server's password from its file."""
        return self.password_file.read_text(encoding="utf-8").strip()

    def last_ports(self) -> list[Ports]:
        """Return the ports of the last start as a list of one, or an empty list if there was none."""
        settings = self.settings_file.read_text(encoding="utf-8") if self.settings_file.exists() else ""
        found = dict(re.findall(r"^server\.(bolt|http)\.listen_address=.*:(\d+)$", settings, re.MULTILINE))
        return [Ports(int(found["bolt"]), int(found["http"]))] if len(found) == 2 else []

    def failure(self) -> str:
        """Return why the last start failed: the deepest causes in its log, or else the log's end."""
        log = self._log()
        causes = re.findall(r"^Caused by: (.*)", log, re.MULTILINE)
        lines = [line for line in log.splitlines() if line.strip() and not line.startswith("\t")]
        return "\n".join(dict.fromkeys(causes[-2:] or lines[-4:])) or "It logged nothing, so it was probably killed."

    def _log(self) -> str:
        return self.console_log.read_text(encoding="utf-8", errors="replace") if self.console_log.exists() else ""


def _settings(ports: Ports, memory: Memory) -> dict[str, str]:
    return {
        "server.default_listen_address": LOOPBACK,
        "server.bolt.listen_address": f"{LOOPBACK}:{ports.bolt}",
        "server.http.listen_address": f"{LOOPBACK}:{ports.http}",
        # Else Browser and neo4j:// go to the usual port, which may be someone else's server.
        "server.bolt.advertised_address": f"{LOOPBACK}:{ports.bolt}",
        "server.http.advertised_address": f"{LOOPBACK}:{ports.http}",
        "server.bolt.enabled": "true",
        "server.http.enabled": "true",
        "dbms.security.auth_enabled": "true",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        "dbms.security.http_static_content_security_policy_header": CONTENT_POLICY,
        "browser.post_connect_cmd": f"style {json.dumps(STYLE)}",
        "server.memory.pagecache.size": f"{memory.page_cache_mb}m",
        # By default the transaction logs outgrow the store.
        "db.tx_log.rotation.retention_policy": "keep_none",
        "db.tx_log.preallocate": "false",
        "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
    }


def _initial_login(password: str) -> str:
    """The line that `neo4j-admin dbms set-initial-password` writes. Writing it here spares a launch of Java."""
    rounds = 1024
    salt = secrets.token_bytes(32)
    digest = salt + password.encode()
    for _ in range(rounds):
        digest = hashlib.sha256(digest).digest()
    return f"{USERNAME}:SHA-256,{digest.hex()},{salt.hex()},{rounds}:\n"


def _remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
