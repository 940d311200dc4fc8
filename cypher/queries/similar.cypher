// Words used in similar contexts
// A context is the word just before or just after. Of the word's 60 most telling contexts, `shared` counts those that
// the other word has too. `similarity` is the overlap of the two words' uses on them: 1 when they are used alike.
WITH COLLECT { MATCH (c:Corpus {gssl: true}) RETURN c.name ORDER BY coalesce(c.opened, 0) DESC, c.name }[0] AS corpus // the one opened last, or a name in quotes
WITH corpus,
  'good' AS word // a word
MATCH (w:Feature {corpus: corpus, gssl: true, word: word})
CALL (w) {
  MATCH (context)-[r:followed_by]->(w) RETURN context, r.weight AS uses, true AS before
  UNION ALL
  MATCH (w)-[r:followed_by]->(context) RETURN context, r.weight AS uses, false AS before
}
// A context that stands beside thousands of words says little about any of them.
WITH w, context, uses, before
WHERE COUNT { (context)-[:followed_by]-() } <= 3000
WITH w, context, uses, before
ORDER BY uses DESC, context.word, before LIMIT 60
CALL (context, before) {
  WITH * WHERE before MATCH (context)-[r:followed_by]->(other) RETURN other, r.weight AS other_uses
  UNION ALL
  WITH * WHERE NOT before MATCH (other)-[r:followed_by]->(context) RETURN other, r.weight AS other_uses
}
// Only $Start$ has an in_weight of 0.
WITH w, other, uses / coalesce(nullIf(w.in_weight * 1.0, 0), w.out_weight / 2.0) AS own,
  other_uses / nullIf(other.in_weight * 1.0, 0) AS theirs
WHERE other <> w AND NOT other.word IN ['$Start$', '$End$']
RETURN other.word AS word, count(*) AS shared,
  round(sum(CASE WHEN own < theirs THEN own ELSE theirs END) / 2, 4) AS similarity
ORDER BY similarity DESC, shared DESC, word
LIMIT 20
