// name: of_documents
UNWIND $keys AS name
MATCH (n:Document {corpus: $corpus, name: name})
WHERE n.gssl
RETURN collect([name, elementId(n), n.id, n.label, n.file_label]);

// A word is known by its spelling alone, since a phrase's node comes and goes.
// name: of_features
UNWIND $keys AS word
MATCH (n:Feature {corpus: $corpus, word: word})
WHERE n.gssl
RETURN collect([word, elementId(n), 0, n.label, null]);

// A propagation repeats a given label as its prediction, with confidence 1. That echo goes with the label.
// name: set
UNWIND $rows AS row
MATCH (n) WHERE elementId(n) = row[0]
WITH n, row, n.confidence = 1 AND n.predicted_label = toString(n.label) AND n.predicted_label <> coalesce(row[1], '')
  AS stale
SET n.confirmed = CASE WHEN $renaming OR n.label = row[1] THEN n.confirmed END
SET n.label = row[1], n.file_label = row[2]
WITH n WHERE stale
REMOVE n.predicted_label, n.confidence;

// name: confirm
UNWIND $rows AS row
MATCH (n:Document {corpus: $corpus, name: row[0]})
WHERE n.gssl AND (row[1] IS NULL OR trim(toString(n.label)) = row[1])
SET n.confirmed = CASE WHEN row[1] IS NOT NULL THEN true END;

// name: confirmed
MATCH (n:Document {corpus: $corpus})
WHERE n.name IS NOT NULL AND n.confirmed AND n.gssl
RETURN collect(n.name);

// name: standings
UNWIND $keys AS name
MATCH (n:Document {corpus: $corpus, name: name})
WHERE n.gssl
RETURN collect([name, n.label, n.predicted_label, n.confidence, n.confirmed IS NOT NULL]);

// name: given_documents
MATCH (n:Document {corpus: $corpus})
WHERE n.name > $after AND n.label IS NOT NULL AND n.gssl
WITH n ORDER BY n.corpus, n.name LIMIT $limit
RETURN collect([n.name, n.label]);

// name: given_features
MATCH (n:Feature {corpus: $corpus})
WHERE n.word > $after AND n.label IS NOT NULL AND n.gssl
WITH n ORDER BY n.corpus, n.word LIMIT $limit
RETURN collect([n.word, n.label]);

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

// name: set_best_guesses
UNWIND range(0, size($nodes) - 1) AS i
MATCH (n) WHERE elementId(n) = $nodes[i]
SET n.predicted_label = $labels[i], n.confidence = $confidences[i],
  n.best_guess = $guesses[i], n.guess_confidence = $guess_confidences[i];

// name: rename_some_predictions
CALL () {
  MATCH (n:Document {corpus: $corpus}) WHERE n.name IS NOT NULL AND n.gssl RETURN n
  UNION ALL
  MATCH (n:Feature {corpus: $corpus}) WHERE n.word IS NOT NULL AND n.gssl RETURN n
}
WITH n WHERE $old IN [n.predicted_label, n.best_guess]
WITH n, n.best_guess IS NULL AS sure LIMIT $limit
SET n.predicted_label = CASE WHEN sure THEN $new END, n.best_guess = CASE WHEN NOT sure THEN $new END
WITH n
SET n.confidence = CASE WHEN n.predicted_label IS NOT NULL THEN n.confidence END,
  n.guess_confidence = CASE WHEN n.best_guess IS NOT NULL THEN n.guess_confidence END
RETURN count(*);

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

// name: mark_sought
WITH timestamp() AS now
UNWIND range(0, size($names) - 1) AS i
MATCH (d:Document {corpus: $corpus, name: $names[i]})
WHERE d.gssl AND d.label IS NULL
SET d.sought = $label, d.sought_at = [now, i];

// name: sought
MATCH (d:Document {corpus: $corpus})
WHERE d.name IS NOT NULL AND d.sought IS NOT NULL AND d.label IS NOT NULL AND d.gssl
WITH d ORDER BY d.sought_at
RETURN d.sought, collect(d.label);

// name: rename_some_sought
MATCH (d:Document {corpus: $corpus})
WHERE d.name IS NOT NULL AND d.sought = $old AND d.gssl
WITH d LIMIT $limit
SET d.sought = $new
RETURN count(*);
