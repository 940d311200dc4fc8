// name: documents
UNWIND $nodes AS node
MATCH (d) WHERE elementId(d) = node
RETURN collect([node] + [key IN $keys | d[key]]);

// name: labels
MATCH (d:Document {corpus: $corpus})
WHERE d.name > $after AND d.gssl AND (d.label IS NOT NULL OR d.class_ids IS NOT NULL)
WITH d ORDER BY d.corpus, d.name LIMIT $limit
RETURN collect([d.name, d {.label, .class_ids, .class_names, .confirmed}]);

// name: words
MATCH (f:Feature {corpus: $corpus})
WHERE f.word > $after AND f.gssl
WITH f ORDER BY f.corpus, f.word LIMIT $limit
RETURN collect([f.word, f.label, f.class_ids, f.class_names, f.predicted_label, f.confidence]);

// name: changes
MATCH (c:GsslChange {corpus: $corpus})
WHERE c.number >= 0
RETURN properties(c) ORDER BY c.number, c.place;

// name: parts
MATCH (m:GsslModel {corpus: $corpus})
RETURN DISTINCT m.part ORDER BY m.part;

// name: create_documents
UNWIND $rows AS row
CREATE (d:Document)
SET d = row, d.corpus = $corpus, d.gssl = true, d.id = $base + row.id, d.in_weight = 0, d.out_weight = 0;

// name: create_words
UNWIND range(0, size($rows) - 1) AS i
CREATE (f:Feature)
SET f = $rows[i], f.corpus = $corpus, f.gssl = true, f.id = $first + i, f.in_weight = 0, f.out_weight = 0;

// name: create_changes
UNWIND $pieces AS piece
CREATE (c:GsslChange)
SET c = piece, c.corpus = $corpus;

// name: picture
MATCH (c:GsslClass {corpus: $corpus})
RETURN c.name, c.documents, COLLECT { MATCH (c)-[r:typical]->(f) RETURN f.word ORDER BY r.rank } ORDER BY c.name;
