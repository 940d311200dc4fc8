// The largest classes at a glance
// Each class with its most typical words. Before a propagation, a few documents with the words that mark them.
WITH COLLECT { MATCH (c:Corpus {gssl: true}) RETURN c.name ORDER BY coalesce(c.opened, 0) DESC, c.name }[0] AS corpus // the one opened last, or a name in quotes
WITH corpus,
  6 AS classes // how many classes
WITH corpus, COLLECT { MATCH (c:GsslClass {corpus: corpus}) RETURN c ORDER BY c.documents DESC, c.name }[..classes] AS largest
CALL (corpus, largest) {
  UNWIND range(0, size(largest) - 1) AS place
  WITH largest[place] AS c, place
  OPTIONAL MATCH picture = (c)-[r:typical]->(w:Feature)
  RETURN c.name AS label, '' AS document, w.word AS word, coalesce(picture, c) AS picture ORDER BY place, r.rank
  UNION ALL
  WITH corpus, largest WHERE largest = []
  MATCH (d:Document {corpus: corpus, gssl: true})
  WHERE d.name IS NOT NULL AND d.in_weight > 0
  WITH d ORDER BY d.label IS NULL, d.id LIMIT 6
  CALL (d) {
    MATCH picture = (w:Feature)-[r:is_in]->(d)
    WHERE NOT w.word IN ['$Start$', '$End$']
    // Words that are repeated here and rare elsewhere.
    RETURN w, picture ORDER BY w.in_weight = r.weight, r.weight / sqrt(w.in_weight) DESC, w.word LIMIT 3
  }
  RETURN d.label AS label, d.name AS document, w.word AS word, picture
}
RETURN label, document, word, picture
LIMIT 100
