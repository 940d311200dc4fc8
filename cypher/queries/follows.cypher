// What follows a word
// `forward` is the chance that `next` comes after the word; `backward`, that the word came before `next`.
WITH COLLECT { MATCH (c:Corpus {gssl: true}) RETURN c.name ORDER BY coalesce(c.opened, 0) DESC, c.name }[0] AS corpus // the one opened last, or a name in quotes
WITH corpus,
  '$Start$' AS word // a word; $Start$ stands before each sentence
MATCH (:Feature {corpus: corpus, gssl: true, word: word})-[r:followed_by]->(n:Feature)
RETURN n.word AS next, r.weight AS count,
  round(r.probability, 4) AS forward, round(r.norm_weight, 4) AS backward
ORDER BY count DESC, next
LIMIT 20
