// A document as a graph
// Its words, first those most particular to it. `share` is a word's part of the document.
// Browser adds the followed_by edges among these words, with their probabilities over the whole corpus.
WITH COLLECT { MATCH (c:Corpus {gssl: true}) RETURN c.name ORDER BY coalesce(c.opened, 0) DESC, c.name }[0] AS corpus // the one opened last, or a name in quotes
WITH corpus,
  null AS document // a document's id; without one, the first in the alphabet
CALL (corpus, document) {
  MATCH (d:Document {corpus: corpus, gssl: true})
  WHERE d.name >= coalesce(document, '')
  RETURN d ORDER BY d.corpus, d.name LIMIT 1
}
MATCH picture = (w:Feature)-[r:is_in]->(d)
WHERE d.name = coalesce(document, d.name) AND NOT w.word IN ['$Start$', '$End$']
RETURN d.name AS document, w.word AS word, r.weight AS count, round(r.norm_weight, 4) AS share, picture
ORDER BY count / sqrt(w.in_weight) DESC, word
LIMIT 15
