// The largest classes at a glance
// Two documents of each class, given ones first, each with three words that tie it to the rest of the corpus.
WITH COLLECT { MATCH (c:Corpus {gssl: true}) RETURN min(c.name) }[0] AS corpus // the first by name, or one in quotes
WITH corpus,
  4 AS classes // how many classes
MATCH (d:Document {corpus: corpus, gssl: true})
WHERE d.name IS NOT NULL AND d.in_weight > 0
WITH classes, d, coalesce(d.label, d.predicted_label) AS label
ORDER BY d.label IS NULL, d.confidence DESC, d.id
WITH classes, label, count(*) AS members, collect(d)[..2] AS documents
ORDER BY label IS NULL, members DESC, label
WITH classes, collect({label: label, documents: documents}) AS groups
UNWIND groups[..classes] AS group
UNWIND group.documents AS d
CALL (d, group) {
  MATCH picture = (w:Feature)-[r:is_in]->(d)
  WHERE NOT w.word IN ['$Start$', '$End$']
  // The class's typical words if it has any yet, or else words that are repeated here and rare elsewhere.
  RETURN w, picture
  ORDER BY CASE WHEN w.predicted_label = group.label THEN w.confidence ^ 3 * log(1 + w.in_weight) ELSE 0 END DESC,
    w.in_weight = r.weight, r.weight / sqrt(w.in_weight) DESC, w.word
  LIMIT 3
}
RETURN group.label AS label, d.name AS document, w.word AS word, picture
LIMIT 100
