"""Tests reach only servers that they start, under temporary folders, whatever the caller's environment says."""

import os
import shutil

import neo4j
import pytest
from hypothesis import HealthCheck, settings

from gssl.localdb import LocalDatabase, process
from tests.browsers import missing_browser

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def test_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("gssl home")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("NEO4J_", "GSSL_NEO4J_"))]:
            patch.delenv(name)
        patch.setenv("GSSL_HOME", str(home))
        patch.setenv("GSSL_NEO4J_HEAP", "512m")
        # Tests end before Java's optimising compiler would pay off. Those that start commands keep all of its checks.
        quick = ["-XX:TieredStopAtLevel=1", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"]
        # Without that compiler, Java keeps only 48 MB for compiled code, and stops compiling when those are full.
        quick.append("-XX:ReservedCodeCacheSize=240m")
        patch.setattr(process, "JAVA_OPTIONS", [*process.JAVA_OPTIONS, *quick])
        yield home
    LocalDatabase(home).stop()


@pytest.fixture(scope="session")
def server(test_home):
    return LocalDatabase(test_home).start()


@pytest.fixture(scope="session")
def driver(server):
    auth = (server.username, server.password)
    with neo4j.GraphDatabase.driver(server.uri, auth=auth, notifications_min_severity="OFF") as driver:
        yield driver


@pytest.fixture(scope="session")
def cli_env(server):
    return {**os.environ, **server.environment()}


@pytest.fixture(scope="module")  # it holds an event loop, which other tests must not find running
def playwright():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module")
def chromium(playwright):
    installed = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    executable = installed or playwright.chromium.executable_path
    if not os.access(executable, os.X_OK):
        missing_browser("needs Chromium: put it on the PATH, or run `playwright install chromium`")
    with playwright.chromium.launch(executable_path=executable, args=["--disable-gpu", "--disable-quic"]) as browser:
        yield browser


@pytest.fixture
def page(chromium):
    with chromium.new_context(viewport={"width": 1280, "height": 800}) as context:
        yield context.new_page()
