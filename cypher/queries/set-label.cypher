// Set a document's label
// It counts from the next `gssl propagate`. Until you fill in both values, this changes nothing.
WITH COLLECT { MATCH (c:Corpus {gssl: true}) RETURN c.name ORDER BY coalesce(c.opened, 0) DESC, c.name }[0] AS corpus // the one opened last, or a name in quotes
WITH corpus,
  null AS document, // a document's id
  null AS label // its class, a list of tags, or '' to clear it
MATCH (d:Document {corpus: corpus, gssl: true, name: document})
CALL (d, label) {
  WITH d, CASE WHEN label IS :: LIST<ANY> THEN label ELSE nullIf(trim(toStringOrNull(label)), '') END AS chosen WHERE label IS NOT NULL
  // A propagation repeats a given label as its prediction. That echo goes when the label does.
  WITH d, chosen, chosen IS NULL AND d.confidence = 1 AND d.predicted_label = d.label AS echo
  SET d.label = chosen
  WITH d WHERE echo
  REMOVE d.predicted_label, d.confidence, d.tag_confidences
}
RETURN d.name AS document, d.label AS label
LIMIT 1
