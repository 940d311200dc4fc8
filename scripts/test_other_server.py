"""Run tests against another release of Neo4j, or over TLS. They start that server themselves, as they do the usual one.

python scripts/test_other_server.py [--version 2026.08.1] [--tls] [PYTEST ARGUMENTS; default: tests/store]

A version needs Maven, and TLS needs openssl. From 2025.06 on, the database's default language is set to Cypher 25.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from write_jar_manifest import resolve

from gssl.localdb import LocalDatabase, folder, jars, process


def over_tls(certificates: Path) -> dict[str, str]:
    """With a certificate that only these clients trust, so that they verify it as they would Aura's."""
    key, certificate = certificates / "private.key", certificates / "public.crt"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "1", "-subj", "/CN=gssl tests"]
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", str(key), "-out", str(certificate)]
    subprocess.run(["openssl", *request, *names], check=True, capture_output=True)
    os.environ["SSL_CERT_FILE"] = str(certificate)
    plain = LocalDatabase._server
    LocalDatabase._server = lambda *known: replace(found := plain(*known), uri=found.uri.replace("bolt:", "bolt+s:"))
    return {
        "server.bolt.tls_level": "REQUIRED",
        "dbms.ssl.policy.bolt.enabled": "true",
        "dbms.ssl.policy.bolt.base_directory": str(certificates),
        "dbms.ssl.policy.bolt.client_auth": "NONE",
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--version")
    parser.add_argument("--tls", action="store_true")
    args, rest = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        more = over_tls(Path(scratch)) if args.tls else {}
        if args.version:
            found = sorted(resolve([f"org.neo4j:neo4j:{args.version}"], Path(scratch)).rglob("*.jar"))
            jars.class_path = lambda: found
            more["server.config.strict_validation.enabled"] = "false"
            if (release := [*map(int, args.version.split("."))]) >= [2025]:
                process.ENTRY_POINT = "org.neo4j.server.Neo4jCommunity"
            if release >= [2025, 6]:
                more["db.query.default_language"] = "CYPHER_25"
        usual = folder._settings
        folder._settings = lambda *sizes: usual(*sizes) | more
        return pytest.main(["--numprocesses=0", *(rest or ["tests/store"])])


if __name__ == "__main__":
    sys.exit(main())
