// Near copies
// Pairs of documents that have nearly the same words, with their labels. It needs --store-neighbours.
// `shared` is the part of all their distinct words that both have.
WITH COLLECT { MATCH (c:Corpus {gssl: true}) RETURN c.name ORDER BY coalesce(c.opened, 0) DESC, c.name }[0] AS corpus // the one opened last, or a name in quotes
WITH corpus,
  80 AS min_percent // the least of their words that they share
MATCH picture = (a:Document {corpus: corpus, gssl: true})-[r:similar_to]->(b:Document)
WHERE a.name IS NOT NULL AND r.weight >= 0.009 * min_percent
  AND (a.name < b.name OR NOT EXISTS { (b)-[:similar_to]->(a) })
WITH min_percent, picture, a, b,
  COLLECT { MATCH (w)-[:is_in]->(a) RETURN w } AS own, COLLECT { MATCH (w)-[:is_in]->(b) RETURN w } AS other
CALL (own, other) {
  UNWIND own + other AS w
  RETURN count(DISTINCT w) AS either
}
// Both have the two markers of sentences, which are no words.
WITH min_percent, picture, a, b, 1.0 * (size(own) + size(other) - either - 2) / (either - 2) AS shared
WHERE either > 2 AND 100 * shared >= min_percent
RETURN a.name AS first, b.name AS second, round(shared, 4) AS shared, coalesce(a.label, a.predicted_label) AS first_label,
  coalesce(b.label, b.predicted_label) AS second_label, left(a.text, 100) AS text, picture
ORDER BY shared DESC, first, second
LIMIT 20
