"""Services on free loopback ports, all on the test session's Neo4j."""

import csv
import socket
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from threading import Thread
from uuid import uuid4

import pytest
import requests
import uvicorn

from gssl.corpus.database import Database
from gssl.localdb import browser
from gssl.service import Settings, create_app
from gssl.store import Connection
from tests.service.pages import watched

EXAMPLES = Path(__file__).parents[2] / "examples"
WAIT_SECONDS = 180
TOKEN = "the-token-of-most-tests"

FRUIT_AND_CARS = [
    {"id": "f1", "text": "Ripe apples and sweet pears.", "label": "fruit"},
    {"id": "f2", "text": "Sweet apples, ripe plums."},
    {"id": "f3", "text": "Pears and plums are ripe."},
    {"id": "c1", "text": "The engine and the brakes failed.", "label": "cars"},
    {"id": "c2", "text": "New brakes, new wheels."},
    {"id": "c3", "text": "An engine turns the wheels."},
]


def until(look):
    """The first true answer of `look`."""
    deadline = time.monotonic() + WAIT_SECONDS
    while not (answer := look()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return answer


class Client:
    until = staticmethod(until)

    def __init__(self, url, token=TOKEN):
        self.url = url
        self.session = requests.Session()
        self.session.trust_env = False
        self.token = token
        self.session.headers["Authorization"] = f"Bearer {token}"

    def send(self, method, path, json=None, data=None, headers=None, **query):
        options = {"params": query, "json": json, "data": data, "headers": headers, "timeout": WAIT_SECONDS}
        return self.session.request(method, self.url + path, **options)

    def ask(self, method, path, json=None, **more):
        response = self.send(method, path, json, **more)
        assert response.ok, response.text
        return response.json()

    def get(self, path, **query):
        return self.ask("GET", path, **query)

    def post(self, path, json=None, **more):
        return self.ask("POST", path, json, **more)

    def reach(self, job, **wanted):
        """The job, once it has these values."""

        def look():
            now = self.get(f"/jobs/{job['id']}")
            if wanted.items() <= now.items():
                return now
            assert now["state"] in ("queued", "running"), now
            return None

        return until(look)

    def run(self, path, json=None, **more):
        return self.reach(self.post(path, json, **more), state="succeeded")

    def labels(self, corpus):
        return {row["id"]: row["label"] for row in self.get("/predictions", corpus=corpus)["items"]}


@pytest.fixture(scope="session")
def serve(server):
    @contextmanager
    def serving(token=TOKEN, **settings):
        connection = Connection.open(server.uri, server.username, server.password)
        app = create_app(Database(connection.driver), Settings(token=token, **settings), partial(browser.link, server))
        runner = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none"))
        with connection.driver, socket.socket(proto=socket.IPPROTO_TCP) as listener:
            listener.bind(("127.0.0.1", 0))
            thread = Thread(target=runner.run, args=[[listener]], daemon=True)
            thread.start()
            until(lambda: runner.started)
            client = Client(f"http://127.0.0.1:{listener.getsockname()[1]}", token)
            try:
                yield client
            finally:
                client.session.close()
                runner.should_exit = True
                thread.join()

    return serving


@pytest.fixture(scope="session")
def client_of():
    return Client


@pytest.fixture(scope="module")
def api(serve):
    with serve() as client:
        yield client


@pytest.fixture
def name():
    """With what a path or a header could not hold."""
    return f"../ä 語/{uuid4().hex[:8]}?#&%2F"


@pytest.fixture
def documents():
    return [dict(document) for document in FRUIT_AND_CARS]


@pytest.fixture
def small(api, name, documents):
    api.run("/jobs/ingest", {"documents": documents}, corpus=name)
    return name


@pytest.fixture(scope="module")
def messages(api):
    """The example corpus, propagated."""
    name = f"messages {uuid4().hex[:8]}"
    api.run("/jobs/upload", data=(EXAMPLES / "messages.csv").read_bytes(), corpus=name, filename="messages.csv")
    api.run("/jobs/propagate", corpus=name)
    return name


@pytest.fixture(scope="session")
def examples():
    """The example's rows by id, each with its `truth`."""

    def rows(file):
        with (EXAMPLES / file).open(encoding="utf-8", newline="") as lines:
            return {row["id"]: row for row in csv.DictReader(lines)}

    truth = rows("messages-truth.csv")
    return {key: row | {"truth": truth[key]["label"]} for key, row in rows("messages.csv").items()}


@pytest.fixture
def holding(driver):
    """Locks one document, as an open transaction in Browser would: a job that writes it stands still there."""

    @contextmanager
    def hold(corpus, document):
        with driver.session() as session, session.begin_transaction() as transaction:
            lock = "MATCH (d:Document {corpus: $corpus, name: $name}) SET d.name = d.name RETURN count(d)"
            assert transaction.run(lock, corpus=corpus, name=document).single()[0] == 1
            yield

    return hold


@pytest.fixture
def new_page(chromium):
    """Each in a browser of its own, and so another person."""
    faults = []
    with ExitStack() as contexts:

        def opened(signed_in=True):
            context = contexts.enter_context(chromium.new_context(viewport={"width": 1280, "height": 800}))
            if signed_in:
                context.add_init_script(f"location.host && (localStorage.token ??= '{TOKEN}')")
            return watched(context.new_page(), faults)

        yield opened
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()
