// The least certain documents
// Documents without a given label, from the lowest confidence of the last propagation upward.
WITH COLLECT { MATCH (c:Corpus {gssl: true}) RETURN c.name ORDER BY coalesce(c.opened, 0) DESC, c.name }[0] AS corpus // the one opened last, or a name in quotes
MATCH (d:Document {corpus: corpus, gssl: true})
WHERE d.name IS NOT NULL AND d.label IS NULL AND d.predicted_label IS NOT NULL
WITH d, d.confidence AS exact
RETURN d.name AS document, d.predicted_label AS predicted_label, round(exact, 4) AS confidence,
  left(d.text, 200) AS text
ORDER BY exact, document
LIMIT 20
