// name: read
UNWIND range(0, size($nodes) - 1) AS i
MATCH (d) WHERE elementId(d) = $nodes[i]
MATCH (d)-[r:similar_to]->(other:Document {corpus: $corpus, gssl: true})
RETURN collect(i), collect(other.id % 4294967296), collect(coalesce(toFloatOrNull(r.weight), -1.0));

// name: delete
UNWIND $nodes AS node
MATCH (d) WHERE elementId(d) = node
MATCH (d)-[r:similar_to]->(:Document {corpus: $corpus, gssl: true})
DELETE r;

// name: delete_both_ways
UNWIND $nodes AS node
MATCH (d) WHERE elementId(d) = node
MATCH (d)-[r:similar_to]-(:Document {corpus: $corpus, gssl: true})
DELETE r;

// name: create
UNWIND range(0, size($nodes) - 1) AS i
MATCH (d) WHERE elementId(d) = $nodes[i]
UNWIND range($offsets[i], $offsets[i + 1] - 1) AS e
MATCH (other) WHERE elementId(other) = $others[e]
CREATE (d)-[:similar_to {weight: $weights[e]}]->(other);
