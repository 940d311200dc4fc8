// Both kinds of edge run from a Feature to a target, so they are read and changed alike, target by target.

// An edge comes as one number, its source's id times 2^32 plus its weight: lists cost by their length.
// name: incoming
UNWIND range(0, size($targets) - 1) AS i
MATCH (target) WHERE elementId(target) = $targets[i]
CALL (target) {
  MATCH (f)-[r:is_in|followed_by]->(target)
  RETURN collect(f.id * 4294967296 + r.weight) AS edges
}
RETURN collect(i), collect(edges);

// Changes when an edge is added, deleted or given another weight, at less cost than reading the edges.
// name: checksum
UNWIND range(0, size($targets) - 1) AS i
MATCH (target) WHERE elementId(target) = $targets[i]
MATCH ()-[r:is_in|followed_by]->(target)
RETURN count(r), sum(r.weight * (i + 1));

// name: create_is_in
UNWIND range(0, size($targets) - 1) AS i
MATCH (target) WHERE elementId(target) = $targets[i]
UNWIND range($offsets[i], $offsets[i + 1] - 1) AS e
MATCH (f) WHERE elementId(f) = $sources[e]
CREATE (f)-[:is_in {weight: $weights[e], norm_weight: $weights[e] / $totals[i]}]->(target);

// A word's out_weight counts each of its uses twice: toward the next word, and toward the document.
// name: create_followed_by
UNWIND range(0, size($targets) - 1) AS i
MATCH (target) WHERE elementId(target) = $targets[i]
UNWIND range($offsets[i], $offsets[i + 1] - 1) AS e
MATCH (f) WHERE elementId(f) = $sources[e]
CREATE (f)-[:followed_by {
  weight: $weights[e], norm_weight: $weights[e] / $totals[i], probability: 2.0 * $weights[e] / f.out_weight
}]->(target);

// $changes[i] maps a source's id to the edge's new weight; 0 deletes it.
// name: reweigh
UNWIND range(0, size($targets) - 1) AS i
MATCH (target) WHERE elementId(target) = $targets[i]
MATCH (f)-[r:is_in|followed_by]->(target)
WITH r, $changes[i][toString(f.id)] AS weight
WHERE weight IS NOT NULL
SET r.weight = weight
WITH r WHERE weight = 0
DELETE r;

// name: normalise
UNWIND range(0, size($targets) - 1) AS i
MATCH (target) WHERE elementId(target) = $targets[i]
MATCH ()-[r:is_in|followed_by]->(target)
SET r.norm_weight = r.weight / $totals[i];

// name: successors
UNWIND $nodes AS node
MATCH (f) WHERE elementId(f) = node
RETURN collect([node, COUNT { (f)-[:followed_by]->() }]);

// name: set_probabilities
UNWIND $sources AS source
MATCH (f) WHERE elementId(f) = source
WITH f, f.out_weight / 2.0 AS uses
MATCH (f)-[r:followed_by]->()
SET r.probability = r.weight / uses;

// Of the whole database, from its counters.
// name: totals
CALL () { MATCH ()-[r:is_in]->() RETURN count(r) AS is_in }
CALL () { MATCH ()-[r:followed_by]->() RETURN count(r) AS followed_by }
RETURN [is_in, followed_by];
