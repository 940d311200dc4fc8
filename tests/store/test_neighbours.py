"""What the stored graph holds for those who query it: probabilities, like documents, and the user's own vectors."""

import csv

import numpy as np
import pytest
from scipy import sparse

from gssl import load
from gssl.errors import InputError, NotReadyError
from gssl.store.library import queries
from tests import stored


def similar(driver, corpus):
    text = "MATCH (a:Document {corpus: $c})-[r:similar_to]->(b) RETURN a.name, b.name, r.weight"
    return sorted(map(tuple, stored.rows(driver, text, c=corpus.name)))


def ask(corpus, name, **values):
    header, rows = corpus.read(lambda reader: queries()[name].run(reader, values))
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_neighbours_stay_those_of_a_fresh_load(corpus, new_corpus, driver, small_batches, tmp_path):
    rows = stored.topical(24)
    corpus.run(rows, embedding=None)
    with pytest.raises(NotReadyError, match="--store-neighbours"):
        ask(corpus, "why")
    corpus.propagate(store_neighbours=True)
    rows[10]["text"] += " red1 red2"
    rows.append({"id": "copy", "text": rows[20]["text"], "label": None})
    corpus.ingest(rows)
    assert not [row for row in similar(driver, corpus) if "d10" in row]
    corpus.remove(rows.pop(12)["id"])
    corpus.propagate()

    fresh = new_corpus()
    fresh.run(rows, embedding=None, store_neighbours=True)
    assert similar(driver, corpus) == similar(driver, fresh) and len(similar(driver, fresh)) > 100
    assert [(row["first"], row["second"], row["shared"]) for row in ask(corpus, "copies")] == [("copy", "d20", 1)]
    assert {(row["given"], row["label"]) for row in ask(corpus, "why", document="d9")} == {("d0", "red"), ("d3", "red")}

    corpus.backup(tmp_path / "backup")
    fresh.drop()
    fresh.restore(tmp_path / "backup")
    assert similar(driver, corpus) == similar(driver, fresh)
    corpus.propagate(store_neighbours=False)
    assert similar(driver, corpus) == []


def test_the_export_has_the_stored_numbers(corpus, driver, tmp_path):
    corpus.run(stored.topical(12), embedding=None, store_neighbours=True)
    corpus.export(tmp_path)

    def entries(matrix, table):
        names = [row[0] for row in csv.reader((tmp_path / table).read_text().splitlines()[1:])]
        found = sparse.load_npz(tmp_path / matrix).tocoo()
        return sorted((names[i], names[j], value) for i, j, value in zip(*found.coords, found.data, strict=True))

    text = """MATCH (a:Feature {corpus: $c})-[r:followed_by]->(b) WHERE a.word <> '$Start$' AND b.word <> '$End$'
              RETURN a.word, b.word, r.probability"""
    assert entries("probability.npz", "features.csv") == sorted(map(tuple, stored.rows(driver, text, c=corpus.name)))
    assert entries("similar_to.npz", "documents.csv") == similar(driver, corpus)


def embedded(numbers):
    """Rows whose words say nothing, and whose vectors tell the class."""
    noise = np.random.default_rng(0).normal(0, 0.1, (100, 6))
    return [
        {"id": f"d{n}", "text": f"note{n}", "label": stored.topic_of(n) if n < 6 else None}
        | {"vector": (noise[n] + np.eye(6)[n % 3]).tolist()}
        for n in numbers
    ]


def are_right(predictions):
    return [row.label == stored.topic_of(int(row.id[1:])) for row in predictions]


def test_a_column_of_embeddings_is_kept_through_updates(corpus, driver, tmp_path):
    corpus.ingest(embedded(range(30)), embedding_column="vector")
    corpus.propagate()
    assert corpus.ingest(embedded(range(20, 45))) == (15, 0, 10)
    corpus.remove("d7")
    corpus.propagate()
    assert all(are_right(corpus.predictions())) and corpus.explain("d44").label == "blue"
    assert all(are_right(corpus.predict(embedded(range(50, 60)))))
    assert "cells" not in stored.nodes(driver, corpus.name, "Document")["d1"]
    corpus.save(tmp_path / "model")
    assert load(tmp_path / "model").predict(["x"], vectors=[np.eye(6)[1]]).tolist() == ["green"]

    corpus.sheet(tmp_path / "sheet.csv")
    assert corpus.ingest(tmp_path / "sheet.csv").changed == 0
    assert corpus.ingest([{"id": "d9", "text": "note9", "vector": "[0, 1, 0, 0, 0, 0]"}]).changed == 1
    corpus.propagate()
    assert {row.id: row.label for row in corpus.predictions()}["d9"] == "green"
    corpus.propagate(embedding=None)
    assert corpus.propagate().predicted == 0 and corpus.propagate(embedding="auto").predicted == 38

    for vector, message in [([1.0, 2.0], "have 2 numbers, and the corpus's have 6"), ("high", "no list of numbers")]:
        with pytest.raises(InputError, match=message):
            corpus.ingest([{"id": "z", "text": "z", "vector": vector}])
    assert corpus.run(embedded([0]), embedding_column="", embedding=None).predicted == 0


def test_own_nodes_with_embeddings_points_and_links(corpus, driver):
    rows = [row | {"id": 100 - place} for place, row in enumerate(embedded(range(12)))]
    stored.rows(
        driver,
        """CREATE (shelf:Shelf) WITH shelf UNWIND $rows AS row
           CREATE (:Chunk {pid: toFloat(row.id), text: row.text, label: row.label, embedding: row.vector,
             place: point({x: 1, y: row.id}), took: duration({days: 1, seconds: row.id % 2})})-[:ON]->(shelf)""",
        rows=rows,
    )

    def groups():
        return {row[:2] for row in stored.memberships(driver, corpus.name)}

    corpus.run(nodes="Chunk", id_column="pid", embedding_column="embedding", link=["place", "took", "ON"])
    assert len(groups()) == 12 + 2 + 1 and ("took", "P1DT1S") in groups()
    corpus.run(link=["", "took"])
    assert {column for column, _ in groups()} == {"took"}
    corpus.run(link="")
    corpus.run()
    assert groups() == set()
    (row,) = ask(corpus, "nodes", document="93")
    assert (row["text"], row["label"]) == ("note7", "green")
    corpus.drop()
    stored.rows(driver, "MATCH (n:Chunk|Shelf) DETACH DELETE n")
