"""Labelling the user's own nodes, in a database that holds other things too."""

import random
from uuid import uuid4

import pytest

from gssl import Corpus
from gssl.errors import AttachedError, DatabaseError, InputError, NotFoundError
from gssl.progress import Listener, listening
from gssl.store.schema import binds_us
from tests import kills, stored

OURS = "gssl_label", "gssl_label_confidence"
COLUMNS = {"text_column": "body", "label_column": "category"}


@pytest.fixture
def label(driver):
    yield (name := f"Ticket{uuid4().hex}")
    stored.rows(driver, "MATCH (n {of_test: $name}) DETACH DELETE n", name=name)


def create(driver, label, rows):
    nodes = [{"number": int(row["id"][1:]), "body": row["text"], "category": row["label"]} for row in rows]
    stored.rows(driver, "UNWIND $nodes AS node CREATE (n:$($l) {of_test: $l}) SET n += node", nodes=nodes, l=label)


def change(driver, label, number, clause):
    stored.rows(driver, f"MATCH (n {{of_test: $l, number: $number}}) {clause}", l=label, number=number)


def tickets(driver, label):
    found = stored.rows(driver, "MATCH (n:$($l)) RETURN n.number, properties(n)", l=label)
    return dict(map(tuple, found))


def their_graph(driver, label):
    """Without the two properties."""
    text = """MATCH (n {of_test: $l}) RETURN elementId(n), labels(n), properties(n), COLLECT {
                MATCH (n)-[r]-(o) RETURN [elementId(r), type(r), properties(r), elementId(o)] ORDER BY elementId(r) }"""
    found = stored.rows(driver, text, l=label)
    return {
        node: (labels, {k: v for k, v in held.items() if k not in OURS}, edges) for node, labels, held, edges in found
    }


def share_right(driver, label, key="gssl_label"):
    nodes = tickets(driver, label)
    return sum(node.get(key) == stored.topic_of(number) for number, node in nodes.items()) / len(nodes)


@pytest.fixture
def constraint(driver):
    def add(rule):
        stored.rows(driver, f"CREATE CONSTRAINT theirs {rule}")

    yield add
    stored.rows(driver, "DROP CONSTRAINT theirs IF EXISTS")


@pytest.fixture
def unique_document_ids(driver, constraint):
    """Other tests' corpora have the same ids, so their documents step aside."""
    stored.rows(driver, "MATCH (d:Document) REMOVE d:Document SET d:Aside")
    constraint("FOR (d:Document) REQUIRE d.id IS UNIQUE")
    yield
    stored.rows(driver, "DROP CONSTRAINT theirs")
    stored.rows(driver, "MATCH (d:Aside) REMOVE d:Aside SET d:Document")


def test_the_users_graph_gains_two_properties_and_nothing_else(new_corpus, driver, server, label, unique_document_ids):
    create(driver, label, stored.topical(2000, labelled=30))
    chunks = """MATCH (t:$($l)) WHERE t.number < 50
                CREATE (:Document {of_test: $l, id: CASE WHEN t.number < 5 THEN t.number ELSE 'chunk' + t.number END,
                                   text: t.body, embedding: [0.1, 0.2]})-[:MENTIONS {weight: 1}]->(t)"""
    stored.rows(driver, chunks, l=label)
    before, corpus, second = their_graph(driver, label), new_corpus(), new_corpus()
    second.run(stored.topical(12))
    for moment in (("edges.create_is_in", 1), ("theirs.write", 1)):
        killed = kills.PROCESSES.Process(target=kills.label_tickets, args=(server, corpus.name, label, moment))
        killed.start()
        killed.join()
        assert killed.exitcode == -9 and their_graph(driver, label) == before
    assert 0 < share_right(driver, label) <= 0.5

    assert corpus.run(nodes=label, embedding=None, **COLUMNS).predicted == 1970
    assert their_graph(driver, label) == before and share_right(driver, label) > 0.98
    assert all(0 < node["gssl_label_confidence"] <= 1 for node in tickets(driver, label).values())
    assert [row.id for row in second.predictions()] == [f"d{i}" for i in range(12)] and len(second.check(3)) == 3
    labelled = tickets(driver, label)
    corpus.drop()
    assert their_graph(driver, label) == before and tickets(driver, label) == labelled


def test_a_second_run_follows_new_changed_and_deleted_nodes(corpus, driver, label):
    create(driver, label, rows := stored.topical(30))
    corpus.run(nodes=label, **COLUMNS)
    change(driver, label, 20, "DETACH DELETE n")
    create(driver, label, stored.topical(2, first=30))
    change(driver, label, 21, f"SET n.body = '{rows[22]['text']}'")
    change(driver, label, 23, "SET n.category = 'red'")
    change(driver, label, 0, "REMOVE n.category")
    change(driver, label, 24, "SET n.gssl_label = 'by hand'")
    with listening(listener := Listener()):
        assert corpus.run().documents == 31
    nodes = tickets(driver, label)
    assert [nodes[i]["gssl_label"] for i in (21, 23, 24, 30, 31)] == ["green", "red", "by hand", "red", "green"]
    assert nodes[23]["gssl_label_confidence"] == 1 > nodes[0]["gssl_label_confidence"]
    assert any("Left 1 nodes" in note for note in listener.notes)

    ids = stored.rows(driver, "MATCH (n:$($l)) WHERE n.number IN [10, 11] RETURN elementId(n)", l=label)
    corpus.label({id: "gold" for (id,) in ids})
    change(driver, label, 11, "SET n.body = 'quite another text'")
    corpus.propagate()
    assert [tickets(driver, label)[i]["gssl_label"] for i in (10, 11)] == ["gold", "blue"]
    corpus.rename_class("gold", "silver")
    assert tickets(driver, label)[10]["gssl_label"] == "silver"
    with pytest.raises(InputError, match="a file cannot add"):
        corpus.ingest(["a text"])


def test_a_property_that_is_not_gssls_is_never_overwritten(new_corpus, driver, label):
    create(driver, label, stored.topical(12))
    corpus = new_corpus()
    change(driver, label, 7, "SET n.gssl_label = 'mine', n.topic_confidence = 'high'")
    before = tickets(driver, label)
    for write, message in [(None, "did not write"), ("topic", "did not write"), ("category", "reads the property")]:
        with pytest.raises(InputError, match=message):
            corpus.run(nodes=label, write=write, **COLUMNS)
    assert tickets(driver, label) == before and not corpus.exists()
    change(driver, label, 7, "REMOVE n.gssl_label")
    corpus.run(nodes=label, **COLUMNS)
    with pytest.raises(InputError, match="writes 'gssl_label' on these nodes"):
        new_corpus().run(nodes=label, **COLUMNS)
    corpus.drop()
    assert corpus.run(nodes=label, **COLUMNS).predicted == 6


def test_names_stay_text(corpus, driver):
    label, body, write = "a`) DETACH DELETE (n) //\\u0060 'x", "te`xt} \\u0060", "la'bel` = 1, n.x"
    rows = [
        {body: row["text"], "id": row["id"], "label": row["label"] and [row["label"], "x"]}
        for row in stored.topical(12)
    ]
    stored.rows(driver, "UNWIND $rows AS row CREATE (n:$($l)) SET n = row", rows=rows, l=label)
    corpus.run(nodes=label, text_column=body, write=write)
    nodes = stored.rows(driver, "MATCH (n:$($l)) RETURN properties(n) ORDER BY n.id DESC", l=label)
    assert nodes[0][0][write] == ["red", "x"] and nodes[0][0].keys() == {"id", body, write, f"{write}_confidence"}
    assert {row.id for row in corpus.predictions()} == {f"d{i}" for i in range(12)}


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"nodes": "Absent"}, NotFoundError, "no node with the label 'Absent'"),
        ({"nodes": "GsslLedger"}, NotFoundError, "no node with the label"),
        ({"text_column": "text"}, InputError, "no property 'text'; they have: 'body'"),
        ({"link": "NOTHING"}, InputError, "neither a property"),
        ({"id_column": "category"}, InputError, "is empty in node"),
    ],
)
def test_a_mistake_is_named(corpus, driver, label, options, error, message):
    create(driver, label, stored.topical(9))
    with pytest.raises(error, match=message):
        corpus.run(**{"nodes": label, **COLUMNS, **options})
    assert not corpus.exists()


def test_a_telling_relationship_lifts_the_score_and_a_random_one_costs_next_to_nothing(new_corpus, driver, label):
    chance, size = random.Random(0), 900

    def text(number):
        own = stored.topic_of(number)
        return " ".join(f"{own if chance.random() < 0.15 else 'any'}{chance.randrange(30)}" for _ in range(8))

    create(
        driver,
        label,
        [{"id": f"d{i}", "text": text(i), "label": stored.topic_of(i) if i < 45 else None} for i in range(size)],
    )
    stored.rows(driver, "UNWIND range(0, 89) AS i CREATE (:Customer {of_test: $l, number: -1 - i})", l=label)
    handles = dict(map(tuple, stored.rows(driver, "MATCH (n {of_test: $l}) RETURN n.number, elementId(n)", l=label)))
    pairs = {
        "FILED": [(-1 - (i % 3 + 3 * chance.randrange(30)), i) for i in range(size)],
        "CITES": [(i, i % 3 + 3 * chance.randrange(size // 3)) for i in range(size) for _ in range(2)],
        "SEEN_BY": [(i, -1 - chance.randrange(90)) for i in range(size) for _ in range(2)],
    }
    for kind, ends in pairs.items():
        text = """UNWIND $ends AS e MATCH (a), (b) WHERE elementId(a) = e[0] AND elementId(b) = e[1]
                  CREATE (a)-[:$($kind)]->(b)"""
        stored.rows(driver, text, ends=[[handles[a], handles[b]] for a, b in ends], kind=kind)
    scores = {}
    for kind in (None, *pairs):
        new_corpus().run(nodes=label, link=kind, write=f"by_{kind}", **COLUMNS)
        scores[kind] = share_right(driver, label, f"by_{kind}")
    assert min(scores["FILED"], scores["CITES"]) > scores[None] + 0.05 and scores["SEEN_BY"] > scores[None] - 0.005


def test_a_constraint_that_would_stop_a_load_is_named_before_any_write(corpus, driver, constraint):
    constraint("FOR (g:Group) REQUIRE (g.value, g.gssl, g.unrelated) IS UNIQUE")
    corpus.ingest(["fine"])
    corpus.drop()
    stored.rows(driver, "DROP CONSTRAINT theirs")
    stored.rows(driver, "MATCH (d:Document) WHERE d.sought_at IS NOT NULL REMOVE d.sought_at")
    constraint("FOR (d:Document) REQUIRE d.sought_at IS UNIQUE")
    with pytest.raises(DatabaseError, match="constraint 'theirs'.*nothing was written"):
        corpus.ingest(["refused"])
    assert not corpus.exists()


def test_which_constraints_bind():
    assert binds_us("NODE_PROPERTY_UNIQUENESS", "Feature", ["id"]) and binds_us("NODE_KEY", "Document", ["path"])
    assert binds_us("NODE_PROPERTY_TYPE", "Document", ["id"]) and binds_us(
        "NODE_PROPERTY_EXISTENCE", "Group", ["owner"]
    )
    assert not binds_us("UNIQUENESS", "Document", ["path"]) and not binds_us("NODE_KEY", "Ticket", ["id"])


def test_the_users_relationships_to_gssls_nodes_go_only_if_they_say_so(corpus, driver, label):
    corpus.run(
        rows := [row | {"desk": row["id"]} for row in stored.topical(9)] + [{"id": "x", "text": "lone", "desk": "x"}],
        link="desk",
    )
    text = """MATCH (n {corpus: $c}) WHERE n.name IN ['d7', 'red'] OR n.word = 'lone' OR n.value = 'x'
              CREATE (:Note {of_test: $l})-[:ABOUT]->(n)"""
    stored.rows(driver, text, c=corpus.name, l=label)
    before = their_graph(driver, label)
    corpus.remove("x")
    corpus.propagate()
    for act in (lambda: corpus.remove("d7"), lambda: corpus.ingest(rows[:5], remove_missing=True)):
        with pytest.raises(AttachedError, match="1 of type ABOUT"):
            act()
    with pytest.raises(AttachedError, match="4 of type ABOUT"):
        corpus.drop()
    assert their_graph(driver, label) == before and len(corpus.predictions()) == 9
    assert corpus.remove("d7", detach=True) == 1
    Corpus(corpus.name, driver).drop(detach=True)
    assert their_graph(driver, label).keys() == before.keys() and not corpus.exists()


def test_nodes_follow_an_undone_rename_and_no_copy_of_their_corpus(new_corpus, driver, label, tmp_path):
    create(driver, label, stored.topical(30))
    corpus, copy = new_corpus(), new_corpus()
    corpus.run(nodes=label, embedding=None, **COLUMNS)
    corpus.rename_class("red", "rust")
    assert share_right(driver, label) == 2 / 3
    corpus.undo()
    assert share_right(driver, label) == 1

    corpus.backup(tmp_path / "backup")
    copy.restore(tmp_path / "backup")
    copy.rename_class("red", "rust")
    copy.propagate()
    assert share_right(driver, label) == 1
    with pytest.raises(InputError, match="Name another property with --write"):
        copy.run()
    copy.run(write="kind")
    assert (share_right(driver, label), share_right(driver, label, "kind")) == (1, 2 / 3)
