// name: all
MATCH (c:Corpus {gssl: true})
RETURN properties(c) ORDER BY c.name;

// name: one
MATCH (c:Corpus {name: $corpus, gssl: true})
RETURN properties(c);

// name: create
CREATE (c:Corpus {gssl: true}), (:GsslLedger {corpus: $corpus, version: 0, changes: 0, classes: '[]'})
SET c += $properties;

// name: mark
MATCH (c:Corpus {name: $corpus, gssl: true})
SET c += $changes;

// name: delete
MATCH (c:Corpus {name: $corpus, gssl: true})
OPTIONAL MATCH (l:GsslLedger {corpus: $corpus})
DETACH DELETE c, l;

// name: sizes
RETURN COUNT { (d:Document {corpus: $corpus, gssl: true}) WHERE d.name IS NOT NULL } AS documents,
       COUNT { (f:Feature {corpus: $corpus, gssl: true}) WHERE f.word IS NOT NULL } AS features;

// name: database_sizes
CALL () { MATCH (n) RETURN count(n) AS nodes }
CALL () { MATCH ()-[r]->() RETURN count(r) AS relationships }
RETURN [nodes, relationships];
