// name: of_documents
UNWIND $keys AS name
MATCH (n:Document {corpus: $corpus, name: name})
WHERE n.gssl
RETURN collect([name, elementId(n), n.id % 4294967296, n.label, n.class_ids, n.class_names]);

// A word is known by its spelling alone, since a phrase's node comes and goes.
// name: of_features
UNWIND $keys AS word
MATCH (n:Feature {corpus: $corpus, word: word})
WHERE n.gssl
RETURN collect([word, elementId(n), 0, n.label, n.class_ids, n.class_names]);

// name: stored_documents
MATCH (n:Document {corpus: $corpus})
WHERE n.name > $after AND n.gssl AND (n.label IS NOT NULL OR n.class_ids IS NOT NULL)
WITH n ORDER BY n.corpus, n.name LIMIT $limit
RETURN collect([n.name, n.label, n.class_ids, n.class_names]);

// name: stored_features
MATCH (n:Feature {corpus: $corpus})
WHERE n.word > $after AND n.gssl AND (n.label IS NOT NULL OR n.class_ids IS NOT NULL)
WITH n ORDER BY n.corpus, n.word LIMIT $limit
RETURN collect([n.word, n.label, n.class_ids, n.class_names]);

// name: set_classes
UNWIND $rows AS row
MATCH (n) WHERE elementId(n) = row[0]
SET n.class_ids = row[1], n.class_names = row[2];

// A propagation repeats a given label as its prediction, with confidence 1. That echo goes with the label.
// name: set
UNWIND $rows AS row
MATCH (n) WHERE elementId(n) = row[0]
WITH n, row, n.confidence = 1 AND n.predicted_label IN [n.label, toStringOrNull(n.label)]
  AND n.predicted_label <> coalesce(row[1], '') AS stale
SET n.confirmed = CASE WHEN $renaming OR n.label = row[1] THEN n.confirmed END
SET n.label = row[1], n.class_ids = row[2], n.class_names = row[3]
WITH n WHERE stale
REMOVE n.predicted_label, n.confidence, n.tag_confidences;

// name: as_lists
MATCH (d:Document {corpus: $corpus})
WHERE d.name IS NOT NULL AND d.gssl AND NOT d.label IS :: LIST<ANY>
WITH d, trim(toStringOrNull(d.label)) AS label WHERE label <> ''
SET d.label = CASE WHEN toLower(label) = $none THEN [] ELSE [label] END;

// name: count_several
MATCH (d:Document {corpus: $corpus})
WHERE d.name IS NOT NULL AND d.gssl AND CASE WHEN d.label IS :: LIST<ANY> THEN size(d.label) > 1 END
RETURN count(*);

// name: as_single
MATCH (d:Document {corpus: $corpus})
WHERE d.name IS NOT NULL AND d.gssl AND d.label IS :: LIST<ANY> NOT NULL
SET d.label = coalesce(d.label[0], $none);

// name: confirm
UNWIND $rows AS row
MATCH (n) WHERE elementId(n) = row[0]
SET n.confirmed = row[1];

// name: confirmed
MATCH (n:Document {corpus: $corpus})
WHERE n.name IS NOT NULL AND n.confirmed AND n.gssl
RETURN collect(n.name);

// name: labels_of_documents
UNWIND $keys AS name
MATCH (n:Document {corpus: $corpus, name: name})
WHERE n.gssl
RETURN collect([name, n.label, n.predicted_label, n.confidence, n.confirmed IS NOT NULL, n.tag_confidences,
  n.asked_label, n.asked_by]);

// name: given_documents
MATCH (n:Document {corpus: $corpus})
WHERE n.name > $after AND n.label IS NOT NULL AND n.gssl
WITH n ORDER BY n.corpus, n.name LIMIT $limit
RETURN collect([n.name, n.label]);

// Few words have a label, so they are found by it. With toString, the planner cannot choose the index of all words.
// name: given_features
MATCH (n:Feature {corpus: $corpus})
WHERE n.label IS NOT NULL AND n.gssl AND toString(n.word) > $after
WITH n ORDER BY n.word LIMIT $limit
RETURN collect([n.word, n.label]);

// name: classes
CALL () {
  MATCH (n:Document {corpus: $corpus}) WHERE n.name IS NOT NULL AND n.label IS NOT NULL AND n.gssl RETURN n
  UNION ALL
  MATCH (n:Feature {corpus: $corpus}) WHERE n.label IS NOT NULL AND n.gssl RETURN n
}
RETURN n.label, count(*);

// name: set_predictions
UNWIND range(0, size($nodes) - 1) AS i
MATCH (n) WHERE elementId(n) = $nodes[i]
  AND (coalesce(n.predicted_label, '') <> coalesce($labels[i], '') OR coalesce(n.confidence, -1) <> coalesce($confidences[i], -1))
SET n.predicted_label = $labels[i], n.confidence = $confidences[i];

// name: set_best_guesses
UNWIND range(0, size($nodes) - 1) AS i
MATCH (n) WHERE elementId(n) = $nodes[i]
WITH n, i, [] + coalesce(n.predicted_label, []) AS was, [] + coalesce($labels[i], []) AS now
WITH n, i, $compared[i] AND (size(was) <> size(now) OR any(name IN now WHERE NOT name IN was)) AS changed
SET n.predicted_label = $labels[i], n.confidence = $confidences[i],
  n.best_guess = $guesses[i], n.guess_confidence = $guess_confidences[i], n.tag_confidences = $tag_confidences[i],
  n.as_asked = $as_asked[i]
RETURN count(CASE WHEN changed THEN 1 END);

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

// A tag that is merged into another of the list is left out of it.
// name: rename_some_tags
MATCH (d:Document {corpus: $corpus})
WHERE d.name IS NOT NULL AND d.gssl AND $old IN [] + coalesce(d.predicted_label, []) + coalesce(d.best_guess, [])
WITH d, d.predicted_label AS tags, d.best_guess AS guess LIMIT $limit
WITH d, tags, guess, [i IN range(0, size(tags) - 1) WHERE tags[i] <> $old OR NOT $new IN tags] AS kept
SET d.predicted_label = [i IN kept | CASE tags[i] WHEN $old THEN $new ELSE tags[i] END],
  d.tag_confidences = [i IN kept | d.tag_confidences[i]],
  d.best_guess = nullIf([tag IN guess WHERE tag <> $old] + [tag IN [$new] WHERE $old IN guess AND NOT tag IN guess], [])
RETURN count(*);

// name: documents_page
MATCH (d:Document {corpus: $corpus})
WHERE d.name > $after AND d.gssl
WITH d ORDER BY d.corpus, d.name LIMIT $limit
RETURN collect([d.name, d.id % 4294967296, d.label, d.predicted_label, d.confidence, d.tag_confidences, d.as_asked]);

// A phrase of a removed class keeps its node for an undo, and is no word meanwhile.
// name: features_page
MATCH (f:Feature {corpus: $corpus})
WHERE f.word > $after AND f.gssl AND NOT (f.label IS NULL AND f.class_ids IS NOT NULL AND f.out_weight = 0)
WITH f ORDER BY f.corpus, f.word LIMIT $limit
RETURN collect([f.word, f.in_weight, f.label, f.predicted_label, f.confidence]);

// sought_at is the time, the place among those offered with it, and the number of the corpus's next document.
// name: mark_sought
CALL () {
  MATCH (d:Document {corpus: $corpus})
  WHERE d.name IS NOT NULL AND d.sought = $label AND d.gssl
  WITH collect(d) AS offered, max(CASE WHEN d.label IS NOT NULL THEN d.sought_at END) AS last
  UNWIND offered AS d
  WITH d WHERE d.label IS NULL AND (last IS NULL OR d.sought_at > last) AND NOT d.name IN $held
  REMOVE d.sought, d.sought_at
}
WITH timestamp() AS now
UNWIND range(0, size($names) - 1) AS i
MATCH (d:Document {corpus: $corpus, name: $names[i]})
WHERE d.gssl AND d.label IS NULL AND coalesce(d.sought, '') <> $label
SET d.sought = $label, d.sought_at = [now, i, $next];

// name: sought
MATCH (d:Document {corpus: $corpus})
WHERE d.name IS NOT NULL AND d.sought IS NOT NULL AND d.gssl
WITH d ORDER BY d.sought_at
RETURN d.sought, collect([d.name, d.label, $next - coalesce(d.sought_at[2], $next)]);

// name: rename_some_sought
MATCH (d:Document {corpus: $corpus})
WHERE d.name IS NOT NULL AND d.sought = $old AND d.gssl
WITH d LIMIT $limit
SET d.sought = $new
RETURN count(*);
