"""Fetch Neo4j's jars once, into a cache that every GSSL_HOME shares, and check them against jars.tsv.

This does not use pooch. Its downloader neither waits as long as a busy repository asks nor stops at the pinned size,
and it logs the whole address, which for a mirror may hold a password.
"""

import hashlib
import os
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock
from platformdirs import user_cache_path

from gssl.errors import DatabaseError
from gssl.progress import stage

MANIFEST = Path(__file__).with_name("jars.tsv")
DOWNLOADS_AT_ONCE = 8
ATTEMPTS = 3  # for a download that breaks off
PAUSE = 0.5  # seconds, times the attempts so far
BUSY_RETRIES = 5  # after pauses that double from a second, or as long as the repository asks
MOST_PAUSE = 120


@dataclass(frozen=True)
class Jar:
    """One of Neo4j's files, with the size in bytes and the checksum that it must have."""

    path: str  # within a Maven repository
    size: int
    sha256: str

    @property
    def name(self) -> str:
        """The file's name, without its folders."""
        return self.path.rpartition("/")[2]

    def is_intact(self, file: Path) -> bool:
        """Say whether `file` exists and has this jar's size and checksum."""
        if not file.is_file() or file.stat().st_size != self.size:
            return False
        with file.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest() == self.sha256


def pinned_jars() -> list[Jar]:
    """Return the jars that the server needs, as jars.tsv lists them."""
    rows = (line.split("\t") for line in MANIFEST.read_text(encoding="utf-8").splitlines())
    return [Jar(path, int(size), sha256) for path, size, sha256 in rows]


def cache() -> Path:
    """Return the folder for downloads: GSSL_CACHE, or else the platform's usual one."""
    return Path(os.environ.get("GSSL_CACHE") or user_cache_path("gssl", appauthor=False)).expanduser().resolve()


def class_path() -> list[Path]:
    """Return the paths of the server's jars, after downloading any that are missing or damaged."""
    jars = pinned_jars()
    folder = fetch(jars)
    return [folder / jar.name for jar in jars]


def fetch(jars: Sequence[Jar]) -> Path:
    """Return a folder that holds these jars, after downloading any that are missing or damaged."""
    edition = hashlib.sha256("".join(jar.sha256 for jar in jars).encode()).hexdigest()[:12]
    folder = cache() / f"neo4j-{edition}"
    if all(jar.is_intact(folder / jar.name) for jar in jars):
        return folder
    folder.mkdir(parents=True, exist_ok=True)
    with stage("Fetching Neo4j (kB)", sum(jar.size // 1000 for jar in jars)) as advance, FileLock(folder / "lock"):
        pool = ThreadPoolExecutor(DOWNLOADS_AT_ONCE)
        try:
            downloads = {pool.submit(_ensure, jar, folder): jar for jar in jars}
            for download in as_completed(downloads):
                download.result()
                advance(downloads[download].size // 1000)
        finally:
            pool.shutdown(cancel_futures=True)
    return folder


def _ensure(jar: Jar, folder: Path) -> None:
    """Download `jar` into `folder` unless it is there and intact, or raise a `DatabaseError` with the cause.

    A busy repository is waited for as long as it asks, and a download ends once it exceeds the pinned size. No message
    shows more of a mirror's address than its host, since the rest may hold a password.
    """
    # Imported here because only the first start needs them.
    import requests
    from jgo.constants import MAVEN_CENTRAL_URL
    from urllib3 import Retry

    if jar.is_intact(folder / jar.name):
        return
    repository = (os.environ.get("GSSL_MAVEN_MIRROR") or MAVEN_CENTRAL_URL).rstrip("/")
    partial = folder / f"{jar.name}.part"
    retry = Retry(
        BUSY_RETRIES,
        connect=0,
        read=0,
        other=0,
        status_forcelist=(429, 500, 502, 503, 504),
        backoff_factor=0.5,
        raise_on_status=False,
        retry_after_max=MOST_PAUSE,
    )
    advice = "Check the network and run the command again: finished files are kept."
    for attempt in range(ATTEMPTS):
        time.sleep(PAUSE * attempt)
        try:
            with requests.Session() as session:
                session.mount(repository, requests.adapters.HTTPAdapter(max_retries=retry))
                response = session.get(f"{repository}/{jar.path}", stream=True, timeout=(10, 30))
                response.raise_for_status()
                with partial.open("wb") as file:
                    for chunk in response.iter_content(1 << 16):
                        file.write(chunk)
                        if file.tell() > jar.size:
                            break
        except requests.HTTPError:
            cause = f"status {response.status_code}"
            if response.status_code in retry.status_forcelist:
                advice = "It is busy. Run the command again later: finished files are kept."
                break
        except requests.exceptions.SSLError:
            cause = "TLS failed"
            advice = "If your company inspects TLS, set REQUESTS_CA_BUNDLE to a file with its certificate."
            break
        except requests.RequestException as error:
            cause = type(error).__name__  # its text may hold the mirror's password
        else:
            if jar.is_intact(partial):
                partial.replace(folder / jar.name)
                return
            cause = "its SHA-256 is not the pinned one"
    partial.unlink(missing_ok=True)
    raise DatabaseError(
        f"Could not fetch {jar.name} from {urlsplit(repository).hostname or 'GSSL_MAVEN_MIRROR'} ({cause}). "
        f"{advice} Or set GSSL_MAVEN_MIRROR to the https:// address of a Maven repository you can reach, or NEO4J_URI "
        "to a server of your own."
    )
