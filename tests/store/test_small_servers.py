"""Servers with a quota, an index of the user's, or a connection that breaks."""

import re

import neo4j
import pytest

from gssl.errors import DatabaseError, QuotaError
from gssl.progress import Listener, listening
from gssl.store import Connection, access
from gssl.store.claims import claiming
from tests import stored


def relationships(driver):
    return stored.rows(driver, "MATCH ()-[r]->() RETURN count(r)")[0][0]


@pytest.fixture
def quota(driver, monkeypatch):
    """Community has no quota. So each statement that creates edges ends in a clause that fails, in Aura's words."""
    plain = access.statement

    def allow(more):
        limit = relationships(driver) + more
        message = f"You have exceeded the logical size limit of {limit} relationships in your database"
        check = f"""
            WITH count(*) AS done CALL () {{ MATCH ()-[r]->() RETURN count(r) AS all }}
            RETURN CASE WHEN all > {limit} THEN date(left('{message}', 1000 + all)) END"""
        creating = "edges.create_is_in", "edges.create_followed_by", "neighbours.create"
        monkeypatch.setattr(access, "statement", lambda name: plain(name) + check * (name in creating))

    return allow


def test_a_load_says_its_size_and_leaves_no_half_corpus_on_a_full_server(corpus, driver, quota):
    rows = stored.topical(60)
    quota(1200)
    before = relationships(driver)
    with listening(listener := Listener()), pytest.raises(QuotaError) as refusal:
        corpus.ingest(rows)
    assert f"Writing {len(stored.expected_counts(stored.texts_of(rows))[1]):,} relationships" in listener.notes[0]
    assert not corpus.exists() and relationships(driver) == before

    quota(100_000)
    corpus.run(rows[:20], embedding=None)
    whole = stored.counts(driver, corpus.name)
    quota(300)
    rows[8]["text"] += " quite new words"
    with pytest.raises(QuotaError, match="none of them was stored"):
        corpus.ingest(rows)
    assert stored.counts(driver, corpus.name) == whole and len(corpus.predictions()) == 20

    quota(30)
    with listening(listener := Listener()):
        corpus.propagate(store_neighbours=True)
    assert "do not fit" in listener.notes[-1] and corpus.neighbours().nnz == 0
    assert (corpus.record().predictions, corpus.record().stores_neighbours) == ("current", False)
    assert "none of them was stored" in str(refusal.value)


def test_the_documents_that_are_said_to_fit_do(corpus, driver, quota, monkeypatch):
    monkeypatch.setattr("gssl.corpus.loading.room.SPARE", 0)  # which would be a share of all that other tests stored
    rows = stored.topical(60)
    quota(1200)
    before = relationships(driver)
    with pytest.raises(QuotaError) as refusal:
        corpus.ingest(rows)
    corpus.ingest(rows[: int(re.search(r"first (\d+)", str(refusal.value))[1])])
    assert 1100 < relationships(driver) - before <= 1200


def test_a_range_index_on_the_texts_is_named_before_any_write(corpus, driver):
    with driver.session() as session:
        session.run("CREATE INDEX by_text FOR (d:Document) ON (d.corpus, d.text, d.written)").consume()
        try:
            with pytest.raises(DatabaseError, match="index 'by_text'.*nothing was written"):
                corpus.ingest(["short", "é" * 4500])
            assert not corpus.exists()
            assert corpus.ingest(["short"]).added == 1
        finally:
            session.run("DROP INDEX by_text").consume()


def test_a_claim_is_taken_again_after_its_connection_broke(driver, server):
    with neo4j.GraphDatabase.driver(server.uri, auth=(server.username, server.password), user_agent="doomed") as own:
        connection = Connection(own).checked()
        text = (
            "CALL dbms.listConnections() YIELD connectionId, userAgent WHERE userAgent = 'doomed' RETURN connectionId"
        )
        (ids,) = stored.rows(driver, text)
        stored.rows(driver, "CALL dbms.killConnections($ids)", ids=list(ids))
        with claiming(connection, "a corpus") as claim:
            assert claim.take()
