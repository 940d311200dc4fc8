"""Save a small stored graph, model and backup for the tests, which every later release must open.

Run it for each new format version. It leaves the files that are there.
"""

import base64
import json
import tempfile
from pathlib import Path

import neo4j

from gssl import Corpus
from gssl.corpus import backup
from gssl.localdb import LocalDatabase
from gssl.model import saved
from gssl.store.record import FORMAT_VERSION

FOLDER = Path(__file__).parents[1] / "tests" / "store"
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
            corpus.author = corpus.author._replace(who=None)
            corpus.ingest(
                [dict(zip(["id", "text", "label", "author"], row, strict=True)) for row in ROWS], link="author"
            )
            corpus.label({"e": "cats"})
            corpus.propagate(seed_words={"fetch": "dogs"})
            for name, write in (
                (f"format-{saved.FORMAT_VERSION}.model", corpus.save),
                (f"format-{backup.FORMAT_VERSION}.backup", corpus.backup),
            ):
                if not (FOLDER / name).exists():
                    write(FOLDER / name)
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
if not (path := FOLDER / f"format-{FORMAT_VERSION}.jsonl").exists():
    path.write_text("".join(lines), encoding="utf-8")
