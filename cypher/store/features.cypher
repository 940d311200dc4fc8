// name: page
MATCH (f:Feature {corpus: $corpus})
WHERE f.word > $after AND f.gssl
WITH f ORDER BY f.corpus, f.word LIMIT $limit
RETURN collect(f.word), collect(elementId(f)), collect(coalesce(f.id, 0)), collect(coalesce(f.in_weight, 0)),
  collect(coalesce(f.out_weight, 0)), collect(coalesce(f.label, ''));

// name: find
UNWIND $keys AS word
MATCH (f:Feature {corpus: $corpus, word: word})
WHERE f.gssl
RETURN collect(f.word), collect(elementId(f)), collect(coalesce(f.id, 0)), collect(coalesce(f.in_weight, 0)),
  collect(coalesce(f.out_weight, 0)), collect(coalesce(f.label, ''));

// name: create
UNWIND range(0, size($words) - 1) AS i
CREATE (f:Feature {
  id: $first + i, corpus: $corpus, gssl: true, word: $words[i], in_weight: $in_weights[i], out_weight: $out_weights[i]
})
RETURN collect([i, elementId(f)]);

// name: unused
MATCH (f:Feature {corpus: $corpus})
WHERE f.word IS NOT NULL AND f.gssl AND f.out_weight = 0 AND f.label IS NULL
  AND (f.class_ids IS NULL OR f.class_names IS NOT NULL) AND NOT EXISTS { (f)-[:!is_in&!followed_by&!typical]-() }
RETURN collect(elementId(f));

// A word stays when its last document goes if it has a relationship of the user's or a label, even of a removed class.
// name: delete_unused
UNWIND $nodes AS node
MATCH (f) WHERE elementId(f) = node
REMOVE f.predicted_label, f.confidence
WITH f WHERE f.label IS NULL AND (f.class_ids IS NULL OR f.class_names IS NOT NULL) AND NOT EXISTS { (f)-[:!is_in&!followed_by&!typical]-() }
DETACH DELETE f;
