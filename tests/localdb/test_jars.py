"""Fetching, from a mirror that the test serves."""

import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from gssl.errors import DatabaseError
from gssl.localdb.jars import Jar, fetch, pinned_jars
from gssl.progress import listening

CONTENTS = {f"org/example/{name}/1/{name}-1.jar": name.encode() * 50_000 for name in ("one", "two", "three")}
JARS = [Jar(path, len(content), hashlib.sha256(content).hexdigest()) for path, content in CONTENTS.items()]
FILES = {jar.name: CONTENTS[jar.path] for jar in JARS}
VICTIM = JARS[1]


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.removeprefix("/maven/")
        self.server.asked.append(path)
        content = CONTENTS[path]
        fault = self.server.faults.pop() if path == VICTIM.path and self.server.faults else None
        self.send_response({"missing": 404, "busy": 429}.get(fault, 200))
        self.send_header("Retry-After", "7")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write({"cut": content[:1000], "altered": content[::-1]}.get(fault, content))

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.asked, server.faults = [], []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr("gssl.localdb.jars.PAUSE", 0)
        monkeypatch.setenv("GSSL_CACHE", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("GSSL_MAVEN_MIRROR", f"http://me:hush@127.0.0.1:{server.server_port}/maven/")
        yield server
        server.shutdown()


def jars_in(folder):
    return {file.name: file.read_bytes() for file in folder.rglob("*.jar*")}


def test_the_manifest_pins_server_and_browser_under_distinct_names():
    names = [jar.name for jar in pinned_jars()]
    assert len(set(names)) == len(names)
    assert {"neo4j-5.26.30.jar", "neo4j-browser-5.24.0.jar"} <= set(names)


def test_fetches_at_once_download_each_jar_once(mirror):
    with ThreadPoolExecutor(3) as pool:
        (folder,) = set(pool.map(fetch, [JARS] * 3))
    assert fetch(JARS) == folder
    assert jars_in(folder) == FILES
    assert sorted(mirror.asked) == sorted(CONTENTS)


def test_progress_reaches_its_total(mirror):
    updates = []

    class Listener:
        def update(self, name, done, total):
            updates.append((done, total))

        def finish(self, name):
            pass

    with listening(Listener()):
        fetch(JARS)
    assert (updates[0], updates[-1]) == ((0, 550), (550, 550))


@pytest.mark.parametrize("fault", ["cut", "altered", "missing"])
def test_a_passing_fault_is_retried(mirror, fault):
    mirror.faults = [fault] * 2
    assert jars_in(fetch(JARS)) == FILES


@pytest.mark.parametrize(("fault", "cause"), [("cut", "Error"), ("altered", "SHA-256"), ("missing", "404")])
def test_a_lasting_fault_is_named_keeps_nothing_wrong_and_recovers(mirror, tmp_path, fault, cause):
    mirror.faults = [fault] * 3
    with pytest.raises(DatabaseError, match=f"two-1.jar.*{cause}.*GSSL_MAVEN_MIRROR") as raised:
        fetch(JARS)
    assert "hush" not in str(raised.value)
    assert jars_in(tmp_path).items() < FILES.items()
    assert jars_in(fetch(JARS)) == FILES


@pytest.mark.parametrize("suffix", ["", ".part"])
@pytest.mark.parametrize("damage", [b"", FILES[VICTIM.name][:10], FILES[VICTIM.name][::-1]], ids=len)
def test_only_a_damaged_or_half_downloaded_jar_is_fetched_again(mirror, suffix, damage):
    folder = fetch(JARS)
    (folder / VICTIM.name).unlink()
    (folder / f"{VICTIM.name}{suffix}").write_bytes(damage)
    mirror.asked.clear()
    assert jars_in(fetch(JARS)) == FILES
    assert mirror.asked == [VICTIM.path]


def test_a_busy_repository_is_asked_again_when_it_says(mirror, monkeypatch):
    monkeypatch.setattr("urllib3.util.retry.time.sleep", (pauses := []).append)
    mirror.faults = ["busy"] * 4
    assert jars_in(fetch(JARS)) == FILES and [pause for pause in pauses if pause] == [7] * 4


def test_a_failure_of_tls_names_the_remedy(mirror, monkeypatch):
    monkeypatch.setenv("GSSL_MAVEN_MIRROR", f"https://127.0.0.1:{mirror.server_port}/maven/")
    with pytest.raises(DatabaseError, match="TLS.*REQUESTS_CA_BUNDLE"):
        fetch(JARS)
