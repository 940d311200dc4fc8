"""The real Neo4j Browser, in headless Chromium."""

import re
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from gssl import Corpus
from gssl.cli.db import db
from gssl.errors import InputError, NotFoundError
from gssl.store.library import queries

PATIENCE_MS = 60_000
MEMOS = [[7, "Feed the old cat twice.", "pets"], [8, "Feed the old cat twice!", None], [9, "Pay the rent.", "money"]]


def drop_file(page, file):
    transfer = page.evaluate_handle(
        """([name, bytes]) => {
            const transfer = new DataTransfer()
            transfer.items.add(new File([new Uint8Array(bytes)], name))
            return transfer
        }""",
        [file.name, list(file.read_bytes())],
    )
    page.get_by_test_id("main").dispatch_event("drop", {"dataTransfer": transfer})


def test_from_db_open_to_a_picture_and_to_the_transition_query(page, corpus, driver, server, test_home):
    opened = CliRunner().invoke(db, ["open", "--corpus", corpus.name, "--no-launch"], catch_exceptions=False)
    assert server.password not in opened.output
    ours = {urlsplit(server.uri).netloc, urlsplit(server.browser_url).netloc}
    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    page.context.route(lambda url: urlsplit(url).netloc not in ours, refuse)
    sockets = []
    page.on("websocket", lambda socket: sockets.append(urlsplit(socket.url).netloc))
    page.set_default_timeout(PATIENCE_MS)
    expect.set_options(timeout=PATIENCE_MS)

    page.goto(opened.stdout.strip())
    page.get_by_test_id("password").fill(server.password)
    page.get_by_test_id("connect").click()
    expect(page.get_by_test_id("frameCommand").filter(has_text=":style")).to_be_visible()
    page.get_by_test_id("editor-Run").click()
    nodes = page.locator("g.node")
    expect(nodes).to_have_count(14)
    captions = {"".join(caption.split()) for caption in nodes.all_text_contents()}
    assert captions > {"animals", "cat", "fish", "eat", "money", "share", "bank"}

    drop_file(page, test_home / "neo4j" / "browser" / "gssl-queries.zip")
    page.get_by_test_id("navigationFavorites").click()
    page.get_by_test_id("expandFolder-gssl").click()
    for entry in queries().values():
        expect(page.get_by_text(entry.title, exact=True)).to_have_count(1)
    page.get_by_text("What follows a word", exact=True).click()
    page.get_by_test_id("editor-Run").click()
    rows = page.get_by_test_id("frame").first.locator("tbody tr")
    expect(rows).to_have_count(4)
    assert [row.locator("td").all_inner_texts()[1:] for row in rows.all()] == [
        ['"the"', "5", "0.625", "1.0"],
        ['"a"', "1", "0.125", "1.0"],
        ['"cheap"', "1", "0.125", "0.5"],
        ['"new"', "1", "0.125", "0.5"],
    ]

    # The same favourite serves a second corpus, so there is nothing to import again.
    for name, count in (("look-alike", 1), (corpus.name, 4)):
        said = CliRunner().invoke(db, ["open", "--corpus", name, "--no-launch"], catch_exceptions=False).stderr
        assert "only once" in said
        page.get_by_text("What follows a word", exact=True).first.click()
        page.get_by_test_id("editor-Run").click()
        expect(rows).to_have_count(count)

    def picture_of(title, *captions):
        page.get_by_text(title, exact=True).first.click()
        page.get_by_test_id("editor-Run").click()
        for caption in captions:
            drawn = page.get_by_test_id("frame").first.locator("g.node, g.relationship")
            expect(drawn.filter(has_text=re.compile(rf"^\s*{caption}$")).first).to_be_attached()

    picture_of("Why a document has its label", "a2", "a1", r"0\.\d+")
    picture_of("A document as a graph", "cat", r"0\.3333\d*…?")
    driver.execute_query("UNWIND $texts AS row CREATE (:Memo {id: row[0], text: row[1], label: row[2]})", texts=MEMOS)
    with Corpus("memos", driver) as memos:
        memos.run(nodes="Memo", store_neighbours=True, parents={"pets": "home"}, embedding=None)
        CliRunner().invoke(db, ["open", "--corpus", "memos", "--no-launch"], catch_exceptions=False)
        picture_of("Near copies", "7", "8")
        picture_of("Your own nodes with their documents")
        expect(rows.last).to_contain_text(re.compile('"9".*"money".*Pay the rent'))
        picture_of("Themes and their sub-themes", "pets", "home")
        memos.drop()
    driver.execute_query("MATCH (n:Memo) DELETE n")

    drop_file(page, test_home / "neo4j" / "browser" / "gssl-style.grass")
    expect(page.get_by_test_id("frame").first).to_contain_text(re.compile(r'node.Feature \{[^}]*caption: "\{word\}"'))

    assert outside == []
    assert set(sockets) == {urlsplit(server.uri).netloc}


def test_open_launches_the_link_for_the_first_corpus(corpus, monkeypatch):
    launched = []
    monkeypatch.setattr("webbrowser.open", launched.append)
    result = CliRunner().invoke(db, ["open"], catch_exceptions=False)
    assert launched == result.stdout.split()
    assert repr(corpus.name) in result.stderr and "gssl db env" in result.stderr


def test_open_names_a_missing_corpus(corpus):
    with pytest.raises(NotFoundError, match="no corpus 'absent'"):
        CliRunner().invoke(db, ["open", "--corpus", "absent", "--no-launch"], catch_exceptions=False)


def test_open_starts_nothing_when_gssl_uses_another_server(server, tmp_path):
    runner = CliRunner(env={"GSSL_HOME": str(tmp_path), "NEO4J_URI": server.uri})
    with pytest.raises(InputError, match="--browser-files"):
        runner.invoke(db, ["open", "--no-launch"], catch_exceptions=False)
    assert list(tmp_path.iterdir()) == []
