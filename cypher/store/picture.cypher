// A class's node stays while the user has a relationship to it.
// name: draw
CALL () {
  MATCH (:GsslClass {corpus: $corpus})-[r:has_parent]->(:GsslClass)
  DELETE r
}
CALL () {
  MATCH (c:GsslClass {corpus: $corpus})
  CALL (c) { MATCH (c)-[r:typical]->(:Feature {gssl: true}) DELETE r }
  SET c.documents = 0
  WITH c WHERE NOT EXISTS { (c)--() }
  DELETE c
}
UNWIND $classes AS class
MERGE (c:GsslClass {corpus: $corpus, name: class[0]})
SET c.documents = class[1]
WITH c, class
UNWIND range(0, size(class[2]) - 1) AS rank
MATCH (f:Feature {corpus: $corpus, word: class[2][rank]}) WHERE f.gssl
CREATE (c)-[:typical {rank: rank + 1}]->(f);

// name: draw_parents
UNWIND $pairs AS pair
MATCH (c:GsslClass {corpus: $corpus, name: pair[0]})
MERGE (theme:GsslClass {corpus: $corpus, name: pair[1]})
ON CREATE SET theme.documents = 0
CREATE (c)-[:has_parent]->(theme);

// Without a new name, or with one that has a node, the old class goes.
// name: rename
MATCH (c:GsslClass {corpus: $corpus, name: $old})
WITH c, $new IS NULL OR EXISTS { (:GsslClass {corpus: $corpus, name: $new}) } AS goes
SET c.name = CASE WHEN goes THEN $old ELSE $new END
WITH c WHERE goes AND NOT EXISTS { (c)-[:!(typical|has_parent)]-() }
DETACH DELETE c;

// name: delete
MATCH (c:GsslClass {corpus: $corpus})
DETACH DELETE c;

// name: open
MATCH (c:Corpus {name: $corpus, gssl: true})
SET c.opened = timestamp();
