"""The peers of gssl's store: the same graph written and read as most Neo4j clients would, and as the thesis did."""

import time
from collections.abc import Iterator
from itertools import islice
from typing import Any

import py2neo
from neo4j import Driver
from scipy import sparse

from gssl.graph import END, START, Blocks
from gssl.localdb import Server
from gssl.sources import Documents
from gssl.text import Analyzer, TextSettings

BATCH = 10_000
Row = dict[str, Any]

# They use gssl's own indexes on (corpus, name) and (corpus, word).
WRITES = {
    "documents": "UNWIND $rows AS row MERGE (d:Document {corpus: $corpus, name: row.name}) SET d += row",
    "features": "UNWIND $rows AS row MERGE (f:Feature {corpus: $corpus, word: row.word}) SET f += row",
    "is_in": """UNWIND $rows AS row
        MATCH (f:Feature {corpus: $corpus, word: row.source}) MATCH (t:Document {corpus: $corpus, name: row.target})
        MERGE (f)-[r:is_in]->(t) SET r.weight = row.weight, r.norm_weight = row.norm_weight""",
    "followed_by": """UNWIND $rows AS row
        MATCH (f:Feature {corpus: $corpus, word: row.source}) MATCH (t:Feature {corpus: $corpus, word: row.target})
        MERGE (f)-[r:followed_by]->(t) SET r.weight = row.weight, r.norm_weight = row.norm_weight""",
}
READ = """MATCH (f:Feature {corpus: $corpus})-[r:%s]->(t) WHERE f.word IS NOT NULL RETURN f.id, t.id, r.weight"""


def write_with_merge(driver: Driver, corpus: str, documents: Documents, blocks: Blocks) -> None:
    """UNWIND one map an edge, MATCH by key, MERGE. The counting is done beforehand, and is not timed."""
    words, df, ff = blocks.with_markers()
    columns = documents.ids, documents.texts, documents.single_labels, df.sum(axis=1).tolist()
    weights = ff.sum(axis=0).tolist(), (ff.sum(axis=1) + df.sum(axis=0)).tolist()
    tables = {
        "documents": (
            {"id": i, "name": name, "text": text, "label": label, "in_weight": weight, "out_weight": 0}
            for i, (name, text, label, weight) in enumerate(zip(*columns, strict=True))
        ),
        "features": (
            {"id": i, "word": word, "in_weight": incoming, "out_weight": outgoing}
            for i, (word, incoming, outgoing) in enumerate(zip(words, *weights, strict=True))
        ),
        "is_in": _edges(df, documents.ids, words),
        "followed_by": _edges(ff.T.tocsr(), words, words),
    }
    for name, rows in tables.items():
        while batch := list(islice(rows, BATCH)):
            driver.execute_query(WRITES[name], corpus=corpus, rows=batch)


def _edges(matrix: sparse.csr_array, targets: list[str], sources: list[str]) -> Iterator[Row]:
    totals, cells = matrix.sum(axis=1).tolist(), matrix.tocoo()
    for row, column, weight in zip(cells.row.tolist(), cells.col.tolist(), cells.data.tolist(), strict=True):
        yield {"source": sources[column], "target": targets[row], "weight": weight, "norm_weight": weight / totals[row]}


def read_a_row_an_edge(driver: Driver, corpus: str) -> list[sparse.csr_array]:
    matrices = []
    with driver.session() as session:
        for kind in ("is_in", "followed_by"):
            sources, targets, weights = [], [], []
            for source, target, weight in session.run(READ % kind, corpus=corpus):
                sources.append(source)
                targets.append(target)
                weights.append(weight)
            matrices.append(sparse.csr_array((weights, (sources, targets))))
    return matrices


def py2neo_seconds_a_token(server: Server, corpus: str, documents: Documents, sample: int) -> float:
    """One statement a token, each in its own transaction. The graph is still small, which favours this way."""
    graph, analyzer = py2neo.Graph(server.uri, auth=(server.username, server.password)), Analyzer(TextSettings())
    statement = """MERGE (d:Document {corpus: $corpus, name: $name}) MERGE (f:Feature {corpus: $corpus, word: $word})
        MERGE (f)-[r:is_in]->(d) SET r.weight = coalesce(r.weight, 0) + 1
        WITH f MATCH (before:Feature {corpus: $corpus, word: $before})
        MERGE (before)-[s:followed_by]->(f) SET s.weight = coalesce(s.weight, 0) + 1"""
    tokens = (
        {"name": name, "before": before, "word": word}
        for name, text in zip(documents.ids, documents.texts, strict=True)
        for sentence in analyzer.sentences(text)
        for before, word in zip(["", START, *sentence], [START, *sentence, END], strict=True)
    )
    for token in islice(tokens, sample // 4):  # to warm up
        graph.run(statement, token, corpus=corpus)
    timed, start = list(islice(tokens, sample)), time.perf_counter()
    for token in timed:
        graph.run(statement, token, corpus=corpus)
    return (time.perf_counter() - start) / len(timed)
