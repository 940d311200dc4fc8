// Why a document has its label
// The shortest chains of like documents from it to those that you gave its label. It needs --store-neighbours.
// `strength` is the product of the likenesses along the chain. A document without a label leads to any given one.
WITH COLLECT { MATCH (c:Corpus {gssl: true}) RETURN c.name ORDER BY coalesce(c.opened, 0) DESC, c.name }[0] AS corpus // the one opened last, or a name in quotes
WITH corpus,
  null AS document // a document's id; without one, the first in the alphabet that has no given label
CALL (corpus, document) {
  MATCH (d:Document {corpus: corpus, gssl: true})
  WHERE d.name >= coalesce(document, '') AND (document IS NOT NULL OR d.label IS NULL)
  RETURN d ORDER BY d.corpus, d.name LIMIT 1
}
WITH corpus, d, [] + coalesce(d.label, d.predicted_label, []) AS classes
WHERE d.name = coalesce(document, d.name)
// A theme alone comes from the labels of its sub-themes too.
WITH d, classes + COLLECT {
  MATCH (c:GsslClass {corpus: corpus})-[:has_parent]->(theme) WHERE theme.name IN classes RETURN c.name
} AS classes
// A search by breadth, which meets the nearest given labels first and then stops.
CALL (d, classes) {
  MATCH (d)-[:similar_to*1..6]-(given)
  WITH DISTINCT given
  WHERE given <> d AND given.label IS NOT NULL AND (classes = [] OR any(name IN [] + given.label WHERE name IN classes))
  RETURN given LIMIT 20
}
CALL (d, given) {
  MATCH picture = allShortestPaths((d)-[:similar_to*..6]-(given))
  RETURN picture, reduce(product = 1.0, r IN relationships(picture) | product * r.weight) AS strength
  ORDER BY strength DESC LIMIT 1
}
RETURN d.name AS document, given.name AS given, given.label AS label, length(picture) AS steps,
  round(strength, 4) AS strength, [n IN nodes(picture) | n.name][1..-1] AS through, left(given.text, 200) AS text, picture
ORDER BY steps, strength DESC, given
LIMIT 5
