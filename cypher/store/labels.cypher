// A propagation repeats a given label as its prediction, with confidence 1. That echo goes with the label.
// name: set_on_documents
UNWIND $rows AS row
MATCH (n:Document {corpus: $corpus, name: row[0]})
WHERE n.gssl
WITH n, row, n.confidence = 1 AND n.predicted_label = n.label AND row[1] IS NULL AS stale
SET n.label = row[1]
WITH n WHERE stale
REMOVE n.predicted_label, n.confidence;

// name: set_on_features
UNWIND $rows AS row
MATCH (n:Feature {corpus: $corpus, word: row[0]})
WHERE n.gssl
WITH n, row, n.confidence = 1 AND n.predicted_label = n.label AND row[1] IS NULL AS stale
SET n.label = row[1]
WITH n WHERE stale
REMOVE n.predicted_label, n.confidence;

// name: classes
CALL () {
  MATCH (n:Document {corpus: $corpus}) WHERE n.name IS NOT NULL AND n.label IS NOT NULL AND n.gssl RETURN n
  UNION ALL
  MATCH (n:Feature {corpus: $corpus}) WHERE n.word IS NOT NULL AND n.label IS NOT NULL AND n.gssl RETURN n
}
RETURN n.label, count(*);

// name: set_predictions
UNWIND range(0, size($nodes) - 1) AS i
MATCH (n) WHERE elementId(n) = $nodes[i]
SET n.predicted_label = $labels[i], n.confidence = $confidences[i];

// name: documents_page
MATCH (d:Document {corpus: $corpus})
WHERE d.name > $after AND d.gssl
WITH d ORDER BY d.corpus, d.name LIMIT $limit
RETURN collect([d.name, d.id, d.label, d.predicted_label, d.confidence]);

// name: features_page
MATCH (f:Feature {corpus: $corpus})
WHERE f.word > $after AND f.gssl
WITH f ORDER BY f.corpus, f.word LIMIT $limit
RETURN collect([f.word, f.in_weight, f.label, f.predicted_label, f.confidence]);
