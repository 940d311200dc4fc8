"""Save a small stored graph for the tests, which every later release must open. Run it once for each format version."""

import base64
import json
import tempfile
from pathlib import Path

import neo4j

from gssl import Corpus
from gssl.localdb import LocalDatabase
from gssl.store.record import FORMAT_VERSION

ROWS = [
    ("007", "The cats purr. Cats chase mice!", "cats", "ann"),
    ("7", "The dogs bark. Dogs fetch sticks.", "dogs", "bob"),
    ("c", "Mice fear cats that purr.", None, "ann"),
    ("d", "Sticks make dogs bark.", None, "bob"),
    ("e", "Cats chase, cats purr.", "dogs", None),
    ("blank", "", None, None),
]

with tempfile.TemporaryDirectory() as home:
    database = LocalDatabase(Path(home))
    server = database.start()
    try:
        with neo4j.GraphDatabase.driver(server.uri, auth=(server.username, server.password)) as driver:
            corpus = Corpus(f"format {FORMAT_VERSION}", driver)
            corpus.ingest(
                [dict(zip(["id", "text", "label", "author"], row, strict=True)) for row in ROWS], link="author"
            )
            corpus.label({"e": "cats"})
            corpus.propagate(seed_words={"fetch": "dogs"})
            nodes = driver.execute_query("MATCH (n) RETURN elementId(n), labels(n)[0], properties(n)").records
            edges = driver.execute_query(
                "MATCH (a)-[r]->(b) RETURN elementId(a), type(r), elementId(b), properties(r)"
            ).records
    finally:
        database.stop()

number = {node[0]: i for i, node in enumerate(nodes)}
rows = [["node", label, properties] for _, label, properties in nodes]
rows += [["edge", kind, properties, number[source], number[target]] for source, kind, target, properties in edges]
lines = (json.dumps(row, sort_keys=True, default=lambda data: base64.b64encode(data).decode()) + "\n" for row in rows)
with (Path(__file__).parents[1] / f"tests/store/format-{FORMAT_VERSION}.jsonl").open("x", encoding="utf-8") as file:
    file.writelines(lines)
