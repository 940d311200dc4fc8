// name: all
MATCH (c:Corpus {gssl: true})
RETURN properties(c) ORDER BY c.name;

// name: one
MATCH (c:Corpus {name: $corpus, gssl: true})
RETURN properties(c);

// name: create
CREATE (c:Corpus {gssl: true}), (:GsslLedger {corpus: $corpus, version: 0, changes: 0, classes: [], declared: []})
SET c += $properties;

// Never committed. The constraint makes a second transaction wait until the first ends or its client dies.
// name: lock
MERGE (:GsslLock {corpus: $corpus});

// The first SET locks the node until the commit, so the revision returned cannot change before then.
// name: fence
MATCH (c:Corpus {name: $corpus, gssl: true})
SET c.revision = c.revision
WITH c, c.revision AS revision
SET c += $changes
RETURN revision;

// name: delete
MATCH (c:Corpus {name: $corpus, gssl: true})
OPTIONAL MATCH (l:GsslLedger {corpus: $corpus})
DETACH DELETE c, l;

// name: sizes
RETURN COUNT { (d:Document {corpus: $corpus, gssl: true}) WHERE d.name IS NOT NULL } AS documents,
       COUNT { (f:Feature {corpus: $corpus, gssl: true}) WHERE f.word IS NOT NULL } AS features;
