// What precedes a word
// `backward` is the chance that `previous` came before the word; `forward`, that the word comes after `previous`.
WITH COLLECT { MATCH (c:Corpus {gssl: true}) RETURN c.name ORDER BY coalesce(c.opened, 0) DESC, c.name }[0] AS corpus // the one opened last, or a name in quotes
WITH corpus,
  '$End$' AS word // a word; $End$ stands after each sentence
MATCH (p:Feature)-[r:followed_by]->(:Feature {corpus: corpus, gssl: true, word: word})
RETURN p.word AS previous, r.weight AS count,
  round(r.norm_weight, 4) AS backward, round(r.probability, 4) AS forward
ORDER BY count DESC, previous
LIMIT 20
