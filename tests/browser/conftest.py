"""A corpus small enough to count by hand, beside a look-alike corpus and someone else's nodes."""

import pytest

from gssl import Corpus

# It sorts first, so it is the queries' default corpus, and it holds what could break out of a string or a link.
NAME = "!Zoë's #1 & 100% + \\u0027"
TEXTS = {
    "a1": "The cat eats good fish. The cat sleeps.",
    "a2": "The dog eats good fish. The dog sleeps.",
    "a3": "A cat eats fresh fish.",
    "m1": "The bank sells cheap shares in New York.",
    "m2": "New York banks sell good shares.",
    "m3": "Cheap shares.",
}
LABELS = {"a1": "animals", "m1": "money"}
# Set in place of the learner's, so that the expected rows do not depend on it.
PREDICTIONS = {
    **{"a1": ["animals", 1.0], "a2": ["animals", 0.9], "a3": ["animals", 0.6]},
    **{"m1": ["money", 1.0], "m2": ["money", 0.7], "m3": ["animals", 0.51]},
    **{"cat": ["animals", 0.9], "fish": ["animals", 0.8], "eat": ["animals", 0.7], "dog": ["animals", 0.5]},
    **{"share": ["money", 0.9], "bank": ["money", 0.95]},
}
DECOYS = """
CREATE (f:Feature {corpus: $name, word: 'cat', in_weight: 99, out_weight: 99, predicted_label: 'x', confidence: 1})
CREATE (d:Document {corpus: $name, name: 'a0', in_weight: 99, predicted_label: 'x', confidence: 0})
CREATE (f)-[:followed_by {weight: 99, norm_weight: 1.0}]->(f), (f)-[:is_in {weight: 99, norm_weight: 1.0}]->(d)
"""
PREDICT = """
MATCH (n:Document|Feature {corpus: $name, gssl: true})
WITH n, $predictions[coalesce(n.name, n.word)] AS prediction
SET n.predicted_label = prediction[0], n.confidence = prediction[1]
"""


@pytest.fixture(scope="module")
def corpus(driver):
    with Corpus(NAME, driver) as corpus, Corpus("look-alike", driver) as other:
        other.ingest(["The cat barks. The cat barks."], ids=["a1"])
        corpus.ingest(list(TEXTS.values()), labels=[LABELS.get(name) for name in TEXTS], ids=list(TEXTS))
        corpus.propagate(store_neighbours=True)
        driver.execute_query(PREDICT, name=NAME, predictions=PREDICTIONS)
        driver.execute_query(DECOYS, name=NAME)
        yield corpus
        driver.execute_query("MATCH (n {corpus: $name}) WHERE n.gssl IS NULL DETACH DELETE n", name=NAME)
        corpus.drop()
        other.drop()
