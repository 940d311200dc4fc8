"""Several writers and readers of one corpus."""

import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from gssl import Corpus
from gssl.errors import DatabaseError, NotReadyError
from gssl.store import claims
from gssl.store.access import writing
from gssl.store.connection import check_version
from tests import kills, stored


def test_eight_writers_at_once_lose_nothing(corpus, driver):
    parts = [stored.topical(15, seed=i, first=15 * i) for i in range(8)]

    def write(part):
        own = Corpus(corpus.name, driver)
        own.ingest(part)
        own.label({part[-1]["id"]: "blue"})
        own.remove(part[-2]["id"])

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, parts))
    kept = [row for part in parts for row in part if row is not part[-2]]
    assert stored.counts(driver, corpus.name) == stored.expected_counts(stored.texts_of(kept))
    documents = stored.nodes(driver, corpus.name, "Document")
    assert [documents[part[-1]["id"]]["label"] for part in parts] == ["blue"] * 8
    assert len({node["id"] for node in documents.values()}) == len(kept)


def test_a_reader_sees_only_whole_updates(corpus, driver, small_batches):
    corpus.ingest(["cat owl"] * 20, ids=range(20), replace_texts="keep-labels")
    finished, seen = Event(), set()

    def read():
        while not finished.is_set():
            blocks = Corpus(corpus.name, driver).blocks()
            seen.add((*blocks.words, blocks.DF.sum(), blocks.FF.sum()))

    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(read)
        try:
            for text in ["eel", "cat owl"] * 3:
                corpus.ingest([text] * 20, ids=range(20), replace_texts="keep-labels")
        finally:
            finished.set()
        reading.result()
    assert seen and seen <= {("cat", "owl", 40, 20), ("eel", 20, 0)}


def test_an_impatient_second_writer_is_told_who_writes_and_since_when(corpus, driver):
    with (
        writing(corpus.connection, corpus.name),
        pytest.raises(NotReadyError, match=rf"process {os.getpid()}\), since 2"),
    ):
        Corpus(corpus.name, driver, patience=0).ingest(["text"])


def test_a_stopped_writers_claim_lapses_and_it_writes_no_more(corpus, driver, server, monkeypatch):
    monkeypatch.setattr(claims, "LAPSE_SECONDS", float(os.environ.get("GSSL_TEST_LAPSE", 2)))
    corpus.ingest(["cat"], ids=["1"])
    holder = kills.PROCESSES.Process(
        target=kills.stop_halfway, args=(server, corpus.name, stopped := kills.PROCESSES.Event())
    )
    holder.start()
    try:
        assert stopped.wait(120)
        with pytest.raises(NotReadyError, match=f"process {holder.pid}"):
            Corpus(corpus.name, driver, patience=0).ingest(["owl"], ids=["2"])
        corpus.ingest(["owl"], ids=["2"])
        before = stored.everything(driver, corpus.name), corpus.record()
    finally:
        os.kill(holder.pid, signal.SIGCONT)
        holder.join()
    assert holder.exitcode == 0 and (stored.everything(driver, corpus.name), corpus.record()) == before
    assert stored.counts(driver, corpus.name) == stored.expected_counts({"1": "cat", "2": "owl"})


def test_a_writer_that_was_overtaken_between_two_transactions_writes_no_more(corpus):
    corpus.ingest(["cat"], ids=["1"])
    with (
        writing(corpus.connection, corpus.name) as overtaken,
        claims.claiming(corpus.connection, corpus.name) as successor,
    ):
        assert not successor.take()
        assert successor.take(claims.holders(corpus.connection, [corpus.name])[corpus.name])
        with pytest.raises(NotReadyError, match="took over"):
            overtaken.write("nodes.delete", nodes=overtaken.value("nodes.some_of_corpus", limit=10))
    assert corpus.blocks().words == ["cat"]


def test_a_living_writer_renews_its_claim(corpus, monkeypatch):
    monkeypatch.setattr(claims, "RENEW_SECONDS", 0.05)
    with writing(corpus.connection, corpus.name):
        times = set()
        while len(times) < 3:
            times.add(
                corpus.connection.run("MATCH (l:GsslLock {corpus: $c}) RETURN l.renewed", {"c": corpus.name})[0][0]
            )
    assert not claims.holders(corpus.connection, [corpus.name])


@pytest.mark.parametrize("version", ["4.4.44", "5.22.0", "5.9-aura"])
def test_an_old_server_is_refused_by_its_version(version):
    with pytest.raises(DatabaseError, match=f"version {version}, and gssl needs 5.23"):
        check_version(f"Neo4j/{version}", "somewhere")
    for fine in ("Neo4j/5.23.0", "Neo4j/5.27-aura", "Neo4j/2026.01.3"):
        check_version(fine, "somewhere")


def test_the_named_server_is_used_also_through_routing(server, monkeypatch):
    for name, value in server.environment().items():
        monkeypatch.setenv(name, value.replace("bolt", "neo4j"))
    with Corpus("routed") as corpus:
        assert corpus.run(stored.topical(9)).predicted == 3
        assert corpus.browser_url is None


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("NEO4J_PASSWORD", "secret-but-wrong", "refused the user name or password"),
        ("NEO4J_DATABASE", "absent", "Check NEO4J_DATABASE"),
        ("NEO4J_URI", "bolt://127.0.0.1:{closed}", "Cannot reach Neo4j at bolt://127.0.0.1"),
        ("NEO4J_URI", "neo4j://127.0.0.1:{closed}", "Cannot reach Neo4j at neo4j://127.0.0.1"),
        ("NEO4J_URI", "bolt://neo4j:secret@127.0.0.1:{closed}", "must not hold a user or password"),
        ("NEO4J_URI", "http://127.0.0.1:{closed}", "is not an address like"),
    ],
)
def test_a_bad_connection_is_reported_without_the_password(server, monkeypatch, variable, value, message):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for name, setting in (server.environment() | {variable: value.format(closed=unused.getsockname()[1])}).items():
            monkeypatch.setenv(name, setting)
        with pytest.raises(DatabaseError, match=message) as refusal:
            Corpus("any").predictions()
    assert "secret" not in str(refusal.value)
    assert server.password not in str(refusal.value)
