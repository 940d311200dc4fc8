// name: set_weights
UNWIND range(0, size($nodes) - 1) AS i
MATCH (n) WHERE elementId(n) = $nodes[i]
SET n.in_weight = $in_weights[i], n.out_weight = $out_weights[i];

// name: some_of_corpus
CALL () {
  MATCH (n:Document {corpus: $corpus}) WHERE n.name IS NOT NULL AND n.gssl RETURN n
  UNION ALL
  MATCH (n:Feature {corpus: $corpus}) WHERE n.word IS NOT NULL AND n.gssl RETURN n
  UNION ALL
  MATCH (n:Group {corpus: $corpus}) WHERE n.column IS NOT NULL AND n.value IS NOT NULL AND n.gssl RETURN n
}
WITH n LIMIT $limit
RETURN collect(elementId(n));

// name: degrees
UNWIND $nodes AS node
MATCH (n) WHERE elementId(n) = node
RETURN collect([node, COUNT { (n)--() }]);

// name: delete_some_edges
UNWIND $nodes AS node
MATCH (n) WHERE elementId(n) = node
MATCH (n)-[r]-()
WITH DISTINCT r LIMIT $limit
DELETE r
RETURN count(*);

// name: delete
UNWIND $nodes AS node
MATCH (n) WHERE elementId(n) = node
DETACH DELETE n;

// Without other nodes and other types of relationship, nothing can be attached. The counts cost nothing.
// name: has_others
CALL () { MATCH ()-[r]->() RETURN count(r) AS relationships }
CALL () { MATCH ()-[r:is_in|followed_by|in_group|typical|has_parent]->() RETURN count(r) AS ours }
CALL () { MATCH ()-[r:similar_to]->() RETURN count(r) AS neighbours }
RETURN relationships > ours + CASE WHEN $stores_neighbours THEN neighbours ELSE 0 END OR EXISTS {
  MATCH (n) WHERE n.gssl IS NULL AND NOT n:GsslClass AND EXISTS { (n)--() }
};

// name: attachments
UNWIND $nodes AS node
MATCH (n) WHERE elementId(n) = node
MATCH (n)-[r]-(other)
WHERE NOT ((r:is_in|followed_by|in_group|typical|has_parent OR (r:similar_to AND $stores_neighbours))
  AND (other.gssl IS NOT NULL OR other:GsslClass))
RETURN collect([elementId(r), type(r)]);

// Other than documents and words.
// name: others_of_corpus
CALL () {
  MATCH (n:Group {corpus: $corpus}) WHERE n.column IS NOT NULL AND n.value IS NOT NULL AND n.gssl RETURN n
  UNION ALL
  MATCH (n:GsslClass {corpus: $corpus}) RETURN n
  UNION ALL
  MATCH (n:Corpus {name: $corpus, gssl: true}) RETURN n
}
RETURN collect(elementId(n));
