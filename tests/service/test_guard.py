import re
import socket
import stat
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from gssl.cli import main
from gssl.service import Settings
from gssl.service.tokens import own_token, token_file

TOKEN = "a-token-for-these-tests"


@pytest.fixture(scope="module")
def guarded(serve):
    with serve(token=TOKEN, names=("Labels.example",), max_upload=1000) as client:
        yield client


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "other.example@localhost"}, 403),
        ({"Host": "192.0.2.1"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:1", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_host_and_origin(api, headers, status):
    response = api.send("GET", "/jobs", headers=headers)
    assert response.status_code == status
    assert "access-control-allow-origin" not in response.headers


def test_another_site_may_link_to_the_page_but_not_upload(api, name):
    foreign = {"Origin": "https://other.example", "Sec-Fetch-Site": "cross-site"}
    assert api.send("GET", "/", headers=foreign).status_code == 200
    assert api.send("POST", "/jobs/upload", data=b"text\na", headers=foreign, corpus=name).status_code == 403
    assert api.get("/jobs", corpus=name) == []


def test_every_route_but_health_needs_the_token(guarded):
    paths = guarded.get("/openapi.json")["paths"]
    for sent in (None, f"Bearer {TOKEN}x", f"Basic {TOKEN}", "Bearer é"):
        open_to_all = [
            path
            for path, methods in paths.items()
            for method in methods
            if guarded.send(method, path, headers={"Authorization": sent}).status_code != 401
        ]
        assert open_to_all == ["/health"]


def test_it_answers_to_addresses_and_to_allowed_names(guarded):
    hosts = ["labels.example:443", "192.0.2.1:8000", "other.example"]
    assert [guarded.send("GET", "/about", headers={"Host": host}).status_code for host in hosts] == [200, 200, 403]


@pytest.mark.parametrize(("method", "path"), [("POST", "/jobs/upload"), ("PUT", "/labels")])
@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_is_refused_before_its_end(guarded, method, path, chunked):
    connection = HTTPConnection(guarded.url.removeprefix("http://"), timeout=60)
    size = {"Transfer-Encoding": "chunked"} if chunked else {"Content-Length": "1001"}
    headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json", **size}
    connection.request(method, f"{path}?corpus=large", headers=headers)
    if chunked:
        connection.send((b"258\r\n" + b" " * 600 + b"\r\n") * 2)
    response = connection.getresponse()
    assert (response.status, b"larger than 0.001 MB" in response.read()) == (413, True)
    connection.close()
    assert guarded.get("/jobs", corpus="large") == []


@pytest.mark.parametrize("path", ["/", "/docs", "/static/main.js", "/absent"])
def test_the_policy_allows_nothing_from_elsewhere_or_inline(api, path):
    policy = api.send("GET", path).headers["content-security-policy"]
    sources = {source for directive in policy.split(";") for source in directive.split()[1:]}
    assert policy.startswith("default-src 'none'")
    assert sources <= {"'none'", "'self'", "'script'", "data:"}


@pytest.mark.parametrize(
    ("arguments", "token", "message"),
    [
        ([], "short", "16 or more"),
        (["--allow-host", "https://labels.example"], TOKEN, "takes a name"),
        (["--browser-url", "http://neo4j:secret@localhost:7474"], TOKEN, "no password"),
    ],
)
def test_unsafe_settings_are_refused_before_anything_listens(monkeypatch, arguments, token, message):
    monkeypatch.setattr("gssl.service.run", lambda *_, **__: pytest.fail("it would have listened"))
    result = CliRunner().invoke(main, ["serve", *arguments], env={"GSSL_TOKEN": token})
    assert (result.exit_code, message in result.stderr) == (1, True), result.output


def test_a_taken_port_gets_a_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = CliRunner().invoke(main, ["serve", "--port", str(taken.getsockname()[1])], env={"GSSL_TOKEN": TOKEN})
    assert re.search("Cannot listen on 127.0.0.1.*--port", result.stderr)


def test_settings_do_not_show_the_token():
    assert TOKEN not in repr(Settings(token=TOKEN))


def test_by_default_only_the_owners_token_opens_the_service(new_page, client_of, cli_env, small):
    command = [sys.executable, "-m", "gssl", "serve", "--port", "0"]
    with subprocess.Popen(command, env=cli_env | {"GSSL_TOKEN": ""}, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = "".join(process.stderr.readline() for _ in range(3))
            link, url, token = re.search(r"((http://127\.0\.0\.1:\d+)/#token=(\w+))", said).groups()
            file = Path(re.search("the token in (.*)", said)[1])
            assert (file.read_text().strip(), stat.S_IMODE(file.stat().st_mode)) == (token, 0o600)
            assert client_of(url).send("GET", "/corpora", headers={"Authorization": None}).status_code == 401
            assert small in [corpus["name"] for corpus in client_of(url, token).get("/corpora")]

            page = new_page(signed_in=False)
            page.goto(url)
            expect(page.get_by_role("dialog")).to_contain_text("needs its token")
            page.goto(link)
            expect(page.locator(".corpora")).to_contain_text(small)
            assert token not in page.url
            page.goto("about:blank")
        finally:
            process.terminate()


def test_the_token_outlives_a_restart_and_stays_private(monkeypatch, tmp_path):
    monkeypatch.setenv("GSSL_HOME", str(tmp_path / "home"))
    first = own_token()
    token_file().chmod(0o644)
    assert (own_token(), stat.S_IMODE(token_file().stat().st_mode)) == (first, 0o600)
    token_file().unlink()
    assert own_token() != first
