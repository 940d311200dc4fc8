"""Labelling cora's papers in place, beside Neo4j's Graph Data Science library (GDS) on the same server.

python benchmarks/citations.py --corpora DIR --gds JARS

JARS is a folder with the runtime jars of these Maven artifacts, all in version 2.13.9 and of the group org.neo4j.gds:
proc, opengds-extension, open-write-services and open-model-catalog.

GDS gets text features that are made in Python, since it makes none itself. They go through FastRP along the citations,
and then into its own logistic regression, whose penalty it chooses by cross-validation. Each side is timed from the
nodes in Neo4j to the labels on those nodes.
"""

import gzip
import json
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
from draws import draw, parser, seeds, tf_idf
from measuring import scratch_home
from neo4j import Driver, GraphDatabase
from sklearn.decomposition import TruncatedSVD
from sklearn.preprocessing import normalize

from gssl import Corpus
from gssl.features.embedding import embed_in_memory
from gssl.features.model_files import DEFAULT_MODEL, POOLED
from gssl.localdb import LocalDatabase, folder, process

PER_CLASS = 20
TOPICS = 256

LOAD = """
UNWIND $rows AS row CREATE (:Paper {id: row.id, number: row.number, text: row.text})
WITH count(*) AS papers MATCH (p:Paper) WITH p ORDER BY p.number WITH collect(p) AS papers
UNWIND $rows AS row UNWIND row.cites AS cited WITH papers[row.number] AS a, papers[cited] AS b CREATE (a)-[:CITES]->(b)
"""
GIVE = """
MATCH (p:Paper) REMOVE p:Known, p.gssl_label, p.gssl_label_confidence, p.found
SET p.label = $labels[p.number], p.class = $classes[p.number]
WITH p WHERE p.label IS NOT NULL SET p:Known
"""
PIPELINE = [
    """CALL gds.graph.project($name, {Paper: {properties: 'words'}, Known: {properties: ['words', 'class']}},
       {CITES: {orientation: 'UNDIRECTED'}})""",
    """CALL gds.fastRP.mutate($name, {featureProperties: ['words'], propertyRatio: 1.0, embeddingDimension: 512,
       nodeSelfInfluence: 1.0, iterationWeights: [1.0, 1.0, 1.0], randomSeed: 0, mutateProperty: 'vector'})""",
    "CALL gds.beta.pipeline.nodeClassification.create($name)",
    "CALL gds.beta.pipeline.nodeClassification.selectFeatures($name, ['vector'])",
    # It must keep some labels back for a test, but then trains on all of them again.
    "CALL gds.beta.pipeline.nodeClassification.configureSplit($name, {testFraction: 0.05, validationFolds: 3})",
    """UNWIND [0.0, 0.001, 0.1] AS penalty
       CALL gds.beta.pipeline.nodeClassification.addLogisticRegression($name, {penalty: penalty, learningRate: 0.01})
       YIELD name RETURN name""",
    """CALL gds.beta.pipeline.nodeClassification.train($name, {pipeline: $name, modelName: $name,
       targetNodeLabels: ['Known'], targetProperty: 'class', metrics: ['ACCURACY'], randomSeed: 0})""",
    """CALL gds.beta.pipeline.nodeClassification.predict.write($name,
       {modelName: $name, targetNodeLabels: ['Paper'], writeProperty: 'found'})""",
    "CALL gds.graph.drop($name) YIELD graphName CALL gds.model.drop($name) YIELD modelName RETURN modelName",
]


def start_with(jars: list[Path], home: Path) -> Any:
    """Start the local server with further jars, whose procedures may then do as they please."""
    launch = process.launch
    settings = folder._settings
    process.launch = lambda place, own, *rest: launch(place, [*own, *jars], *rest)
    folder._settings = lambda *given: settings(*given) | {"dbms.security.procedures.unrestricted": "gds.*"}
    plugins = home / "neo4j" / "plugins"
    plugins.mkdir(parents=True)
    for jar in jars:
        (plugins / jar.name).symlink_to(jar.resolve())
    return LocalDatabase(home).start()


def column(driver: Driver, key: str) -> list[Any]:
    return [row[0] for row in driver.execute_query("MATCH (p:Paper) RETURN p[$key] ORDER BY p.number", key=key).records]


def topics(texts: list[str]) -> np.ndarray:
    return normalize(TruncatedSVD(TOPICS, random_state=0).fit_transform(tf_idf(texts)))


def with_meanings(texts: list[str]) -> np.ndarray:
    return np.hstack([topics(texts), normalize(embed_in_memory(tuple(texts), DEFAULT_MODEL + POOLED))])


def by_gds(features_of: Callable[[list[str]], np.ndarray], driver: Driver, classes: np.ndarray) -> np.ndarray:
    features = features_of(column(driver, "text"))
    features -= features.mean(axis=0)
    driver.execute_query("MATCH (p:Paper) SET p.words = $rows[p.number]", rows=features.tolist())
    name = uuid4().hex
    for step in PIPELINE:
        driver.execute_query(step, name=name)
    return classes[column(driver, "found")]


def by_gssl(embedding: str | None, driver: Driver, _: np.ndarray) -> np.ndarray:
    Corpus("papers", driver).run(nodes="Paper", link="CITES", embedding=embedding)
    return np.array(column(driver, "gssl_label"), object)


WAYS = {
    "gssl": partial(by_gssl, "auto"),
    "gssl, words alone": partial(by_gssl, None),
    "GDS, topics of words and MiniLM": partial(by_gds, with_meanings),
    "GDS, topics of words": partial(by_gds, topics),
}


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--gds", type=Path, required=True)
    args = options.parse_args()
    with gzip.open(args.corpora / "cora.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) | {"number": number} for number, line in enumerate(lines)]
    truth = np.array([row["label"] for row in rows], object)
    classes, numbers = np.unique(truth, return_inverse=True)
    results = defaultdict(list)
    with scratch_home() as home:
        server = start_with(sorted(args.gds.glob("*.jar")), home)
        auth = server.username, server.password
        with GraphDatabase.driver(server.uri, auth=auth, notifications_min_severity="OFF") as driver:
            driver.execute_query(LOAD, rows=rows)
            for seed in seeds(args):
                known = draw(truth, PER_CLASS, np.random.default_rng(seed))
                given = {"labels": np.where(known, truth, None), "classes": np.where(known, numbers, None)}
                for name, label in WAYS.items():
                    driver.execute_query(GIVE, {key: values.tolist() for key, values in given.items()})
                    embed_in_memory.cache_clear()
                    start = time.perf_counter()
                    found = label(driver, classes)
                    results[name].append([100 * np.mean((found != truth)[~known]), time.perf_counter() - start])
                    if (corpus := Corpus("papers", driver)).exists():
                        corpus.drop()  # with its cached vectors, so that each run starts from nothing
    for name, runs in results.items():
        errors, times = np.transpose(runs)
        print(f"| {name} | {errors.mean():.1f}% | {np.median(times):.1f} s |")


if __name__ == "__main__":
    main()
